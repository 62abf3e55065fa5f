"""What `play`, `watch`, `replay` and `verify` are made of."""
