"""Chinese Poker: every arrangement, weighed against a book of well-set hands."""
