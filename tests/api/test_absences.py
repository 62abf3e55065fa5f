"""What happens when somebody is not there: at a tournament, at a rated table, and by Web Push."""

import asyncio
import json
import os
from base64 import urlsafe_b64decode, urlsafe_b64encode

import http_ece
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from joserfc import jwt
from joserfc.jwk import ECKey

from tests.api.test_tournaments import Cup
from tests.api.wire import body, command, of_type, refusal
from tests.maintenance.room import store_of, tool
from tests.support.waiting import eventually


async def test_a_table_is_dealt_to_those_who_came_and_its_bots_have_their_names(near, far):
    ann, bob = await near.players(2)
    cup = await Cup.create(near, [ann, bob], seats=4, rounds=1, show_seconds=2)
    for _ in range(2):
        await cup.send("add_bot", level="easy")
    (pairing,) = (await cup.send("start"))["pairings"]
    table = pairing["table"]
    free = [seat for seat, taken in enumerate((await near.view(table))["seats"]) if not taken]
    await near.send(table, ann, command("join", seat=free[-1]))
    socket = await far.socket(table, ann)
    await socket.play_out()
    view = await cup.agrees_with_its_tables()
    names = {seat["player"]: seat["name"] for seat in (await near.view(table))["seats"]}
    assert names == {line["player"]: line["name"] for line in view["standings"] if line["placed"]}
    assert (len(names), view["standings"][-1]["player"]) == (3, bob.id)

    async def analysed():
        return (await near.get(f"/v1/tables/{table}/analysis", ann, hand=1)).json().get("moves")

    assert len(await eventually(analysed)) == 3


async def test_an_entry_list_a_removal_the_chat_and_a_round_that_the_host_calls(near, far):
    ann, bob, cho, stranger = await near.players(4)
    invited = [ann.id, bob.id, cho.id]
    cup = await Cup.create(near, [ann, bob, cho], seats=3, rounds=2, break_seconds=None, invited=invited)
    assert refusal(await cup.offer("join", stranger)) == (409, "table_full")
    table = (await cup.send("start"))["pairings"][0]["table"]
    for player in ann, bob:
        await near.send(table, player, command("join"))
    await cup.send("remove", player=cho.id)
    await far.view_when(table, lambda view: view["status"] == "playing")

    chat, line = f"{cup.path}/chat", {"id": "1", "text": "Split the kings"}
    assert refusal(await near.post(chat, line, cho)) == (409, "not_offered")
    body(await near.post(chat, line, stranger), 201)
    assert (await far.read(chat, ann))["lines"] == []
    await near.send(table, bob, command("resign"))
    view = await cup.when(lambda view: view["on_break"])
    assert (view["round"], view["resumes"], view["standings"][-1]["disqualified"]) == (1, None, True)
    assert len((await far.read(chat, ann))["lines"]) == 1
    assert refusal(await cup.offer("next_round", ann)) == (403, "not_host")
    assert (await cup.send("next_round"))["round"] == 2
    assert refusal(await cup.offer("next_round")) == (409, "wrong_status")


async def test_a_break_ends_by_itself_and_a_winner_whose_results_are_voided_loses_the_title(start_server, door):
    server = start_server(archive_after_seconds=0)
    near = door(server)
    ann, bob = await near.players(2)
    cup = await Cup.create(near, [ann, bob], rounds=2, break_seconds=1)
    await cup.send("start")
    for number in 1, 2:
        table = (await cup.round(number))["pairings"][0]["table"]
        for player, type in (ann, "join"), (bob, "join"), (bob, "resign"):
            await near.send(table, player, command(type))
    assert (await cup.end())["podium"][0]["player"] == ann.id
    events = await cup.events()
    assert of_type(events, "round_called")[0]["at"] >= of_type(events, "result_recorded")[0]["at"] + 1000

    async def journaled():
        return len((await near.read("/v1/feed"))["items"]) == 3

    await eventually(journaled)
    assert tool("admin", "ban", ann.id, "--void", **store_of(server)).returncode == 0
    await cup.when(lambda view: [line["player"] for line in view["podium"]] == [bob.id])


