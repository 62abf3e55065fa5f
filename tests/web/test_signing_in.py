"""Links, passkeys by Chromium's virtual authenticator, and single sign-on at a real provider."""

import json
from contextlib import closing
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.maintenance.room import store_of, tool
from tests.support.processes import Process, free_port, is_listening
from tests.support.waiting import wait_until
from tests.web.browsers import button, in_session_loop, missing, region
from tests.web.room import Room

pytestmark = in_session_loop


def account(page):
    return page.locator(".masthead .account")


async def with_authenticator(page):
    device = await page.context.new_cdp_session(page)
    await device.send("WebAuthn.enable")
    options = {"protocol": "ctap2", "transport": "internal", "hasResidentKey": True}
    options |= {"hasUserVerification": True, "isUserVerified": True}
    return device, await device.send("WebAuthn.addVirtualAuthenticator", {"options": options})


async def test_a_link_signs_in_a_phone_but_never_silently_and_each_device_hears_of_changes(browsers, room):
    kay, hal = room.players("Kay", "Hal")
    desk = await browsers.open("/me", kay)
    await expect(desk.get_by_text("Passkeys need an https:// address")).to_be_visible()
    await button(desk, "Add a device").click()
    await expect(desk.get_by_role("img", name="The link as a QR code")).to_be_visible()
    link = await desk.get_by_label("Sign-in link").input_value()

    other = await browsers.open(link, hal)
    await expect(other.get_by_text("This browser will then forget Hal")).to_be_visible()
    assert "#" not in other.url
    await other.get_by_role("link", name="Stay Hal").click()
    await expect(account(other)).to_have_text("Hal")

    phone = await browsers.open(link, phone=True)
    await button(phone, "Sign in as Kay").dblclick()
    await expect(account(phone)).to_have_text("Kay")
    await expect(region(desk, "Your devices")).to_contain_text("Chrome on Linux")
    await other.goto(link)
    await expect(other.get_by_role("alert")).to_contain_text("That link has been used")

    await desk.get_by_label("Your name").fill("Kim")
    await button(desk, "Rename").click()
    await expect(account(phone)).to_have_text("Kim")
    table = room.table("east-west", [hal, kay])
    room.send(table, kay, type="resign")
    await other.goto(f"/t/{table}")
    await expect(button(other, "Rematch")).to_be_visible()
    async with desk.expect_download() as download:
        await button(desk, "Download").click()
    assert json.loads(Path(await (await download.value).path()).read_text())["logs"][0][0]["table"] == table

    await button(desk, "Delete my account").click()
    await button(desk, "Yes, delete it").click()
    await expect(desk.get_by_text("Your account has been deleted.")).to_be_visible()
    await expect(phone.get_by_text("the account of Kim has been deleted")).to_be_visible()
    await expect(button(other, "Rematch")).to_have_count(0)
    await expect(button(other, "Replay")).to_be_visible()


async def test_a_passkey_is_offered_after_a_rated_game_and_brings_the_player_back_once_per_answer(browsers, room):
    browsers.url = browsers.url.replace("127.0.0.1", "localhost")
    kay, hal = room.players("Kay", "Hal")
    table = room.table("east-west", [kay, hal], rated=True, turn_seconds=600)
    old = await browsers.open(f"/t/{table}", kay)
    device, authenticator = await with_authenticator(old)
    await expect(button(old, "Resign")).to_be_visible()
    await expect(button(old, "Add a passkey")).to_have_count(0)
    room.send(table, hal, type="resign")
    await button(old, "Add a passkey").click()
    await expect(old.get_by_text("Your passkey is saved.")).to_be_visible()
    (credential,) = (await device.send("WebAuthn.getCredentials", authenticator))["credentials"]

    new = await browsers.open("/me?next=/leaderboard", phone=True)
    device, authenticator = await with_authenticator(new)
    await device.send("WebAuthn.addCredential", authenticator | {"credential": credential})
    async with new.expect_request("**/v1/sign-in") as sent:
        await button(new, "Use a passkey").click()
    await expect(new.get_by_role("heading", name="Leaderboard")).to_be_visible()
    await expect(account(new)).to_have_text("Kay")
    assert (await new.request.post("/v1/sign-in", data=(await sent.value).post_data)).status == 401

    await old.goto("/me")
    await button(old, "Remove").click()
    await button(old, "Yes, remove it").click()
    await expect(old.get_by_text("Passkey from")).to_have_count(0)
    await new.goto("/me")
    await button(new, "Sign out").click()
    await button(new, "Yes, sign out").click()
    await button(new, "Use a passkey").click()
    await expect(new.get_by_role("alert")).to_contain_text("That passkey is not known here")
    assert len(room.ask("me/tokens", player=kay)["tokens"]) == 1


