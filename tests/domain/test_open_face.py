"""Open-face Chinese Poker and Pineapple, rule by rule."""

from itertools import product

import pytest
from msgspec import convert

from tests.domain.playing import START, Sitting, StackedShoe
from tests.domain.test_conformance import played
from tests.domain.test_shuffle import deck, digest, values
from threerows_domain.audit import audit
from threerows_domain.games import GAMES, read_options
from threerows_domain.games.open_face.boards import royalty
from threerows_domain.games.open_face.model import SetCards
from threerows_domain.messages import Actor
from threerows_domain.refusal import Refusal
from threerows_domain.table.commands import Resign
from threerows_domain.table.decide import decide
from threerows_domain.table.view import view

QUEENS = "Qc Qd 2c / 3h 4c 5h 6d 7h / 8c 9c Tc Jc Kc"
LOW = "2h 3d 5d / 4s 4d 6s 7d 9h / 8d 8h 9d 9s Jd"
OTHER = "2d 3c 6c / Th Td 7c 5c 4h / Ah Ad Kh Kd 2s"
FOUL = "As Ac Ks / 3s 5s 6h 7s Qh / 8s Ts Js Qs Jh"
ROYAL = "As Ks Qs Js Ts"


def rows(board):
    return dict(zip(("front", "middle", "back"), (tuple(row.split()) for row in board.split("/")), strict=True))


def score(*boards, game="pineapple", inside=False, **options):
    rules = GAMES[game]
    chosen = read_options(rules, options)
    position = convert({"seats": [rows(board) | {"fantasyland": inside} for board in boards]}, rules.position_type)
    return rules.score(chosen, rules.read_position(chosen, position))


def shown(board, **how):
    """One board, against whatever the deck has left."""
    spare = [card for card in GAMES["pineapple"].deck if card not in board]
    return score(board, " ".join([*spare[:3], "/", *spare[3:8], "/", *spare[8:13]]), **how).seats[0]


@pytest.mark.parametrize(
    ("cards", "front"), [("5c 5d Ah", 0), ("6c 6d 2h", 1), ("2c Ad Ah", 9), ("2c 2d 2h", 10), ("Ac Ad Ah", 22)]
)
def test_royalties_in_front(cards, front):
    assert royalty("front", cards.split()) == front


@pytest.mark.parametrize(
    ("cards", "middle", "back"),
    [
        ("Ac Ad Kh Ks 2c", 0, 0),
        ("2c 2d 2h 5s 9c", 2, 0),
        ("Ac 2d 3h 4s 5c", 4, 2),
        ("2c 4c 7c 9c Jc", 8, 4),
        ("2c 2d 2h 5s 5c", 12, 6),
        ("2c 2d 2h 2s 5c", 20, 10),
        ("9c Tc Jc Qc Kc", 30, 15),
        (ROYAL, 50, 25),
    ],
)
def test_royalties_in_the_middle_and_at_the_back(cards, middle, back):
    assert (royalty("middle", cards.split()), royalty("back", cards.split())) == (middle, back)


@pytest.mark.parametrize(
    ("board", "status"),
    [
        (f"9c 9d Kc / 9h 9s Qc 8d 7d / {ROYAL}", "fouled"),
        (f"9c 9d Qd / 9h 9s Qc 8d 7d / {ROYAL}", "arranged"),
        ("2h 4c 5d / 8h 8c 3d 3s Td / 8d 8s 3h 3c Th", "arranged"),
        ("2h 4c 5d / 8h 8c 3d 3s Jd / 8d 8s 3h 3c Th", "fouled"),
    ],
)
def test_kickers_count_and_equal_rows_are_legal(board, status):
    assert shown(board).status == status


def test_a_scoop_and_all_royalties_are_paid_and_a_foul_pays_six_and_earns_none():
    result = score(QUEENS, LOW, FOUL)
    assert [(pair.seats, pair.bonus, pair.royalties, pair.points) for pair in result.pairs] == [
        ((0, 1), 3, 15, 21),
        ((0, 2), 3, 15, 21),
        ((1, 2), 3, 0, 6),
    ]
    assert result.points == (42, -15, -27)
    assert [(seat.royalties, seat.fantasyland) for seat in result.seats] == [(15, 14), (0, 0), (0, 0)]
    assert [item.label for item in result.pairs[0].items][3:5] == ["All three rows", "Pair of queens in the front"]


def test_a_royalty_is_paid_for_a_row_that_lost_and_two_fouls_pay_nothing():
    assert score(QUEENS, f"2h 3d 5d / 4s 4d 6s 7d 9h / {ROYAL}").points[0] == 1 + 15 - 25
    assert score(FOUL, "Kh Kd 2s / 2d 3c 6c 7c 9c / 2h 3d 5d 7d 9h").pairs[0].items == ()


