"""Table talk."""

import asyncio
import json

import pytest
from websockets.asyncio.client import connect

from tests.api.wire import PATIENCE, body, command, refusal
from threerows_api.socket.chat import frames_between
from threerows_protocol.frames import MAX_FRAME_BYTES
from threerows_services.chat.lines import Line
from threerows_services.ops.opening import open_core
from threerows_services.settings import Settings

WEEK_MS = 7 * 24 * 3600 * 1000


async def say(door, table, who, text, id=None):
    return body(await door.post(f"/v1/tables/{table}/chat", {"id": id or command("")["id"], "text": text}, who), 201)


async def heard(door, table, who=None):
    return [line["text"] for line in (await door.read(f"/v1/tables/{table}/chat", who))["lines"]]


async def holds(socket, *texts):
    """Read on until the chat frames add up to these lines."""
    while True:
        lines = None
        for frame in socket.frames:
            if frame["type"] == "chat":
                lines = frame["lines"] if frame["reset"] else lines + frame["lines"]
        if lines is not None and tuple(line["text"] for line in lines) == texts:
            return
        await socket.read()


async def test_players_hear_spectators_only_once_the_table_has_ended(near, far):
    table, (west, east) = await near.started()
    fan = await near.player("Fan")
    seated, watching, deaf = (
        await far.socket(table, west, chat=True),
        await far.socket(table, chat=True),
        await far.socket(table),
    )
    seq = seated.view["seq"]
    line = await say(near, table, fan, "<b>Row 2!</b>", "first")
    assert line == {
        "id": "first",
        "at": line["at"],
        "player": fan.id,
        "name": "Fan",
        "room": "spectators",
        "text": "<b>Row 2!</b>",
    }
    assert (await say(near, table, east, "Good luck"))["room"] == "players"

    assert await heard(far, table, west) == ["Good luck"]
    assert await heard(far, table) == await heard(far, table, fan) == ["<b>Row 2!</b>", "Good luck"]
    await holds(seated, "Good luck")
    await holds(watching, "<b>Row 2!</b>", "Good luck")
    assert "Row 2" not in str(seated.frames)
    assert (await near.view(table))["seq"] == seq

    await near.send(table, east, command("resign"))
    assert await heard(far, table, west) == ["<b>Row 2!</b>", "Good luck"]
    await holds(seated, "<b>Row 2!</b>", "Good luck")
    await deaf.settle()
    assert "chat" not in [frame["type"] for frame in deaf.frames]
    assert "Good luck" not in str(await near.log(table))


async def test_a_player_who_resigns_starts_to_hear_the_spectators(near):
    table, players = await near.started("chinese-poker", 3)
    socket = await near.socket(table, players[0], chat=True)
    await say(near, table, await near.player(), "Fold")
    await holds(socket)
    await socket.do(command("resign"))
    await holds(socket, "Fold")


async def test_the_same_id_again_adds_nothing_but_is_each_players_own(near, far):
    table, (west, east) = await near.started()
    first, again = await asyncio.gather(say(near, table, west, "Hi", "1"), say(far, table, west, "Hi", "1"))
    assert first == again == await say(near, table, west, "Something else", "1")
    await say(near, table, east, "Hello", "1")
    assert await heard(near, table) == ["Hi", "Hello"]


async def test_each_room_keeps_its_own_last_200(near, stored):
    table, (west, _) = await near.started()
    fan = await near.player()
    await say(near, table, west, "Mine")
    await asyncio.gather(*(say(near, table, fan, "Old") for _ in range(5)))
    await asyncio.gather(*(say(near, table, fan, "New") for _ in range(200)))
    assert await heard(near, table) == ["New"] * 200
    assert await heard(near, table, west) == ["Mine"]
    (key,) = stored.redis.keys(f"*:chat:table-{table}")
    assert stored.redis.hlen(key) == 2 * 201 + 3


@pytest.mark.parametrize("text", ["", "x" * 281, "a\nb", "\x1b[2J", "a\u202eb", " ", "\u3164", 7, None])
async def test_a_line_that_is_empty_long_or_holds_controls_is_refused(near, text):
    player = await near.player()
    table = await near.table(player)
    assert refusal(await near.post(f"/v1/tables/{table}/chat", {"id": "1", "text": text}, player)) == (
        400,
        "bad_request",
    )
    assert await heard(near, table) == []


async def test_speaking_needs_a_token_and_a_table(near):
    player, line = await near.player(), {"id": "1", "text": "🂡" * 280}
    table = await near.table(player)
    assert refusal(await near.post(f"/v1/tables/{table}/chat", line)) == (401, "unauthorized")
    assert refusal(await near.post("/v1/tables/nowhere/chat", line, player)) == (404, "not_found")
    assert refusal(await near.get("/v1/tables/nowhere/chat")) == (404, "not_found")
    assert body(await near.post(f"/v1/tables/{table}/chat", line, player), 201)["text"] == line["text"]


