"""The open-face engine, checked against the rules themselves and against plain counting."""

from itertools import combinations
from random import Random
from statistics import fmean

import numpy as np
import pytest
from msgspec.structs import replace

from benchmarks.arena.flat_open_face import completed, flat_monte_carlo
from benchmarks.arena.rivals import at_random, bot, stand_in
from scripts import tabulate_fantasyland, train_open_face
from tests.engine.open_face_tables import holding, in_fantasyland
from threerows_domain.cards import FULL_DECK
from threerows_domain.games import GAMES
from threerows_domain.games.open_face.boards import fantasyland_earned, fouls, royalties, royalty
from threerows_domain.games.open_face.choices import every_move
from threerows_domain.games.open_face.model import Board, CardsSet, PineappleOptions
from threerows_domain.games.open_face.scoring import settle
from threerows_domain.games.rows import ROW_SIZES
from threerows_domain.hands import rank
from threerows_domain.table.commands import Resign
from threerows_domain.table.events import HandEnded
from threerows_domain.table.view import view
from threerows_engine.analysis import analyse
from threerows_engine.bots import choose
from threerows_engine.duel import Hand
from threerows_engine.open_face.network import load
from threerows_engine.open_face.outcomes import FANTASYLAND, LEGAL, ROYALTIES, WIDTH, outcomes_of
from threerows_engine.open_face.position import Position, Stage
from threerows_engine.open_face.rows import STRENGTH, numbered, states_of
from threerows_engine.open_face.worth import worth_of_entering, worth_of_staying
from threerows_engine.quick import quick_move

both_games = pytest.mark.parametrize("game", ["pineapple", "open-face"])


def grown(board, move):
    return Board(board.front + move.front, board.middle + move.middle, board.back + move.back)


def played_until(game, deal, seats, turns, player=stand_in, **options):
    hand = Hand(game, deal, seats, **options)
    for _ in range(turns):
        hand.step([player] * seats)
    return hand


def weighed(seen):
    position = Position(seen.game, seen.options, seen.play, seen.seat)
    outcomes, points = position.weigh((Stage(99, 999, 1),))
    return position, list(zip(map(position.cards_added, range(len(points))), outcomes, points, strict=True))


def test_the_arrays_judge_a_board_as_the_rules_do():
    random, options = Random(1), PineappleOptions("progressive")
    for _ in range(1500):
        deck = random.choice([FULL_DECK, FULL_DECK[-20:], FULL_DECK[::2]])
        cards = tuple(random.sample(deck, 13))
        board = Board(cards[:3], *sorted([cards[3:8], cards[8:]], key=lambda row: rank(row).strength))
        assert STRENGTH[states_of(board)][:, 0].tolist() == [rank(row).strength for row in board.rows]
        outcome = outcomes_of(states_of(board))[0]
        assert outcome[LEGAL] == (not fouls(board))
        assert outcome[ROYALTIES] == (0 if fouls(board) else royalties(board))
        assert outcome[FANTASYLAND] @ [14, 15, 16, 17] == fantasyland_earned(options, board)


def most_in_fantasyland(cards, options):
    """By trying every board whose royalties could beat the best so far."""
    paid = {row: {each: royalty(row, each) for each in combinations(cards, size)} for row, size in ROW_SIZES.items()}
    best = 0
    for back, in_back in paid["back"].items():
        rest = [card for card in cards if card not in back]
        for middle in combinations(rest, 5):
            for front in combinations([card for card in rest if card not in middle], 3):
                total = paid["front"][front] + paid["middle"][middle] + in_back
                if total + worth_of_entering(options)[0] * (total >= 10) > best:  # every way to stay pays 10 or more
                    best = max(best, fantasyland_worth(Board(front, middle, back), options))
    return best


def fantasyland_worth(board, options):
    stays = bool(fantasyland_earned(options, board, dealt=14))
    return -1 if fouls(board) else royalties(board) + stays * worth_of_entering(options)[0]


@pytest.mark.parametrize(
    ("game", "size", "deal"),
    [
        ("open-face", 13, 0),
        ("open-face", 13, 2),
        *(pytest.param("open-face", 13, deal, marks=pytest.mark.slow) for deal in range(3, 20)),
        *(pytest.param("pineapple", 14, deal, marks=pytest.mark.slow) for deal in range(6)),
    ],
)
def test_no_fantasyland_board_is_worth_more_than_strongs(game, size, deal):
    seen = in_fantasyland(game, Random(deal).sample(FULL_DECK[12 * (deal % 3) :], size))
    move = choose(seen, "strong", 1)
    found = fantasyland_worth(Board(move.front, move.middle, move.back), seen.options)
    assert found == most_in_fantasyland(seen.play.cards[0], seen.options)


def test_strong_gives_up_royalties_to_stay_but_never_more_than_that_is_worth():
    def paid(cards, rule):
        move = choose(in_fantasyland("pineapple", cards, fantasyland=rule), "strong", 1)
        return royalties(Board(move.front, move.middle, move.back))

    hands = [Random(deal).sample(FULL_DECK[:36], 14) for deal in range(25)]
    given_up = [paid(cards, "none") - paid(cards, "standard") for cards in hands]
    assert min(given_up) == 0 < max(given_up) <= worth_of_staying(PineappleOptions(), 14)


