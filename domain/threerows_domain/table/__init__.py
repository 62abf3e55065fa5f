"""The table: one reducer for every game.

`decide` turns a command into events, `evolve` folds an event into the state, and `view` shows the state to someone.
"""