@pytest.mark.parametrize(
    ("front", "progressive"), [("Jc Jd 2c", 0), ("Qc Qd 2c", 14), ("Kc Kd 2c", 15), ("Ac Ad 2c", 16), ("2c 2d 2s", 17)]
)
def test_queens_or_better_enter_fantasyland(front, progressive):
    board = f"{front} / 3h 4c 5h 6d 7h / 8h 9h Th Qh Kh"
    assert shown(board, fantasyland="progressive").fantasyland == progressive
    assert shown(board).fantasyland == (progressive and 14)
    assert shown(board, game="open-face").fantasyland == (progressive and 13)
    assert shown(board, fantasyland="none").fantasyland == 0


@pytest.mark.parametrize(
    ("board", "pineapple", "classic"),
    [
        (QUEENS, 0, 0),
        ("2c 2d 2s / 3h 4c 5h 6d 7h / 8h 9h Th Qh Kh", 14, 13),
        ("2c 3d 4h / 5c 5d 7h 8s 9c / 6c 6d 6h 6s 8c", 14, 13),
        ("2c 3d 4h / 7c 7d 7s 9c 9d / 8c 8d 8s Tc Td", 0, 13),
        ("Ac Ad As / 5c 5d 7h 8s 9c / 6c 6d 6h 6s 8c", 0, 0),
    ],
)
def test_staying_takes_more(board, pineapple, classic):
    assert shown(board, inside=True, fantasyland="progressive").fantasyland == pineapple
    assert shown(board, inside=True, game="open-face").fantasyland == classic


@pytest.mark.parametrize(
    ("boards", "cause"), [((QUEENS, QUEENS), "Qc is given twice"), ((QUEENS, LOW[3:]), "Seat 2: The front needs 3")]
)
def test_a_position_that_no_table_could_reach_is_refused(boards, cause):
    with pytest.raises(Refusal, match=cause):
        score(*boards)


@pytest.mark.parametrize(("cut", "button"), [("Kc As 2d", 1), ("Ah Ad As", 2), ("9d 9c 3s", 0)])
def test_the_highest_card_has_the_first_button_and_acts_last(cut, button):
    sitting = Sitting("pineapple", seats=3, shoe=StackedShoe(cut=cut)).fill()
    assert sitting.table.play.button == button
    assert all(len(cards) == 5 for cards in sitting.table.play.cards)
    assert [sitting.move()[0].seat for _ in range(6)] == [(button + step) % 3 for step in range(1, 7)]


@pytest.mark.parametrize(
    ("game", "seats", "rounds"), [("pineapple", 3, [5, 3, 3, 3, 3]), ("open-face", 4, [5] + [1] * 8)]
)
def test_the_deal_follows_from_the_published_seed(game, seats, rounds):
    sitting = Sitting(game, seats=seats, options={"fantasyland": "none"}).fill().finish()
    (seed,) = values(sitting.log(), "hand_ended", "seed")
    assert digest(seed) == sitting.log()[0]["commitment"]
    mix = ",".join(f"luck-{seat}" for seat in range(seats))
    assert values(sitting.log(), "button_cut", "cards") == [deck("23456789TJQKA", seed, mix, "cut")[:seats]]
    for seat in range(seats):
        dealt = list(filter(None, values(sitting.log(seat), "cards_dealt", "cards")))
        assert list(map(len, dealt)) == rounds
        own = deck("23456789TJQKA", seed, mix, "deal")[sum(rounds) * seat :][: sum(rounds)]
        assert [card for cards in dealt for card in cards] == own


@pytest.mark.parametrize("game", ["pineapple", "open-face"])
def test_every_legal_move_is_accepted_and_no_other(game):
    sitting = Sitting(game).fill()
    assert len(view(sitting.table, sitting.table.to_act[0]).legal) == 232
    while (table := sitting.table).hand == 1 and table.to_act:
        (seat,), accepted = table.to_act, set()
        held = table.play.cards[seat]
        for places in product(range(4), repeat=len(held)):
            front, middle, back = (
                tuple(c for c, at in zip(held, places, strict=True) if at == row) for row in range(3)
            )
            move = SetCards(hand=1, front=front, middle=middle, back=back)
            try:
                decide(table, Actor(f"p{seat}"), move, START, sitting.shoe)
                accepted.add(move)
            except Refusal as refusal:
                assert refusal.code in ("bad_card", "row_full")
        assert accepted == set(view(table, seat).legal)
        sitting.move()


