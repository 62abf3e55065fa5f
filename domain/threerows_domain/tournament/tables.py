"""The table at which a round's meeting is played."""

from threerows_domain.games import GAMES, read_options
from threerows_domain.table.events import TableCreated
from threerows_domain.tournament.events import Meeting
from threerows_domain.tournament.state import Tournament

_MAX_TITLE = 80


def table_settings(tournament: Tournament, round: int, meeting: Meeting, only_bots: bool) -> TableCreated:
    settings, ending = tournament.settings, f", round {round}"
    return TableCreated(
        table=meeting.table,
        game=settings.game,
        seats=len(meeting.players),
        hands=settings.hands,
        options=read_options(GAMES[settings.game], settings.options),
        host=settings.host,
        commitment="",
        turn_seconds=settings.turn_seconds,
        private=settings.private,
        bot_pace="instant" if only_bots else settings.bot_pace,  # a round should not wait for the bots' delay
        invited=meeting.players,
        rated=settings.rated,
        title=settings.name[: _MAX_TITLE - len(ending)] + ending,
        tournament=tournament.id,
        show_seconds=settings.show_seconds,
        tournament_version=2,
    )
