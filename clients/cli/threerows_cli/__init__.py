"""The threerows command."""
