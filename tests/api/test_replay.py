"""Any moment of any game can be looked at, and shows only what its viewer may know."""

import asyncio
import json
import random
import re

import msgspec
import pytest

from tests.api.wire import command, of_type, play_out, refusal
from threerows_domain.audit import audit
from threerows_domain.shuffle import SecretShoe
from threerows_domain.table.state import evolve
from threerows_domain.table.view import view as view_of

CARD = re.compile(r"\b[2-9TJQKA][shdc]\b")


async def random_game(seed, game, near, far):
    """A finished table, its players, and the sockets of each seat and then of a spectator."""
    chance = random.Random(seed)
    if game == "east-west":
        seats, hands, options = 2, 2, {"ace_low_straight": chance.random() < 0.5}
    else:
        options = {"scoring": chance.choice(["per-row", "2-4", "1-6"]), "fouls": "penalize", "surrender": 2}
        seats, hands = 2 + seed % 3, 3
    players = await near.players(seats)
    table = await near.table(players[0], game, seats=seats, hands=hands, options=options)
    sockets = [await chance.choice([near, far]).socket(table, who, after=0) for who in (*players, None)]
    for socket in sockets[:-1]:
        await socket.do(command("join", entropy=f"e{chance.getrandbits(32)}"))

    def choose(view):
        if view["hand"] == hands and chance.random() < 0.1:
            return command("resign")
        move = command(**chance.choice(view["legal"]))
        if move["type"] == "arrange" and chance.random() < 0.5:
            cards = chance.sample(view["play"]["cards"][view["seat"]], 13)
            move |= {"front": cards[:3], "middle": cards[3:8], "back": cards[8:]}
        return move

    view = await sockets[-1].sees(lambda view: view["to_act"])
    while view["status"] != "ended":
        seat = chance.choice(view["to_act"])
        answer = await sockets[seat].do(choose(await sockets[seat].reaches(view["seq"])))
        view = await sockets[-1].reaches(answer["seq"])
    await asyncio.gather(*(socket.reaches(view["seq"]) for socket in sockets))
    return table, players, sockets


def as_json(value):
    return json.loads(msgspec.json.encode(value))


@pytest.mark.parametrize(("game", "seed"), [("east-west", 0), *(("chinese-poker", seed) for seed in range(3))])
async def test_folding_the_stored_stream_gives_the_served_view_at_every_seq(near, far, stored, game, seed):
    table, players, sockets = await random_game(seed, game, near, far)
    state, states = None, {}
    for event in stored.events(table, game):
        state = states[event.seq] = evolve(state, event)
        viewer = [*players, None][event.seq % (len(players) + 1)]
        expected = view_of(state, state.seat_of(viewer and viewer.id), past=True)
        assert await far.view(table, viewer, at=event.seq) == as_json(expected)
    for socket, viewer in zip(sockets, [*players, None], strict=True):
        for frame in filter(lambda frame: "view" in frame, socket.frames):
            state = states[frame["seq"]]
            assert frame["view"] == as_json(view_of(state, state.seat_of(viewer and viewer.id)))
        assert socket.events == (await near.page(table, viewer, limit=1000))["events"], "an event changed"
        assert (audit(socket.events).fault, audit(socket.events).ended) == (None, True)


async def test_the_past_is_the_same_with_checkpoints_and_without(near, far, stored):
    table, players = await near.started("chinese-poker", hands=90)
    await play_out(table, players, near)
    state, expected = None, {}
    for event in stored.events(table, "chinese-poker"):
        state = evolve(state, event)
        if event.seq % 256 in (0, 1, 2, 3, 4, 5, 255):
            expected[event.seq] = as_json(view_of(state, state.seat_of(players[0].id), past=True))
    assert max(expected) > 512
    for has_checkpoints in (True, False):
        assert {seq: await far.view(table, players[0], at=seq) for seq in expected} == expected
        assert stored.redis.delete(stored.checkpoints(table)) == has_checkpoints