@pytest.fixture
def club(browsers, start_server, tmp_path):
    """For members only, with a provider."""
    if not (Path(__file__).parents[2] / "clients/web/node_modules/oidc-provider").exists():
        missing("The sign-on provider needs `npm ci` in clients/web")
    port, issuer = free_port(), free_port()
    browsers.url = f"http://127.0.0.1:{port}"
    browsers.other_ports.add(issuer)
    with closing(
        Process(["node", Path(__file__).with_name("provider.mjs"), str(issuer), browsers.url], tmp_path)
    ) as provider:
        provider.launch()
        sso = {
            "oidc_issuer": f"http://127.0.0.1:{issuer}",
            "oidc_client_id": "cards",
            "oidc_client_secret": "test-secret",
        }
        server = start_server(port=port, public_url=browsers.url, members_only=True, log_level="debug", **sso)
        wait_until(lambda: is_listening(issuer), "the provider")
        yield server


async def at_provider(page, login):
    await page.get_by_placeholder("Enter any login").fill(login)
    await page.get_by_placeholder("and password").fill("any")
    await button(page, "Sign-in").click()
    await button(page, "Continue").click()


async def test_single_sign_on_registers_links_and_is_tied_to_the_browser_that_began_it(browsers, club):
    newcomer = await browsers.open("/leaderboard")
    await expect(newcomer.get_by_text("This server is for its members.")).to_be_visible()
    await button(newcomer, "Use single sign-on").click()
    await at_provider(newcomer, "nia")
    await expect(newcomer.get_by_role("heading", name="Leaderboard")).to_be_visible()
    await expect(account(newcomer)).to_have_text("nia")

    member = await browsers.open(f"/join#{tool('admin', 'signup-code', **store_of(club)).stdout.strip()}")
    await member.get_by_label("Your name").fill("Old hand")
    await button(member, "Join").click()
    await account(member).filter(has_text="Old hand").click()
    await button(member, "Link it").click()
    await at_provider(member, "olga")
    await expect(member.get_by_text("It leads to this player.")).to_be_visible()

    # This browser's answer is held back, and taken to another.
    phone, held = await browsers.open("/", phone=True), []
    await phone.route("**/v1/sign-in", lambda route: held.append(route))
    await button(phone, "Use single sign-on").click()
    async with phone.expect_request("**/v1/sign-in") as sent:
        await at_provider(phone, "olga")
    answer = (await sent.value).post_data_json["sso"]
    await newcomer.goto(f"/sign-in?code={answer['code']}&state={answer['state']}")
    await expect(newcomer.get_by_role("alert")).to_contain_text("began in another browser")
    await expect(account(newcomer)).to_have_text("nia")
    with Room(club.url) as room:
        wrong_key = {"sso": answer | {"key": room.ask("sign-in/sso", {})["key"]}}
        assert room.http.post("/v1/sign-in", json=wrong_key).status_code == 401
        await held[0].continue_()
        await expect(account(phone)).to_have_text("Old hand")
        assert room.http.post("/v1/sign-in", json={"sso": answer}).status_code == 401

        code = tool("admin", "signup-code", "--uses", 2, **store_of(club)).stdout.strip()
        kay, hal = (room.ask("players", {"name": name, "signup_code": code}) for name in ("Kay", "Hal"))
        table = room.ask("tables", {"game": "east-west"}, player=kay)["table"]
        for player in kay, hal:
            room.send(table, player, type="join")
        await newcomer.goto("/watch")
        await expect(newcomer.locator(".felt.picture > *")).to_have_count(1)
    assert not any(secret in club.logs() for secret in (*answer.values(), "test-secret"))
