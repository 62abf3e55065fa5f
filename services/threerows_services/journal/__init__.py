"""The journal: every stream that has ended, whole and numbered, in SQL. It knows no table or tournament type.

`ended` queue ──writer──> SQL ──follower──> `journaled` queue ──release──> gone from Redis
"""
