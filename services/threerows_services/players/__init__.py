"""Players: who they are, and how they have done."""
