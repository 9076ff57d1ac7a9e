"""Follow-through rules: compute a part's answer from the learner's own earlier answers.

A rule is data: the name of a function in this module, the parts that it reads, and its other
arguments. Each function takes the parsed answers to those parts, by name. It returns the possible
results: none if the answers don't define one, and several if there is a tie.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import Any, Self

from handout_ml.arithmetic import evaluate_arithmetic

type Answers = Mapping[str, Any]
type Point = Sequence[float]
type Function = Callable[..., list[Any]]

MAX_ITERATIONS = 20
FUNCTIONS: dict[str, Function] = {}


@dataclass(frozen=True)
class FollowThrough:
    """A call of `FUNCTIONS[function]`, on the answers to the parts named in `sources`."""

    function: str
    sources: Sequence[str]
    arguments: Mapping[str, Any]

    @classmethod
    def from_function(cls, function: Function, *sources: str, **arguments: Any) -> Self:
        return cls(function.__name__, sources, arguments)

    @classmethod
    def from_formula(cls, formula: str | list[str]) -> Self:
        """Create a rule for a number, or a list of numbers. See `evaluate_formula`."""
        return cls.from_function(apply_formula, *_find_sources(formula), formula=formula)

    @classmethod
    def from_ranking(cls, costs: Mapping[str, str], count: int | None = None) -> Self:
        """Create a rule for the name with the smallest cost formula, or for the `count` names."""
        return cls.from_function(select_smallest, *_find_sources(costs), costs=costs, count=count)

    def compute_results(self, answers: Answers) -> list[Any]:
        source_answers = {name: answers[name] for name in self.sources}
        return FUNCTIONS[self.function](source_answers, **self.arguments)


def evaluate_formula(formula: str, answers: Answers) -> float | None:
    """Evaluate arithmetic in which {part} is a number, and {part[0]} is a number of a list.

    For a set, {part[A]} is 1 if A is a member, and otherwise 0.

    >>> evaluate_formula("{b} - {w[1]} * {rows[A]}", {"b": 1, "w": (2, -3), "rows": frozenset("A")})
    4.0
    """
    operands: dict[str, Any] = {}
    for name, value in answers.items():
        if isinstance(value, frozenset):
            operands[name] = defaultdict(int, dict.fromkeys(value, 1))
        else:
            operands[name] = [f"({v})" for v in value] if isinstance(value, tuple) else f"({value})"
    return evaluate_arithmetic(formula.format_map(operands))


def _find_sources(formulas: Any) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\{(\w+)[\[}]", str(formulas))))


def _register_function(function: Function) -> Function:
    FUNCTIONS[function.__name__] = function
    return function


@_register_function
def apply_formula(answers: Answers, formula: str | list[str]) -> list[Any]:
    if isinstance(formula, str):
        value = evaluate_formula(formula, answers)
        # A result of 0, or a copy of an earlier answer, shows no method.
        return [value] if value and value not in answers.values() else []
    values = [evaluate_formula(item, answers) for item in formula]
    return [] if None in values else [values]


@_register_function
def select_smallest(answers: Answers, costs: Mapping[str, str], count: int | None) -> list[Any]:
    values: dict[str, Any] = {name: evaluate_formula(cost, answers) for name, cost in costs.items()}
    if None in values.values():
        return []
    totals = {names: sum(values[n] for n in names) for names in combinations(costs, count or 1)}
    selections = [names for names in totals if math.isclose(totals[names], min(totals.values()))]
    return selections if count else [name for (name,) in selections]


@_register_function
def look_up_result(answers: Answers, results: Mapping[str, Any]) -> list[Any]:
    (name,) = answers.values()
    return [results[name]] if name in results else []


@_register_function
def compute_signs(answers: Answers) -> list[Any]:
    (scores,) = answers.values()
    if isinstance(scores, tuple):
        return [[1 if score > 0 else -1 for score in scores]]
    return [1 if scores > 0 else -1]


@_register_function
def score_predictions(answers: Answers, actual: list[Any], metric: str) -> list[Any]:
    """Compute the "accuracy" or the "error". A copy of the actual classes has no result."""
    (predictions,) = answers.values()
    error = fmean(a != b for a, b in zip(predictions, actual, strict=True))
    return [error if metric == "error" else 1 - error] if error else []


@_register_function
def count_fold_errors(answers: Answers, actual: list[Any], folds: list[int]) -> list[Any]:
    (predictions,) = answers.values()
    error_folds = [fold for fold, a, b in zip(folds, predictions, actual, strict=True) if a != b]
    return [[error_folds.count(fold) for fold in sorted(set(folds))]] if error_folds else []


@_register_function
def continue_perceptron(
    answers: Answers, epochs: list[list[Point]], rate: float, update_count: int | None = None
) -> list[Any]:
    """Train from (w₁, w₂, b) on each list of (x₁, x₂, y) in `epochs`, and return the weights.

    If `update_count` gives the updates so far, return the total number of updates.
    """
    ((w1, w2, b),) = answers.values()
    new_update_count = 0
    for x1, x2, y in (row for rows in epochs for row in rows):
        if y * (w1 * x1 + w2 * x2 + b) <= 0:
            w1, w2, b = w1 + rate * y * x1, w2 + rate * y * x2, b + rate * y
            new_update_count += 1
    return [(w1, w2, b) if update_count is None else update_count + new_update_count]


def _compute_centers(labels: Sequence[int], points: list[Point]) -> dict[int, Point]:
    clusters = defaultdict(list)
    for label, point in zip(labels, points, strict=True):
        clusters[label].append(point)
    return {label: [*map(fmean, zip(*rows, strict=True))] for label, rows in clusters.items()}


@_register_function
def compute_center(answers: Answers, points: list[Point], row_index: int) -> list[Any]:
    """Compute the mean of the cluster that contains the row `row_index`."""
    (labels,) = answers.values()
    return [_compute_centers(labels, points)[labels[row_index]]]


@_register_function
def continue_kmeans(answers: Answers, points: list[Point], row_index: int) -> list[Any]:
    """Run k-means from a partition. A second answer is the centre of `row_index`'s cluster."""
    labels, *stated_centers = answers.values()
    centers = _compute_centers(labels, points)
    if stated_centers:
        centers[labels[row_index]] = stated_centers[0]
    for _ in range(MAX_ITERATIONS):
        labels = [min((math.dist(p, c), label) for label, c in centers.items())[1] for p in points]
        centers = _compute_centers(labels, points)
    return [labels]


