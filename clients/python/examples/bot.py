import sys

from threerows_client.sync import Client, run_bot


def play(view):
    def fit(move):  # How well the drawn card goes with a row: ranks count for more than suits.
        row = [view.play.board[move.row], *view.play.rows[view.seat][move.row]]
        return sum(3 * (card[0] == move.card[0]) + (card[1] == move.card[1]) for card in row)

    return max(view.legal, key=fit)


games = ["east-west"]
run_bot(Client(*sys.argv[1:]), play, name="Gatherer", token_file="gatherer.token", games=games, seek=games)
