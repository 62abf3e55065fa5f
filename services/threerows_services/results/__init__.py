"""The read models of the journal: lists of what has ended, records and ratings, standings and the feed."""