async def test_chat_expires_a_week_after_the_end_and_not_before(near, stored, redis_url):
    (ended, (west, _)), (playing, (north, _)) = await near.started(), await near.started()
    await say(near, ended, west, "Before the end")
    await say(near, playing, north, "Still here")
    end = (await near.send(ended, west, command("resign")))["view"]["ended"]
    for schedule in stored.redis.keys(f"{stored.keys.prefix}:*:open-chats-table"):
        stored.redis.zadd(schedule, {ended: 0, playing: 0}, xx=True)  # as if most of a week had passed

    settings = Settings(redis_url=redis_url, prefix=stored.keys.prefix)
    async with open_core(settings) as core:
        await core.chat.set_expiries()

    def expiry(table):
        return stored.redis.pexpiretime(*stored.redis.keys(f"*:chat:table-{table}"))

    assert (expiry(ended), expiry(playing)) == (end + WEEK_MS, -1)
    end = (await near.send(playing, north, command("resign")))["view"]["ended"]
    await say(near, playing, north, "After the end")
    assert expiry(playing) == end + WEEK_MS


async def test_a_deleted_players_lines_go_from_every_table_and_socket(near, far, stored):
    table, (west, _) = await near.started()
    unread, fan = await near.table(west), await near.player()
    socket = await far.socket(table, chat=True)
    for where, who, text in [(table, fan, "Rude"), (table, west, "Oh"), (unread, fan, "Rude")]:
        await say(near, where, who, text)
    await holds(socket, "Rude", "Oh")
    await near.http.delete("/v1/me", headers={"authorization": f"Bearer {fan.token}"})
    await holds(socket, "Oh")
    assert "Rude" not in str(stored.redis.hgetall(*stored.redis.keys(f"*:chat:table-{unread}")))


async def test_lines_are_limited_in_rate(tight_node, door):
    on = door(tight_node)
    table, (west, east) = await on.started()
    sent = [await on.post(f"/v1/tables/{table}/chat", {"id": str(id), "text": "Hi"}, west) for id in range(21)]
    assert [answer.status_code for answer in sent] == [201] * 20 + [429]
    await say(on, table, east, "Hello")


async def test_chat_can_be_turned_off(curt_node, door):
    off = door(curt_node)
    table, (west, east) = await off.started(turn_seconds=600)
    assert refusal(await off.post(f"/v1/tables/{table}/chat", {"id": "1", "text": "Hi"}, east)) == (409, "not_offered")
    assert refusal(await off.get(f"/v1/tables/{table}/chat")) == (409, "not_offered")
    socket = await off.socket(table, west, chat=True)
    await socket.do(command("resign"))
    await socket.settle()
    assert "chat" not in [frame["type"] for frame in socket.frames]


async def test_a_tournaments_lobby_is_one_room_on_the_socket_for_everything(near, far):
    host, entrant = await near.player(), await near.player("Secret entrant")
    id = body(await near.post("/v1/tournaments", {"name": "Cup", "game": "east-west"}, host), 201)["tournament"]
    path, table = f"/v1/tournaments/{id}", await near.table(host)
    body(await near.post(f"{path}/commands", command("join"), entrant))
    await say(near, table, host, "At the table")

    async with connect(f"ws{far.url[4:]}/v1/socket", proxy=None) as socket:

        async def chat_of(kind):
            while (frame := json.loads(await asyncio.wait_for(socket.recv(), PATIENCE)))["type"] != "chat":
                pass
            return frame[kind], frame["reset"], [(line["room"], line["text"]) for line in frame["lines"]]

        await socket.send(json.dumps({"type": "hello"}))
        await socket.send(json.dumps({"type": "follow", "table": table, "chat": True}))
        assert await chat_of("table") == (table, True, [("players", "At the table")])
        await socket.send(json.dumps({"type": "follow", "tournament": id, "chat": True}))
        assert await chat_of("tournament") == (id, True, [])
        body(await near.post(f"{path}/chat", {"id": "1", "text": "Hello"}, entrant), 201)
        assert await chat_of("tournament") == (id, False, [("lobby", "Hello")])
        await near.http.delete("/v1/me", headers={"authorization": f"Bearer {entrant.token}"})
        while await chat_of("tournament") != (id, True, []):
            pass
    assert (await far.read(path))["entrants"] == 0
    assert "Secret" not in str([await far.read(path + rest) for rest in ("", "/events", "/chat")])


def test_the_longest_lines_fit_the_frames():
    lines = [Line(f"{number:\x01>64}", 0, "p" * 12, "🂡" * 40, "spectators", "🂡" * 280) for number in range(200)]
    frames = frames_between(None, lines)
    assert max(map(len, frames)) < MAX_FRAME_BYTES < sum(map(len, frames))
    assert [json.loads(frame)["reset"] for frame in frames] == [True, False]
