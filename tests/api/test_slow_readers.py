"""A reader that has stalled is closed, and delays nobody."""

import socket as tcp

from tests.api.wire import play_out


async def test_a_stalled_reader_is_closed_with_1013_and_can_go_on_where_it_was(near, nodes):
    table, players = await near.started("chinese-poker", 4, hands=150)
    narrow = tcp.socket()
    narrow.setsockopt(tcp.SOL_SOCKET, tcp.SO_RCVBUF, 4096)  # so that the kernel hides little of the stall
    narrow.connect(("127.0.0.1", nodes[0].port))
    stalled = await near.dial(table, sock=narrow)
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
