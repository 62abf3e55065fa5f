"""Open-face Chinese Poker and Pineapple: three rows built face up, a few cards at a time."""
