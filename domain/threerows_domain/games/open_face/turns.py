"""Checking a position that someone has entered, in the middle of a hand."""

from itertools import chain

from threerows_domain.cards import FULL_DECK, read_cards, require_distinct
from threerows_domain.games.open_face.boards import fantasyland_sizes
from threerows_domain.games.open_face.model import (
    BOARD_SIZE,
    EMPTY_BOARD,
    FIRST_ROUND,
    Board,
    EitherOptions,
    OpenFacePlay,
)
from threerows_domain.games.rows import ROW_SIZES
from threerows_domain.messages import Seat
from threerows_domain.refusal import Refusal
from threerows_domain.tuples import with_item


def read_turn(options: EitherOptions, play: OpenFacePlay, seat: Seat, dealt: int, step: int) -> OpenFacePlay:
    """A round deals `dealt` cards and sets `step`. An opponent's board may be left empty, and so may the discards."""
    seats, who = range(len(play.boards)), f"Seat {seat + 1}"
    if not len(seats) == len(play.cards) == len(play.discards) == len(play.fantasyland):
        raise Refusal("bad_request", "`boards`, `cards`, `discards` and `fantasyland` each list every seat.")
    for each in seats:
        require_fantasyland(options, each, play.fantasyland[each])
    face_down = [each != seat and play.fantasyland[each] > 0 for each in seats]
    boards = tuple(EMPTY_BOARD if face_down[each] else _read_board(each, play.boards[each], step) for each in seats)
    size, at_once = len(boards[seat].cards), play.fantasyland[seat]
    if size == BOARD_SIZE:
        raise Refusal("bad_card", f"{who}'s rows are full, so there is no move to make.")
    if at_once and size:
        raise Refusal("bad_card", f"{who} is in Fantasyland, so its rows must be empty and all its cards in hand.")
    for other, board in enumerate(boards):
        if not at_once and len(board.cards) not in (0, size, size + step if size else FIRST_ROUND):
            counts = f"Seat {other + 1}'s rows hold {len(board.cards)} cards, and seat {seat + 1}'s hold {size}"
            raise Refusal("bad_card", f"{counts}. An opponent is level with the player to move, or one round ahead.")
    held = at_once or (dealt if size else FIRST_ROUND)
    cards = read_cards(play.cards[seat] or (), FULL_DECK, [held], f"{who}'s hand")
    most = max(0, size - FIRST_ROUND) // step * (dealt - step)
    discards = read_cards(play.discards[seat] or (), FULL_DECK, range(most + 1), f"{who}'s discard pile")
    require_distinct(chain(cards, discards, *(board.cards for board in boards)))
    none = ((),) * len(boards)
    return OpenFacePlay(None, boards, with_item(none, seat, cards), with_item(none, seat, discards), play.fantasyland)


def require_fantasyland(options: EitherOptions, seat: Seat, dealt: int) -> None:
    if dealt and dealt not in fantasyland_sizes(options):
        raise Refusal("bad_request", f"Seat {seat + 1}: these house rules have no Fantasyland of {dealt} cards.")


def _read_board(seat: Seat, board: Board | None, step: int) -> Board:
    whose, rows = f"Seat {seat + 1}'s", zip((board or EMPTY_BOARD).rows, ROW_SIZES.items(), strict=True)
    board = Board(*(read_cards(row, FULL_DECK, range(room + 1), f"{whose} {name}") for row, (name, room) in rows))
    if len(board.cards) not in (sizes := (0, *range(FIRST_ROUND, BOARD_SIZE + 1, step))):
        allowed = ", ".join(map(str, sizes))
        raise Refusal("bad_card", f"{whose} rows hold {len(board.cards)} cards. A board has one of: {allowed}.")
    return board