@pytest.mark.parametrize("seed", range(6))
async def test_no_frame_shows_a_card_or_a_seed_before_its_time(near, far, stored, seed):
    table, _, sockets = await random_game(seed, "chinese-poker", near, far)
    secret = stored.entries(table)[0][1]["secret"]
    seeds = {hand: SecretShoe(secret, 3).seed(hand) for hand in (1, 2, 3)}
    dealt = {
        (ended["hand"], seat): set(cards)
        for ended in of_type(sockets[-1].events, "hand_ended")
        for seat, cards in enumerate(ended["shown"]["cards"])
    }
    for socket in sockets:
        hand, published = 0, set()
        for frame in filter(lambda frame: "view" in frame, socket.frames):
            seat = frame["view"]["seat"]
            for event in frame["events"]:
                hand = event.get("hand", hand)
                if event["type"] == "hand_ended":
                    published.add(hand)
                else:
                    assert set(CARD.findall(json.dumps(event))) <= dealt.get((hand, seat), set())
                if event["type"] == "hand_set" and event["seat"] != seat:
                    assert event["setting"] is None
            if hand not in published:
                # `result` is that of the hand before.
                shown = json.dumps(frame["view"] | {"result": None})
                assert set(CARD.findall(shown)) == dealt.get((hand, seat), set())
            assert {hand for hand, seed in seeds.items() if seed in json.dumps(frame)} <= published


async def test_in_mid_hand_no_answer_or_log_line_gives_anything_away(near, far, nodes, stored):
    table, players = await near.started("chinese-poker", 3, hands=2)
    await near.move(table, players)
    held = [set((await near.view(table, who))["play"]["cards"][seat]) for seat, who in enumerate(players)]
    secret = stored.entries(table)[0][1]["secret"]
    secrets = [secret, SecretShoe(secret, 2).seed(1), *(who.token.partition(".")[2] for who in players)]
    queries = ["", "?reveal=true", "/events", "/log", "/analysis", "/hint"]
    queries += [f"?at={seq}&reveal=true" for seq in range(1, 11)]
    paths = [f"/v1/tables/{table}{query}" for query in queries] + ["/v1/me", "/v1/tables?limit=3"]
    paths += [f"/v1/players/{players[0].id}", f"/v1/players/{players[0].id}/tables"]
    for viewer, own in [(players[1], held[1]), (await near.player(), set()), (None, set())]:
        answers = [await far.get(path, viewer) for path in paths]
        answers += [await far.offer(table, viewer, command(type)) for type in ("declare", "join", "rematch")]
        text = " ".join(f"{answer.text} {answer.headers}" for answer in answers)
        assert set(CARD.findall(text)) == own
        assert not [secret for secret in secrets if secret in text]

    await near.get(f"/v1/tables/{players[0].token}?token={players[0].token}")
    await (await near.socket(table, players[1])).ask(command("place", card=min(held[1]), row=0))
    logs = " ".join(node.logs() for node in nodes)
    assert table in logs
    assert not CARD.findall(logs) + [secret for secret in secrets if secret in logs]


async def test_reveal_shows_everyones_cards_only_once_that_hand_has_ended(near):
    table, players = await near.started("chinese-poker", hands=2)
    dealt = await near.view(table)
    await near.move(table, players, 3)
    (ended,) = of_type(await near.log(table), "hand_ended")
    assert await near.view(table, at=dealt["seq"]) == dealt
    assert (await near.view(table, at=dealt["seq"], reveal=True))["play"]["cards"] == ended["shown"]["cards"]
    for at in range(ended["seq"] + 1, ended["seq"] + 5):
        assert (await near.view(table, at=at, reveal=True))["play"] == {"cards": [None] * 2, "settings": [None] * 2}


@pytest.mark.parametrize("query", ["at=0", "at=2", "at=-1", "at=first", "reveal=maybe"])
async def test_a_moment_outside_the_log_is_refused(near, query):
    table = await near.table(await near.player())
    assert refusal(await near.get(f"/v1/tables/{table}?{query}")) == (400, "bad_request")
