"""Voting: combine the outputs of several voters into one prediction.

Voter j has a weight wⱼ, and the weights sum to 1.

- For a number, voter j gives dⱼ, and the prediction is y = Σ wⱼdⱼ.
- For a class, voter j gives dⱼᵢ for each class i, and the largest yᵢ = Σ wⱼdⱼᵢ wins.
  In a hard vote dⱼᵢ is 1 for one class and 0 for the rest. In a soft vote it is a probability.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from handout_ml.arrays import BoolArray, FloatArray, IndexArray, LabelArray
from handout_ml.numerics.ties import argmax_with_tolerance


def encode_one_hot(labels: LabelArray, classes: LabelArray) -> BoolArray:
    """Return a row of dⱼᵢ for each label: 1 in the column of its class, and 0 elsewhere."""
    return (classes[:, np.newaxis] == labels).T


def sum_weighted_votes(weights: FloatArray, votes: Iterable[Any]) -> FloatArray:
    """Return Σ wⱼdⱼ / Σ wⱼ. `votes` has one dⱼ for each voter: a number or an array."""
    total: Any = 0.0
    for weight, vote in zip(weights, votes, strict=True):
        total += weight * vote
    return total / weights.sum()  # the same as normalising the weights first


def find_winner(totals: FloatArray) -> IndexArray:
    """Return the index of the class with the largest total. Of tied classes, the first wins."""
    return argmax_with_tolerance(totals)


def convert_to_hard_votes(probabilities: FloatArray) -> BoolArray:
    """Give each voter's whole vote to its most probable class. Each row is one voter."""
    class_indices = np.arange(probabilities.shape[1])
    return encode_one_hot(find_winner(probabilities), class_indices)
