"""Tournaments over the wire, through two nodes."""

import asyncio
import json
import time

import pytest
from websockets.asyncio.client import connect

from tests.api.wire import PATIENCE, Socket, body, command, of_type, play_out, refusal
from tests.protocol.conformance import validator
from tests.services.cores import running
from tests.support.tournaments import byes_in, standings_from_logs, standings_in
from tests.support.waiting import eventually
from threerows_domain.audit import audit
from threerows_domain.messages import SERVER, Actor
from threerows_domain.table.commands import Abandon, Resign
from threerows_domain.tournament import commands
from threerows_domain.tournament.decide import MAX_ENTRANTS
from threerows_domain.tournament.events import TournamentCreated
from threerows_domain.tournament.pairing import next_draw
from threerows_services.eventstore.streams import attempt, perform
from threerows_services.ids import new_id
from threerows_services.settings import Settings
from threerows_services.tournaments.rounds import Rounds


class Cup:
    """One tournament, through one node."""

    def __init__(self, door, id, host=None):
        self.door, self.id, self.host, self.path = door, id, host, f"/v1/tournaments/{id}"

    @classmethod
    async def create(cls, door, players=(), **settings):
        host = await door.player("Host")
        settings = {"name": "Cup", "game": "chinese-poker", "bot_pace": "instant", **settings}
        cup = cls(door, body(await door.post("/v1/tournaments", settings, host), 201)["tournament"], host)
        for player in players:
            await cup.send("join", player)
        return cup

    async def offer(self, type, who=None, **fields):
        return await self.door.post(f"{self.path}/commands", command(type, **fields), who or self.host)

    async def send(self, type, who=None, **fields):
        return body(await self.offer(type, who, **fields))["view"]

    async def when(self, wanted):
        async def look():
            view = await self.door.read(self.path)
            return view if wanted(view) else None

        return await eventually(look, "a view of the tournament", PATIENCE)

    async def round(self, number):
        return await self.when(lambda view: view["round"] == number)

    async def end(self):
        return await self.when(lambda view: view["status"] == "ended")

    async def events(self):
        return (await self.door.read(f"{self.path}/events"))["events"]

    async def agrees_with_its_tables(self):
        view = await self.end()
        logs = [await self.door.log(table) for tables in view["tables"] for table in tables]
        assert [audit(log).fault for log in logs] == [None] * len(logs)
        assert standings_in(view) == standings_from_logs(logs, byes_in(await self.events()), view["seats"])
        return view


async def play(pairing, players, *doors):
    seated = [player for player in players if player.id in pairing["players"]]
    for player in seated:
        await doors[0].send(pairing["table"], player, command("join"))
    await play_out(pairing["table"], seated, *doors)


async def open_socket(door, player=None):
    socket = Socket(await connect(f"ws{door.url.removeprefix('http')}/v1/socket", proxy=None, max_size=256 * 1024))
    await socket.say({"type": "hello", "token": player and player.token})
    await socket.next("ready")
    return socket


@pytest.fixture
async def core(nodes):
    """The nodes' store with nothing running: a node that dies after whatever the test makes it do."""
    settings = Settings(redis_url=nodes[0].settings["redis_url"], prefix=nodes[0].prefix)
    async with running(settings) as core:
        yield core


@pytest.mark.parametrize("settings", [{"rounds": 2}, {"format": "round-robin"}, {"seats": 4, "rounds": 2}])
async def test_people_and_bots_play_one_to_the_end(near, far, settings):
    players = await near.players(3)
    cup = await Cup.create(near, players, **settings)
    for _ in range(2):
        await cup.send("add_bot", level="easy")
    watcher = await open_socket(far)
    await watcher.say({"type": "follow", "tournament": cup.id, "after": 0})
    await watcher.next("welcome")
    view = await cup.send("start")
    assert (view["status"], view["round"]) == ("playing", 1)
    for number in range(1, view["rounds"] + 1):
        await cup.when(lambda view, number=number: view["round"] >= number)
        pairings = of_type(await cup.events(), "round_paired")[number - 1]["tables"]
        await asyncio.gather(*(play(pairing, players, far, near) for pairing in pairings))
    view = await cup.agrees_with_its_tables()
    assert (view["reason"], view["podium"]) == ("completed", view["standings"][:3])

    assert await watcher.reaches(view["seq"]) == view
    assert watcher.events == await cup.events()
    for frame in watcher.frames[1:]:
        assert frame["tournament"] == cup.id
        validator("TournamentView").validate(frame["view"])
    for event in watcher.events:
        validator("TournamentEvent").validate(event)
    await watcher.connection.close()


