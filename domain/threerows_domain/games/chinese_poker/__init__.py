"""Chinese Poker: thirteen cards each, set in secret as a front, a middle and a back."""
