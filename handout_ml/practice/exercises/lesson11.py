"""The exercises of lesson 11, association rules."""

from itertools import combinations

import pandas as pd

from handout_ml.practice import FollowThrough, Function, Problem, Sets
from handout_ml.practice.choices import CHOICES, BuilderTable
from handout_ml.practice.generators.apriori import build_rule_parts
from handout_ml.practice.grading.follow_through import filter_itemsets


def build_pads_and_pens() -> Problem:
    sales = ["ink pen", "pad pen", "ink pad pen", "pad", "ink pen", "ink pad", "pen", "pad pen"]
    baskets = [sale.split() for sale in sales]
    table = pd.DataFrame(
        {"items": [", ".join(basket) for basket in baskets]}, pd.RangeIndex(1, 9, name="basket")
    )
    return Problem(
        "Pads and pens",
        "A shop sells ink, pens and pads of paper. Evaluate the rule {pad} ⇒ {pen} on these eight "
        "baskets.",
        table,
        hints=["You need three counts: baskets with a pad, with a pen, and with both."],
        solution=[
            "Five baskets have a pad, six have a pen, and three have both.",
            "support = 3/8 = 0.375\nconfidence = 3/5 = 0.6\nlift = 0.6 / (6/8) = 0.8",
            "The lift is below 1: a basket with a pad is less likely to have a pen than an "
            "average basket is.",
        ],
        **build_rule_parts("pad", "pen", baskets, "basket"),
    )


def build_join_and_prune() -> Problem:
    pairs = ["AB", "AC", "AD", "BC", "BE", "CD"]
    joined = [a + b[1] for a, b in combinations(pairs, 2) if a[0] == b[0]]
    kept = [triple for triple in joined if triple[1:] in pairs]
    unions = {"".join(sorted({*a, *b})) for a, b in combinations(pairs, 2) if {*a} & {*b}}
    return Problem(
        "Join, then prune",
        "L₂ is {A, B}, {A, C}, {A, D}, {B, C}, {B, E}, {C, D}. Find C₃.",
        hints=[
            "Join two pairs only if they have the same first item.",
            "A set of three items contains three pairs. Are all three in L₂?",
        ],
        solution=[
            "The three pairs that start with A give {A, B, C}, {A, B, D} and {A, C, D}. The two "
            "that start with B give {B, C, E}.",
            "{A, B, D} is pruned, because {B, D} is not in L₂. {B, C, E} is pruned, because "
            "{C, E} is not in L₂.",
        ],
        joined=Sets(
            "The candidates after the join",
            joined,
            {
                "You joined pairs with any item in common. They must share the first.": unions,
                "You have pruned already. List all that the join gives.": kept,
            },
            among="ABCDE",
        ),
        kept=Sets(
            "The candidates left after pruning",
            kept,
            {
                "You did not prune. For each candidate, check that its last two items are in L₂.": (
                    joined
                )
            },
            among="ABCDE",
            follow_through=[FollowThrough.from_function(filter_itemsets, "joined", allowed=kept)],
        ),
    )


def build_confidence_function() -> Problem:
    def confidence(baskets: list[set], a: set, b: set) -> float:
        with_a = [basket for basket in baskets if a <= basket]
        return sum(b <= basket for basket in with_a) / len(with_a)

    baskets = [{1, 2}, {1, 2, 3}, {1, 3}, {2}, {1, 2, 3, 4}, {2, 4}, {2, 3}]
    return Problem(
        "Write the confidence",
        "Complete confidence(baskets, a, b) in the cell above, for the rule a ⇒ b. baskets is a "
        "list of sets, and a and b are sets. At least one basket contains all of a.",
        hints=[
            "a <= basket is True if the basket contains every item of a.",
            "a | b is the union.",
        ],
        solution="Keep the baskets that contain a, and find the fraction of them that also "
        "contain b.",
        function=Function(
            confidence,
            [
                (baskets, {1}, {2}),
                (baskets, {1, 2}, {3}),
                (baskets, {4}, {1, 3}),
                (baskets[:4], {3}, {1}),
            ],
            {
                "That is the rule b ⇒ a. Divide by the count of a.": (
                    lambda baskets, a, b: confidence(baskets, b, a)
                ),
                "That is the support. Divide by the count of a.": (
                    lambda baskets, a, b: confidence(baskets, set(), a | b)
                ),
            },
        ),
    )


EXERCISES: BuilderTable = {
    "11-pads-and-pens": build_pads_and_pens,
    "11-join-and-prune": build_join_and_prune,
    "11-what-follows": CHOICES["11-what-follows"],
    "11-carrier-bags": CHOICES["11-carrier-bags"],
    "11-write-confidence": build_confidence_function,
}
