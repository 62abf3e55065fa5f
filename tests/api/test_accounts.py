"""Changing, deleting and banning accounts, and the names that are withdrawn with them."""

import asyncio
import json

from tests.api.wire import Player, body, command, play_out, refusal
from tests.maintenance.room import store_of, tool
from tests.support.waiting import eventually
from threerows_domain.audit import audit


async def patch(door, who, **changes):
    return await door.http.patch("/v1/me", json=changes, headers={"authorization": f"Bearer {who.token}"})


async def delete(door, who):
    return await door.http.delete("/v1/me", headers={"authorization": f"Bearer {who.token}"})


async def admin(server, *words):
    done = await asyncio.to_thread(tool, "admin", *words, **store_of(server))
    assert done.returncode == 0, done.stderr
    return done.stdout


async def everything(door, player, *tables):
    """All that a node serves that could hold a player's name."""
    paths = ["/v1/tables", f"/v1/players/{player.id}", f"/v1/players/{player.id}/tables"]
    paths += ["/v1/leaderboard?game=east-west", f"/v1/export?player={player.id}"]
    for table in tables:
        last = (await door.view(table))["seq"]
        paths += [f"/t/{table}", *(f"/v1/tables/{table}{rest}" for rest in ("", "/events", "/log", "/chat"))]
        paths += [f"/v1/tables/{table}?at={seq}" for seq in (2, last)]
    answers = await asyncio.gather(*map(door.get, paths))
    assert [answer.url for answer in answers if not answer.is_success] == []
    sockets = [await door.socket(table, after=0) for table in tables]
    return "".join([*(answer.text for answer in answers), *(json.dumps(socket.frames) for socket in sockets)])


async def test_a_program_says_so_and_cannot_take_it_back(near, far):
    program = Player(**body(await near.post("/v1/players", {"name": "Engine", "program": True}), 201))
    person = await near.player()
    table = await near.seated([program, person])
    assert [seat["program"] for seat in (await far.view(table))["seats"]] == [True, False]
    assert [(await far.read("/v1/me", who))["program"] for who in (program, person)] == [True, False]

    assert body(await patch(near, person, program=False))["program"] is False
    assert body(await patch(near, person, program=True))["program"] is True
    assert refusal(await patch(near, person, program=False, name="Other")) == (400, "bad_request")
    profile = await far.read(f"/v1/players/{person.id}")
    assert (profile["program"], profile["name"]) == (True, person.name)


async def test_a_rename_leaves_old_events_and_reaches_open_sockets(near, far):
    player, other = await near.player("Before"), await near.player()
    old, new = await near.seated([player, other]), await near.table(other)
    socket = await far.socket(new, player)
    assert refusal(await patch(near, player, name="\u3164")) == (400, "bad_request")
    assert refusal(await patch(near, player, name="Easy bot")) == (400, "bad_request")
    assert (
        body(await patch(near, player, name="After", invitations=False)).items()
        >= {"name": "After", "invitations": False}.items()
    )
    assert body(await patch(near, player))["name"] == "After"

    async def sits_as_after():
        name = (await socket.do(command("join")))["view"]["seats"][0]["name"]
        await socket.do(command("leave"))
        return name == "After"

    await eventually(sits_as_after)
    assert (await far.view(old))["seats"][0]["name"] == "Before"


async def test_deletion_leaves_every_table_ends_the_token_and_withdraws_every_name(near, far):
    player, other = await near.player("Secret-1"), await near.player()
    long = await near.seated([player, other], hands=6)
    await play_out(long, [player, other], near, far)
    assert (await far.view(long))["seq"] > 256, "it has a checkpoint"
    await patch(near, player, name="Secret-2")
    playing, joined, hosted = await near.seated([player, other]), await near.table(other), await near.table(player)
    await near.send(joined, player, command("join"))
    watching, own = await far.socket(joined, other), await far.socket(playing, player)
    before = await everything(far, player, long, playing, joined)
    assert "Secret-1" in before and "Secret-2" in before

    assert (await delete(near, player)).status_code == 204
    assert await own.close_code() == 4401
    assert refusal(await delete(near, player)) == refusal(await far.get("/v1/me", player)) == (401, "unauthorized")
    assert (await far.get("/v1/me", player)).json()["reason"] == "deleted"
    assert [(await far.view(table))["reason"] for table in (playing, joined, hosted)] == ["resigned", None, "abandoned"]
    await watching.sees(lambda view: view["seats"] == [None, None])
    for door in (near, far):
        assert "Secret" not in await everything(door, player, long, playing, joined)
    profile = await far.read(f"/v1/players/{player.id}")
    assert (profile["name"], profile["deleted"]) == ("Deleted player", True)
    for table in (long, playing):
        checked = audit(await far.log(table))
        assert (checked.fault, checked.ended, checked.events[1].name) == (None, True, "Deleted player")


