"""The read models that add results up: each player's record, rating and career, and their totals for each month."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from msgspec import Struct, json
from sqlalchemy import Connection, select

from threerows_domain.ratings import NEWCOMER, Rating, rate
from threerows_domain.stats import Sums
from threerows_services.archive import schema
from threerows_services.archive.database import put
from threerows_services.results.careers import Running, add_match
from threerows_services.results.rows import Result, Row

OUTCOMES = ("won", "drawn", "lost")

_MERIT_STEP = 10**9
"""Keeps `merit` positive, and the established above the provisional."""
_IDS_A_QUERY = 5000


class Account(NamedTuple):
    """What the read models need to know of a player. `board` is `None` for one who is not to be listed."""

    board: str | None = "people"
    voided: bool = False


class Record(Struct, array_like=True):
    """One player's finished matches of one game."""

    won: int = 0
    drawn: int = 0
    lost: int = 0
    rating: Rating = Rating()

    @classmethod
    def in_row(cls, row: Any) -> "Record":
        rated = (row.rated_won, row.rated_drawn, row.rated_lost, row.rating - NEWCOMER.rating, row.precision)
        return cls(row.won, row.drawn, row.lost, Rating(*rated, json.decode(row.gained_from)))


Records = dict[tuple[str, str], Record]
"""By player and game."""


class Totals:
    """Folds results in memory, from the `records` that it is given. `accounts` need hold only the unusual ones."""

    def __init__(self, records: Records, accounts: Mapping[str, Account]) -> None:
        self.records = records
        self.accounts = accounts
        self._careers: dict[tuple[str, str], Running] = {}
        self._months: defaultdict[tuple[str, int, str, bool], Counter[str]] = defaultdict(Counter)

    @classmethod
    def stored(cls, sql: Connection, results: Collection[Result]) -> "Totals":
        """As they stand in SQL, for those who have a seat in these results."""
        wanted = {(seat["player"], seat["game"]) for result in results for seat in result.seats if seat["outcome"]}
        players = list({seat["player"] for result in results for seat in result.seats})
        totals = cls({}, accounts := dict[str, Account]())
        for start in range(0, len(players), _IDS_A_QUERY):
            some = players[start : start + _IDS_A_QUERY]
            for row in sql.execute(select(schema.records).where(schema.records.c.player.in_(some))):
                if (row.player, row.game) in wanted:
                    totals.records[row.player, row.game] = Record.in_row(row)
                    totals._careers[row.player, row.game] = json.decode(row.career, type=Running)
            found = sql.execute(select(schema.accounts).where(schema.accounts.c.player.in_(some)))
            accounts |= {row.player: Account(row.board, row.voided) for row in found}
        return totals

    def is_void(self, result: Result) -> bool:
        return any(seat["played"] and self.accounts.get(seat["player"], Account()).voided for seat in result.seats)

    def add(self, result: Result) -> list[Row]:
        """Gives its rows of `careers`."""
        row, void = result.row, self.is_void(result)
        game, in_league = row["game"], row["public"] and not (row["bots"] or void)
        for seat in result.seats:
            if outcome := seat["outcome"]:
                record = self.records.setdefault((seat["player"], game), Record())
                setattr(record, outcome, getattr(record, outcome) + 1)
                if in_league:
                    month = self._months[game, month_of(row["ended"]), seat["player"], row["rated"]]
                    month[outcome] += 1
                    month["score"] += seat["score"]
        if result.match and not void:
            records = [self.records.setdefault((player, game), Record()) for player in result.match.players]
            for record, rating in zip(records, rate(result.match, [each.rating for each in records]), strict=True):
                record.rating = rating
        return [
            self._career(row, player, sums, bool(result.match) and not void) for player, sums in result.sums.items()
        ]

    def _career(self, row: Row, player: str, sums: Sums, rated: bool) -> Row:
        key = player, row["game"]
        rating, before = self.records[key].rating.skill.rating if rated else None, self._careers.get(key, Running())
        self._careers[key], figures = add_match(before, sums, row["ended"], row["private"], rating)
        return {"player": player, "game": row["game"], **figures}

    def save(self, sql: Connection) -> None:
        put(sql, schema.records, [self._row(*key, record) for key, record in self.records.items()], existing="replace")
        months = [
            dict(zip(schema.months.c.keys(), (*key, *(sums[name] for name in (*OUTCOMES, "score"))), strict=True))
            for key, sums in self._months.items()
        ]
        put(sql, schema.months, months, existing="add")

    def _row(self, player: str, game: str, record: Record) -> Row:
        rating = record.rating
        return {
            "player": player,
            "game": game,
            **{outcome: getattr(record, outcome) for outcome in OUTCOMES},
            **{f"rated_{outcome}": getattr(rating, outcome) for outcome in OUTCOMES},
            "rating": NEWCOMER.rating + rating.gained,
            "precision": rating.precision,
            "gained_from": json.encode(rating.gained_from).decode(),
            "board": self.accounts.get(player, Account()).board,
            "merit": (1 if rating.provisional else 3) * _MERIT_STEP + rating.gained if rating.matches else None,
            "career": json.encode(self._careers.get((player, game), Running())).decode(),
        }


def month_of(time: int) -> int:
    """The first millisecond of a time's month, in UTC."""
    day = datetime.fromtimestamp(time // 1000, UTC)
    return 1000 * int(datetime(day.year, day.month, 1, tzinfo=UTC).timestamp())