async def test_players_are_told_of_their_table_and_only_they_may_sit(near, far):
    ann, bo, stranger = await near.players(3)
    cup = await Cup.create(near, [ann, bo], name="Friday " * 11, rated=True, private=True, hands=2, turn_seconds=45)
    socket = await open_socket(far, ann)
    (table,) = (await cup.send("start"))["tables"][0]
    told = json.loads(await socket.connection.recv())
    await socket.connection.close()
    view = told["view"]
    assert (told["table"], view["tournament"], set(view["invited"])) == (table, cup.id, {ann.id, bo.id})
    assert (view["rated"], view["private"], view["hands"], view["turn_seconds"]) == (True, True, 2, 45)
    assert (len(view["title"]), view["title"][-9:], view["expires"] - view["created"]) == (80, ", round 1", 120_000)
    for outsider in (stranger, cup.host):
        assert (await far.offer(table, outsider, command("join"))).is_client_error

    assert (await cup.send("cancel"))["reason"] == "abandoned"
    assert (await far.view_when(table, lambda view: view["status"] == "ended"))["reason"] == "abandoned"


async def test_a_cancelled_tournament_stops_its_bots(near):
    cup = await Cup.create(near, hands=1000)
    for level in ("easy", "medium"):
        await cup.send("add_bot", level=level)
    (table,) = (await cup.send("start"))["tables"][0]
    await cup.send("cancel")
    assert (await near.view_when(table, lambda view: view["status"] == "ended"))["reason"] == "abandoned"


async def test_a_no_show_forfeits_and_after_two_is_withdrawn_and_a_late_arrival_plays(near):
    absent, late = await near.players(2)
    cup = await Cup.create(near, [absent], rounds=3, show_seconds=2, starts=int(time.time() * 1000) + 1500)
    await cup.send("add_bot", level="easy")
    await cup.round(2)
    await cup.send("join", late)
    view = await cup.round(3)
    assert {line["player"]: (line["points"], line["withdrawn"]) for line in view["standings"]} == {
        "bot-easy-1": (2, False),
        absent.id: (0, True),
        late.id: (0, False),
    }
    await play(view["pairings"][0], [late], near)
    await cup.agrees_with_its_tables()


async def test_nobody_waits_for_a_player_who_declines_or_withdraws(near):
    players = {player.id: player for player in await near.players(4)}
    cup = await Cup.create(near, players.values(), rounds=1)
    first, second = (await cup.send("start"))["pairings"]
    await near.send(first["table"], players[first["players"][0]], command("decline"))
    await cup.send("withdraw", players[second["players"][0]])
    view = await cup.end()
    assert [(each["points"], each["absent"]) for each in view["pairings"]] == [
        ([0, 1], each["players"][:1]) for each in (first, second)
    ]


@pytest.mark.allow_tracebacks
async def test_a_table_that_is_ended_damaged_or_deleted_does_not_hold_up_the_round(near, core, stored):
    players = await near.players(8)
    cup = await Cup.create(near, players, rounds=1)
    view = await cup.send("start")
    ended_waiting, ended_playing, damaged, deleted = view["tables"][0]
    for player in players:
        if player.id in view["pairings"][1]["players"]:
            await near.send(ended_playing, player, command("join"))
    for table in (ended_waiting, ended_playing):
        await perform(await core.tables.open(table), SERVER, Abandon())
    stored.redis.xadd(stored.stream(damaged), {"events": "[{"}, id="2-1")
    stored.redis.delete(stored.stream(deleted))
    assert [line["points"] for line in (await cup.end())["standings"]] == [0.5] * 8
    stored.redis.delete(stored.stream(damaged))


async def test_whatever_step_a_node_dies_at_the_others_finish_it_once(near, core):
    async def die_after(steps):
        id, rounds = new_id(20), Rounds(core.tables)
        settings = TournamentCreated(tournament=id, name="Cup", game="east-west", host="host", options={}, rounds=2)
        live = await core.tournaments.create(settings)
        for player in players:
            await perform(live, Actor(player.id, player.name), commands.JoinTournament())
        await perform(live, Actor("host"), commands.StartTournament())
        if steps >= 1:
            await attempt(live, SERVER, commands.PairRound(round=1, as_of=live.state.seq, draw=next_draw(live.state)))
        if steps >= 2 and (paired := live.state.paired):
            made = paired.tables if steps >= 3 else paired.tables[:1]
            await rounds.make_tables(live.state, type(paired)(round=1, tables=made, byes=()))
        if steps >= 4:
            await attempt(live, SERVER, commands.StartRound(round=1))
        cup = Cup(near, id)
        for number in (1, 2):
            for pairing in (await cup.round(number))["pairings"]:
                for player in players:
                    if player.id in pairing["players"]:
                        await near.send(pairing["table"], player, command("join"))
                # In the first round the table ends, and no running node hears of it.
                loser = next(player for player in players if player.id == pairing["players"][0])
                if steps >= 4 and number == 1:
                    await perform(await core.tables.open(pairing["table"]), Actor(loser.id), Resign())
                else:
                    await near.send(pairing["table"], loser, command("resign"))
        view, events = await cup.agrees_with_its_tables(), await cup.events()
        assert [len(of_type(events, kind)) for kind in ("round_paired", "round_started", "result_recorded")] == [
            2,
            2,
            4,
        ]
        return {table for tables in view["tables"] for table in tables}

    players = await near.players(4)
    counted = set().union(*await asyncio.gather(*map(die_after, range(5))))

    async def all_listed():
        pages = [await near.read(f"/v1/players/{player.id}/tables") for player in players]
        return {table["table"] for page in pages for table in page["tables"]} == counted

    await eventually(all_listed)
    assert [(await near.read("/v1/me", player))["tables"] for player in players] == [[]] * 4


