"""The moderators' routes. A `game` here is the id of a table or of a tournament."""

from threerows_client._http import segment
from threerows_client._routes import Routes
from threerows_protocol import moderation
from threerows_protocol.accounts import SignInLink


class ModerationRoutes(Routes):
    """Anyone but a moderator gets `not_moderator`."""

    async def server_state(self) -> moderation.ServerState:
        return await self._get(moderation.ServerState, _path("state"))

    async def reports(
        self,
        *,
        player: str | None = None,
        closed: bool | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> moderation.ReportList:
        query = {"player": player, "closed": closed, "limit": limit, "cursor": cursor}
        return await self._get(moderation.ReportList, _path("reports"), **query)

    async def close_report(self, report: str, *, reason: str = "") -> None:
        await self._do("POST", _path("reports", report, "close"), moderation.Grounds(reason))

    async def moderation_log(
        self, *, player: str | None = None, limit: int | None = None, cursor: str | None = None
    ) -> moderation.ActionList:
        return await self._get(moderation.ActionList, _path("log"), player=player, limit=limit, cursor=cursor)

    async def members(
        self, q: str | None = None, *, banned: bool | None = None, limit: int | None = None, cursor: str | None = None
    ) -> moderation.MemberList:
        """`q` is part of a name, or an id."""
        return await self._get(moderation.MemberList, _path("players"), q=q, banned=banned, limit=limit, cursor=cursor)

    async def member(self, player: str) -> moderation.Member:
        return await self._get(moderation.Member, _path("players", player))

    async def ban(self, player: str, reason: str, *, until: int | None = None, void: bool = False) -> moderation.Member:
        body = moderation.NewBan(reason, until, void)
        return await self._send(moderation.Member, "PUT", _path("players", player, "ban"), body)

    async def lift_ban(self, player: str) -> moderation.Member:
        return await self._send(moderation.Member, "DELETE", _path("players", player, "ban"))

    async def rename_member(self, player: str, name: str, *, reason: str = "") -> moderation.Member:
        body = moderation.NewName(name, reason)
        return await self._send(moderation.Member, "PUT", _path("players", player, "name"), body)

    async def help_sign_in(self, player: str) -> SignInLink:
        """A link for a player who is locked out: good once, for a day."""
        return await self._post(SignInLink, _path("players", player, "sign-in-links"), None)

    async def end_game(self, game: str, *, reason: str = "") -> None:
        await self._do("POST", _path("games", game, "end"), moderation.Grounds(reason))

    async def retitle(self, game: str, title: str, *, reason: str = "") -> None:
        await self._do("PUT", _path("games", game, "title"), moderation.NewTitle(title, reason))

    async def delete_line(self, game: str, player: str, line: str) -> None:
        await self._do("DELETE", _path("games", game, "chat"), player=player, line=line)

    async def signup_codes(self, *, limit: int | None = None, cursor: str | None = None) -> moderation.SignupCodeList:
        return await self._get(moderation.SignupCodeList, _path("signup-codes"), limit=limit, cursor=cursor)

    async def create_signup_code(self, uses: int = 1) -> moderation.SignupCode:
        return await self._post(moderation.SignupCode, _path("signup-codes"), moderation.NewSignupCode(uses))

    async def revoke_signup_code(self, id: str) -> None:
        await self._do("DELETE", _path("signup-codes", id))


def _path(*parts: str) -> str:
    return "/".join(["/v1/moderation", *map(segment, parts)])
