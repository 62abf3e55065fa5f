"""Devices, sign-in links and the data that goes with an account."""

import asyncio
import json
from urllib.parse import urlsplit

from tests.api.wire import Player, body, command, refusal
from tests.support.waiting import eventually
from threerows_services.players.devices import MOST_DEVICES


async def link(door, who):
    return body(await door.post("/v1/me/sign-in-links", None, who), 201)


async def another_device(door, who, label="Phone"):
    return Player(
        **body(await door.post("/v1/sign-in", {"code": (await link(door, who))["code"], "label": label}), 201)
    )


async def why_refused(door, who):
    return (await door.get("/v1/me", who)).json().get("reason")


async def test_a_link_signs_in_one_device_once_even_in_a_race_and_is_stored_and_logged_nowhere(
    near, far, nodes, stored
):
    ann = await near.player("Ann")
    made = await link(near, ann)
    assert urlsplit(made["url"])[1:] == (urlsplit(near.url).netloc, "/sign-in", "", made["code"])
    assert body(await far.post("/v1/sign-in/preview", {"code": made["code"]})) == {"id": ann.id, "name": "Ann"}
    codes = list(stored.redis.scan_iter(f"{nodes[0].prefix}:*:code:*"))
    assert made["code"].encode() not in b"".join(key + (stored.redis.get(key) or b"") for key in codes)
    assert max(map(stored.redis.pttl, codes)) > 590_000

    sent = {"code": f" {made['code'].upper()}\n", "label": "Phone"}
    answers = await asyncio.gather(*(door.post("/v1/sign-in", sent) for door in (near, far) * 10))
    assert sorted(answer.status_code for answer in answers) == [201] + [401] * 19
    phone = Player(**next(answer for answer in answers if answer.is_success).json())
    assert (phone.id, phone.token != ann.token) == (ann.id, True)
    listed = (await far.read("/v1/me/tokens", phone))["tokens"]
    assert [(each["label"], each["current"]) for each in listed] == [("Phone", True), ("", False)]
    assert not any(secret in node.logs() for node in nodes for secret in (made["code"], phone.token))


async def test_ending_a_token_closes_its_sockets_and_kills_its_links_and_no_other(near, far):
    ann = await near.player()
    phone = await another_device(near, ann)
    kept, cut, pending = await far.online(ann), await far.online(phone), await link(near, phone)
    (id,) = (each["id"] for each in (await near.read("/v1/me/tokens", ann))["tokens"] if not each["current"])
    assert refusal(await near.ask("DELETE", f"/v1/me/tokens/{id}", await near.player())) == (404, "not_found")
    assert (await near.ask("DELETE", f"/v1/me/tokens/{id}", ann)).status_code == 204
    assert (await cut.close_code(), await why_refused(far, phone)) == (4401, "unknown")
    assert refusal(await near.post("/v1/sign-in", {"code": pending["code"]})) == (401, "unauthorized")
    await kept.settle()


async def test_a_new_token_ends_all_the_others_when_it_is_first_used(near):
    ann = await near.player()
    phone = await another_device(near, ann)
    new = Player(**body(await near.post("/v1/me/token", None, phone)))
    assert [await why_refused(near, who) for who in (ann, phone)] == [None, None]
    assert await asyncio.gather(*(why_refused(near, new) for _ in range(5))) == [None] * 5
    assert [await why_refused(near, who) for who in (ann, phone)] == ["unknown", "unknown"]
    assert [each["label"] for each in (await near.read("/v1/me/tokens", new))["tokens"]] == ["Phone"]


async def test_the_device_used_longest_ago_makes_room_and_a_use_is_noted(near, stored):
    ann = await near.player()
    key = stored.keys.of("player", ann.id)
    ((field, text),) = stored.redis.hscan_iter(key, "device:*")
    stored.redis.hset(key, field, json.dumps(json.loads(text) | {"last_used": 1}))

    async def noted():
        return (await near.read("/v1/me/tokens", ann))["tokens"][0]["last_used"] > 1

    await eventually(noted)
    phone = await another_device(near, ann)
    await asyncio.gather(*(another_device(near, phone) for _ in range(MOST_DEVICES - 2)))
    assert await why_refused(near, ann) is None
    await another_device(near, phone)
    assert await why_refused(near, ann) == "unknown"
    assert len((await near.read("/v1/me/tokens", phone))["tokens"]) == MOST_DEVICES