@_register_function
def sum_center_distances(answers: Answers, points: list[Point], power: int) -> list[Any]:
    (labels,) = answers.values()
    centers = _compute_centers(labels, points)
    pairs = zip(points, labels, strict=True)
    return [sum(math.dist(point, centers[label]) ** power for point, label in pairs)]


@_register_function
def sum_medoid_distances(
    answers: Answers, distances: list[Point], medoid_indices: list[int]
) -> list[Any]:
    (labels,) = answers.values()
    medoids = {labels[index]: index for index in medoid_indices}
    if len(medoids) < len(medoid_indices):
        return []
    return [sum(distances[index][medoids[label]] for index, label in enumerate(labels))]


@_register_function
def continue_linkage(
    answers: Answers, matrix: Mapping[str, Mapping[str, float]], linkage: str, row: str, result: str
) -> list[Any]:
    """Merge the pair in the first answer, then the nearest clusters. Rows have one-letter names.

    A second answer is the distance from that pair to `row`. `result` is "distance" for that
    distance, "heights" for the heights of the merges, or "clusters" for the last two clusters.
    """
    pair, *stated_distances = answers.values()
    if len(pair) != 2 or row in pair:
        return []
    distances = {frozenset([a, b]): matrix[a][b] for a, b in combinations(matrix, 2)}
    results: dict[str, Any] = {"heights": []}
    while distances:
        a, b = pair
        results["heights"].append(float(distances[pair]))
        results["clusters"] = [int(name in a) for name in matrix]
        for other in frozenset().union(*distances) - pair:
            to_a, to_b = distances[frozenset([a, other])], distances[frozenset([b, other])]
            mean = (len(a) * to_a + len(b) * to_b) / len(a + b)
            options = {"single": min(to_a, to_b), "complete": max(to_a, to_b), "average": mean}
            distances[frozenset([a + b, other])] = options[linkage]
        if "distance" not in results:
            key = frozenset([a + b, row])
            results["distance"] = distances[key] = (stated_distances or [distances[key]])[0]
        distances = {key: value for key, value in distances.items() if not key & pair}
        pair = min(distances, key=lambda key: (distances[key], sorted(key)), default=pair)
    return [results[result]]


@_register_function
def generate_triples(answers: Answers) -> list[Any]:
    """Generate the sets of three items whose three pairs are all in the answer."""
    (pairs,) = answers.values()
    triples = [
        triple
        for triple in combinations(sorted(frozenset().union(*pairs)), 3)
        if pairs.issuperset(map(frozenset, combinations(triple, 2)))
    ]
    return [triples] if len(pairs) > 1 else []


@_register_function
def filter_itemsets(answers: Answers, allowed: list[list[str]]) -> list[Any]:
    (itemsets,) = answers.values()
    return [[items for items in allowed if frozenset(items) in itemsets]]


@_register_function
def count_rules(answers: Answers) -> list[Any]:
    (rules,) = answers.values()
    return [len(rules)]


@_register_function
def apply_rules(answers: Answers, record: Mapping[str, str]) -> list[Any]:
    (rules,) = answers.values()
    return sorted({rule.label for rule in rules if rule.conditions <= record.items()})
