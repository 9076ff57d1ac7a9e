"""The exercises of lesson 10, decision trees and ID3."""

import math

import numpy as np
import pandas as pd

import handout_ml as hml
from handout_ml.metrics import entropy
from handout_ml.practice import Choice, FollowThrough, Function, Number, Problem, Word
from handout_ml.practice.choices import CHOICES, BuilderTable
from handout_ml.practice.generators.categories import (
    measure_entropy_tolerance,
    measure_gain_tolerance,
)


def build_late_bus() -> Problem:
    days = pd.DataFrame(
        [
            ["Rain", "Peak", "Late"],
            ["Rain", "Peak", "Late"],
            ["Rain", "Quiet", "Late"],
            ["Dry", "Peak", "Late"],
            ["Dry", "Quiet", "OnTime"],
            ["Dry", "Quiet", "OnTime"],
            ["Dry", "Quiet", "OnTime"],
            ["Dry", "Peak", "Late"],
        ],
        pd.RangeIndex(1, 9, name="day"),
        ["weather", "hour", "bus"],
    )
    X, y = days[["weather", "hour"]], days["bus"]
    tree = hml.ID3().fit(X, y)
    information, gain = entropy([5, 3]), tree.root_.gains["weather"]
    return Problem(
        "Will the bus be late?",
        "The column bus holds the class. Peak means a busy hour. Find the first split.",
        days,
        hints=[
            "Count Late and OnTime in the whole table, then among the Rain and the Dry days.",
            "Rain is (3, 0) and Dry is (2, 3). Weight their entropies by 3/8 and 5/8.",
        ],
        solution=hml.explain(tree),
        entropy=Number(
            "I of the whole table",
            information,
            {
                "You used the natural logarithm. Divide by ln 2 to get bits.": (
                    information * math.log(2)
                )
            },
            measure_entropy_tolerance(np.array([5, 3])),
        ),
        gain=Number(
            "Gain(weather)",
            gain,
            {
                "That is E(weather), the entropy that remains. Subtract it from I.": (
                    information - gain
                ),
                "You averaged the branches equally. Weight each by its fraction of the rows.": (
                    information - entropy([2, 3]) / 2
                ),
            },
            measure_gain_tolerance(np.array([[3, 0], [2, 3]])),
            follow_through=[f"{{entropy}} - {information - gain}"],
        ),
        root=Word(
            "The attribute at the root",
            tree.root_.attribute,
            {"That one has the higher E. ID3 takes the higher gain, so the lower E.": "weather"},
            among=X.columns,
            follow_through=[
                FollowThrough.from_ranking(
                    {"weather": "-{gain}", "hour": str(-tree.root_.gains["hour"])}
                )
            ],
        ),
    )


def build_second_level() -> Problem:
    table = hml.datasets.buys_computer()
    X, y = table.drop(columns="buys_computer"), table["buys_computer"]
    tree = hml.ID3(root="student", max_depth=2).fit(X, y)
    gain = tree.root_.children["No"].gains["age"]
    expected = entropy([3, 4]) - gain
    return Problem(
        "The second level",
        "Suppose that student had been put at the root. These are the rows with student = No.",
        table[table["student"] == "No"].drop(columns="student"),
        hints=[
            "Start again as if these seven rows were the whole table.",
            "The node is (3, 4). The branches of age are (0, 3), (2, 0) and (1, 1).",
        ],
        solution=[
            "Use only these seven rows, both in I and in the weights.",
            "I(3, 4) = 0.985\nE(age) = 3/7 × 0 + 2/7 × 0 + 2/7 × 1 = 0.286\nGain(age) = 0.985 − "
            "0.286 = 0.699, or 0.700 with no rounding",
        ],
        gain=Number(
            "Gain(age) at this node",
            gain,
            {
                "You started from the whole table's entropy. Use this node's own I.": (
                    entropy([9, 5]) - expected
                ),
                "That is E(age), the entropy that remains. Subtract it from I.": expected,
                "Your weights are fractions of 14 rows. This node has 7.": (
                    entropy([3, 4]) - expected / 2
                ),
                "That is the gain on all 14 rows. Gains are calculated again at each node.": (
                    tree.root_.gains["age"]
                ),
            },
            measure_gain_tolerance(np.array([[0, 3], [2, 0], [1, 1]])),
        ),
    )


def build_depth_choice() -> Problem:
    results = pd.DataFrame(
        {
            "training error": ["24%", "15%", "6%", "0%"],
            "cross-validation error": ["26%", "18%", "22%", "27%"],
        },
        pd.Index([1, 3, 6, 12], name="depth"),
    )
    return Problem(
        "How deep?",
        "Four trees were grown on one table, with different values of the hyperparameter "
        "max_depth. Which would you use on new rows?",
        results,
        hints=["Which column measures the error on rows that the tree did not learn from?"],
        answer=Choice(
            "",
            right={
                "Depth 3": (
                    "It generalises best: it makes the fewest mistakes on rows that it "
                    "has not seen."
                )
            },
            wrong={
                "Depth 1": (
                    "It is the simplest, but it has high bias: it misses a pattern that a deeper "
                    "tree finds."
                ),
                "Depth 6": (
                    "Its extra tests help on the training rows but increase the error on new rows."
                ),
                "Depth 12": (
                    "It overfits: it makes no mistake on the training rows, but it is the worst "
                    "on new ones."
                ),
            },
        ),
    )


def build_gain_function() -> Problem:
    def information_gain(counts: np.ndarray) -> float:
        def compute_entropy(row: np.ndarray) -> float:
            p = row[row > 0] / row.sum()
            return -np.sum(p * np.log2(p))

        expected = sum(row.sum() / counts.sum() * compute_entropy(row) for row in counts)
        return compute_entropy(counts.sum(axis=0)) - expected

    def compute_information(counts: np.ndarray) -> float:
        return entropy(counts.sum(axis=0))

    tables = [[[1, 3], [4, 2]], [[5, 0], [1, 2], [0, 3]], [[2, 1, 1], [0, 1, 6]], [[2, 2], [3, 3]]]
    return Problem(
        "Write the gain",
        "Complete information_gain(counts) in the cell above. counts is a numpy array with a row "
        "for each branch and a column for each class: [[2, 3], [4, 0], [3, 2]] for age.",
        hints=[
            "counts.sum(axis=0) gives the class counts before the split.",
            "Omit counts of 0 before taking logarithms: row[row > 0].",
        ],
        solution="From the entropy of the column totals, subtract the rows' weighted entropies.",
        function=Function(
            information_gain,
            [(np.array(table),) for table in tables],
            {
                "That is E(A). Subtract it from the entropy before the split.": (
                    lambda counts: compute_information(counts) - information_gain(counts)
                ),
                "The branches have equal weights. Weight each by its size.": (
                    lambda counts: (
                        compute_information(counts) - np.mean([entropy(row) for row in counts])
                    )
                ),
                "That is in natural logarithms. Use np.log2.": (
                    lambda counts: information_gain(counts) * math.log(2)
                ),
            },
        ),
    )


EXERCISES: BuilderTable = {
    "10-late-bus": build_late_bus,
    "10-second-level": build_second_level,
    "10-ticket-number": CHOICES["10-ticket-number"],
    "10-too-deep": build_depth_choice,
    "10-write-gain": build_gain_function,
}