async def test_lists_keep_a_tournament_for_its_host_and_entrants_and_hide_a_private_one(near, far):
    async def listed(who=None, **query):
        return [each["tournament"] for each in (await far.read("/v1/tournaments", who, **query))["tournaments"]]

    entrant, leaver = await near.players(2)
    public, private = await Cup.create(near, [entrant]), await Cup.create(near, [entrant, leaver], private=True)
    await private.send("withdraw", leaver)
    assert public.id in await listed(status="waiting", game="chinese-poker")
    assert public.id not in await listed(game="east-west") + await listed(status="playing")
    assert private.id not in await listed() + await listed(leaver)
    await private.send("cancel")
    assert await listed(private.host, mine=True, status="ended") == [private.id]
    first = await far.read("/v1/tournaments", entrant, mine=True, limit=1)
    assert [first["tournaments"][0]["tournament"], *await listed(entrant, mine=True, cursor=first["cursor"])] == [
        private.id,
        public.id,
    ]
    assert refusal(await far.get("/v1/tournaments", mine=True)) == (401, "unauthorized")


async def test_a_request_sent_again_changes_nothing(near, far):
    host, settings = await near.player(), {"name": "Cup", "game": "east-west"}
    made = body(await near.post("/v1/tournaments", settings, host, idempotency_key="k"), 201)
    assert body(await far.post("/v1/tournaments", settings | {"seats": 2}, host, idempotency_key="k"), 201) == made
    other = await far.post("/v1/tournaments", settings | {"hands": 2}, host, idempotency_key="k")
    assert refusal(other) == (409, "id_reused")
    path, add = f"/v1/tournaments/{made['tournament']}/commands", command("add_bot", level="easy")
    assert body(await near.post(path, add, host)) == body(await far.post(path, add, host))


async def test_bad_input_is_refused_with_its_cause(near):
    cup, stranger = await Cup.create(near), await near.player()
    for settings, cause in [
        ({"name": " "}, "visible"),
        ({"name": "a\x1b[2J"}, "U+001B"),
        ({"rounds": 0}, "rounds"),
        ({"format": "knockout"}, "format"),
        ({"seats": 5}, "players"),
        ({"starts": 1}, "milliseconds"),
        ({"prize": 1}, "prize"),
    ]:
        answer = await near.post("/v1/tournaments", {"name": "Cup", "game": "east-west", **settings}, stranger)
        assert refusal(answer) == (400, "bad_request") and cause in answer.json()["detail"]
    assert refusal(await cup.offer("start", stranger)) == (403, "not_host")
    assert refusal(await cup.offer("start")) == (409, "wrong_status")
    assert refusal(await cup.offer("record_results", results=[])) == (400, "bad_request")
    assert refusal(await near.get(f"/v1/tournaments/{await near.table(stranger)}")) == (404, "not_found")
    socket = await open_socket(near)
    await socket.say({"type": "follow", "tournament": "nowhere"})
    assert {"code": "not_found", "tournament": "nowhere"}.items() <= (await socket.next("error")).items()
    await socket.connection.close()


async def test_a_host_may_have_only_so_many_open(tight_node, door):
    node = door(tight_node)
    cup, settings = await Cup.create(node), {"name": "Cup", "game": "east-west"}
    assert refusal(await node.post("/v1/tournaments", settings, cup.host)) == (429, "rate_limited")
    await cup.send("cancel")
    body(await node.post("/v1/tournaments", settings, cup.host), 201)


@pytest.mark.slow
async def test_the_largest_field_plays_its_rounds_and_its_frames_are_abridged(near, far, core):
    cup = await Cup.create(near, rounds=2)
    live = await core.tournaments.open(cup.id)
    for _ in range(MAX_ENTRANTS["swiss"]):
        await perform(live, Actor(cup.host.id), commands.AddBotEntrant(level="easy"))
    assert refusal(await cup.offer("join")) == (409, "table_full")
    watcher = await open_socket(far)
    await watcher.say({"type": "follow", "tournament": cup.id, "after": 0})
    await watcher.next("welcome")
    await cup.send("start")
    seen = await watcher.sees(lambda view: view["status"] == "ended")
    await watcher.connection.close()
    view = await far.read(cup.path)
    assert (seen["abridged"], seen["standings"], seen["tables"]) == (
        True,
        view["standings"][:20],
        [[], view["tables"][1]],
    )
    logs = [await near.log(table) for tables in view["tables"] for table in tables]
    assert (len(logs), standings_in(view)) == (1024, standings_from_logs(logs, []))
