"""The voting estimators: fit several models to one table, and combine their predictions."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils import Tags

from handout_ml.algorithms.voting import encode_one_hot, find_winner, sum_weighted_votes
from handout_ml.arrays import FloatArray, IndexArray, LabelArray
from handout_ml.errors import InputError, check_option, format_values
from handout_ml.models.base import Classifier, Model, Regressor
from handout_ml.models.tally import Tally, check_weights
from handout_ml.validation import get_label_order


class Ensemble(Model):
    """A model that predicts by a weighted vote among `models_`, which are called `names_`."""

    kind_: str  # of vote: "labels", "probabilities" or "numbers"
    models_: list[Any]
    names_: list[str]
    given_weights_: FloatArray

    def iterate_votes(self, table: pd.DataFrame) -> Iterator[Any]:
        """Yield each voter's dⱼ for the rows of `table`."""
        for model in self.models_:
            yield self.get_votes(model, table, self.kind_)

    def compute_totals(self, X: Any) -> FloatArray:
        """Return Σ wⱼdⱼ for each row of `X`."""
        table = self.validate_query_table(X)
        return sum_weighted_votes(self.given_weights_, self.iterate_votes(table))

    def tally(self, query: Any) -> Tally:
        """Return the vote on one row."""
        row = self.validate_query_row(query)
        votes = np.array([voter_votes[0] for voter_votes in self.iterate_votes(row)], dtype=float)
        if self.kind_ == "numbers":
            return Tally(self.kind_, self.names_, self.given_weights_, votes, np.array([]))
        order = get_label_order(self.classes_)
        votes, classes = votes[:, order], self.classes_[order]
        return Tally(self.kind_, self.names_, self.given_weights_, votes, classes)

    def find_winning_classes(self, totals: FloatArray) -> IndexArray:
        """Return the index in `classes_` that wins each row of `totals`, under the tie rule."""
        order = get_label_order(self.classes_)
        return order[find_winner(totals[:, order])]

    def get_votes(self, model: Any, table: pd.DataFrame, kind: str) -> Any:
        """Return one voter's numbers, probabilities or one-hot labels for the rows of `table`."""
        X = self.to_voter_input(model, table)
        if kind == "numbers":
            return np.asarray(model.predict(X), dtype=float).ravel()
        if kind == "probabilities":  # the product puts the columns in the order of `classes_`
            return model.predict_proba(X) @ encode_one_hot(np.array(model.classes_), self.classes_)
        return encode_one_hot(np.asarray(model.predict(X)), self.classes_)

    def to_voter_input(self, model: Any, table: pd.DataFrame) -> Any:
        """Return `table`, or an array for a scikit-learn `model` if X had no column names."""
        accepts_table = isinstance(model, Model) or hasattr(self, "feature_names_in_")
        return table if accepts_table else table.to_numpy()


class EnsembleClassifier(Classifier, Ensemble):
    """An ensemble that predicts the class with the largest yᵢ = Σ wⱼdⱼᵢ."""

    def predict(self, X: Any) -> LabelArray:
        """Return the class that wins the vote on each row."""
        totals = self.compute_totals(X)
        return self.classes_[self.find_winning_classes(totals)]

    def predict_proba(self, X: Any) -> FloatArray:
        """Return each class's share of the vote, yᵢ, with a column for each of `classes_`."""
        return self.compute_totals(X)


class VotingEnsemble(Ensemble):
    """An ensemble of the given `models`, whose parameters are named like `knn__k`."""

    models: Any
    weights: Any

    def fit_voters(self, task: str, outputs: LabelArray) -> None:
        """Fit a copy of each of `models` to the training table."""
        if not (voters := _get_named_voters(self.models)):
            raise InputError(
                f"models must be a list of one or more {task}s, not {self.models!r:.60}."
            )
        for model in voters.values():
            check_voter(model, task)
        self.names_ = list(voters)
        self.given_weights_ = check_weights(self.weights, self.names_)
        self.models_ = [clone_with_seed(model, 0) for model in voters.values()]
        y = pd.Series(outputs, self.X_.index, name=self.y_.name)
        for name, model in zip(self.names_, self.models_, strict=True):
            try:
                model.fit(self.to_voter_input(model, self.X_), y)
            except InputError as error:
                raise InputError(f"The voter {name} can't be fitted. {error}") from None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters. With `deep`, include each voter and the voter's parameters."""
        parameters = super().get_params(deep=False)
        for name, model in _get_named_voters(self.models if deep else ()).items():
            if _is_model(model):
                parameters.setdefault(name, model)
                parameters |= {f"{name}__{key}": value for key, value in model.get_params().items()}
        return parameters

    def set_params(self, **parameters: Any) -> Self:
        """Set parameters. `knn__k=5` changes a copy of the voter "knn"; `knn=model` replaces it."""
        own_names = self.get_params(deep=False).keys() & parameters.keys()
        super().set_params(**{name: parameters.pop(name) for name in own_names})
        voters = _get_named_voters(self.models)
        for key in sorted(parameters, key=len):  # a replacement before its own parameters
            name = next((name for name in voters if f"{key}__".startswith(f"{name}__")), None)
            if name is None:
                raise InputError(
                    f"{type(self).__name__} has no parameter {key!r}. "
                    f"Its voters are {format_values(voters)}; name a parameter as voter__parameter."
                )
            value, nested_key = parameters[key], key.removeprefix(f"{name}__")
            voters[name] = (
                value if key == name else clone(voters[name]).set_params(**{nested_key: value})
            )
            self.models = list(voters.items())
        return self

    def __sklearn_tags__(self) -> Tags:
        voters = list(_get_named_voters(self.models).values())
        return copy_input_tags(super().__sklearn_tags__(), voters)


