"""Measurements of Three Rows. `python -m benchmarks.run --help` lists them."""
