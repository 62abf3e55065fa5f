"""Names and tokens."""

import pytest

from tests.api.wire import Player, body, command, refusal


@pytest.mark.parametrize("name", ["W", "Åsa Öberg", "東西", "مريم", "👩‍👩‍👧", "🂡" * 40, '<b>"{x}"</b>\\'])
async def test_a_name_in_any_script_is_kept_as_it_was_given(near, far, name):
    player = await near.player(name)
    assert player.name == (await far.read(f"/v1/players/{player.id}"))["name"] == name


@pytest.mark.parametrize("name", ["", "x" * 41, "a\nb", "\x00", "\x1b[2J", "a\u202eb", "a\u2066b", " ", "\ud800", 7])
async def test_a_name_that_is_empty_long_or_holds_controls_is_refused(near, name):
    assert refusal(await near.post("/v1/players", {"name": name})) == (400, "bad_request")


async def test_writing_needs_a_token(near):
    table, _ = await near.started()
    for response in [
        await near.post("/v1/tables", {"game": "east-west"}),
        await near.offer(table, None, command("resign")),
        await near.post("/v1/quick-match", {"game": "east-west"}),
        await near.post("/v1/me/token"),
        await near.get("/v1/me"),
        await near.get(f"/v1/tables/{table}/hint"),
    ]:
        assert refusal(response) == (401, "unauthorized")
        assert response.headers["www-authenticate"] == "Bearer"
        assert response.json()["reason"] == "missing"


async def test_a_wrong_token_is_never_a_silent_spectator(near):
    table, (west, east) = await near.started()
    paths = ["/v1/games", "/v1/tables", "/v1/me", f"/v1/players/{west.id}", f"/v1/players/{west.id}/tables"]
    paths += ["/v1/leaderboard", *(f"/v1/tables/{table}{part}" for part in ("", "/events", "/log", "/analysis"))]
    for token in ["nonsense", west.id, west.token[:-1], west.token.replace(west.id, east.id)]:
        for path in paths:
            assert refusal(await near.get(path, west._replace(token=token))) == (401, "unauthorized"), path
        assert (await near.get("/v1/me", west._replace(token=token))).json()["reason"] == "unknown"
    for header in ["Bearer", f"Basic {west.token}", west.token]:
        assert refusal(await near.http.get("/v1/tables", headers={"authorization": header})) == (401, "unauthorized")


async def test_the_store_holds_no_token(near, stored):
    player = await near.player()
    fresh = body(await near.post("/v1/me/token", who=player))["token"]
    kept = str(stored.redis.hgetall(stored.keys.of("player", player.id)))
    assert player.name in kept
    assert all(token.partition(".")[2] not in kept for token in (player.token, fresh))


async def test_the_old_token_works_until_the_new_one_is_first_used(near, far):
    table, (old, _) = await near.started()
    socket = await far.socket(table, old)
    lost = Player(**body(await near.post("/v1/me/token", who=old)))
    new = Player(**body(await near.post("/v1/me/token", who=old)))
    assert (await far.read("/v1/me", old))["id"] == new.id == old.id

    assert (await near.view(table, new))["seat"] == 0
    assert await socket.close_code() == 4401
    for stale in (old, lost):
        assert refusal(await far.get("/v1/me", stale)) == (401, "unauthorized")
    assert (await far.socket(table, new)).view["seat"] == 0


async def test_me_lists_the_open_tables_that_i_host_or_sit_at(near, far):
    me, other = await near.players(2)
    hosted, playing, ended = await near.table(me), await near.seated([other, me]), await near.seated([other, me])
    left = await near.table(other)
    await near.send(ended, me, command("resign"))
    await near.send(left, me, command("join"))
    await near.send(left, me, command("leave"))
    found = await far.read("/v1/me", me)
    assert {table["table"]: table["seat"] for table in found["tables"]} == {hosted: None, playing: 1}
    assert "token" not in found
