"""What can go wrong outside the rules."""


class SetupError(Exception):
    """The server cannot start as configured. The message is one plain line for the operator."""
