"""The routes of players."""

from threerows_client._http import segment
from threerows_client._reading import parse, read
from threerows_client._routes import Routes
from threerows_protocol import bodies


class PlayerRoutes(Routes):
    """Your account, and other players."""

    async def register(self, name: str, *, program: bool = False) -> bodies.Credentials:
        """Become a new player. Keep the token: it is shown only here. `program` says that an engine plays."""
        body = {"name": name, "program": True} if program else {"name": name}
        response = await self._http.request("POST", "/v1/players", None, body=body)
        credentials = read(bodies.Credentials, parse(response.content))
        self.token = credentials.token
        return credentials

    async def rotate_token(self) -> bodies.Credentials:
        """Switch to a new token. The old one stops working when the new one is first used, so store it first."""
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
        return read(bodies.Profile, parse((await self._http.request("PATCH", "/v1/me", self.token, body=body)).content))

    async def delete_me(self) -> None:
        """Leave or resign your open tables, end the token and withdraw your name. The client is then a spectator."""
        await self._http.request("DELETE", "/v1/me", self.token)
        self.token = None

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