async def test_a_guest_is_heard_before_they_sit_and_a_resigned_seat_writes_with_the_spectators(near):
    host, guest, third = await near.players(3)
    table = await near.table(host, "chinese-poker", seats=3)
    chat = f"/v1/tables/{table}/chat"
    await near.send(table, host, command("join"))
    await near.post(chat, {"id": "1", "text": "May I?"}, guest)
    for player, type in (guest, "join"), (third, "join"), (third, "resign"):
        await near.send(table, player, command(type))
    assert body(await near.post(chat, {"id": "2", "text": "I had aces"}, third), 201)["room"] == "spectators"
    assert [line["text"] for line in (await near.read(chat, host))["lines"]] == ["May I?"]


async def test_a_rated_challenge_waits_for_a_sender_who_has_left_and_a_match_ends_other_searches(start_server, door):
    near = door(start_server(seeker_seconds=1))
    host, guest = await near.players(2)
    tables = [await near.table(host, rated=True, turn_seconds=each, invited=[guest.id]) for each in (60, 86400)]
    for table in tables:
        await near.send(table, host, command("join"))
    await asyncio.sleep(1.1)
    views = [(await near.send(table, guest, command("join")))["view"] for table in tables]
    assert [view["status"] for view in views] == ["waiting", "playing"]
    await near.online(guest)
    assert (await near.send(tables[0], host, command("join")))["view"]["status"] == "playing"

    other, _ = [
        (await near.post("/v1/quick-match", {"game": game}, guest)).json() for game in ("pineapple", "east-west")
    ]
    await near.post("/v1/quick-match", {"game": "east-west"}, host)
    await near.view_when(other["table"], lambda view: not any(view["seats"]))


def in_base64(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


class PushService:
    """And the browser behind it, which alone can read a message."""

    def __init__(self):
        self.key, self.secret, self.status, self.received = (
            ec.generate_private_key(ec.SECP256R1()),
            os.urandom(16),
            201,
            asyncio.Queue(),
        )

    def subscription(self, endpoint=None):
        point = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        return {
            "endpoint": endpoint or f"{self.origin}/one",
            "p256dh": in_base64(point),
            "auth": in_base64(self.secret),
        }

    async def serve(self, reader, writer):
        lines = (await reader.readuntil(b"\r\n\r\n")).decode().split("\r\n")[1:-2]
        headers = {name.lower(): value for name, value in (line.split(": ", 1) for line in lines)}
        sealed = await reader.readexactly(int(headers["content-length"]))
        message = json.loads(http_ece.decrypt(sealed, private_key=self.key, auth_secret=self.secret))
        writer.write(f"HTTP/1.1 {self.status} Done\r\ncontent-length: 0\r\nconnection: close\r\n\r\n".encode())
        writer.close()
        self.received.put_nowait((headers, message))

    async def next(self):
        return await asyncio.wait_for(self.received.get(), 20)


@pytest.fixture
async def service():
    service = PushService()
    async with await asyncio.start_server(service.serve, "127.0.0.1", 0) as listener:
        service.origin = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        yield service


async def test_a_player_who_is_away_is_told_by_web_push(service, start_server, door):
    near = door(start_server(push_service=service.origin))
    ann, bob = await near.player("Ann"), await near.player("Bob")
    for endpoint in (
        "https://fcm.googleapis.com.example/x",
        "https://fcm.googleapis.com@example/",
        f"{service.origin}0/",
    ):
        assert refusal(await near.ask("PUT", "/v1/me/push", bob, service.subscription(endpoint))) == (
            400,
            "bad_request",
        )
    assert (await near.ask("PUT", "/v1/me/push", bob, service.subscription())).status_code == 204

    table = await near.table(ann, invited=[bob.id], turn_seconds=86400)
    await near.send(table, ann, command("join"))
    headers, message = await service.next()
    assert message == {"title": "You are challenged", "body": "East-West with Ann", "table": table}
    signed = dict(part.strip().split("=", 1) for part in headers["authorization"].removeprefix("vapid ").split(","))
    assert signed["k"] == (await near.read("/v1/push"))["key"]
    key = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), urlsafe_b64decode(signed["k"] + "="))
    public = ECKey.import_key(key.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo))
    assert jwt.decode(signed["t"], public).claims["aud"] == service.origin

    await near.send(table, bob, command("join"))
    assert (await service.next())[1]["title"] == "Your game has started"
    while (view := await near.move(table, [ann, bob]))["to_act"] != [1]:
        pass
    assert (await service.next())[1] == message | {"title": "Your turn"}, view

    cup = await Cup.create(near, [ann, bob])
    await cup.send("start")
    assert (await service.next())[1]["title"] == "Your tournament table is ready"
