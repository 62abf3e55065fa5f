"""A player whose results are void loses their place in the tournaments that have ended too."""

from threerows_domain.games import GAMES
from threerows_domain.messages import SERVER
from threerows_domain.tournament.commands import Disqualify
from threerows_services.eventstore.streams import attempt
from threerows_services.results.finder import Finder
from threerows_services.results.lists import Filter

_PAGE = 100


async def disqualify(finder: Finder, player: str) -> None:
    wanted, cursor = Filter(games=tuple(GAMES), viewer=player, mine=True, status="ended"), None
    while True:
        found, cursor = await finder.tournaments(wanted, cursor, _PAGE)
        for tournament in found:
            if tournament.round and (live := await finder.tournament_streams.find(tournament.id)):
                await attempt(live, SERVER, Disqualify(player=player))
        if cursor is None:
            return