def test_a_bad_move_is_refused_by_its_cause_and_cards_may_be_spelt_freely():
    sitting = Sitting("pineapple", shoe=StackedShoe(cut="2c As", deal="Ah Kh Qh Jh Th")).fill()
    assert sitting.refusal(1, SetCards(back=sitting.table.play.cards[1])) == "not_your_turn"
    for back, code in [("Ah Kh Qh Jh", "bad_card"), ("Ah Kh Qh Jh Jh", "bad_card"), ("Ah Kh Qh Jh 2c", "wrong_card")]:
        assert sitting.refusal(0, SetCards(back=tuple(back.split()))) == code
    assert sitting.refusal(0, SetCards(front=("Ah", "Kh", "Qh", "Jh"), back=("Th",))) == "row_full"
    assert sitting.send(0, SetCards(front=("ah",), back=("K♥", "Qh", "Jh", "10H")))[0].back == ("Kh", "Qh", "Jh", "Th")


def stacked(*boards, chain=200, **settings):
    """The classic game, dealing the same thirteen cards to each seat in every hand. The last seat has the button."""
    cut = ["2c", "3c"][: len(boards) - 1]
    shoe = StackedShoe(chain, cut=" ".join([*cut, "As"]), deal=" ".join(boards).replace("/", ""))
    return Sitting("open-face", seats=len(boards), shoe=shoe, **settings).fill()


def play_toward(sitting, *boards):
    seat = sitting.table.to_act[0]
    held, goal = sitting.table.play.cards[seat], rows(boards[seat])
    sitting.send(seat, SetCards(**{row: tuple(card for card in goal[row] if card in held) for row in goal}))


def play_hand(sitting, *boards):
    hand = sitting.table.hand
    while sitting.table.to_act and sitting.table.hand == hand:
        play_toward(sitting, *boards)
    return sitting.table


def test_fantasyland_is_an_extra_hand_that_keeps_the_button_and_is_played_even_after_the_last():
    sitting = stacked(QUEENS, LOW, hands=2)
    hands = []
    while (table := play_hand(sitting, QUEENS, LOW)).status == "playing":
        hands.append((table.hand, table.play.button, table.play.fantasyland, table.hands_left))
    assert hands == [(2, 1, (13, 0), 1), (3, 0, (0, 0), 0), (4, 0, (13, 0), 0)]
    assert table.scores == (84, -84)


ACES = "Ah Ad 2d / 2s 3s 4s 5s 7s / 6s 8s 9s Ts Qs"


def test_fantasyland_sets_first_together_and_face_down_on_one_clock_of_three():
    boards = (QUEENS, "2h 3d 5d / 4h 4d 6c 7d 9h / 8d 8h 9d Js Jd", ACES)
    sitting = stacked(*boards, turn_seconds=10)
    table = play_hand(sitting, *boards)
    assert (table.to_act, table.deadline, table.play.cards[1]) == ((0, 2), START + 30_000, ())
    sitting.now += 5000
    sitting.move(2)
    assert (sitting.table.to_act, sitting.table.deadline) == ((0,), START + 30_000)
    assert sitting.refusal(2, SetCards()) == "already_set"
    assert [board is None for board in view(sitting.table, 0).play.boards] == [False, False, True]
    assert [sitting.log(seat)[-1]["back"] is None for seat in (None, 0, 2)] == [True, True, False]
    sitting.time_out()
    assert (sitting.table.to_act, sitting.table.deadline) == ((1,), START + 40_000)


def test_a_resigned_seat_earns_no_fantasyland():
    sitting = stacked(QUEENS, LOW, OTHER)
    for _ in range(27 - 3):
        play_toward(sitting, QUEENS, LOW, OTHER)
    sitting.send(0, Resign())
    table = sitting.finish().table
    assert (table.hand, table.result.seats[0].royalties, table.result.seats[0].fantasyland) == (1, 15, 0)


def test_at_the_most_extra_hands_fantasyland_is_no_longer_awarded():
    stays = "2c 2d 2s / 3h 4c 5h 6d 7h / 8c 9c Tc Jc Kc"
    sitting = stacked(stays, LOW, chain=111)
    while (table := play_hand(sitting, stays, LOW)).status == "playing":
        pass
    assert (table.hand, table.reason, table.result.seats[0].fantasyland) == (111, "completed", 0)


@pytest.mark.parametrize("game", ["pineapple", "open-face"])
def test_a_log_with_fantasyland_verifies_wherever_it_stops_and_a_changed_hidden_board_is_caught(game):
    ended = (
        (sitting, event.seq)
        for sitting in played(game, 15)
        for event in sitting.events
        if getattr(event, "result", None) and any(event.shown.fantasyland)
    )
    sitting, seq = min(ended, key=lambda found: found[1])
    log = sitting.log()[:seq]
    assert [length for length in range(1, seq + 1, 3) if audit(log[:length]).fault] == []
    final = log[-1]["shown"]
    seat = final["fantasyland"].index(max(final["fantasyland"]))
    ours, theirs = final["boards"][seat], final["boards"][seat - 1]
    ours["front"], theirs["front"] = theirs["front"], ours["front"]
    assert audit(log).fault.seq == seq
