"""Open-face Chinese Poker and Pineapple: search over the live cards, with a learned value."""