async def test_a_rename_and_a_deletion_reach_every_device_and_only_them(near, far, stored):
    ann = await near.player("Ann")
    phone = await another_device(near, ann)
    await near.ask("PUT", f"/v1/me/blocks/{(await near.player()).id}", ann)
    socket, pending = await far.online(phone), await link(near, ann)
    await near.ask("PATCH", "/v1/me", ann, {"name": "Anne"})
    assert await socket.next("account") == {"type": "account", "name": "Anne"}
    await near.ask("DELETE", "/v1/me", ann)
    assert await socket.close_code() == 4401
    guess = ann._replace(token=f"{ann.id}.guess")
    assert [await why_refused(far, who) for who in (ann, phone, guess)] == ["deleted", "deleted", "unknown"]
    assert refusal(await near.post("/v1/sign-in", {"code": pending["code"]})) == (401, "unauthorized")
    left = {field.decode() for field in stored.redis.hkeys(stored.keys.of("player", ann.id))}
    assert left == {"name", "created", "salt", "shown", "deleted", "last_devices", "version"}


async def test_your_export_holds_all_of_yours_and_no_secret(near):
    table, (ann, bob) = await near.started("chinese-poker", private=True)
    ended = await near.seated([ann, bob])
    await near.send(ended, bob, command("resign"))
    cup = body(await near.post("/v1/tournaments", {"name": "Cup", "game": "east-west"}, ann), 201)["tournament"]
    for who, text in (ann, "Mine"), (bob, "Not mine"):
        await near.post(f"/v1/tables/{table}/chat", {"id": "1", "text": text}, who)
    await near.post("/v1/reports", {"player": bob.id, "text": "Rude"}, ann)
    await near.post("/v1/reports", {"player": ann.id, "text": "In confidence"}, bob)
    await near.ask("PUT", f"/v1/me/blocks/{bob.id}", ann)

    answer = await near.get("/v1/me/export", ann)
    data = body(answer)
    assert (data["account"]["id"], len(data["devices"]), data["blocks"]) == (ann.id, 1, [bob.id])
    assert [(chat["id"], line["text"]) for chat in data["chat"] for line in chat["lines"]] == [(table, "Mine")]
    assert [report["text"] for report in data["reports"]] == ["Rude"]
    assert {log[0]["table"]: log for log in data["logs"]} == {id: await near.log(id) for id in (table, ended)}
    assert [log[0]["tournament"] for log in data["tournaments"]] == [cup]
    assert not any(secret in answer.text for secret in (ann.token, "digest", "salt", "Not mine", "In confidence"))


async def test_bad_ways_in_are_refused_with_their_cause(near, door, nodes):
    ann, named = await near.player(), door(nodes[0], host=f"localhost:{nodes[0].port}")
    for sent in {}, {"code": "a", "passkey": {}}, {"code": "a", "label": "\x1b[2J"}:
        assert refusal(await near.post("/v1/sign-in", sent)) == (400, "bad_request")
    for path in "/v1/sign-in/passkey-options", "/v1/me/passkey-options", "/v1/sign-in/sso":
        assert refusal(await near.post(path, None, ann)) == (409, "not_offered")
    assert [(await each.read("/v1/server"))["passkeys"] for each in (near, named)] == [False, True]
    for answer in {}, {"id": 5, "response": []}, {"id": "a", "rawId": "a", "type": "public-key", "response": {}}:
        assert refusal(await named.post("/v1/sign-in", {"passkey": answer})) == (401, "unauthorized")
        assert refusal(await named.post("/v1/me/passkeys", {"passkey": answer}, ann)) == (400, "bad_request")


async def test_guessing_codes_meets_a_limit(start_server, door):
    near = door(start_server(rate_limits=True, limits="sign_ins.address=5"))
    statuses = [(await near.post("/v1/sign-in", {"code": f"guess{number}"})).status_code for number in range(7)]
    assert statuses == [401] * 5 + [429] * 2
