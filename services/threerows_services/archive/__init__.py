"""The archive: a SQL database for streams that have ended, so that Redis holds only what is in play."""