@pytest.mark.slow
@pytest.mark.parametrize(("size", "published"), [(14, 0.105), (15, 0.195), (16, 0.347), (17, 0.548)])
def test_the_share_of_deals_that_can_stay_is_as_published(size, published):
    random, deals = Random(size), 2000
    hands = (tuple(random.sample(FULL_DECK, size)) for _ in range(deals))
    share = fmean(tabulate_fantasyland.can_stay(cards, PineappleOptions()) for cards in hands)
    assert share == pytest.approx(published, abs=3 * (published * (1 - published) / deals) ** 0.5)


@pytest.mark.parametrize("level", ["easy", "medium", "strong"])
def test_no_bot_fouls_in_fantasyland(level):
    random = Random(2)
    for size in range(13, 18):
        for deck in (FULL_DECK, FULL_DECK[:20]):
            cards = random.sample(deck, size)
            move = choose(in_fantasyland("open-face" if size == 13 else "pineapple", cards), level, 1)
            board = Board(move.front, move.middle, move.back)
            assert [len(row) for row in board.rows] == [3, 5, 5]
            assert len(set(board.cards) & set(cards)) == 13
            assert not fouls(board)


def scores(seen, boards):
    """Each seat's points by the rules, with Fantasyland at its worth."""
    result = settle(seen.options, replace(seen.play, boards=tuple(boards)))
    earned = [worth_of_entering(seen.options)[0] * bool(shown.fantasyland) for shown in result.seats]
    return [points + len(earned) * ours - sum(earned) for points, ours in zip(result.points, earned, strict=True)]


@pytest.mark.parametrize(("game", "seats", "turns"), [("pineapple", 3, 13), ("pineapple", 3, 14), ("open-face", 2, 16)])
@pytest.mark.parametrize("deal", [1, 2])
def test_the_last_round_equals_a_count_of_every_reply(game, seats, turns, deal):
    seen = played_until(game, deal, seats, turns).turn()
    position, moves = weighed(seen)
    live, rules = [FULL_DECK[card] for card in position.live_cards], GAMES[game]
    assert position.is_exact
    for added, _, points in moves[:2]:
        boards = list(seen.play.boards)
        boards[seen.seat] = grown(boards[seen.seat], added)
        last = next((seat for seat, board in enumerate(boards) if len(board.cards) < 13), None)
        if last is None:
            assert points == pytest.approx(scores(seen, boards)[seen.seat])
            continue
        least, most = [], []  # where the reply is indifferent, it may cost us either
        for drawn in combinations(live, rules.cards_dealt):
            replies = (grown(boards[last], move) for move in every_move(boards[last], drawn, rules.cards_set, 1))
            ends = [scores(seen, [*boards[:last], reply, *boards[last + 1 :]]) for reply in replies]
            ours = [end[seen.seat] for end in ends if end[last] == max(each[last] for each in ends)]
            least.append(min(ours))
            most.append(max(ours))
        assert fmean(least) - 1e-6 <= points <= fmean(most) + 1e-6


def test_with_one_draw_to_come_the_chance_of_a_foul_is_counted_over_the_live_cards():
    seen = holding("open-face", "3d", "Qc Qd 2h / Kc 5d 7h / 9s 9h 9d 4c 4s", "Kd 2c 2s / 6c 6d 8h 8s / Ac Ad Ah Tc Td")
    outcomes = {added: outcome for added, outcome, _ in weighed(seen)[1]}
    outcome = outcomes[Board((), ("3d",), ())]
    assert (outcome[LEGAL], outcome[FANTASYLAND].sum()) == pytest.approx((2 / 28, 2 / 28))  # two kings are left


def test_strong_sets_its_last_cards_against_the_opponents_board():
    def aces_row(theirs):
        move = choose(holding("pineapple", "Ah 3c 9s", "Kc 2d / 6c 6d 5h 4s / Tc Td Th 8s 8d", theirs), "strong", 1)
        return [row for row in ("front", "middle") if "Ah" in getattr(move, row)]

    assert aces_row("Kd Qs 2c / 5c 5d 7h 7s 2h / Jc Jd Jh 4c 4d") == ["front"]
    assert aces_row("Qd Js 2c / 6h 6s Kh Qh 2h / Jc Jd Jh 4c 4d") == ["middle"]


@both_games
@pytest.mark.parametrize("level", ["medium", "strong"])
def test_a_move_does_not_depend_on_hidden_cards(game, level):
    for turns in (0, 4, 7):
        table = played_until(game, turns, 3, turns).table
        seat = table.to_act[0]
        assert choose(view(table, seat), level, 7) == choose(view(table, seat, reveal=True), level, 7)


