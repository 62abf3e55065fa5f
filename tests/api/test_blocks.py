import asyncio

from tests.api.wire import body, command, refusal


async def block(door, who, other, method="PUT"):
    assert (await door.ask(method, f"/v1/me/blocks/{other.id}", who)).status_code == 204


async def test_a_blocked_player_cannot_invite_you_or_come_where_you_host_until_you_unblock_them(near, far):
    ann, pest = players = await near.players(2)
    ended, table = await near.seated(players), await near.table(ann)
    cup = body(await near.post("/v1/tournaments", {"name": "Cup", "game": "east-west"}, ann), 201)["tournament"]
    await near.send(ended, ann, command("resign"))
    await block(near, ann, pest)
    await block(near, ann, pest)
    assert (await far.read("/v1/me", ann))["blocks"] == [pest.id]

    assert refusal(await far.post("/v1/tables", {"game": "east-west", "invited": [ann.id]}, pest)) == (
        409,
        "not_offered",
    )
    assert refusal(await far.offer(table, pest, command("join"))) == (409, "table_full")
    assert (await (await far.socket(table, pest)).ask(command("join")))["code"] == "table_full"
    assert refusal(await far.post(f"/v1/tournaments/{cup}/commands", command("join"), pest)) == (409, "table_full")
    rematch = (await far.send(ended, pest, command("rematch")))["view"]["rematch"]
    assert (await near.view(rematch))["declined"] == [ann.id]

    await block(near, ann, pest, "DELETE")
    await far.send(table, pest, command("join"))
    assert refusal(await near.ask("PUT", f"/v1/me/blocks/{ann.id}", ann)) == (400, "bad_request")
    assert refusal(await near.ask("PUT", "/v1/me/blocks/nobody", ann)) == (404, "not_found")


async def test_two_who_seek_at_once_across_a_block_each_meet_someone_else(start_server, door):
    near, far = door(start_server()), door(start_server())

    async def seek(through, who, **more):
        return body(await through.post("/v1/quick-match", {"game": "east-west", **more}, who))["table"]

    for _ in range(5):
        ann, pest, *others = await near.players(4)
        await block(near, ann, pest)
        waiting = await asyncio.gather(seek(near, ann), seek(far, pest))
        assert waiting[0] != waiting[1]
        assert refusal(await far.offer(waiting[0], pest, command("join"))) == (409, "table_full")
        assert (await near.read("/v1/quick-match"))["queues"][0]["people"] == 2
        assert {await seek(near, each) for each in others} == set(waiting)
