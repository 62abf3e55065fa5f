"""Requests and sockets take one proxy and trust the same authorities, and whatever fails is a `ThreeRowsError`.

Only the test's own proxy knows where `cards.test` is, so whatever reaches the server by that name went through it.
"""

import asyncio
import os
import socket
import socketserver
import ssl
import struct
import subprocess
from contextlib import AsyncExitStack, suppress
from threading import Thread

import pytest
import uvloop

from tests.clients.cli.terminals import invoke
from tests.support.processes import free_port
from threerows_client import Client, ThreeRowsError
from threerows_client._network import Network


@pytest.fixture(autouse=True)
def variables(monkeypatch):
    for name in os.environ:
        if name.lower().endswith("_proxy") or name.startswith("SSL_CERT_"):
            monkeypatch.delenv(name)
    return lambda **values: [monkeypatch.setenv(name, str(value)) for name, value in values.items()]


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    """A file with a key and a certificate that is its own authority."""
    file = tmp_path_factory.mktemp("tls") / "cards.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test"
    names = ["-addext", "subjectAltName=DNS:cards.test,IP:127.0.0.1"]
    made = subprocess.run([*request.split(), *names, "-keyout", "-"], check=True, capture_output=True)
    file.write_bytes(made.stdout)
    return file


@pytest.fixture
async def listen(certificate):
    """`await listen(handler)` gives its port."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    async with AsyncExitStack() as listeners:

        async def listen(handler, tls=False):
            listener = await asyncio.start_server(handler, "127.0.0.1", 0, ssl=context if tls else None)
            listeners.callback(listener.close)
            return listener.sockets[0].getsockname()[1]

        yield listen


async def relay(reader, writer, port, first=b""):
    async def copy(source, sink, chunk=b""):
        with suppress(OSError):
            while chunk := chunk or await source.read(65536):
                sink.write(chunk.replace(b" http://cards.test/", b" /"))
                chunk = b""
        sink.close()

    from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
    await asyncio.gather(copy(reader, to_server, first), copy(from_server, writer))


def proxy_to(port, greetings):
    """An HTTP and SOCKS5 proxy that leads every client to one port, and notes what each said first."""

    async def serve(reader, writer):
        first = said = await reader.read(65536)
        if first.startswith(b"\x05"):
            writer.write(b"\x05\x00")
            first, said = b"", await reader.read(65536)
            writer.write(b"\x05\x00\x00\x01" + bytes(6))
        elif first.startswith(b"CONNECT"):
            first = b""
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        greetings.append(said)
        await relay(reader, writer, port, first)

    return serve


async def outcomes(url, **options):
    """Of a request and of a socket: `None`, or the error."""

    async def outcome(work):
        try:
            await work
        except ThreeRowsError as error:
            return error

    async def open_socket():
        async with client.socket(patience=0, heartbeat=options.get("timeout", 30)):
            pass

    async with Client(url, retries=0, **options) as client:
        return [await outcome(client.games()), await outcome(open_socket())]


@pytest.mark.parametrize(
    ("scheme", "variable", "proxy"),
    [
        ("http", "ALL_PROXY", "socks5://127.0.0.1:{}"),
        ("https", "all_proxy", "socks://127.0.0.1:{}/"),
        ("http", "http_proxy", "127.0.0.1:{}"),
        ("https", "HTTPS_PROXY", "http://ann:p%40ss@127.0.0.1:{}"),
        ("https", "https_proxy", "https://ann@127.0.0.1:{}"),
    ],
)
async def test_both_take_the_same_proxy(server, listen, certificate, variables, scheme, variable, proxy):
    greetings = []
    behind = await listen(lambda *client: relay(*client, server.port), tls=scheme == "https")
    port = await listen(proxy_to(behind, greetings), tls=proxy.startswith("https"))
    dead = f"http://127.0.0.1:{free_port()}"
    variables(**{"http_proxy" if scheme == "https" else "https_proxy": dead}, ws_proxy=dead, wss_proxy=dead)
    variables(**{variable: proxy.format(port)}, no_proxy="[::1],::1,fe80::/10", SSL_CERT_FILE=certificate)
    assert await outcomes(f"{scheme}://cards.test") == [None, None]
    assert [b"cards.test" in said for said in greetings] == [True, True]
    assert {b"Proxy-Authorization: Basic" in said for said in greetings} == {"@" in proxy}


async def test_this_machine_is_never_asked_for_through_a_proxy(server, variables, tmp_path):
    variables(ALL_PROXY=f"socks5://127.0.0.1:{free_port()}", http_proxy="::", no_proxy="[::1]")
    variables(THREEROWS_CONFIG_DIR=tmp_path)
    assert await outcomes(server.url) == await outcomes(f"http://localhost:{server.port}") == [None, None]
    exported = await asyncio.to_thread(invoke, "export", "--until", "0", "--server", server.url)
    assert exported.output == "Exported 0 logs\n"


@pytest.mark.parametrize(
    ("host", "no_proxy"),
    [
        ("cards.test", "*"),
        ("a.cards.test:81", "other, .cards.test"),
        ("cards.test:81", "cards.test:81"),
        ("192.0.2.7", "192.0.2.0/24"),
        ("[2001:db8::1]:81", "2001:db8::1"),
        ("[2001:db8::1]", "[2001:db8::1]"),
    ],
)
def test_no_proxy_is_read_as_people_write_it(variables, host, no_proxy):
    variables(http_proxy="127.0.0.1:1")
    assert Network(f"http://{host}", None).socket_options()["proxy"] == "http://127.0.0.1:1"
    variables(no_proxy=no_proxy)
    assert Network(f"http://{host}", None).socket_options()["proxy"] is None


@pytest.mark.parametrize(
    "proxy", ["socks4://ann:secret@127.0.0.1", "http://ann:secret@127.0.0.1:port", "http://", "[:"]
)
async def test_a_proxy_that_cannot_be_used_is_named_without_its_password(variables, proxy):
    variables(ALL_PROXY=proxy)
    for error in await outcomes("http://cards.test"):
        assert (error.code, "all_proxy" in str(error), "secret" in str(error)) == ("unreachable", True, False)


@pytest.mark.parametrize("answer", [b"", b"nonsense\r\n\r\n"], ids=["silent", "nonsense"])
async def test_a_proxy_that_does_not_work_is_unreachable(listen, variables, answer):
    async def serve(reader, writer):
        writer.write(answer)
        with suppress(OSError):
            await reader.read()
        writer.close()

    port = await listen(serve)
    variables(all_proxy=f"socks5://127.0.0.1:{port}")
    for error in await outcomes("http://cards.test", timeout=0.1):
        assert f"through the proxy 127.0.0.1:{port}" in str(error)


async def test_both_trust_the_same_authorities(server, listen, certificate, variables, monkeypatch):
    url = f"https://127.0.0.1:{await listen(lambda *client: relay(*client, server.port), tls=True)}"
    assert ["CERTIFICATE_VERIFY_FAILED" in str(error) for error in await outcomes(url)] == [True, True]
    assert await outcomes(url, ssl=ssl.create_default_context(cafile=certificate)) == [None, None]
    with monkeypatch.context() as patch:
        patch.setattr("certifi.where", lambda: certificate)
        assert await outcomes(url) == [None, None]
    variables(SSL_CERT_FILE=certificate)
    assert await outcomes(url) == [None, None]


def test_a_connection_that_is_reset_as_it_opens_is_unreachable_on_uvloop():
    class Resetting(socketserver.TCPServer):
        request_queue_size = 100

        def process_request(self, connection, address):
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            connection.close()

    async def ask_many_at_once(url):
        """The reset must come at just the wrong moment, which a busy event loop makes likely."""
        return [await asyncio.gather(*(outcomes(url) for _ in range(20))) for _ in range(5)]

    with Resetting(("127.0.0.1", 0), None) as listener:
        Thread(target=listener.serve_forever, args=[0.01]).start()
        try:
            rounds = uvloop.run(ask_many_at_once(f"http://127.0.0.1:{listener.server_address[1]}"))
        finally:
            listener.shutdown()
    assert {error.code for round in rounds for pair in round for error in pair} == {"unreachable"}


async def test_what_cannot_be_sent_is_a_bad_request(server):
    async with Client(server.url) as client:
        for request in client.register("\udceb"), client.send("a", {"type": "\udceb"}), client.view("a" * 70_000):
            with pytest.raises(ThreeRowsError) as refusal:
                await request
            assert refusal.value.code == "bad_request"
