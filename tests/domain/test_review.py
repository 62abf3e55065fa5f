"""Adding analyses up into a match's review."""

from threerows_domain.messages import Moved
from threerows_domain.review import MOST_MISTAKES, Judgement, Reviewing
from threerows_domain.table.events import HandEnded


def test_each_seat_keeps_its_largest_mistakes_and_the_clocks_moves_are_none_of_them():
    count, reviewing = MOST_MISTAKES + 5, Reviewing(2)
    events = [Moved(seq=seq, seat=int(seq == 1), auto=seq == count) for seq in range(1, count + 1)]
    moves = [Judgement(event.seq, event.seat, -event.seq, 0, "blunder") for event in events]
    reviewing.add([*events, HandEnded(hand=1, seed="", shown=None, result=None)], moves)
    review = reviewing.review()
    assert [mistake.seq for mistake in review.mistakes] == [*range(count - 1, 4, -1), 1]
    assert review.seats[0].given_up == sum(range(2, count + 1))
