"""A tournament's standings worked out from its tables' logs alone, with none of the server's code."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import permutations


def standings_from_logs(logs, byes):
    """`{player: (points, tiebreak, score)}`, from the decoded logs of its tables and a player id for each bye."""
    points, scores, opponents = Counter(byes), Counter(), defaultdict(list)
    for log in logs:
        players = log[0]["invited"]
        ended = next(event for event in log if event["type"] == "table_ended")
        seats = {event["player"]: event["seat"] for event in log if event["type"] == "player_joined"}
        resigned = {event["seat"] for event in log if event["type"] == "player_resigned"}
        scores.update({player: ended["scores"][seat] for player, seat in seats.items()})
        finish = {
            player: (seat not in resigned, ended["scores"][seat] if ended["winners"] else 0)
            for player, seat in seats.items()
        }
        for player, other in permutations(players, 2):
            opponents[player].append(other)
            if player in finish:
                halves = (
                    2
                    if other not in finish
                    else 2 * (finish[player] > finish[other]) + (finish[player] == finish[other])
                )
                points[player] += Fraction(halves, 2 * (len(players) - 1))
    return {
        player: (float(points[player]), float(sum(points[other] for other in opponents[player])), scores[player])
        for player in {*points, *opponents}
    }


def standings_in(view):
    return {line["player"]: (line["points"], line["tiebreak"], line["score"]) for line in view["standings"]}


def byes_in(events):
    return [player for event in events if event["type"] == "round_paired" for player in event["byes"]]
