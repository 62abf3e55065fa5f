"""The learned judgement of a position. `scripts/train_east_west.py` produces its weights by self-play.

One small network reads each row, with a glance at the other two, and corrects that row's lead under random filling.
The three leads then give the chance of taking two rows.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from threerows_domain.games.east_west.model import ROWS
from threerows_domain.hands import Ranking
from threerows_engine.arrays import Floats, Ints
from threerows_engine.east_west.features import features

WEIGHTS_FILE = Path(__file__).with_name("network.npz")
_BATCH = 512  # larger batches fall out of the processor's cache


class Weights(NamedTuple):
    """The network's layers."""

    first: Floats
    first_bias: Floats
    second: Floats
    glance: Floats
    second_bias: Floats
    third: Floats
    third_bias: Floats
    last: Floats


class Pass(NamedTuple):
    """Every layer's output, which training needs as well as the `values`."""

    first: Floats
    all_rows: Floats
    second: Floats
    third: Floats
    leads: Floats
    values: Floats


def forward(weights: Weights, inputs: Floats) -> Pass:
    flat = inputs.reshape(len(inputs), -1)
    first = _rectified(weights.first @ flat, weights.first_bias)
    all_rows = first.reshape(len(first), ROWS, -1).sum(axis=1)
    second = _rectified(weights.second @ first, np.tile(weights.glance @ all_rows + weights.second_bias, ROWS))
    third = _rectified(weights.third @ second, weights.third_bias)
    a, b, c = leads = np.tanh(weights.last @ third + flat[0]).reshape(ROWS, -1)
    return Pass(first, all_rows, second, third, leads, (a + b + c - a * b * c) / 2)


def judge(positions: Ints, ranking: Ranking) -> Floats:
    """Side 0's expected points in each position, as the shipped network sees them."""
    batches = (positions[:, :, start : start + _BATCH] for start in range(0, positions.shape[2], _BATCH))
    return np.concatenate([forward(_shipped(), features(batch, ranking)).values for batch in batches])


def _rectified(sums: Floats, bias: Floats) -> Floats:
    sums += bias
    return np.maximum(sums, 0, out=sums)


@cache
def _shipped() -> Weights:
    with np.load(WEIGHTS_FILE) as stored:
        return Weights(*(stored[name].astype(np.float32) for name in Weights._fields))
