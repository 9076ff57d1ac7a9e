"""The bagging estimator: fits a copy of one model to each sample from `algorithms.bagging`."""

import secrets
from collections import deque
from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils import Tags

from handout_ml.algorithms.bagging import Bag, iterate_bags, iterate_out_of_bag_votes
from handout_ml.algorithms.voting import encode_one_hot, find_winner
from handout_ml.arrays import BoolArray, IndexArray, LabelArray
from handout_ml.errors import InputError, check_count
from handout_ml.models.id3 import ID3
from handout_ml.models.tally import MAX_VOTERS
from handout_ml.models.voting import (
    EnsembleClassifier,
    check_voter,
    clone_with_seed,
    copy_input_tags,
)
from handout_ml.numerics.ties import TIE_TOLERANCE
from handout_ml.validation import get_label_order

MAX_CELLS = 200_000_000  # over all the samples, because each model keeps its own
SEED_LIMIT = 2**32


class OutOfBag(NamedTuple):
    """The vote on each training row, by only the models whose samples do not contain it."""

    votes: IndexArray  # rows × classes
    actual: IndexArray
    label_order: IndexArray  # of tied classes, the first in this order wins

    @property
    def predicted(self) -> IndexArray:
        """The index of the class that wins each row's votes."""
        return self.label_order[find_winner(self.votes[:, self.label_order].astype(float))]

    @property
    def has_votes(self) -> BoolArray:
        """Whether each row is out of bag for at least one model."""
        return self.votes.sum(axis=1) > 0

    @property
    def is_correct(self) -> BoolArray:
        """Whether each row has votes, and its actual class wins them."""
        return self.has_votes & (self.predicted == self.actual)

    @property
    def accuracy(self) -> float:
        """The accuracy on the rows that have votes; NaN if there are none."""
        return float(self.is_correct.sum() / (self.has_votes.sum() or np.nan))


