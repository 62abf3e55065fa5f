"""What a moderator or the operator can do. `by` is a moderator's id, or `None` for the command line.

Each act is checked, then logged, then done. One that breaks off may be in the log, but none that was done is missing.
"""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from threerows_domain.chat_rooms import in_game, readable_rooms
from threerows_domain.messages import SERVER
from threerows_domain.names import require_name, require_visible
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import Abandon
from threerows_services.chat.lines import Chat, Line, latest
from threerows_services.clock import now
from threerows_services.eventstore.live import LiveStream
from threerows_services.eventstore.streams import Streams, perform
from threerows_services.ids import new_id
from threerows_services.moderation.ledger import Ledger
from threerows_services.moderation.records import (
    LOG,
    REPORTS,
    Action,
    Report,
    SignupCode,
    lists_of_action,
    lists_of_report,
)
from threerows_services.moderation.signup import SignupCodes
from threerows_services.players.accounts import Accounts
from threerows_services.players.links import Link, Links
from threerows_services.players.player import Ban, Player, flag
from threerows_services.players.tokens import Tokens
from threerows_services.tables.lobby import open_ids

_LINES_KEPT = 50


class Moderation:
    def __init__(self, accounts: Accounts, tokens: Tokens, chat: Chat, streams: Mapping[str, Streams[Any]]) -> None:
        self.reports = Ledger(accounts.store, REPORTS, Report, lists_of_report)
        self.log = Ledger(accounts.store, LOG, Action, lists_of_action)
        self.signup_codes = SignupCodes(accounts.store)
        self.links = Links(tokens, self._require_helpable)
        self._accounts = accounts
        self._players = accounts.players
        self._chat = chat
        self._streams = streams
        accounts.on_deleted.append(self._forget)

    async def report(self, by: str, player: str, text: str, kind: str, id: str | None) -> Report:
        """Any player may. `id` is that of the table or tournament where it happened, if any."""
        require_visible(" ".join(text.splitlines()), "A report")
        if (await self._players.find(player)).deleted or player == by:
            raise Refusal("bad_request", "You can report only another player, whose account is still there.")
        report = Report(id=new_id(12), at=now(), by=by, player=player, text=text)
        if id:
            live = await self._streams[kind].open(id)
            lines = latest((await self._chat.read(live.keys))[1], readable_rooms(live.state, by in in_game(live.state)))
            report = replace(report, chat=tuple(lines), **{kind: id})
        return report

    async def close_report(self, by: str, id: str, reason: str) -> None:
        report = await self.reports.change(id, lambda report: report)
        if not report.closed:
            await self._note(by, "close_report", player=report.player, reason=reason, detail=report.id)
            orphan = (await self._players.find(report.by)).deleted
            await self.reports.change(id, lambda report: None if orphan else replace(report, closed=True))

    async def ban(self, by: str | None, id: str, ban: Ban, void: bool) -> int:
        """Returns how many open tables the player was taken from. Their last lines stay in the log, as evidence."""
        if ban.until is not None and ban.until <= now():
            raise Refusal("bad_request", "That ban would be over already. `until` is a time to come, in milliseconds.")
        if ban.reason:
            require_visible(ban.reason, "A reason")
        _require_below(by, await self._players.find(id), "ban")
        said: list[Line] = []
        async for _, lines in self._chat.lines_of(id):
            if len(said := lines + said) >= _LINES_KEPT:
                break
        evidence = tuple(sorted(said, key=lambda line: line.at)[-_LINES_KEPT:])
        detail = "results voided" if void else ""
        await self._note(by, "ban", player=id, reason=ban.reason, until=ban.until, detail=detail, chat=evidence)
        return await self._accounts.ban(id, ban, void=void)

    async def lift_ban(self, by: str | None, id: str) -> None:
        player = await self._players.find(id)
        if player.ban or player.voided:
            _require_below(by, player, "lift the ban on")
            await self._note(by, "lift_ban", player=id)
        await self._accounts.ban(id, None)

    async def rename(self, by: str | None, id: str, name: str, reason: str = "") -> Player:
        require_name(name)
        _require_below(by, await self._present(id), "rename")
        await self._note(by, "rename", player=id, reason=reason)
        return await self._players.rename(id, name)

    async def grant(self, id: str, moderator: bool) -> Player:
        await self._present(id)
        await self._note(None, "grant" if moderator else "revoke", player=id)
        return await self._players.change(id, lambda _: {"moderator": flag(moderator)})

    async def sign_in_link(self, by: str | None, id: str) -> tuple[str, int]:
        """The player's account remembers it, so that they are told."""
        await self._present(id)
        if by:
            await self._require_helpable(id)
        await self._note(by, "sign_in_link", player=id)
        await self._players.change(id, lambda _: {"link_made": str(now()), "link_open": "1"})
        return await self.links.make(Link(id, moderator=by or ""))

    async def signup_code(self, by: str | None, uses: int) -> tuple[str, SignupCode]:
        await self._note(by, "signup_code", detail=f"for {uses}")
        return await self.signup_codes.make(uses)

    async def revoke_signup_code(self, by: str, id: str) -> None:
        code = await self.signup_codes.change(id, lambda code: code)
        await self._note(by, "revoke_signup_code", detail=f"{code.uses} left")
        await self.signup_codes.change(id, lambda _: None)

    async def end(self, by: str | None, id: str, reason: str = "") -> str:
        """A table or a tournament. Returns which it was."""
        live = await self._game(id)
        if live.state.status == "ended":
            raise Refusal("wrong_status", f"This {live.keys.kind} has already ended.")
        players = live.state.seats if live.keys.kind == "table" else live.state.entrants
        if any(each and each.player == by for each in players):
            raise Refusal("not_offered", "You play here, so another moderator must end it.")
        await self._note(by, "end", reason=reason, **{live.keys.kind: id})
        await perform(live, SERVER, Abandon())
        return live.keys.kind

    async def retitle(self, by: str | None, id: str, title: str, reason: str = "") -> None:
        require_visible(title, "A title")
        live = await self._game(id)
        if live.keys.kind == "table" and not live.state.settings.title:
            raise Refusal("not_offered", "This table has no title to replace.")
        await self._note(
            by, "retitle", player=live.state.settings.host, reason=reason, detail=title, **{live.keys.kind: id}
        )
        await self._accounts.withdrawn.retitle(id, title)

    async def delete_line(self, by: str, id: str, player: str, line: str) -> None:
        keys = (await self._game(id)).keys
        found = await self._chat.line(keys, player, line)
        await self._note(by, "delete_line", player=player, chat=(found,), **{keys.kind: id})
        await self._chat.remove_line(keys, found)

    async def reindex(self) -> None:
        for ledger in self.reports, self.log, self.signup_codes:
            await ledger.reindex()

    async def _note(self, by: str | None, action: str, **about: Any) -> None:
        await self.log.add(Action(id=new_id(12), at=now(), by=by, action=action, **about))

    async def _game(self, id: str) -> LiveStream[Any]:
        return await self._streams["tournament"].find(id) or await self._streams["table"].open(id)

    async def _present(self, id: str) -> Player:
        if (player := await self._players.find(id)).deleted:
            raise Refusal("not_found", "That player has been deleted.")
        return player

    async def _require_helpable(self, id: str) -> None:
        """Whoever holds the link could see the player's cards, or act with their powers."""
        if (await self._players.find(id)).moderator:
            raise Refusal("not_offered", "Only the operator can make a sign-in link for a moderator.")
        tables = await self._streams["table"].states(await open_ids(self._accounts.store, id))
        if any(table.status == "playing" and table.seat_of(id) is not None for table in tables):
            raise Refusal("wrong_status", "That player is in a game. A moderator's link must wait until it has ended.")

    async def _forget(self, player: str) -> None:
        """A deleted player's words go, and so do the reports about them. What was done stays in the log."""

        def unquoted(record: Any) -> Any:
            return replace(record, chat=tuple(line for line in record.chat if line.player != player))

        for ledger, name, edit in (
            (self.reports, "about", lambda _: None),
            (self.reports, "quoting", unquoted),
            (self.reports, "by", lambda report: None if report.closed else report),
            (self.log, "about", unquoted),
        ):
            async for record in ledger.each(f"{name}:{player}"):
                await ledger.change(record.id, edit)


def _require_below(by: str | None, player: Player, act: str) -> None:
    if by and player.moderator:
        raise Refusal("not_offered", f"Only the operator can {act} a moderator.")
