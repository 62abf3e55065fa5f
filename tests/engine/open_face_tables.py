"""Open-face positions for tests, as a seat would see them."""

from msgspec.structs import replace

from threerows_domain.games.open_face.model import EMPTY_BOARD, Board, OpenFacePlay
from threerows_domain.table.view import view
from threerows_engine.duel import Hand


def board(text):
    """From `front / middle / back`."""
    return Board(*(tuple(row.split()) for row in text.split("/")))


def seen_by_first_seat(game, play, **options):
    table = Hand(game, 1, len(play.boards), **options).table
    return view(replace(table, play=play, to_act=(0,)), 0)


def holding(game, cards, *boards, **options):
    """Seat 0, with the first board, is to set `cards`."""
    others = len(boards) - 1
    play = OpenFacePlay(
        0, tuple(map(board, boards)), (tuple(cards.split()), *[()] * others), ((),) * len(boards), (0,) * len(boards)
    )
    return seen_by_first_seat(game, play, **options)


def in_fantasyland(game, cards, **options):
    play = OpenFacePlay(0, (EMPTY_BOARD,) * 2, (tuple(cards), ()), ((), ()), (len(cards), 0))
    return seen_by_first_seat(game, play, **options)
