"""Real processes for tests to run against."""