async def test_an_operators_rename_withdraws_a_name_in_mid_game_and_after_a_restore(start_server, door, tmp_path):
    server = start_server()
    near = door(server)
    player, other = await near.player("Rude word"), await near.player()
    table = await near.seated([player, other])
    await near.post(f"/v1/tables/{table}/chat", {"id": "1", "text": "Hello"}, player)
    watching = await near.socket(table, chat=True)
    assert "'Polite'" in await admin(server, "rename", player.id, "Polite")

    await watching.until(lambda frame: [line["name"] for line in frame.get("lines", [])] == ["Polite"])
    await watching.reaches((await near.move(table, [player, other]))["seq"])
    assert watching.view["seats"][0]["name"] == "Polite"
    assert refusal(await patch(near, player, name="rude  WORD")) == (400, "bad_request")
    await patch(near, player, name="Chosen")
    later = await near.seated([player, other])
    assert [(await near.view(id))["seats"][0]["name"] for id in (table, later)] == ["Polite", "Chosen"]
    assert "Rude" not in await everything(near, player, table) + await admin(server, "tables")

    copy = store_of(server) | {"prefix": f"{server.prefix}copy"}
    assert tool("backup", tmp_path / "backup", **store_of(server)).returncode == 0
    assert tool("restore", tmp_path / "backup", **copy).returncode == 0
    served = await everything(door(start_server(**copy)), player, table, later)
    assert ("Rude" in served, "Polite" in served, "Chosen" in served) == (False, True, True)


async def test_a_ban_frees_seats_resigns_games_ends_bot_tables_and_can_void_results(start_server, door):
    server = start_server()
    near = door(server)
    cheat, honest, third = await near.players(3)

    async def seek(who):
        return body(await near.post("/v1/quick-match", {"game": "east-west"}, who))

    async def rating(who):
        records = (await near.read("/v1/me", who))["records"]
        return next(record["rating"] for record in records if record["game"] == "east-west")

    async def beats(winner, loser):
        before, table = await rating(winner), (await seek(winner))["table"]
        await seek(loser)
        await near.send(table, loser, command("resign"))

        async def counted():
            return await rating(winner) != before

        await eventually(counted)

    await beats(honest, third)
    fair = await rating(honest)
    await beats(cheat, honest)
    cheated = await rating(honest)
    playing, robots = await near.seated([cheat, third]), await near.table(cheat, hands=1000)
    theirs = await near.table(cheat)
    for who in (honest, third):
        await near.send(theirs, who, command("join"))
    for _ in range(2):
        await near.send(robots, cheat, command("add_bot", level="easy"))
    await near.post(f"/v1/tables/{theirs}/chat", {"id": "1", "text": "Buy gold"}, cheat)
    await seek(cheat)

    assert "3 open tables" in await admin(server, "ban", cheat.id, "--void")
    told, guessed = [(await near.get("/v1/me", who)).json() for who in (cheat, cheat._replace(token=f"{cheat.id}.x"))]
    assert (told["code"], told["reason"], told["until"]) == ("unauthorized", "banned", None)
    assert (guessed["reason"], "until" in guessed) == ("unknown", False)
    assert [(await near.view(table))["reason"] for table in (playing, robots, theirs)] == [
        "resigned",
        "abandoned",
        None,
    ]
    assert (await seek(third))["status"] == "waiting"
    assert await rating(honest) == fair != cheated

    async def with_the_resignation():
        found = await near.read("/v1/leaderboard", game="east-west")
        return found if [line["record"]["won"] for line in found["players"]] == [1, 1] else None

    leaders = await eventually(with_the_resignation)
    assert tool("rebuild", **store_of(server)).returncode == 0
    assert await near.read("/v1/leaderboard", game="east-west") == leaders

    await admin(server, "ban", cheat.id, "--lift")
    assert await rating(honest) == cheated
    assert (await near.read(f"/v1/tables/{theirs}/chat"))["lines"] == []
