"""Evaluate a rule, and find the frequent itemsets level by level."""

from functools import partial
from itertools import combinations

import pandas as pd

import handout_ml as hml
from handout_ml.explanations.numbers import format_number
from handout_ml.practice import FollowThrough, Number, Problem, Sets
from handout_ml.practice.grading.follow_through import filter_itemsets, generate_triples
from handout_ml.practice.rounding import Rounder, measure_tolerance
from handout_ml.practice.sampling import StableRandom, reject_unless

# The introduction, the noun for a basket, and the items in sorted order.
SCENARIOS = [
    ("A food shop lists what was in each basket.", "basket", "bread eggs jam milk tea"),
    ("A restaurant lists the toppings of each order.", "order", "basil ham olives onion pepper"),
    ("A school lists each pupil's subjects.", "pupil", "art drama history music sport"),
    ("A shop lists the items on each receipt.", "receipt", "card glue ink paper tape"),
    ("A biologist lists the birds that she saw on each walk.", "walk", "heron jay owl robin wren"),
]
MIN_COUNT, MIN_CONFIDENCE = 3, 0.75


def generate_problem(rng: StableRandom, title: str) -> Problem:
    (introduction, noun, item_names), n = rng.choice(SCENARIOS), rng.choice([8, 10])
    items = item_names.split()
    baskets = [sorted(rng.sample(items, rng.choice([2, 2, 3, 3, 4]))) for _ in range(n)]
    a, b = rng.sample(items, 2)
    count_baskets = partial(_count_baskets, baskets)
    both, left, right = count_baskets(a, b), count_baskets(a), count_baskets(b)
    reject_unless(min(map(count_baskets, items)) > 0, both >= MIN_COUNT, 4 * both >= 3 * left)
    reject_unless(both < left < right < n, both * n != left * right)
    pairs = [pair for pair in combinations(items, 2) if count_baskets(*pair) >= MIN_COUNT]
    joined = [s for s in combinations(items, 3) if s[:2] in pairs and s[::2] in pairs]
    candidates = [triple for triple in joined if triple[1:] in pairs]
    triples = [triple for triple in candidates if count_baskets(*triple) >= MIN_COUNT]
    reject_unless(4 <= len(pairs) <= 6, 0 < len(triples) < len(candidates) < len(joined))

    frequent_items = [item for item in items if count_baskets(item) >= MIN_COUNT]
    support, confidence, lift = both / n, both / left, both * n / (left * right)
    return Problem(
        title,
        f"{introduction} An itemset is frequent if at least {MIN_COUNT} of the {n} {noun}s have "
        f"it. Evaluate the rule {a} ⇒ {b}, and then run Apriori.",
        pd.DataFrame({"items": map(", ".join, baskets)}, pd.Index(range(1, n + 1), name=noun)),
        hints=[
            f"Count the {noun}s with {a}, those with {b}, and those with both.",
            f"Support = count(both) / N. Confidence = count(both) / count({a}). "
            f"Lift = confidence / (count({b}) / N).",
            "A set of three remains a candidate only if all three of its pairs are frequent.",
        ],
        solution=[
            f"Of the {n} {noun}s, {left} have {a}, {right} have {b}, and {both} have both.",
            f"support({a} ⇒ {b}) = {both}/{n} = {format_number(support)}\n"
            f"confidence({a} ⇒ {b}) = {both}/{left} = {format_number(confidence)}\n"
            f"lift({a} ⇒ {b}) = ({both}/{left}) / ({right}/{n}) = {format_number(lift)}",
            hml.explain(hml.Apriori(MIN_COUNT, MIN_CONFIDENCE).fit(baskets)),
        ],
        **build_rule_parts(a, b, baskets, noun),
        pairs=Sets(
            "L₂, the frequent pairs",
            pairs,
            {
                f"You omitted the pairs at the minimum count. A count of {MIN_COUNT} is enough.": [
                    pair for pair in pairs if count_baskets(*pair) > MIN_COUNT
                ],
                "Those are the candidates, C₂. Count each, and keep the frequent ones.": (
                    combinations(frequent_items, 2)
                ),
            },
            among=items,
        ),
        candidates=Sets(
            "C₃, the candidates of three items that remain after pruning",
            candidates,
            {
                "You joined but did not prune. Remove each set with an infrequent pair.": joined,
                "That is L₃, not C₃. Pruning comes before counting, and uses only L₂.": triples,
            },
            among=items,
            follow_through=[FollowThrough.from_function(generate_triples, "pairs")],
        ),
        triples=Sets(
            "L₃, the frequent sets of three items",
            triples,
            {"Those are the candidates, C₃. Count each, and keep the frequent ones.": candidates},
            among=items,
            follow_through=[
                FollowThrough.from_function(filter_itemsets, "candidates", allowed=triples)
            ],
        ),
    )


def _count_baskets(baskets: list[list[str]], *itemset: str) -> int:
    return sum(set(itemset) <= set(basket) for basket in baskets)


def build_rule_parts(a: str, b: str, baskets: list[list[str]], noun: str) -> dict[str, Number]:
    """Return the parts that ask for the support, confidence and lift of the rule a ⇒ b."""
    both, left, right, n = (_count_baskets(baskets, *items) for items in ([a, b], [a], [b], []))
    support, confidence, lift = both / n, both / left, both * n / (left * right)

    def calculate_confidence(round_step: Rounder) -> float:
        return round_step(support) / round_step(left / n)

    def calculate_lift(round_step: Rounder) -> float:
        return round_step(support) / round_step(round_step(left / n) * round_step(right / n))

    return {
        "support": Number(
            f"The support of {a} ⇒ {b}, as a fraction of the {noun}s",
            support,
            {
                f"That is the support count. Divide it by the {n} {noun}s.": both,
                f"That is the confidence, not the support. Divide by all {n} {noun}s.": confidence,
                "That is the support of the left side only. Count both items together.": left / n,
                f"You counted either item. Count the {noun}s with both items.": (
                    (left + right - both) / n
                ),
            },
        ),
        "confidence": Number(
            "Its confidence",
            confidence,
            {
                f"You reversed the rule. Divide by the count of the left side, {a}.": both / right,
                f"That is the support, not the confidence. Use only {noun}s with {a}.": support,
                "You inverted the fraction. A confidence is never above 1.": left / both,
            },
            measure_tolerance(calculate_confidence),
            follow_through=[f"{{support}} / ({left} / {n})"],
        ),
        "lift": Number(
            "Its lift",
            lift,
            {
                "You divided by the support of the left side. Use the right side.": (
                    confidence * n / left
                ),
                "You divided by the support of the rule. Use the right side only.": (
                    confidence / support
                ),
                "You divided by a count. Divide by the support of the right side.": (
                    confidence / right
                ),
                "You inverted the fraction. The confidence is the numerator.": 1 / lift,
            },
            measure_tolerance(
                calculate_lift,
                lambda round_step: round_step(confidence) / round_step(right / n),
                lambda round_step: calculate_confidence(round_step) / round_step(right / n),
            ),
            follow_through=[
                f"{{confidence}} / ({right} / {n})",
                f"{{support}} / ({left} * {right} / {n * n})",
            ],
        ),
    }