@pytest.mark.parametrize(
    ("game", "seats", "rule"),
    [("pineapple", 3, "progressive"), ("pineapple", 2, "none"), ("open-face", 4, "standard"), ("open-face", 3, "none")],
)
def test_every_level_plays_legally_at_every_table(game, seats, rule):
    hand = Hand(game, seats, seats, fantasyland=rule)
    hand.play([bot("strong"), bot("medium"), bot("easy"), stand_in])
    assert hand.table.reason == "completed"


@both_games
def test_the_yardsticks_completions_are_the_stand_ins_own_play(game):
    hand = played_until(game, 1, 2, 2)
    seat, start = hand.table.to_act[0], hand.turn().play
    assert flat_monte_carlo(hand.turn(), 1) in hand.turn().legal
    drawn = []
    while hand.table.hand == 1 and hand.table.to_act:
        if hand.table.to_act == (seat,):
            drawn += hand.turn().play.cards[seat]
            end = grown(hand.turn().play.boards[seat], quick_move(hand.turn()))
        hand.step([stand_in] * 2)
    bonus = worth_of_entering(hand.table.settings.options)
    found = completed(states_of(start.boards[seat]), numbered(drawn)[None], GAMES[game].cards_dealt, bonus)
    assert STRENGTH[found].tolist() == STRENGTH[states_of(end)].tolist()


def analysed(hand, number=1):
    events = [hand.table.game.redact(event, None) for event in hand.events]
    ends = [0] + [place for place, event in enumerate(events) if isinstance(event, HandEnded)]
    events = events[ends[number - 1] + 1 : ends[number] + 1]
    return events, analyse(hand.events[0], events)


@both_games
def test_an_analysis_values_every_move_and_ends_at_the_result(game):
    hand, views = Hand(game, 5, fantasyland="none"), []
    while hand.table.to_act:
        views.append(hand.turn())
        hand.step([stand_in, at_random])
    events, moves = analysed(hand)
    assert [move.seq for move in moves] == [event.seq for event in events if isinstance(event, CardsSet)]
    for move, seen in zip(moves, views, strict=True):
        assert move.value <= move.best_value
        assert 0 <= move.foul <= 1 and 0 <= move.best_foul <= 1
        assert move.fantasyland == move.best_fantasyland == 0
        assert set(grown(Board((), (), ()), move.best).cards) <= set(seen.play.cards[seen.seat])
    assert [move.exact for move in moves] == [False] * (len(moves) - 2) + [True] * 2
    assert moves[-1].value == hand.table.scores[moves[-1].seat]
    assert [move.foul for move in moves[-2:]] == [
        hand.table.result.seats[move.seat].status == "fouled" for move in moves[-2:]
    ]
    given_up = [sum(move.best_value - move.value for move in moves if move.seat == seat) for seat in (0, 1)]
    assert given_up[1] > given_up[0]


def test_a_fantasyland_hand_is_analysed_from_what_its_end_shows():
    def careless(seen, seed):
        return seen.legal[0] if seen.play.fantasyland[seen.seat] else choose(seen, "medium", seed)

    hands = (Hand("pineapple", deal) for deal in range(50))
    hand = next(hand for hand in hands if hand.play([careless] * 2) and hand.table.hand > 1)
    events, moves = analysed(hand, 2)
    first, shown = moves[0], events[-1].result.seats[moves[0].seat]
    assert first.value < first.best_value
    assert (first.foul, first.fantasyland, first.best_foul) == (0, shown.fantasyland > 0, 0)
    assert len(first.best.front + first.best.middle + first.best.back) == 13
    assert not any(move.exact for move in moves)


@pytest.mark.parametrize("made", [0, 1, 3])
def test_a_hand_cut_short_is_analysed_as_far_as_it_went(made):
    hand = played_until("pineapple", 1, 2, made)
    hand.send(0, Resign())
    assert len(analysed(hand)[1]) == made


def test_the_training_gradient_is_the_slope_of_the_loss():
    random = np.random.default_rng(1)
    network = train_open_face.untrained(random)
    network = network._replace(weights=[layer.astype(float) for layer in network.weights])
    batch = random.random((8, len(network.weights[0]) + 2 * WIDTH))
    slopes, loss = train_open_face.gradients(network, batch)
    for layer, slope in zip(network.weights, slopes, strict=False):
        place = np.unravel_index(np.abs(slope).argmax(), slope.shape)
        layer[place] += 1e-7
        assert (train_open_face.gradients(network, batch)[1] - loss) / 2e-7 == pytest.approx(slope[place], rel=1e-3)
        layer[place] -= 1e-7


def test_the_scripts_write_the_same_tables_from_the_same_seed(tmp_path, monkeypatch):
    monkeypatch.setattr(train_open_face, "BATCHES", 8)
    for name in "ab":
        train_open_face.train("pineapple", 512, 1, tmp_path / f"{name}.npz")
    first, second = (load(tmp_path / f"{name}.npz") for name in "ab")
    assert all((one == other).all() for one, other in zip(first.weights, second.weights, strict=True))
    tabulate_fantasyland.tabulate(1, 1, tmp_path / "fantasyland.npz")
    assert [outcome[LEGAL] for outcome in np.load(tmp_path / "fantasyland.npz").values()] == [1] * 9
