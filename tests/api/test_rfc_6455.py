"""Handshakes and frames as real clients spell them, sent as raw bytes."""

import asyncio
from contextlib import asynccontextmanager

import pytest

KEY, ACCEPT = "dGhlIHNhbXBsZSBub25jZQ==", b"s3pPLMBiTxaQ9kYGzzhZRbK+xOo="
PLAIN = ["Connection: Upgrade", "Upgrade: websocket"]
HANDSHAKES = {
    "Firefox": ["Connection: keep-alive, Upgrade", "Upgrade: websocket"],
    "no spaces": ["connection:upgrade,keep-alive", "UPGRADE:WebSocket"],
    "two lines": ["Connection: Upgrade", "Connection: keep-alive", "Upgrade: websocket"],
    "several protocols": ["Connection: Upgrade", "Upgrade: h2c, websocket", "Upgrade: example/1"],
    "offers": [*PLAIN, "Sec-WebSocket-Extensions: permessage-deflate", "Sec-WebSocket-Protocol: chat"],
    "a long cookie": [*PLAIN, "Cookie: a=" + "x" * 30_000],
    "many headers": [*PLAIN, *(f"X-{number}: é" for number in range(200))],
}
TEXT, CONTINUATION, CLOSE, PING, PONG, FIN = 0x1, 0x0, 0x8, 0x9, 0xA, 0x80
HELLO = b'{"type":"hello"}'


def frame(first_byte, payload=b""):
    return bytes([first_byte, 0x80 | len(payload), 0, 0, 0, 0]) + payload


@asynccontextmanager
async def opened(server, headers=PLAIN, target="/v1/socket"):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    lines = [f"GET {target} HTTP/1.1", "Host: here", f"Sec-WebSocket-Key: {KEY}", "Sec-WebSocket-Version: 13", *headers]
    writer.write("\r\n".join([*lines, "", ""]).encode("latin-1"))

    async def exchange(*frames):
        """The opcode and payload of the server's next short frame."""
        writer.write(b"".join(frames))
        first_byte, length = await reader.readexactly(2)
        return first_byte & 0xF, await reader.readexactly(length)

    try:
        async with asyncio.timeout(40):
            answer = await reader.readuntil(b"\r\n\r\n")
            assert answer.startswith(b"HTTP/1.1 101") and ACCEPT in answer, answer
            yield exchange
    finally:
        writer.close()


@pytest.mark.parametrize("headers", HANDSHAKES.values(), ids=list(HANDSHAKES))
async def test_every_spelling_of_a_handshake_opens_a_socket(server, headers):
    async with opened(server, headers) as exchange:
        assert await exchange(frame(FIN | TEXT, HELLO)) == (TEXT, b'{"type":"ready","player":null,"tables":[]}')


async def test_the_target_may_be_an_absolute_address(server):
    async with opened(server, target="http://here/v1/socket?any=thing") as exchange:
        assert await exchange(frame(FIN | PING, b"there?")) == (PONG, b"there?")


@pytest.mark.parametrize(
    ("frames", "code"),
    [
        *(([frame(FIN | bit | TEXT, HELLO)], 1002) for bit in (0x40, 0x20, 0x10)),
        ([frame(FIN | 0x40 | PING)], 1002),
        ([frame(FIN | 0x40 | CLOSE)], 1002),
        ([frame(TEXT, b"{"), frame(FIN | 0x20 | CONTINUATION, b"}")], 1002),
        ([frame(FIN | 0x3)], 1002),
        ([frame(FIN | CLOSE, b"\x03")], 1002),
        ([frame(FIN | CLOSE, (1234).to_bytes(2))], 1002),
        ([frame(FIN | TEXT, b'{"type":"\xff"}')], 1007),
        ([frame(FIN | TEXT, b'"\xed\xa0\x80"')], 1007),
        ([frame(TEXT, b'"\xc3'), frame(FIN | CONTINUATION, b'"')], 1007),
        ([frame(FIN | CLOSE, b"\x03\xe8\xff")], 1007),
    ],
)
async def test_a_bad_frame_closes_with_its_code_and_is_not_the_servers_error(server, frames, code):
    logged = server.logs()
    async with opened(server) as exchange:
        opcode, payload = await exchange(*frames)
        assert (opcode, int.from_bytes(payload[:2])) == (CLOSE, code)
    assert '"error"' not in server.logs().removeprefix(logged).lower()


async def test_a_character_may_be_split_between_fragments(server):
    async with opened(server) as exchange:
        await exchange(frame(FIN | TEXT, HELLO))
        start, end = frame(TEXT, b'{"type":"follow","table":"\xc3'), frame(FIN | CONTINUATION, b'\xa9"}')
        assert (await exchange(start, end))[1].endswith('"table":"é"}'.encode())
