import asyncio

from tests.api.wire import body, command, refusal
from tests.support.waiting import eventually


async def resigned(door, players, game="east-west", **settings):
    """The last player loses."""
    table = await door.seated(players, game, **settings)
    await door.send(table, players[-1], command("resign"))
    return table


async def read_on(door, after, count, who=None, **filters):
    items = []
    while len(items) < count:
        page = await door.read("/v1/feed", who, after=after, wait=30, limit=2, **filters)
        assert not page["resync"]
        items, after = items + page["items"], page["cursor"]
    return items, after


def ids(items):
    return [item["view"][item["kind"]] for item in items]


async def test_each_game_comes_once_in_one_order_on_any_node_and_each_cursor_goes_on_after_its_item(near, far):
    ann, bob = players = await near.players(2)
    start = (await near.read("/v1/feed", after="now"))["cursor"]
    tables = await asyncio.gather(*(resigned((near, far)[number % 2], players) for number in range(5)))
    items, end = await read_on(near, start, 5, player=ann.id)
    assert sorted(ids(items)) == sorted(tables)
    assert (await read_on(far, start, 5, player=bob.id))[0] == items
    for number, item in enumerate(items, 1):
        assert (await far.read("/v1/feed", after=item["cursor"], player=ann.id))["items"] == items[number:]
    assert (await far.read("/v1/feed", after=start, player=ann.id, limit=4))["more"]
    assert (await far.read("/v1/feed", after=end, player=ann.id))["items"] == []
    listed = (await near.read("/v1/tables", player=ann.id))["tables"]
    assert {item["view"]["table"]: item["view"] for item in items} == {view["table"]: view for view in listed}


async def test_a_private_game_reaches_only_its_players_and_the_filters_hold(near):
    ann, bob, cho = await near.players(3)
    start = (await near.read("/v1/feed", after="now"))["cursor"]
    private = await resigned(near, [ann, bob], private=True)
    rated = await resigned(near, [ann, bob], "pineapple", rated=True, turn_seconds=600)
    assert {*ids((await read_on(near, start, 2, ann, mine=True))[0])} == {private, rated}
    for who, filters, wanted in [
        (None, {}, [rated]),
        (cho, {}, [rated]),
        (cho, {"mine": True}, []),
        (bob, {"rated": False}, [private]),
        (bob, {"game": "pineapple"}, [rated]),
        (bob, {"bots": True}, []),
    ]:
        assert ids((await near.read("/v1/feed", who, after=start, player=ann.id, **filters))["items"]) == wanted


async def test_a_held_answer_comes_with_the_next_game_and_a_tournament_is_an_item_too(near, far):
    ann, bob = players = await near.players(2)
    start = (await near.read("/v1/feed", after="now"))["cursor"]
    held = asyncio.create_task(read_on(far, start, 2, player=ann.id))
    new = {"name": "Cup", "game": "east-west", "rounds": 1}
    cup = body(await near.post("/v1/tournaments", new, ann), 201)["tournament"]
    for who, sent in (ann, command("join")), (bob, command("join")), (ann, command("start")):
        body(await near.post(f"/v1/tournaments/{cup}/commands", sent, who))

    async def paired():
        view = await near.read(f"/v1/tournaments/{cup}")
        return view["round"] and view["tables"][0][0]

    table = await eventually(paired)
    for who, sent in *((each, command("join")) for each in players), (bob, command("resign")):
        await near.send(table, who, sent)
    items, _ = await held
    assert {(item["kind"], id) for item, id in zip(items, ids(items), strict=True)} == {
        ("table", table),
        ("tournament", cup),
    }


async def test_standings_count_the_public_matches_of_a_span_and_share_places(start_server, door):
    near = door(start_server())
    ann, bob, cho, dee = await near.players(4)
    first = await resigned(near, [ann, bob])
    await resigned(near, [ann, bob], private=True)
    last = await resigned(near, [cho, dee], rated=True, turn_seconds=600)
    await read_on(near, "0", 2)

    async def table(**query):
        page = await near.read("/v1/standings", game="east-west", **query)
        return sorted(
            (line["place"], line["name"], line["played"], line["won"], line["lost"]) for line in page["players"]
        )

    assert await table() == [
        (1, ann.name, 1, 1, 0),
        (1, cho.name, 1, 1, 0),
        (3, bob.name, 1, 0, 1),
        (3, dee.name, 1, 0, 1),
    ]
    later = [(1, cho.name, 1, 1, 0), (2, dee.name, 1, 0, 1)]
    assert await table(rated=True) == await table(since=(await near.view(last))["ended"]) == later
    assert await table(until=(await near.view(first))["ended"]) == await table(program=True) == []
    page = await near.read("/v1/standings", game="east-west", limit=3)
    assert [line[0] for line in await table(cursor=page["cursor"])] == [3]


async def test_bad_cursors_and_queries_are_refused(near):
    for path, query in [
        ("/v1/feed", {"after": "yesterday"}),
        ("/v1/feed", {"wait": 31}),
        ("/v1/standings", {}),
        ("/v1/standings", {"game": "east-west", "cursor": "-1"}),
    ]:
        assert refusal(await near.get(path, **query)) == (400, "bad_request")
    assert refusal(await near.get("/v1/feed", mine=True)) == (401, "unauthorized")
    assert (await near.read("/v1/feed", after="999999999-abc", limit=1))["resync"]
