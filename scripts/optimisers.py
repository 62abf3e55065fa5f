"""The optimisers of the training scripts. Each changes `weights` in place, a step at a time."""

from collections.abc import Sequence

import numpy as np

from threerows_engine.arrays import Floats


class Adam:
    """Scales each weight's step by the size of its recent slopes."""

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


class Muon:
    """For hidden layers: steps equally far along every direction of a matrix's mean slope (Jordan et al., 2024)."""

    DECAY = 0.03

    def __init__(self, weights: Sequence[Floats]) -> None:
        self.weights = weights
        self.means = [np.zeros_like(layer) for layer in weights]

    def step(self, slopes: Sequence[Floats], rate: float) -> None:
        for layer, slope, mean in zip(self.weights, slopes, self.means, strict=True):
            mean += 0.05 * (slope + 1e-12 - mean)
            layer *= 1 - rate * self.DECAY
            layer -= rate * 0.2 * max(layer.shape) ** 0.5 * _orthogonal(0.95 * mean + 0.05 * slope)


def _orthogonal(matrix: Floats) -> Floats:
    """The same singular vectors with values near 1, by Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / np.linalg.norm(matrix)
    for _ in range(5):
        square = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * square @ square - 4.775 * square) @ matrix
    return matrix
