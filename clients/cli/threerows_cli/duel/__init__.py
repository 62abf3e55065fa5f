"""`threerows duel`: two programs against each other, with no server."""
