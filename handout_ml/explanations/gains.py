"""The arithmetic at one node of a decision tree: I, then each attribute's E and Gain."""

import math
from typing import Any, NamedTuple

import numpy as np

from handout_ml.algorithms.gain import compute_gain, compute_impurity, find_highest_gain
from handout_ml.algorithms.id3 import Split, split_rows
from handout_ml.arrays import FloatArray, IndexArray
from handout_ml.explanations.numbers import format_count, format_number
from handout_ml.explanations.page import MAX_TERMS, Working
from handout_ml.models.id3 import ID3
from handout_ml.models.tree import TreeNode, get_outcome
from handout_ml.numerics.ties import TIE_TOLERANCE
from handout_ml.numerics.training_set import compute_threshold

_GAIN = ["E(A) = Σⱼ (s₁ⱼ + … + sₘⱼ)/s × I(s₁ⱼ, …, sₘⱼ)", "Gain(A) = I(s₁, …, sₘ) − E(A)"]
_ENTROPY = ["I(s₁, …, sₘ) = −Σ pᵢ log₂ pᵢ", *_GAIN]
FORMULAS = {
    "gain": _ENTROPY,
    "gain_ratio": [
        *_ENTROPY,
        "SplitInfo(A) = I(the sizes of A's branches)",
        "GainRatio(A) = Gain(A) / SplitInfo(A)",
    ],
    "gini": ["Gini(s₁, …, sₘ) = 1 − Σ pᵢ²", *(line.replace("I(", "Gini(") for line in _GAIN)],
}
SCORE_NAMES = {"gain": "gain", "gain_ratio": "gain ratio", "gini": "Gini gain"}

MAX_ATTRIBUTES = 12
MAX_UNABRIDGED_ROWS = 100  # a larger table is not worked by hand, so its working is abridged more


def format_weight(count: float) -> str:
    """Format a number of rows, which has decimals only if `sample_weight` has decimals."""
    return format_number(count, 10)


def format_row_count(count: float) -> str:
    """Format a number of rows with its noun."""
    return format_count(int(count), "row") if count % 1 == 0 else f"{format_weight(count)} rows"


class ThresholdGains(NamedTuple):
    """Every threshold of one numeric attribute at one node, in increasing order."""

    sorted_values: FloatArray
    candidates: IndexArray  # each threshold is just before this index of `sorted_values`
    branch_counts: FloatArray  # classes × branches × thresholds
    gains: FloatArray

    def get_threshold(self, index: int) -> float:
        return compute_threshold(self.sorted_values, int(self.candidates[index]))


def compute_threshold_gains(model: ID3, rows: IndexArray, attribute: int) -> ThresholdGains:
    """Return the gain of every threshold of `attribute` on `rows`."""
    values, counts, is_valid = model.data_.count_classes_by_threshold(rows, np.array([attribute]))
    candidates = np.flatnonzero(is_valid)
    counts = counts[:, :, 0, candidates]
    gains = compute_gain(model.data_.count_classes(rows), counts, model.criterion)
    return ThresholdGains(values[0], candidates, counts, gains)


