"""One setting says which web pages may use the API and the socket."""

import pytest
from websockets.exceptions import InvalidStatus

from tests.api.wire import refusal

FRIEND, STRANGER = "https://friend.example", "https://stranger.example"
ALLOW = "access-control-allow-origin"


async def preflight(door):
    asked = {"access-control-request-method": "POST", "access-control-request-headers": "authorization,idempotency-key"}
    return await door.http.options("/v1/tables", headers=asked)


async def test_by_default_any_page_may_play(nodes, door):
    page = door(nodes[0], origin=STRANGER)
    allowed = await preflight(page)
    assert allowed.is_success
    assert allowed.headers[ALLOW] in ("*", STRANGER)
    # A browser does not take `*` to cover Authorization.
    assert all(name in allowed.headers["access-control-allow-headers"] for name in ("authorization", "idempotency-key"))
    assert "access-control-allow-credentials" not in allowed.headers
    table, (west, _) = await page.started()
    assert (await page.socket(table, west)).view["seat"] == 0


@pytest.mark.parametrize("path", ["/v1/me", "/v1/tables/nosuchtable", "/v1/nothing", "/v1/rank"])
async def test_a_page_can_read_refusals_too(nodes, door, path):
    response = await door(nodes[0], origin=STRANGER).get(path)
    assert refusal(response)
    assert response.headers[ALLOW] in ("*", STRANGER)
    assert "retry-after" in response.headers["access-control-expose-headers"].lower()


async def test_a_list_of_origins_holds_for_http_and_the_socket(tight_node, door):
    server = tight_node
    friend, stranger = door(server, origin=FRIEND), door(server, origin=STRANGER)
    assert (await preflight(friend)).headers[ALLOW] == (await friend.get("/v1/games")).headers[ALLOW] == FRIEND
    assert ALLOW not in (await preflight(stranger)).headers
    assert ALLOW not in (await stranger.get("/v1/games")).headers

    table, _ = await friend.started()
    for welcome in (friend, door(server, origin=server.url), door(server)):
        assert (await welcome.socket(table)).view["table"] == table
    for origin in (STRANGER, f"{FRIEND}.stranger.example", "null"):
        with pytest.raises(InvalidStatus) as refused:
            await door(server, origin=origin).dial(table)
        assert refused.value.response.status_code == 403
