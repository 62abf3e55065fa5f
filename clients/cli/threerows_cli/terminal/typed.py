"""A position as people type one."""

import re
import unicodedata
from typing import NamedTuple

from threerows_domain.cards import Cards, read_card
from threerows_domain.refusal import Refusal, quoted

_CARD = r"(?:10|[2-9tjqka])[cdhs♣♧♦♢♥♡♠♤]"
_NO_CARDS = ("-", "_", ".", "–", "—")


class Typed(NamedTuple):
    """The arguments of `threerows analyse`. A game reads those that it has a use for."""

    cards: str
    mine: str
    theirs: tuple[str, ...]
    board: str
    discards: str
    seats: int | None

    def refuse(self, *names: str) -> None:
        """Those that it has not."""
        if name := next((name for name in names if getattr(self, name)), None):
            raise Refusal("bad_request", f"--{name} does not go with this game.")

    def whole_hand(self) -> tuple[Cards, tuple[Cards, Cards, Cards]]:
        """Where all the cards are set at once: those dealt, and any rows that the player has put them in."""
        if re.search("[/|]", self.cards):
            if self.mine:
                raise Refusal("bad_request", "Give your rows once: as the cards, or with --mine.")
            return self._replace(cards="", mine=self.cards).whole_hand()
        loose, rows = cards_in(self.cards), rows_in(self.mine)
        placed = rows[0] + rows[1] + rows[2]
        return loose if set(placed) <= set(loose) else placed + loose, rows


def cards_in(text: str) -> Cards:
    """
    >>> cards_in("AsKd, 10 ♥ th")
    ('As', 'Kd', 'Th', 'Th')
    """
    plain = re.sub(r"[\ufe0e\ufe0f]|\s+(?=[♣♧♦♢♥♡♠♤])", "", unicodedata.normalize("NFKC", text))
    words = [word for word in re.split(r"[\s,;\[\]()\"']+", plain) if word.strip("".join(_NO_CARDS))]
    runs = (re.findall(_CARD, word, re.I) if re.fullmatch(f"({_CARD})+", word, re.I) else [word] for word in words)
    return tuple(read_card(card) for run in runs for card in run)


def all_cards_in(text: str) -> Cards:
    """Whether or not they are typed in rows."""
    return cards_in(re.sub("[/|]", " ", text))


def rows_in(text: str) -> tuple[Cards, Cards, Cards]:
    """Three rows with `/`, `|` or a new line between them. Any may be empty."""
    rows = re.split(r"\s*[/|]\s*" if re.search("[/|]", text) else "\n", text.strip()) if text.strip() else [""] * 3
    if len(rows) != 3:
        raise Refusal("bad_request", f"{quoted(text)} is not three rows. Put / between them, as in Kc / 7h 7d / As Ad.")
    first, second, third = map(cards_in, rows)
    return first, second, third