class VotingClassifier(EnsembleClassifier, VotingEnsemble):
    """Several classifiers vote, and the class with the largest yᵢ = Σ wⱼdⱼᵢ wins.

    `models` is a list of classifiers, from this package or scikit-learn, pipelines included. To
    name them, give a dict or (name, model) pairs. Copies are fitted; the originals do not change.
    `weights` has a number for each, and is scaled to sum to 1; None means equal weights.
    With `voting="hard"`, dⱼᵢ is 1 for the class that model j predicts and 0 for the rest. With
    `voting="soft"` it is model j's probability for class i.

    A tie goes to the class that sorts first. Negative or all-zero weights are rejected.
    In `sweep` and `GridSearchCV`, `knn__k` is the parameter `k` of the voter named "knn".

    >>> from handout_ml import RuleClassifier
    >>> rules = [RuleClassifier("x > 1"), RuleClassifier("x > 3"), RuleClassifier("x > 5")]
    >>> ensemble = VotingClassifier(rules).fit({"x": [0, 6]}, [-1, 1])
    >>> ensemble.predict({"x": [2, 4]}).tolist()
    [-1, 1]
    """

    source_functions = (encode_one_hot, sum_weighted_votes, find_winner)

    def __init__(self, models: Any = (), weights: Any = None, voting: str = "hard") -> None:
        self.models = models
        self.weights = weights
        self.voting = voting

    def fit(self, X: Any, y: Any) -> Self:
        """Fit every model to the same rows."""
        check_option("voting", self.voting, ("hard", "soft"))
        self.kind_ = "labels" if self.voting == "hard" else "probabilities"
        self.store_features(X)
        codes = self.store_classes(y)
        self.fit_voters("classifier", self.classes_[codes])
        for name, model in zip(self.names_, self.models_, strict=True):
            if self.voting == "soft" and not hasattr(model, "predict_proba"):
                raise InputError(
                    f"Soft voting needs probabilities, and {name} gives only a class. "
                    'Use voting="hard", or leave that model out.'
                )
        return self


class VotingRegressor(Regressor, VotingEnsemble):
    """Several regressors vote, and the prediction is their weighted mean, y = Σ wⱼdⱼ.

    `models` and `weights` are as for `VotingClassifier`.

    >>> from handout_ml import KNNRegressor
    >>> ensemble = VotingRegressor([KNNRegressor(k=1), KNNRegressor(k=2)], weights=[3, 1])
    >>> ensemble.fit([[0], [10]], [0, 80]).predict([[1]]).tolist()
    [10.0]
    """

    source_functions = (sum_weighted_votes,)

    def __init__(self, models: Any = (), weights: Any = None) -> None:
        self.models = models
        self.weights = weights

    def fit(self, X: Any, y: Any) -> Self:
        """Fit every model to the same rows."""
        self.kind_ = "numbers"
        self.store_features(X)
        self.fit_voters("regressor", self.store_target_values(y))
        return self

    def predict(self, X: Any) -> FloatArray:
        """Return the weighted mean of the models' predictions for each row."""
        return self.compute_totals(X)


def clone_with_seed(model: Any, seed: int) -> Any:
    """Return an unfitted copy in which any `random_state` that was None is `seed`."""
    copy = clone(model)
    parameters = vars(copy) if isinstance(copy, Model) else copy.get_params()  # vars is faster
    names = [name for name in parameters if name.endswith("random_state")]
    return copy.set_params(**{name: seed for name in names if parameters[name] is None})


def check_voter(model: Any, task: str) -> None:
    """Reject a `model` whose estimator type is not `task`: "classifier" or "regressor"."""
    if isinstance(model, type):
        name = model.__name__
        raise InputError(f"{name} is a class, not a model. Add brackets: {name}().")
    if not _is_model(model) or model.__sklearn_tags__().estimator_type != task:
        raise InputError(f"Each model in this vote must be a {task}, but {model!r:.60} is not one.")


def copy_input_tags(tags: Tags, voters: list[Any]) -> Tags:
    """Tell scikit-learn that an ensemble accepts NaN, or text, if all of its `voters` do."""
    if voters and all(map(_is_model, voters)):
        for name in ("allow_nan", "string"):
            values = (getattr(model.__sklearn_tags__().input_tags, name) for model in voters)
            setattr(tags.input_tags, name, all(values))
    return tags


def _is_model(model: Any) -> bool:
    return hasattr(model, "__sklearn_tags__") and not isinstance(model, type)


def _get_named_voters(models: Any) -> dict[str, Any]:
    """Give each entry of a list or a dict a unique name. Return {} for any other type."""
    entries = list(models.items()) if isinstance(models, Mapping) else models
    if not isinstance(entries, list | tuple):
        return {}
    pairs = [
        (str(entry[0]), entry[1])
        if isinstance(entry, tuple) and len(entry) == 2
        else (get_model_name(entry), entry)
        for entry in entries
    ]
    name_counts, voters = Counter(name for name, _ in pairs), {}
    for number, (name, model) in enumerate(pairs, start=1):
        while name_counts[name] > 1 or name in voters:
            name = f"{name} ({number})"
        voters[name] = model
    return voters


def get_model_name(model: Any) -> str:
    """Return a short name from the class of `model`, or of the last step of a pipeline."""
    if isinstance(getattr(model, "steps", None), list | tuple):  # Perceptron.steps is a method
        return get_model_name(model.steps[-1][1])
    return re.sub("(?<=.)(Classifier|Regressor)$", "", type(model).__name__)
