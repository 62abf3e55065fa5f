"""The load generator behind `threerows bench`. The benchmarks drive other servers with the same core."""