class BaggingClassifier(EnsembleClassifier):
    """Fit `n_models` copies of `model`, each to its own bootstrap sample, and take a majority vote.

    `model` is any classifier, by default `ID3()`. `max_features` is how many columns each copy
    sees, drawn at random: a count, a share such as 0.5, or None for all. The same `random_state`
    draws the same samples, and more models extend the list without changing its start.
    `random_state=None` draws new samples at each `fit`.

    A tie goes to the class that sorts first. A sample that holds one class votes for that class.
    The limits are 2,000 models, and 200 million cells in all the samples together.

    >>> X, y = [[1], [2], [3], [7], [8], [9]], ["low"] * 3 + ["high"] * 3
    >>> bagged = BaggingClassifier(n_models=25).fit(X, y)
    >>> bagged.predict([[0], [10]]).tolist(), bagged.out_of_bag().accuracy
    (['low', 'high'], 1.0)
    """

    source_functions = (iterate_bags, iterate_out_of_bag_votes)

    def __init__(
        self,
        model: Any = None,
        n_models: int = 10,
        max_features: float | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.model = model
        self.n_models = n_models
        self.max_features = max_features
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Fit a copy of the model to each bootstrap sample."""
        self.store_features(X)
        self.store_classes(y)
        self._store_parameters()
        self.columns_ = [bag.columns for bag in self.bags()]
        if self._shares_encoded_table():
            tree = clone(self.model_)
            tree.store_training_set(self.X_, self.y_)
            self.models_ = [tree.fit_copy(bag.draw_counts.astype(float)) for bag in self.bags()]
        else:
            self._validate_table()
            self.models_ = [self._fit_model(bag) for bag in self.bags()]
        return self

    def bags(self) -> Iterator[Bag]:
        """Yield each model's sample. Samples are not stored, but drawn again on each call."""
        self.check_fitted()
        row_count, column_count = self.X_.shape
        return iterate_bags(
            row_count, column_count, self.max_features_, len(self.names_), self.seed_
        )

    def iterate_votes(self, table: pd.DataFrame) -> Iterator[Any]:
        """Yield each model's votes, from the columns that it was fitted to."""
        if self._shares_encoded_table():
            values, classes = self.models_[0].encode_queries(table), np.arange(len(self.classes_))
            for model in self.models_:
                yield encode_one_hot(model.tree_.predict_labels(values), classes)
        else:
            for model, columns in zip(self.models_, self.columns_, strict=True):
                yield self.get_votes(model, table.take(columns, axis=1), self.kind_)

    def iterate_out_of_bag(self) -> Iterator[OutOfBag]:
        """Yield the out-of-bag votes of the first model, of the first two, and so on."""
        bags = self.bags()
        for votes in iterate_out_of_bag_votes(bags, self.iterate_votes(self.X_)):
            yield OutOfBag(votes, self.codes_, get_label_order(self.classes_))

    def out_of_bag(self) -> OutOfBag:
        """Return all the out-of-bag votes. Their `accuracy` estimates the accuracy on new rows."""
        return deque(self.iterate_out_of_bag(), maxlen=1).pop()

    def _shares_encoded_table(self) -> bool:
        """Whether the models are trees on every column, which can share one encoded table."""
        return type(self.model_) is ID3 and self.max_features_ == self.n_features_in_

    def _fit_model(self, bag: Bag) -> Any:
        labels = self.classes_[self.codes_[bag.rows]]
        if not np.ptp(self.codes_[bag.rows]):
            return ConstantClassifier(labels[:1])
        model = clone_with_seed(self.model_, bag.seed)
        sample = self.X_.iloc[bag.rows, bag.columns]
        y = pd.Series(labels, sample.index, dtype=labels.dtype, name=self.y_.name)
        return model.fit(self.to_voter_input(model, sample), y)

    def _validate_table(self) -> None:
        """Fit once to every row, because a sample can omit a bad cell or renumber its row."""
        if len(self.classes_) > 1:
            model = clone_with_seed(self.model_, 0)
            model.fit(self.to_voter_input(model, self.X_), self.classes_[self.codes_])

    def _store_parameters(self) -> None:
        """Validate the parameters, and fix the samples and the voters' equal weights."""
        self.model_ = ID3() if self.model is None else self.model
        check_voter(self.model_, "classifier")
        check_count("n_models", self.n_models)
        seed = secrets.randbelow(SEED_LIMIT) if self.random_state is None else self.random_state
        check_count("random_state", seed, minimum=0)
        self.seed_ = int(seed) % SEED_LIMIT
        self.max_features_ = _resolve_max_features(self.max_features, self.n_features_in_)
        max_models = min(MAX_VOTERS, MAX_CELLS // (len(self.X_) * self.max_features_))
        if self.n_models > max_models:
            raise InputError(
                f"n_models is {self.n_models:,}, and the limit for a table of this size is "
                f"{max_models:,}. Use fewer models, rows or columns."
            )
        self.kind_, self.given_weights_ = "labels", np.ones(self.n_models)
        self.names_ = [f"model {number}" for number in range(1, self.n_models + 1)]

    def __sklearn_tags__(self) -> Tags:
        model = ID3() if self.model is None else self.model
        return copy_input_tags(super().__sklearn_tags__(), [model])


class ConstantClassifier(NamedTuple):
    """The model of a sample that holds one class, which many classifiers refuse to fit."""

    label: LabelArray

    def predict(self, X: Any) -> LabelArray:
        return self.label.repeat(len(X))


def _resolve_max_features(max_features: Any, column_count: int) -> int:
    if max_features is None:
        return column_count
    if isinstance(max_features, Real) and not isinstance(max_features, bool):
        if isinstance(max_features, Integral) and 1 <= int(max_features) <= column_count:
            return int(max_features)
        if 0 < float(max_features) <= 1:
            return max(1, int(float(max_features) * column_count * (1 + TIE_TOLERANCE)))
    raise InputError(
        f"max_features is {max_features!r}, but it must be a count from 1 to {column_count}, a "
        "share above 0 and up to 1.0, or None for all the columns."
    )
