"""A reader that has stalled is closed, and delays nobody."""

import socket as tcp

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
