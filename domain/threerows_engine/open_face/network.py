"""The learned value: how an unfinished board can expect to end. `scripts/train_open_face.py` produces its weights."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from threerows_engine.arrays import Floats, Ints
from threerows_engine.open_face.features import features

_BATCH = 1024  # larger batches fall out of the processor's cache
_MIXER = np.random.default_rng(0).random(1024)
"""Hashes a board's features to one number."""


class Network(NamedTuple):
    """A plain network of rectified layers, from `features` to an outcome."""

    weights: list[Floats]
    biases: list[Floats]
    typical: Floats
    """The mean outcome of its own play."""

    def layers(self, inputs: Floats) -> list[Floats]:
        """The inputs, then every layer's output."""
        outputs = [inputs]
        for weights, biases in zip(self.weights, self.biases, strict=True):
            sums = outputs[-1] @ weights
            sums += biases
            outputs.append(sums if weights is self.weights[-1] else np.maximum(sums, 0, out=sums))
        return outputs

    def predict(self, boards: Ints, live: Ints, prices: Floats, discarded: int = 0) -> Floats:
        """The expected outcomes by (board, part), when each is played on for the most at `prices`."""
        batches = (slice(start, start + _BATCH) for start in range(0, len(live), _BATCH))
        inputs = (features(boards[:, at], live[at], prices, discarded) for at in batches)
        return np.concatenate(list(map(self._outputs, inputs)))

    def _outputs(self, inputs: Floats) -> Floats:
        """Most boards of a search differ from another only in suits that cannot matter, and are worked out once."""
        keys = inputs @ _MIXER[: inputs.shape[1]]
        _, distinct, places = np.unique(keys, return_index=True, return_inverse=True)
        return self.layers(inputs[distinct])[-1][places]

    def save(self, path: Path) -> None:
        np.savez(path, *(array.astype(np.float16) for array in (*self.weights, *self.biases, self.typical)))


def weights_file(game: str) -> Path:
    return Path(__file__).with_name(f"{game}.npz")


def load(path: Path) -> Network:
    with np.load(path) as stored:
        *arrays, typical = (array.astype(np.float32) for array in stored.values())
    return Network(arrays[: len(arrays) // 2], arrays[len(arrays) // 2 :], typical)


@cache
def network_for(game: str) -> Network:
    return load(weights_file(game))
