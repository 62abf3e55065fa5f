"""`make chaos`: play through several nodes while things break, then check the history."""
