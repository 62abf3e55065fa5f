"""Redis itself: where it is, how keys are named, and how scripts and notifications travel."""
