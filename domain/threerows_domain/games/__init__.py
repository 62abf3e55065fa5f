"""The games. A new one is a package beside these and one `register` call at the end of this file."""

from functools import cache
from pkgutil import resolve_name
from typing import Any

from msgspec import ValidationError, convert

from threerows_domain.game import Game
from threerows_domain.games.chinese_poker.rules import ChinesePoker
from threerows_domain.games.east_west.rules import EastWest
from threerows_domain.games.open_face.rules import OpenFace, Pineapple
from threerows_domain.games.registry import Part, Registration, require_no_collisions
from threerows_domain.messages import Move, Options
from threerows_domain.refusal import Refusal, quoted

GAMES: dict[str, Game] = {}
"""Each game's current rules, by id."""

REGISTRY: dict[str, Registration] = {}


def register(*entries: Registration) -> None:
    """Add games. Raises `TypeError`, and adds none, if an id, a tag or a schema name is taken."""
    games = [*GAMES.values(), *(entry.rules for entry in entries)]
    if len({game.id for game in games}) < len(games):
        raise TypeError("Two games have the same id.")
    require_no_collisions(games)
    for entry in entries:
        GAMES[entry.rules.id], REGISTRY[entry.rules.id] = entry.rules, entry


def load_part(game: str, part: Part) -> Any:
    """One of a game's parts, imported on first use; `None` if it names none."""
    name = getattr(REGISTRY.get(game), part, None)
    return name and _imported(name)


_imported = cache(resolve_name)


def game_named(game: str) -> Game:
    if game not in GAMES:
        raise Refusal("bad_request", f"There is no game {quoted(game)}. Choose {' or '.join(GAMES)}.")
    return GAMES[game]


def rules_for(game: str, version: int) -> Game:
    """A game's rules as they were at a version."""
    for rules in (game_named(game), *(REGISTRY[game].earlier if game in REGISTRY else ())):
        if rules.version == version:
            return rules
    raise Refusal("bad_request", f"This release does not have those rules of {GAMES[game].name}.")


def read_options(game: Game[Options], options: dict[str, object] | None) -> Options:
    """A game's options with the defaults filled in."""
    try:
        filled: Options = convert(options or {}, game.options_type)
    except ValidationError as error:
        raise Refusal("bad_request", f"Bad options for {game.name}: {str(error)[:200]}") from None
    return filled


register(
    Registration(
        EastWest(),
        stand_in="threerows_engine.east_west.heuristic:stand_in",
        bots="threerows_engine.east_west.player:BOTS",
        analysis="threerows_engine.east_west.analysis:analyse_move",
        encoding="threerows_engine.east_west.encoding:ENCODING",
        presenter="threerows_cli.terminal.games.east_west:PRESENTER",
        values="threerows_engine.east_west.analysis:values",
        luck="threerows_engine.east_west.luck:luck_of_draw",
        mistake=0.12,
    ),
    Registration(
        ChinesePoker(),
        stand_in="threerows_engine.chinese_poker.heuristic:stand_in",
        bots="threerows_engine.chinese_poker.player:BOTS",
        analysis="threerows_engine.chinese_poker.analysis:analyse_move",
        encoding="threerows_engine.chinese_poker.encoding:ENCODING",
        presenter="threerows_cli.terminal.games.chinese_poker:PRESENTER",
        values="threerows_engine.chinese_poker.analysis:values",
        mistake=0.3,
    ),
    *(
        Registration(
            rules,
            stand_in="threerows_engine.open_face.heuristic:stand_in",
            bots="threerows_engine.open_face.player:BOTS",
            analysis="threerows_engine.open_face.analysis:analyse_move",
            encoding="threerows_engine.open_face.encoding:ENCODING",
            presenter="threerows_cli.terminal.games.open_face:PRESENTER",
            values="threerows_engine.open_face.analysis:values",
            luck="threerows_engine.open_face.luck:luck_of_draw",
        )
        for rules in (Pineapple(), OpenFace())
    ),
)

MOVES: tuple[type[Move], ...] = tuple(dict.fromkeys(move for game in GAMES.values() for move in game.moves))
"""Every game's moves. One that games share is listed once."""
