"""The command, and its verdict."""

from contextlib import closing, suppress
from math import ceil
from pathlib import Path

import click
from msgspec import json, to_builtins

from threerows_cli.duel.cores import on_cores, usable_cores
from threerows_cli.duel.players import Program
from threerows_cli.terminal.house_rules import game_option, house_rules, rule_option
from threerows_cli.terminal.text import Failure, open_console, progress_bar, words
from threerows_domain.refusal import Refusal
from threerows_engine.duel import Deal, Duel, Mean

_DEALS_A_SEED = 10**9
_FEWEST_HANDS = 60
"""With fewer, the margin is itself too unsure to go by."""
_HOPELESS = 100
"""A gap that would take over so many times the hands played to show is too small to estimate from."""


@click.command(short_help="Find out which of two programs is stronger.")
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@game_option
@rule_option
@click.option(
    "--hands",
    type=click.IntRange(1, 10**8),
    default=1000,
    show_default=True,
    metavar="N",
    help="Rounded up to an even number. Fantasyland's extra hands come on top.",
)
@click.option("--seed", type=click.IntRange(0, 10**9), default=1, metavar="N", help="Another seed gives other deals.")
@click.option("--jobs", type=click.IntRange(1, 1024), metavar="N", help="Processes; by default, one for each core.")
@click.option(
    "--think-seconds",
    type=click.IntRange(1, 86_400),
    default=60,
    show_default=True,
    metavar="N",
    help="Stop if a move takes longer.",
)
@click.option("--logs", type=click.Path(file_okay=False, path_type=Path), help="Save each hand's log in this folder.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def duel(
    first: str,
    second: str,
    game: str,
    rule: tuple[str, ...],
    hands: int,
    seed: int,
    jobs: int | None,
    think_seconds: int,
    logs: Path | None,
    as_json: bool,
) -> None:
    """Play A against B, heads up and with no server. Each deal is played from both seats.

    A and B are each easy, medium, strong, or a function of yours as MODULE:FUNCTION, as for `threerows bot`.
    Ctrl-C stops early, with the result so far.
    """
    a, b = (Program(name, think_seconds) for name in (first, second))
    match = Duel(game, to_builtins(house_rules(game, rule)), a, b, (f"A: {first[-37:]}", f"B: {second[-37:]}"))
    deals, skill, scored = deals_for(seed, hands), Mean(), Mean()
    if logs:
        _make_empty(logs)
    playing = on_cores(match.play, deals, min(jobs or usable_cores(), len(deals)))
    try:
        with suppress(KeyboardInterrupt), closing(playing), progress_bar() as bar:
            task = bar.add_task("Playing", total=2 * len(deals))
            for deal in playing:
                skill.add(deal.scored - deal.luck)
                scored.add(deal.scored)
                if logs:
                    _save(logs, skill.count, deal)
                bar.update(task, advance=2, description=f"{skill:.2f}")
    except Refusal as refusal:
        raise Failure(refusal.message) from None
    if not skill.count:
        raise click.Abort
    if as_json:
        result = {"hands": 2 * skill.count, "mean": skill.value, "margin": skill.margin}
        click.echo(json.encode(result | {"scored": scored.value, "scored_margin": scored.margin}))
        return
    lines = [f"{first} against {second}: {skill:.3f} points a hand, over {2 * skill.count:,} hands."]
    if skill != scored:
        lines.append(f"That is with the luck of the draws taken out. As scored, it is {scored:.3f}.")
    open_console().print(*map(words, lines), words(verdict(skill, first, second), "bold"), sep="\n", soft_wrap=True)


def deals_for(seed: int, hands: int) -> range:
    return range(seed * _DEALS_A_SEED, seed * _DEALS_A_SEED + ceil(hands / 2))


def verdict(mean: Mean, first: str, second: str) -> str:
    hands, margin = 2 * mean.count, mean.margin or 0
    if mean.value == margin == 0 and (first == second or hands >= _FEWEST_HANDS):
        return "A draw: they scored exactly the same in every deal."
    if hands < _FEWEST_HANDS:
        return f"Too few hands to tell. It takes at least {_FEWEST_HANDS - hands} more hands."
    if abs(mean.value) > margin:
        return f"{first} is {'better' if mean.value > 0 else 'worse'} than {second}, with 95% confidence."
    if _HOPELESS * mean.value**2 < margin**2:
        return (
            f"Too close to call: any gap is under {abs(mean.value) + margin:.3f} a hand. "
            f"Halving that would take about {3 * hands:,} more hands."
        )
    more = max(100, round(hands * (margin / mean.value) ** 2 - hands, -2))
    return f"Too close to call. If the gap is as it seems, it would take about {more:,.0f} more hands to show."


def _make_empty(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Failure(f"Cannot make {folder}: {error.strerror}.") from None
    if any(folder.glob("*.jsonl")):
        raise Failure(f"{folder} already holds logs. Name a new folder.")


def _save(folder: Path, number: int, deal: Deal) -> None:
    for seating, log in zip(("ab", "ba"), deal.logs, strict=True):
        try:
            (folder / f"{number:05}-{seating}.jsonl").write_bytes(json.Encoder().encode_lines(log))
        except OSError as error:
            raise Failure(f"Cannot write {error.filename}: {error.strerror}.") from None