class GainWriter:
    """Writes on `page` the arithmetic at `node`, which is one of the nodes that `model` splits."""

    def __init__(self, page: Working, model: ID3, node: TreeNode) -> None:
        assert node.split is not None
        self.page, self.model, self.node, self.split = page, model, node, node.split
        self.rows = node.find_rows(model.data_)
        self.class_counts = node.class_counts[node.tree.class_order]
        self.impurity = self._compute_impurity(self.class_counts)
        # Of many attributes, those shown are the one tested and those with the highest gains.
        candidates, gains = node.candidates, self.split.gains.round(12)
        ranked = sorted(candidates, key=lambda i: (i != self.split.attribute, -gains[i]))
        self.attributes, self.candidate_count = sorted(ranked[:MAX_ATTRIBUTES]), len(candidates)

    def write_impurity(self, class_counts: FloatArray, prefix: str = "") -> None:
        """Write I(…) or Gini(…), with its terms unless the page is brief."""
        page, is_gini = self.page, self.model.criterion == "gini"
        size, present = format_weight(class_counts.sum()), class_counts[class_counts > 0]
        template = "({0}/{1})²" if is_gini else "({0}/{1}) log₂({0}/{1})"
        terms = page.format_terms(present, lambda s: template.format(format_weight(s), size), " − ")
        steps = [f"1 − {terms}" if is_gini else f"−{terms}"]
        page.add_formula(
            f"{prefix}{'Gini' if is_gini else 'I'}{self.format_counts(class_counts)}",
            *([] if page.brief or len(present) == 1 else steps),
            self._compute_impurity(class_counts),
        )

    def write_attribute(self, index: int) -> None:
        """Write the counts in each branch of attribute `index`, and its gain."""
        page, attribute = self.page, self.node.tree.attributes[index]
        page.add_heading(f"Try {attribute.name}", 3)
        branches = self.count_branches(index, self.split.thresholds.get(index))
        if len(branches) == 1:
            page.add_lines([f"Every row here has the same {attribute.name}, so the gain is 0."])
            return
        if not attribute.categories:
            self._write_thresholds(index)
        self.write_branches(index, branches)

    def write_branches(self, index: int, branches: dict[Any, FloatArray]) -> None:
        """Write the impurity of each of `branches`, then E and the gain of attribute `index`."""
        page, name = self.page, self.node.tree.attributes[index].name
        for outcome, counts in list(branches.items())[:MAX_TERMS]:
            self.write_impurity(counts, f"{outcome}:  ")
        page.add_abridged_note(MAX_TERMS, len(branches), "branch", "branches")
        counts = np.column_stack(list(branches.values()))
        sizes, size = counts.sum(axis=0), format_weight(counts.sum())
        impurities = compute_impurity(counts / sizes, self.model.criterion)
        gain = float(compute_gain(tuple(self.class_counts), counts, self.model.criterion))
        terms = page.format_terms(
            range(len(sizes)),
            lambda j: f"{format_weight(sizes[j])}/{size} × {page.format_number(impurities[j])}",
        )
        before, after, result = map(page.format_number, (self.impurity, self.impurity - gain, gain))
        page.add_formula(f"E({name})", terms, after)
        note = "" if page.brief else self._describe_rounding(gain, impurities, sizes / sizes.sum())
        page.add_formula(f"Gain({name})", f"{before} − {after}", result + note)
        if self.model.criterion == "gain_ratio" and len(sizes) > 1:
            self.write_impurity(sizes, f"SplitInfo({name}) = ")
            split_information = self._compute_impurity(sizes)
            fraction = f"{result} / {page.format_number(split_information)}"
            page.add_formula(f"GainRatio({name})", fraction, gain / split_information)

    def write_summary(self, with_counts: bool = True) -> None:
        """Write a table with each attribute's gain and, if `with_counts`, its branches' counts."""
        page, rows = self.page, []
        for index in self.attributes:
            name, threshold = str(self.model.X_.columns[index]), self.split.thresholds.get(index)
            if threshold not in (None, -math.inf):
                name += f" ≤ {threshold:.15g}"
            rows.append([name, self.split.gains[index]])
            if with_counts:
                branches = list(self.count_branches(index, threshold).values())
                rows[-1].insert(1, page.format_terms(branches, self.format_counts, " "))
        is_chosen = [index == self.split.attribute for index in self.attributes]
        header = ["attribute", *["branches"] * with_counts, SCORE_NAMES[self.model.criterion]]
        page.add_grid(header, rows, is_chosen)

    def write_choice(self) -> None:
        """State which attribute the node tests, and why."""
        page, gains, score = self.page, self.split.gains, SCORE_NAMES[self.model.criterion]
        page.add_abridged_note(
            MAX_ATTRIBUTES, self.candidate_count, "attribute", "attributes, those that gain most"
        )
        tied = np.flatnonzero(gains >= gains.max() - TIE_TOLERANCE).tolist()
        if gains.max() <= TIE_TOLERANCE:
            thresholds = self.split.thresholds
            tied = [i for i in tied if len(self.count_branches(i, thresholds.get(i))) > 1]
        names, lead = self.model.X_.columns[tied], f"Split on {self.node.attribute}."
        highest = page.format_number(gains.max())
        if self.split.attribute != tied[0]:
            page.add_paragraph(f"It was requested. ID3 would choose {names[0]} ({highest}).", lead)
            return
        page.add_paragraph(f"It has the highest {score}, {highest}.", lead)
        if len(tied) > 1:
            listed = page.format_list(names)
            page.add_tie_note(f"{listed} have the same {score}. The leftmost column wins.")
        if gains.max() <= TIE_TOLERANCE:
            page.add_tie_note("Every gain is 0, but the classes are still mixed, so ID3 continues.")

    def count_branches(self, index: int, threshold: float | None) -> dict[Any, FloatArray]:
        """Map each outcome of attribute `index` at `threshold` to its class counts."""
        data, tree = self.model.data_, self.node.tree
        split = Split(index, self.split.gains, {} if threshold is None else {index: threshold})
        return {
            get_outcome(tree.attributes[index], threshold, branch): (
                np.take(data.count_classes(rows), tree.class_order)
            )
            for branch, rows in split_rows(data.values, self.rows, split).items()
        }

    def format_counts(self, class_counts: FloatArray) -> str:
        return f"({self.page.format_list(class_counts, format_weight)})"

    def _write_thresholds(self, attribute: int) -> None:
        page, result = self.page, compute_threshold_gains(self.model, self.rows, attribute)
        gains, best = result.gains, find_highest_gain(result.gains)
        max_count = MAX_UNABRIDGED_ROWS if len(self.model.X_) <= MAX_UNABRIDGED_ROWS else MAX_TERMS
        shown = np.union1d(np.argsort(-gains.round(12), kind="stable")[:max_count], [best])
        rows = []
        for index in shown:
            threshold = result.get_threshold(index)
            name = f"{threshold:.15g}" if threshold > -math.inf else "known or ?"
            counts = map(
                self.format_counts, result.branch_counts[self.node.tree.class_order, :, index].T
            )
            rows.append([name, *counts, self.impurity - gains[index], gains[index]])
        branch_names = ["rows ≤", "rows >", "rows ?"][: result.branch_counts.shape[1]]
        page.add_grid(["threshold", *branch_names, "E", "Gain"], rows, mark=shown == best)
        page.add_abridged_note(
            len(shown), len(gains), "threshold", "thresholds, those that gain most"
        )
        if (tied_count := np.sum(gains >= gains.max() - TIE_TOLERANCE)) > 1:
            page.add_tie_note(f"{tied_count:,} thresholds have the highest gain. The lowest wins.")

    def _describe_rounding(self, gain: float, impurities: FloatArray, shares: FloatArray) -> str:
        """Give the gain from rounding each step, as the handout does, if that differs."""

        def round_as_printed(value: float) -> float:
            return float(self.page.format_number(value).replace("−", "-"))

        distinct, indices = np.unique_inverse(impurities)
        from_rounded = np.array([*map(round_as_printed, distinct)])[indices] @ shares
        for expected_impurity in (self.impurity - gain, from_rounded):
            other = round_as_printed(self.impurity) - round_as_printed(expected_impurity)
            if self.page.decimals >= 2 and round_as_printed(other) != round_as_printed(gain):
                return f"  ({self.page.format_number(other)} if you round at each step)"
        return ""

    def _compute_impurity(self, class_counts: FloatArray) -> float:
        return float(compute_impurity(class_counts / class_counts.sum(), self.model.criterion))
