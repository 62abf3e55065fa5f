"""A reader that has stalled is closed, and delays nobody. One that is only slow is served."""

import asyncio
import json
import socket as tcp
import time
from contextlib import closing
from http.client import HTTPConnection
from io import BytesIO

import pytest

from tests.api.wire import play_out
from tests.support.waiting import wait_until


def narrow_connection(node):
    """One whose kernel hides little of a stall."""
    narrow = tcp.socket()
    narrow.setsockopt(tcp.SOL_SOCKET, tcp.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", node.port))
    return narrow


async def test_a_stalled_reader_is_closed_with_1013_and_can_go_on_where_it_was(near, nodes):
    table, players = await near.started("chinese-poker", 4, hands=150)
    stalled = await near.dial(table, sock=narrow_connection(nodes[0]))
    await stalled.say({"type": "hello", "after": 0})
    await stalled.next("welcome")
    stalled.connection.transport.pause_reading()

    assert sum(map(len, await play_out(table, players, near))) == 4 * 150
    stalled.connection.transport.resume_reading()
    assert await stalled.close_code() == 1013

    last = next(frame for frame in reversed(stalled.frames) if "mark" in frame)
    again = await near.socket(table, after=last["seq"], mark=last["mark"])
    await again.sees(lambda view: view["status"] == "ended")
    assert stalled.events + again.events == await near.log(table)


@pytest.mark.slow
def test_a_stalled_download_is_hung_up_on(nodes):
    with narrow_connection(nodes[0]) as stalled:
        stalled.sendall(b"GET /openapi.json HTTP/1.1\r\nHost: x\r\n\r\n" * 300)

        def hung_up():
            try:
                stalled.send(b"\r\n")  # which a connection that the server has dropped answers with a reset
            except ConnectionError:
                return True
            return False

        assert wait_until(hung_up, "the server to hang up", 90)


def verify_slowly(node, saved, sent_a_second, read_a_second, seconds):
    """The verdict on a log. Sending it and reading the answer each keep to a pace for that long, and then hurry."""

    def pieces(rate):
        until = time.monotonic() + seconds
        while rate and time.monotonic() < until:
            yield rate // 10
            time.sleep(0.1)
        yield None

    with closing(HTTPConnection("127.0.0.1", node.port, 90)) as http:
        file = BytesIO(saved)
        http.request("POST", "/v1/verify", map(file.read, pieces(sent_a_second)), {"content-length": len(saved)})
        return json.loads(b"".join(map(http.getresponse().read, pieces(read_a_second))))


@pytest.mark.slow
@pytest.mark.timeout(600)
async def test_a_steady_reader_or_sender_is_never_cut_off(near, nodes):
    table, players = await near.started("chinese-poker", 4, hands=1000)
    await play_out(table, players, near)
    saved = (await near.get(f"/v1/tables/{table}/log")).content

    def export_slowly():
        with closing(HTTPConnection("127.0.0.1", nodes[0].port, 90)) as http:
            http.request("GET", f"/v1/export?player={players[0].id}")
            answer, start = http.getresponse(), []
            for _ in range(450):
                start.append(answer.read(6000))
                time.sleep(0.1)
            return b"".join(start) + answer.read()

    exported, *verdicts = await asyncio.gather(
        asyncio.to_thread(export_slowly),
        asyncio.to_thread(verify_slowly, nodes[0], saved, 60_000, None, 45),
        asyncio.to_thread(verify_slowly, nodes[0], saved, None, 30_000, 55),
    )
    assert exported == saved
    assert [verdict["hands_proved"] for verdict in verdicts] == [1000, 1000]
