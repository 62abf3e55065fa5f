"""`detail` makes updates smaller, and changes nothing else."""

import pytest

from tests.api.wire import command, play_out


def reduced(frame, detail):
    """What an update with its view should be at another detail."""
    rest = {name: value for name, value in frame.items() if name not in ("view", "ack")}
    return rest | {"view": {"view": frame["view"]}, "legal": {"legal": frame["view"]["legal"]}, "events": {}}[detail]


def updates(socket):
    return [frame for frame in socket.frames if frame["type"] == "update"]


@pytest.mark.parametrize("game", ["east-west", "pineapple"])
async def test_each_viewer_gets_its_own_updates_less_the_view_on_either_socket_and_node(near, far, game):
    table, players = await near.started(game)
    stranger, viewers = await near.player(), []
    for who in (*players, stranger):
        whole = await near.socket(table, who)
        for detail in ("legal", "events"):
            shared = await near.online(who, detail="legal")
            await shared.say({"type": "follow", "table": table} | ({} if detail == "legal" else {"detail": detail}))
            await shared.next("welcome")
            viewers.append((whole, detail, await far.socket(table, who, detail=detail), shared))
    await play_out(table, players, near)

    end = (await near.view(table))["seq"]
    for whole, detail, own, shared in viewers:
        for socket in (whole, own, shared):
            await socket.reaches(end)
        expected = [reduced(frame, detail) for frame in updates(whole)]
        assert (own.welcome, updates(own)) == (whole.welcome, expected)
        assert updates(shared) == [frame | {"table": table} for frame in expected]


async def test_a_seat_taken_later_gets_its_legal_moves_and_its_acks(near):
    player = await near.player()
    table = await near.table(player, bot_pace="instant")
    socket = await near.socket(table, player, detail="legal")
    assert (await socket.do(command("join"))).keys() == {"type", "seq", "mark", "events", "legal", "ack"}
    await socket.do(command("add_bot", level="easy"))
    for _ in range(12):
        await socket.do(command(**(await socket.sees(lambda view: view["legal"]))["legal"][0]))
    await socket.sees(lambda _: socket.events[-1]["type"] == "table_ended")
    assert socket.events == (await near.log(table))[1:]


async def test_a_tournament_has_no_legal_moves(near):
    host = await near.player()
    id = (await near.post("/v1/tournaments", {"name": "Cup", "game": "east-west"}, host)).json()["tournament"]
    socket = await near.online(host, detail="legal")
    await socket.say({"type": "follow", "tournament": id})
    assert (await socket.next("welcome"))["view"]["name"] == "Cup"
    await near.post(f"/v1/tournaments/{id}/commands", command("join"), host)
    update = await socket.next("update")
    assert (update["legal"], "view" in update) == ([], False)


async def test_an_unknown_detail_is_refused(near):
    player = await near.player()
    table = await near.table(player)
    own = await near.dial(table)
    await own.say({"type": "hello", "detail": "all"})
    assert await own.close_code() == 4400
    error = await (await near.online(player)).ask({"type": "follow", "table": table, "detail": "all"})
    assert (error["code"], error["table"], "detail" in error["message"]) == ("bad_request", table, True)
