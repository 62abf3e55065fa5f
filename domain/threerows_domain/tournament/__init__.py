"""The tournament: a second reducer beside the table's, with the same `decide`, `evolve` and `view`.

It plays no cards. It says who meets whom, and is told how each table ended.
"""
