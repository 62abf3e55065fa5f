"""A tournament's standings worked out from its tables' logs alone, with none of the server's code."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import permutations


def standings_from_logs(logs, byes, seats_each=2):
    """`{player: (points, tiebreak, score)}`, from the decoded logs of its tables and a player id for each bye."""
    points, scores, faced = Counter(byes), Counter(), defaultdict(list)
    for player in byes:
        faced[player].append([player])
    for log in logs:
        players = log[0]["invited"]
        ended = next(event for event in log if event["type"] == "table_ended")
        seats = {event["player"]: event["seat"] for event in log if event["type"] == "player_joined"}
        for closed in (event["kept"] for event in log if event["type"] == "seats_closed"):
            seats = {player: closed.index(seat) for player, seat in seats.items()}
        for player in players:
            others = players if seats_each > 2 else [other for other in players if other != player]
            faced[player] += [others if len(seats) > 1 else [player]] if player in seats else []
        resigned = {event["seat"] for event in log if event["type"] == "player_resigned"}
        scores.update({player: ended["scores"][seat] for player, seat in seats.items()})
        finish = {
            player: (seat not in resigned, ended["scores"][seat] if ended["winners"] else 0)
            for player, seat in seats.items()
        }
        for player, other in permutations(players, 2):
            if player in finish:
                halves = (
                    2
                    if other not in finish
                    else 2 * (finish[player] > finish[other]) + (finish[player] == finish[other])
                )
                points[player] += Fraction(halves, 2 * (len(players) - 1))
    tiebreaks = {
        player: sum(Fraction(sum(points[other] for other in table), len(table)) for table in tables)
        for player, tables in faced.items()
    }
    return {player: (float(points[player]), round(float(tiebreaks[player]), 9), scores[player]) for player in faced}


def standings_in(view):
    return {line["player"]: (line["points"], round(line["tiebreak"], 9), line["score"]) for line in view["standings"]}


def byes_in(events):
    return [player for event in events if event["type"] == "round_paired" for player in event["byes"]]
