"""East-West: a learned judgement of positions, a short lookahead, and an exact ending."""
