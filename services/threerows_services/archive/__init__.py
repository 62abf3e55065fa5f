"""The SQL database that holds the past: its schema, its connections and the form in which it stores a log."""
