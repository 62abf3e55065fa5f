"""The games. A new one is a package beside these and one entry in `GAMES`."""

from msgspec import ValidationError, convert

from threerows_domain.game import Game
from threerows_domain.games.chinese_poker.rules import ChinesePoker
from threerows_domain.games.east_west.rules import EastWest
from threerows_domain.messages import Options
from threerows_domain.refusal import Refusal, quoted

GAMES: dict[str, Game] = {
    EastWest.id: EastWest(),
    ChinesePoker.id: ChinesePoker(),
}


def game_named(game: str) -> Game:
    if game not in GAMES:
        raise Refusal("bad_request", f"There is no game {quoted(game)}. Choose {' or '.join(GAMES)}.")
    return GAMES[game]


def read_options(game: Game[Options], options: dict[str, object] | None) -> Options:
    """A game's options with the defaults filled in."""
    try:
        filled: Options = convert(options or {}, game.options_type)
    except ValidationError as error:
        raise Refusal("bad_request", f"Bad options for {game.name}: {str(error)[:200]}") from None
    return filled
