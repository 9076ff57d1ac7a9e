"""Apriori against whichever of mlxtend's two miners is faster: from lists of items to rules."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from mlxtend.frequent_patterns import apriori, association_rules, fpgrowth
from mlxtend.preprocessing import TransactionEncoder

import handout_ml as hml
from benchmarks.timing import BenchmarkCase, measure_seconds

CONFIDENCE = 0.4001  # no rule has exactly this value, so mlxtend's rounding changes no result


def make_baskets(basket_count, item_count, size):
    """Return baskets of a few popular items and many rare ones. Some are bought together."""
    rng = np.random.default_rng(0)
    popularity = 1 / (np.arange(item_count) + 3)
    contains = (
        rng.random((basket_count, item_count), np.float32) < size * popularity / popularity.sum()
    )
    for _ in range(20):
        itemset = rng.choice(item_count, rng.integers(2, 5), replace=False)
        contains[np.ix_(rng.random(basket_count) < 0.02, itemset)] = True
    names = np.array([f"item {i}" for i in range(item_count)], dtype=object)
    return [names[row].tolist() for row in contains]


def mine_rules(baskets, support):
    return hml.Apriori(support, CONFIDENCE).fit(baskets).rules_


def mine_peer_rules(miner, baskets, support):
    encoder = TransactionEncoder().fit(baskets)
    table = pd.DataFrame(encoder.transform(baskets), columns=encoder.columns_)
    frequent = miner(table, support, use_colnames=True)
    with np.errstate(invalid="ignore"):  # mlxtend divides by 0 for scores that we never read
        return association_rules(frequent, len(table), min_threshold=CONFIDENCE)


def check_agreement(our_rules, their_rules):
    def get_lifts(rules):
        sides = (map(frozenset, rules.iloc[:, side]) for side in (0, 1))
        return dict(zip(zip(*sides, strict=True), rules["lift"], strict=True))

    our_lifts, peer_lifts = get_lifts(our_rules), get_lifts(their_rules)
    return our_lifts.keys() == peer_lifts.keys() and np.allclose(
        [*our_lifts.values()], [peer_lifts[r] for r in our_lifts]
    )


def compare_apriori(count, item_count, size, support, floor=None):
    baskets = make_baskets(count, item_count, size)
    # Without low_memory, mlxtend's apriori needs gigabytes for the large cases.
    miners = {"apriori": partial(apriori, low_memory=count > 1_000), "fpgrowth": fpgrowth}

    def measure_best_time(name):
        run = partial(mine_peer_rules, miners[name], baskets, support)
        return min(measure_seconds(run) for _ in range(1 if count > 1_000 else 5))

    faster = min(miners, key=measure_best_time)
    return BenchmarkCase(
        f"Apriori, {count:,} baskets of {item_count:,} items, support {support}",
        f"mlxtend's {faster}",
        partial(mine_rules, baskets, support),
        partial(mine_peer_rules, miners[faster], baskets, support),
        check_agreement,
        floor,
    )


def iterate_cases() -> Iterator[BenchmarkCase]:
    yield compare_apriori(15, 6, 3, 0.21, floor=2)
    yield compare_apriori(300, 20, 4, 0.051, floor=2)
    yield compare_apriori(10_000, 170, 4, 0.005, floor=1.5)
    yield compare_apriori(100_000, 170, 4, 0.005, floor=1.5)
    yield compare_apriori(20_000, 2_000, 10, 0.002)
    yield compare_apriori(3_000, 30, 10, 0.03)
