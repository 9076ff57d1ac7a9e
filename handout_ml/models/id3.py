"""The ID3 estimator: validates a table, and grows a tree with `algorithms.id3`."""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags

from handout_ml.algorithms.gain import compute_gain, compute_impurity, compute_node_impurity
from handout_ml.algorithms.id3 import choose_split, find_final_nodes, iterate_id3
from handout_ml.arrays import EncodedArray, FloatArray, IndexArray, LabelArray
from handout_ml.errors import InputError, check_count, check_option
from handout_ml.models.attributes import Attribute, encode_table, infer_attributes
from handout_ml.models.base import Classifier
from handout_ml.models.tree import Tree, TreeNode
from handout_ml.numerics.training_set import TrainingSet
from handout_ml.validation import find_name, get_row_names, to_column, to_float_vector

CRITERIA = ("gain", "gain_ratio", "gini")
MAX_CLASS_CELLS = 50_000_000  # rows × classes, and categories × columns × classes
MAX_EMPTY_BRANCH_CATEGORIES = 100


class ID3(Classifier):
    """A decision tree, grown by ID3.

    `criterion` is "gain" (information gain), "gain_ratio" (gain ÷ the entropy of the branches'
    sizes) or "gini" (the fall in the Gini index). `max_depth` limits the tests on a path. `root`
    names an attribute to test first, whatever its gain. With `empty_branches=True`, a value that
    no row at a node has still gets a branch, to a leaf with that node's majority class.

    Text, booleans, pandas categories and the columns named in `categorical` get a branch for each
    value. Other numbers are split halfway between two values, where the gain is highest, and may
    be split again lower down, as in C4.5. A missing value (NaN, None, "" or "?") is a value too.

    Of equal gains the leftmost column wins, and within a column the lowest threshold. A node with
    mixed classes splits while any attribute has two values, even at a gain of 0. A tied leaf takes
    the label that sorts first. A value with no branch gets that node's majority class. In new
    rows, `yes` finds the branch `Yes`. Rows × classes can be at most 50,000,000.

    After `fit`, `root_` is the top node, with its `attribute`, `threshold`, `gains`, `children`,
    `counts` and `label`. `depth_` and `n_leaves_` give the tree's size.

    >>> tree = ID3().fit({"sky": ["sun", "rain", "sun"]}, ["walk", "bus", "walk"])
    >>> tree.rules()
    ['IF sky = sun THEN y = walk', 'IF sky = rain THEN y = bus']
    >>> round(tree.root_.gains["sky"], 3)
    0.918
    """

    source_functions = (
        iterate_id3,
        choose_split,
        compute_gain,
        compute_node_impurity,
        compute_impurity,
    )

    def __init__(
        self,
        criterion: str = "gain",
        max_depth: int | None = None,
        categorical: Any = None,
        root: Any = None,
        empty_branches: bool = False,
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.categorical = categorical
        self.root = root
        self.empty_branches = empty_branches

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree. `sample_weight` is a count column: the times that each row occurs."""
        self.store_training_set(X, y, sample_weight)
        self._grow_tree()
        return self

    def store_training_set(self, X: Any, y: Any, sample_weight: Any = None) -> None:
        """Validate the parameters and the table, and encode the table as `data_`."""
        check_option("criterion", self.criterion, CRITERIA)
        if self.max_depth is not None:
            check_count("max_depth", self.max_depth, minimum=0)
        table, labels = self.store_features(X), self.store_classes(y)
        if len(table) * len(self.classes_) > MAX_CLASS_CELLS:
            raise InputError(
                f"There are {len(table):,} rows and {len(self.classes_):,} classes, and rows × "
                f"classes can be at most {MAX_CLASS_CELLS:,}. Check that y is the class, not an ID."
            )
        self.attributes_, values = infer_attributes(table, self._get_categorical_names())
        self._check_empty_branches(self.attributes_)
        category_counts = np.array([len(attribute.categories) for attribute in self.attributes_])
        cell_count = category_counts.max() * np.count_nonzero(category_counts) * len(self.classes_)
        if cell_count > MAX_CLASS_CELLS:
            raise InputError(
                f"Column {table.columns[category_counts.argmax()]!r} has {category_counts.max():,} "
                f"values and y has {len(self.classes_):,} classes, which is too many to count. "
                "Check that neither is an ID."
            )
        weights = self._validate_weights(sample_weight)
        self.data_ = TrainingSet(values, category_counts, labels, len(self.classes_), weights)
        self.root_attribute_ = self._find_root_attribute()

    def fit_copy(self, weights: FloatArray) -> Self:
        """Return a copy that shares the stored table, and is fitted to it with `weights`."""
        model = copy(self)
        model.data_ = self.data_.replace_weights(weights)
        model._grow_tree()
        return model

    def predict(self, X: Any) -> LabelArray:
        """Return the majority class of the node that each row reaches."""
        values = self.encode_queries(X)
        return self.classes_[self.tree_.predict_labels(values)]

    def predict_proba(self, X: Any) -> FloatArray:
        """Return each class's share of the training rows in the node that each row reaches."""
        final_nodes = self.apply(X)
        return self.tree_.class_shares[final_nodes]

    def apply(self, X: Any) -> IndexArray:
        """Return the index of the node that each row reaches."""
        values = self.encode_queries(X)
        return find_final_nodes(self.tree_.nodes, values)

    def encode_queries(self, X: Any) -> EncodedArray:
        """Validate new rows, and encode them as attributes × rows."""
        return encode_table(self.validate_query_table(X), self.attributes_)

    def rules(self) -> list[str]:
        """Return one IF-THEN rule for each leaf, from left to right."""
        return list(self.iterate_rules())

    def iterate_rules(self) -> Iterator[str]:
        """Yield the rules one at a time."""
        for node, conditions in self.root_.iterate_subtree():
            if not node.split:
                yield f"IF {' AND '.join(conditions) or 'true'} THEN {self.y_.name} = {node.label}"

    @property
    def root_(self) -> TreeNode:
        self.check_fitted()
        return self.tree_.root

    @property
    def depth_(self) -> int:
        return self.root_.tree.depth

    @property
    def n_leaves_(self) -> int:
        return self.root_.tree.leaf_count

    def _grow_tree(self) -> None:
        root = self.root_attribute_
        nodes = iterate_id3(self.data_, self.criterion, self.max_depth, root, self.empty_branches)
        self.tree_ = Tree(list(nodes), self.attributes_, self.classes_)
        self.data_ = self.data_.replace_weights(self.data_.weights)  # releases its cached arrays

    def _get_categorical_names(self) -> list[Any]:
        names = [] if self.categorical is None else self.categorical
        if isinstance(names, str) or not isinstance(names, Iterable):
            names = [names]
        return [find_name(name, self.X_.columns) for name in names]

    def _find_root_attribute(self) -> int | None:
        if self.root is None:
            return None
        index = self.X_.columns.get_loc(find_name(self.root, self.X_.columns))
        if len(np.unique(self.data_.values[index, self.data_.rows])) < 2:
            raise InputError(
                f"root={self.root!r} has one distinct value in X. Choose a column with at least 2."
            )
        return index

    def _check_empty_branches(self, attributes: list[Attribute]) -> None:
        if not isinstance(self.empty_branches, bool | np.bool_):
            raise InputError(
                f"empty_branches must be True or False, but it is {self.empty_branches!r}."
            )
        widest = max(attributes, key=lambda attribute: len(attribute.categories))
        if self.empty_branches and len(widest.categories) > MAX_EMPTY_BRANCH_CATEGORIES:
            raise InputError(
                f"Column {widest.name!r} has {len(widest.categories):,} values, and the limit with "
                f"empty_branches=True is {MAX_EMPTY_BRANCH_CATEGORIES}. Remove the column from X, "
                "or use empty_branches=False, which predicts the same classes."
            )

    def _validate_weights(self, sample_weight: Any) -> FloatArray:
        if sample_weight is None:
            return np.ones(len(self.X_))
        column = to_column(sample_weight, len(self.X_), "sample_weight").set_axis(self.X_.index)
        if column.name in self.X_.columns and column.equals(self.X_[column.name]):
            raise InputError(
                f"sample_weight, {column.name!r}, is also a column of X, so the tree could split "
                f"on it. Remove it: X = X.drop(columns={column.name!r})."
            )
        weights = to_float_vector(column)
        if weights.min() < 0:
            raise InputError(
                f"sample_weight is {weights.min():g} in row "
                f"{get_row_names(column)[weights.argmin()]}. A count must be 0 or more."
            )
        if not weights.any():
            raise InputError("sample_weight is zero in every row. Give at least one row a count.")
        return weights

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
