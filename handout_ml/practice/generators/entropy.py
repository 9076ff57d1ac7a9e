"""Calculate I, E and Gain, and choose between two attributes."""

import math

import numpy as np

import handout_ml as hml
from handout_ml.metrics import compute_entropies, entropy
from handout_ml.practice import FollowThrough, Number, Problem, Word, diagnoses
from handout_ml.practice.generators.categories import (
    SCENARIOS,
    compute_gain_mistakes,
    count_branch_classes,
    measure_entropy_tolerance,
    measure_gain_tolerance,
)
from handout_ml.practice.sampling import StableRandom, are_distinct, reject_unless


def generate_problem(rng: StableRandom, title: str) -> Problem:
    scenario, n = rng.choice(SCENARIOS), rng.randint(8, 12)
    first, *other_attributes = scenario.attributes
    second = rng.choice(other_attributes)
    rows = [tuple(map(rng.choice, scenario.attributes.values())) for _ in range(n)]
    table = scenario.build_table(rows, [rng.choice(["yes", "no"]) for _ in rows])
    X, y = table[[first, second]], table[scenario.target]
    counts = {name: count_branch_classes(X[name], y) for name in X}
    class_counts, sizes = counts[first].sum(axis=0), counts[first].sum(axis=1)
    reject_unless(class_counts.min() >= 3, are_distinct(class_counts))
    reject_unless(len(sizes) == 3, sizes.min() >= 2)
    reject_unless(len(counts[second]) == 2, counts[second].sum(axis=1).min() >= 3)
    tree = hml.ID3(max_depth=1).fit(X, y)
    gains, information = tree.root_.gains, entropy(class_counts)
    reject_unless(are_distinct([0, *gains.values()], 0.0321))
    for name, gain in gains.items():  # the weights must affect the result
        reject_unless(abs(information - gain - compute_entropies(counts[name]).mean()) > 0.0123)

    expected, fractions = information - gains[first], class_counts / n

    def build_gain_part(name: str, expected_formula: object) -> Number:
        return Number(
            f"Gain({name})",
            gains[name],
            compute_gain_mistakes(gains[name], counts[name]),
            measure_gain_tolerance(counts[name]),
            follow_through=[f"{{information}} - {expected_formula}"],
        )

    return Problem(
        title,
        f"{scenario.introduction} The class is “{scenario.target}”. Which attribute should ID3 "
        "test first? Use log₂.",
        X.join(y),
        hints=[
            "Find the fractions p of yes and q of no in the whole table. I = −p log₂ p − q log₂ q.",
            f"Count yes and no for each value of {first}, and find each value's own I.",
            "E is the sum of each value's I times its fraction of the rows. Gain = I − E.",
        ],
        solution=[
            "The question asks for one test, so this tree stops after it.",
            hml.explain(tree),
        ],
        information=Number(
            "I(s₁, s₂), the entropy of the whole table",
            information,
            {
                diagnoses.NATURAL_LOG: information * math.log(2),
                diagnoses.COMMON_LOG: information * math.log10(2),
                "You omitted the minus sign. Each log₂ p is negative, so I is positive.": (
                    -information
                ),
                "You added only the logarithms. Multiply each by its p.": -np.log2(fractions).sum(),
                "That is only the term for yes. Add the term for no.": (
                    -fractions[0] * math.log2(fractions[0])
                ),
                "That is the Gini index. The question asks for entropy.": 1 - fractions @ fractions,
            },
            measure_entropy_tolerance(class_counts),
        ),
        expected=Number(
            f"E({first})",
            expected,
            {
                diagnoses.UNWEIGHTED: compute_entropies(counts[first]).mean(),
                "You added the branches' I with no weights. Weight each by its fraction.": (
                    compute_entropies(counts[first]).sum()
                ),
                f"You weighted by counts. Divide each count by the {n} rows.": expected * n,
                "That is the gain, not E. E is the information still needed.": gains[first],
                diagnoses.NATURAL_LOG: expected * math.log(2),
                diagnoses.COMMON_LOG: expected * math.log10(2),
            },
            measure_entropy_tolerance(counts[first]),
        ),
        gain=build_gain_part(first, "{expected}"),
        other_gain=build_gain_part(second, information - gains[second]),
        best=Word(
            "The attribute to test first",
            tree.root_.attribute,
            {diagnoses.LOWEST_GAIN: min(gains, key=gains.__getitem__)},
            among=gains,
            follow_through=[
                FollowThrough.from_ranking({first: "-{gain}", second: "-{other_gain}"})
            ],
        ),
    )
