"""The rules. Pure: no clock, no random source, no I/O."""
