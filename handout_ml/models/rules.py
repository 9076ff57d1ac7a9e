"""A classifier that a person writes down: IF the rule holds THEN one class ELSE another."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from handout_ml.arrays import LabelArray
from handout_ml.errors import InputError, format_values
from handout_ml.metrics import ConfusionMatrix
from handout_ml.models.base import Classifier
from handout_ml.models.conditions import Condition, evaluate_condition
from handout_ml.models.rule_parser import parse_rule
from handout_ml.text import normalize_text
from handout_ml.validation import encode_labels, find_name, get_label_order, is_record, to_table


class RuleClassifier(Classifier):
    """Predict `then` where `rule` is true of a row, and `otherwise` where it is not.

    A rule is tests such as `age > 30`, `30 < age <= 40`, `income = High`, `income is not Low` or
    `a > b`, joined by `and`, `or`, `not` and brackets. `not` binds first, then `and`, then `or`.
    Letter case never matters, and a name or value needs quotes only if it could be misread. The
    rule is parsed, never run as code: up to 10,000 characters, nested up to 50 deep.

    A value exactly on a threshold passes ≤ and ≥, and fails < and >. A missing value in a text
    column equals no value, and one in a tested numeric column is rejected.

    A rule learns nothing, so `predict` works without `fit`. `fit` checks the rule against a table
    and keeps that table for `explain` and `plot`. If y has two classes other than 1 and −1, a label
    left at its default means the class not yet named; `then` takes the one that sorts last.

    >>> rule = RuleClassifier("30 < age <= 40 AND income = high", "Excellent", "Fair")
    >>> rule.predict({"age": [35, 30], "income": ["High", "High"]}).tolist()
    ['Excellent', 'Fair']
    """

    source_functions = (evaluate_condition,)

    def __init__(self, rule: str = "a > 65 and c > 75", then: Any = 1, otherwise: Any = -1) -> None:
        self.rule = rule
        self.then = then
        self.otherwise = otherwise

    def predict(self, X: Any) -> LabelArray:
        """Return the class that the rule gives each row."""
        table = self.validate_query_table(X)
        return self.get_labels()[
            evaluate_condition(self.get_condition(table), table).astype(np.intp)
        ]

    def fit(self, X: Any, y: Any) -> Self:
        """Check that the rule can be applied to X, and that it predicts classes of y."""
        table = self.store_features(X)
        self.store_classes(y)
        self.condition_, self.labels_ = parse_rule(self.rule, table), self._match_labels()
        evaluate_condition(self.condition_, table)
        return self

    @property
    def is_fitted(self) -> bool:
        """Whether `fit` has been called."""
        return hasattr(self, "labels_")

    def get_condition(self, table: pd.DataFrame) -> Condition:
        """Return the parsed rule. Before `fit`, it is parsed against `table`."""
        return self.condition_ if self.is_fitted else parse_rule(self.rule, table)

    def get_labels(self) -> LabelArray:
        """Return the class for a row that fails the rule, and the class for one that passes."""
        if self.is_fitted:
            return self.labels_
        labels = [self.otherwise, self.then]
        if not all(np.ndim(label) == 0 and pd.notna(label) for label in labels):
            raise InputError(f"then and otherwise must each be one class, not {labels}.")
        classes, codes = encode_labels(pd.Series(labels, name="then and otherwise"))
        return classes[codes]

    def find_positive_class(self, matrix: ConfusionMatrix) -> Any:
        """Return `then` if it is one of at most two classes in `matrix`, and otherwise None."""
        then = self.get_labels()[1]
        return then if len(matrix) <= 2 and then in matrix.index else None

    def get_training_table(self, action: str) -> pd.DataFrame:
        """Return the table given to `fit`. `action` names the caller in the error message."""
        if not self.is_fitted:
            raise NotFittedError(f"To {action} a rule, give it rows first: call its .fit(X, y).")
        return self.X_

    def check_fitted(self) -> None:
        """Do nothing: a rule predicts without `fit`."""

    def validate_query_table(self, X: Any) -> pd.DataFrame:
        """Return the rows to predict, matched to the training table's columns if there is one."""
        if self.is_fitted:
            return super().validate_query_table(X)
        if is_record(X) and not (
            isinstance(X.name, str) and normalize_text(X.name) in normalize_text(self.rule)
        ):
            X = X.to_dict()  # a Series is one row, unless the rule names it as a column
        return to_table(X)

    def _match_labels(self) -> LabelArray:
        """Return `otherwise` and `then`, with their spelling in y."""
        classes = self.classes_.tolist()
        otherwise, then = (
            _find_class_index(label, classes) for label in (self.otherwise, self.then)
        )
        if len(classes) == 2:
            if then is None and self.then == 1:
                then = get_label_order(self.classes_)[1] if otherwise is None else 1 - otherwise
            if otherwise is None and then is not None and self.otherwise == -1:
                otherwise = 1 - then
        if otherwise is not None and then is not None:
            return self.classes_[[otherwise, then]]
        if len(classes) == 1 and 0 in (otherwise, then):  # a small fold may lack the other class
            pair = [classes[0], self.then] if then is None else [self.otherwise, classes[0]]
            self.classes_, codes = encode_labels(pd.Series(pair, name="then and otherwise"))
            self.codes_ = np.full_like(self.codes_, codes[int(then == 0)])
            return self.classes_[codes]
        argument = f"then={self.then!r}" if then is None else f"otherwise={self.otherwise!r}"
        raise InputError(
            f"{argument} is not a class of {self.y_.name!r}, which has {len(classes)} class(es): "
            f"{format_values(classes)}. Set then and otherwise to the classes that the rule "
            f"predicts.{' (Only binary classification is supported.)' * (len(classes) > 2)}"
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.classifier_tags.poor_score = True
        tags.classifier_tags.multi_class = False
        return tags


def _find_class_index(label: Any, classes: list[Any]) -> int | None:
    try:
        return classes.index(find_name(label, classes))
    except ValueError:
        return None
