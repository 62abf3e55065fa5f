"""This node's tournaments."""

import asyncio

from msgspec.structs import replace

from threerows_domain.games import game_named, read_options
from threerows_domain.tournament.decide import create
from threerows_domain.tournament.events import TournamentCreated
from threerows_domain.tournament.state import Tournament
from threerows_services.clock import now
from threerows_services.eventstore.entry import fingerprint
from threerows_services.eventstore.live import LiveStream
from threerows_services.eventstore.streams import Streams, refresh

LiveTournament = LiveStream[Tournament]

_ROUND_WAIT_SECONDS = 5
_ROUND_POLL_SECONDS = 0.05


class Tournaments(Streams[Tournament]):
    """The streams of tournaments."""

    async def create(self, settings: TournamentCreated) -> LiveTournament:
        """Create a tournament, or find the one with that id if the same request has already made it."""
        options = read_options(game_named(settings.game), settings.options)
        request = fingerprint([options, replace(settings, options={})])
        # A request that is sent again is judged by the time of the first, when `starts` was still to come.
        existing = await self.find(settings.tournament)
        time = existing.state.settings.at if existing else now()
        return await self.start(settings.tournament, create(settings, time).events, settings.host, request)


async def wait_for_round(live: LiveTournament) -> None:
    """Give a round that is being set up a moment to start, since its players may know their tables already."""
    for _ in range(int(_ROUND_WAIT_SECONDS / _ROUND_POLL_SECONDS)):
        if live.state.on_break or not (live.state.between_rounds or live.state.paired):
            return
        await asyncio.sleep(_ROUND_POLL_SECONDS)
        await refresh(live)
