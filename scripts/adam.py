"""The Adam optimiser, which the training scripts share."""

from collections.abc import Sequence

import numpy as np

from threerows_engine.arrays import Floats


class Adam:
    """Changes `weights` in place, a step at a time."""

    def __init__(self, weights: Sequence[Floats]) -> None:
        self.weights = weights
        self.means = [np.zeros_like(layer) for layer in weights]
        self.squares = [np.zeros_like(layer) for layer in weights]
        self.steps = 0

    def step(self, slopes: Sequence[Floats], rate: float) -> None:
        self.steps += 1
        rate *= (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for layer, slope, mean, square in zip(self.weights, slopes, self.means, self.squares, strict=True):
            slope += 1e-12  # keeps an idle unit's averages out of the slow subnormal range
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope * slope - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-8)
