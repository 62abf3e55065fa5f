"""The routes of players."""

from threerows_client._http import segment
from threerows_client._routes import Routes
from threerows_protocol import bodies
from threerows_protocol.accounts import NewReport, OwnReport


class PlayerRoutes(Routes):
    """Your account, and other players."""

    async def register(
        self, name: str, *, program: bool = False, label: str = "", signup_code: str | None = None
    ) -> bodies.Credentials:
        """Become a new player. Keep the token: it is shown only here. `program` says that an engine plays."""
        body = bodies.NewPlayer(name, program, label, signup_code)
        credentials = await self._send(bodies.Credentials, "POST", "/v1/players", body, signed=False)
        self.token = credentials.token
        return credentials

    async def rotate_token(self) -> bodies.Credentials:
        """Switch to a new token. All your others stop working when the new one is first used, so store it first."""
        credentials = await self._post(bodies.Credentials, "/v1/me/token", None)
        self.token = credentials.token
        return credentials

    async def me(self) -> bodies.Me:
        return await self._get(bodies.Me, "/v1/me")

    async def update_me(
        self, *, name: str | None = None, program: bool | None = None, invitations: bool | None = None
    ) -> bodies.Profile:
        """Change your name, become a program (for good), or switch invitations off or on."""
        changes = {"name": name, "program": program, "invitations": invitations}
        body = {field: value for field, value in changes.items() if value is not None}
        return await self._send(bodies.Profile, "PATCH", "/v1/me", body)

    async def delete_me(self) -> None:
        """Leave or resign your open tables, end the token and withdraw your name. The client is then a spectator."""
        await self._do("DELETE", "/v1/me")
        self.token = None

    async def export_me(self) -> bytes:
        """All that is kept about you, as the bytes of one JSON file."""
        return (await self._http.request("GET", "/v1/me/export", self.token, long=True)).content

    async def block(self, player: str) -> None:
        """They cannot invite you, sit at a table that you host, or be your quick match."""
        await self._do("PUT", f"/v1/me/blocks/{segment(player)}")

    async def unblock(self, player: str) -> None:
        await self._do("DELETE", f"/v1/me/blocks/{segment(player)}")

    async def report(
        self, player: str, text: str, *, table: str | None = None, tournament: str | None = None
    ) -> OwnReport:
        """Tell the moderators what a player did. They get a copy of that table's or tournament's chat."""
        return await self._post(OwnReport, "/v1/reports", NewReport(player, text, table, tournament))

    async def player(self, player: str) -> bodies.Profile:
        return await self._get(bodies.Profile, f"/v1/players/{segment(player)}")

    async def available_players(
        self, game: str, *, limit: int | None = None, cursor: str | None = None
    ) -> bodies.PlayerList:
        """A page of the players who are online and take challenges at a game."""
        return await self._get(bodies.PlayerList, "/v1/players", available=game, limit=limit, cursor=cursor)

    async def history(
        self, player: str, *, game: str | None = None, limit: int | None = None, cursor: str | None = None
    ) -> bodies.TableList:
        """A page of a player's ended tables."""
        path = f"/v1/players/{segment(player)}/tables"
        return await self._get(bodies.TableList, path, game=game, limit=limit, cursor=cursor)
