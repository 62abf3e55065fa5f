"""Going on from `after` and `mark`, and starting again when the log was rewound."""

import json

import pytest

from tests.api.wire import command, play_out, refusal


async def test_a_client_can_go_on_after_any_event_even_in_mid_append(near, far):
    table, players = await near.started("chinese-poker", hands=2)
    await near.move(table, players, 3)
    whole = await near.page(table, players[0])
    for after in range(whole["seq"] + 1):
        mark = {"mark": (await near.page(table, limit=after))["mark"]} if after else {}
        rest = whole | {"events": whole["events"][after:]}
        assert await far.page(table, players[0], after=after, **mark) == rest
        assert await far.page(table, players[0], after=after) == rest
        assert (await far.socket(table, players[0], after=after, **mark)).welcome.items() >= rest.items()


async def test_pages_of_any_size_add_up_to_the_log(near):
    table, players = await near.started(hands=3)
    await play_out(table, players, near)
    log = await near.log(table)
    for limit in (3, 64, 1000):
        events, mark = [], ""
        while (page := await near.page(table, after=len(events), mark=mark, limit=limit))["events"]:
            assert len(page["events"]) == min(limit, len(log) - len(events))
            assert (page["seq"], page["resync"]) == (len(log), False)
            events, mark = events + page["events"], page["mark"]
        assert events == log


@pytest.mark.parametrize("query", ["after=-1", "after=x", "after=1.5", f"after={2**64}", "limit=0", "limit=1001"])
async def test_a_wrong_page_is_refused(near, query):
    table = await near.table(await near.player())
    assert refusal(await near.get(f"/v1/tables/{table}/events?{query}")) == (400, "bad_request")


async def test_a_long_backlog_goes_on_in_updates_and_joins_the_live_game(near, far):
    table, players = await near.started("chinese-poker", 4, hands=90)
    sockets = [await near.socket(table, player) for player in players]
    for _ in range(80):
        for socket in sockets:
            await socket.do(command(**(await socket.sees(lambda view: view["legal"]))["legal"][0]))

    late = await far.socket(table, after=0)
    assert late.welcome["seq"] < late.welcome["head"]
    await play_out(table, players, near)
    await late.sees(lambda view: view["status"] == "ended")
    assert late.events == await near.log(table)
    assert len(json.dumps(late.events, separators=(",", ":"))) > 256 * 1024
    assert len((await near.page(table))["events"]) == 500

    seated = await far.socket(table, players[0], after=0)
    assert seated.view == await near.view(table, players[0], at=seated.view["seq"])
    assert seated.view["legal"] == []

    brief = await far.socket(table, after=0, detail="events")
    assert (await brief.next("update")).keys() == {"type", "seq", "mark", "events"}
    await brief.reaches(late.view["seq"])
    assert brief.events == late.events


async def test_a_client_ahead_of_the_log_or_on_another_history_starts_again(near, far, stored):
    table, players = await near.started()
    copy = stored.copy(table)
    await near.move(table, players)
    lost = await far.page(table)
    stored.put_back(table, copy)
    await (await near.socket(table)).sees(lambda view: view["hand"] == 2)  # the new deck makes another history

    whole = await near.page(table)
    for door in (near, far):
        for after in (lost["seq"], whole["seq"] + 1):
            assert await door.page(table, after=after, mark=lost["mark"]) == whole | {"resync": True}
            welcome = (await door.socket(table, after=after, mark=lost["mark"])).welcome
            assert welcome.items() >= (whole | {"resync": True}).items()


async def test_a_live_socket_whose_log_was_rewound_is_welcomed_again(near, far, stored):
    table, players = await near.started()
    copy, (mover, move) = stored.copy(table), await near.next_move(table, players)
    sockets = [await door.socket(table, mover, after=0) for door in (near, far)]
    lost = await sockets[0].do(move)
    await sockets[1].reaches(lost["seq"])
    stored.put_back(table, copy)

    # The command's receipt went with its events, and its hand with the old deck.
    assert (await near.offer(table, mover, move)).json()["code"] in ("unavailable", "wrong_status")
    for socket in sockets:
        await socket.sees(lambda view, socket=socket: socket.welcome["resync"] and view["hand"] == 2)
        assert socket.events == await near.log(table)


async def test_with_no_notification_at_all_sockets_still_find_the_truth(near, stored):
    (ahead, players), (rewound, others), (gone, _) = [await near.started() for _ in range(3)]
    rewound_before = stored.copy(rewound)
    ended = await near.send(ahead, players[0], command("resign"))
    await near.move(rewound, others)
    sockets = [await near.socket(table, after=0) for table in (ahead, rewound, gone)]
    for socket in sockets:
        await socket.settle()

    offer = {"at": 1, "by": "", "id": "", "sum": 0, "events": '[{"type":"rematch_offered","seat":0,"table":"next"}]'}
    stored.redis.xadd(stored.stream(ahead), offer, f"{ended['seq'] + 1}-1")
    stored.put_back(rewound, rewound_before)
    stored.redis.delete(stored.stream(gone))
    await sockets[0].reaches(ended["seq"] + 1)
    assert not sockets[0].welcome["resync"]
    assert (await sockets[1].next("welcome"))["resync"]
    await sockets[1].sees(lambda view: view["hand"] == 2)
    assert await sockets[2].close_code() == 4404
    assert [socket.events for socket in sockets[:2]] == [await near.log(ahead), await near.log(rewound)]
