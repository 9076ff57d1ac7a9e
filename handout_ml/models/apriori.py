"""The Apriori estimator. `algorithms/apriori.py` has the method."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import islice
from numbers import Integral, Real
from operator import attrgetter
from typing import Any, Self

import numpy as np
import pandas as pd

from handout_ml.algorithms.apriori import (
    AprioriLevel,
    AssociationRule,
    Counts,
    generate_rules,
    iterate_apriori,
    join_itemsets,
    prune_candidates,
)
from handout_ml.errors import InputError
from handout_ml.models.association_rule import evaluate_rule
from handout_ml.models.base import Model
from handout_ml.models.baskets import Baskets

MAX_CANDIDATES = 3_000_000  # made by joining, over all levels
MAX_CANDIDATE_RULES = 5_000_000
MAX_STRONG_RULES = 1_000_000
MEASURES = ("support", "confidence", "lift")
RAISE_SUPPORT = "Raise the support (min_support), so that fewer itemsets are frequent."


class Apriori(Model):
    """Frequent itemsets and association rules.

    `min_support` is a share of the baskets (0.2, or 1.0 for all) or a number of baskets (2, or 1).
    `min_confidence` is a share. A value exactly at a threshold passes: 7 baskets in 100 reach
    0.07, and 2 in 3 reach 2/3. An item counts once in a basket, and an empty basket counts too.

    After `fit`, `itemsets_` (itemset, count, support) lists the frequent itemsets by size and then
    by item. `rules_` (antecedent, consequent, support, confidence, lift) lists the rules by
    confidence, then support, highest first. Each itemset is a tuple of items in sorted order.

    `fit` makes at most 3 million candidates. `rules_` tries at most 5 million rules, and keeps at
    most 1 million.

    >>> shop = Apriori(2, 0.9).fit([["tea", "milk"], ["tea", "milk", "jam"], ["milk"]])
    >>> shop.rules_.round(2)
      antecedent consequent  support  confidence  lift
    0     (tea,)    (milk,)     0.67         1.0   1.0
    """

    source_functions = (iterate_apriori, join_itemsets, prune_candidates)

    def __init__(self, min_support: float = 0.2, min_confidence: float = 0.7) -> None:
        self.min_support = min_support
        self.min_confidence = min_confidence

    def fit(self, baskets: Any, y: None = None) -> Self:
        """Find the frequent itemsets in a list of baskets, each a list of items.

        A DataFrame with a row for each basket is accepted too. A column of True and False, or of 0
        and 1, is an item. Any other column gives items such as "sex=Female".
        """
        if (min_confidence := _to_fraction(self.min_confidence)) is None:
            raise InputError(
                "min_confidence must be a share from 0 to 1, such as 0.7 for 70%, "
                f"but it is {self.min_confidence!r}."
            )
        self.baskets_ = baskets if isinstance(baskets, Baskets) else Baskets(baskets)
        self.n_features_in_ = len(self.baskets_.items)
        self.min_count_ = _to_min_count(self.min_support, len(self.baskets_))
        self.min_confidence_ = min_confidence
        self.counts_: Counts = {}
        candidate_count = 0
        for size, level in enumerate(self.steps(), start=1):
            self.counts_ |= level.frequent
            group_sizes = Counter(itemset[:-1] for itemset in level.frequent).values()
            candidate_count += sum(math.comb(group_size, 2) for group_size in group_sizes)
            if candidate_count > MAX_CANDIDATES:  # checked before the next join runs
                raise InputError(
                    f"Itemsets of up to {size + 1} items would make {candidate_count:,} "
                    f"candidates, and the limit is {MAX_CANDIDATES:,}. {RAISE_SUPPORT}"
                )
        for name in ("itemsets_", "rules_", "strong_rules_"):  # cached from an earlier fit
            self.__dict__.pop(name, None)
        return self

    def steps(self) -> Iterator[AprioriLevel]:
        """Yield each level: its candidates, the counts after pruning, and the frequent itemsets."""
        self.check_fitted()
        return iterate_apriori(self.baskets_.items, self.baskets_.count_itemsets, self.min_count_)

    def evaluate_rule(self, antecedent: Any, consequent: Any) -> AssociationRule:
        """Return the support, confidence and lift of one rule, whether or not it is strong.

        Each side is an item or a list of items. `explain` and `plot` take the result.

        >>> shop = Apriori().fit([["tea", "milk"], ["tea", "jam"], ["milk"], ["tea"]])
        >>> rule = shop.evaluate_rule("milk", "tea")
        >>> rule.support, rule.confidence
        (0.25, 0.5)
        """
        self.check_fitted()
        return evaluate_rule(self.baskets_, antecedent, consequent)

    @cached_property
    def itemsets_(self) -> pd.DataFrame:
        """The frequent itemsets."""
        self.check_fitted()
        itemsets = np.fromiter(self.counts_, object)
        counts = np.fromiter(self.counts_.values(), np.intp)
        supports = counts / len(self.baskets_)
        return pd.DataFrame({"itemset": itemsets, "count": counts, "support": supports})

    @property
    def candidate_rule_count_(self) -> int:
        """The number of ways to split a frequent itemset into an antecedent and a consequent."""
        self.check_fitted()
        return sum(2 ** len(itemset) - 2 for itemset in self.counts_)

    def iterate_rules(self, min_confidence: Fraction, stride: int = 1) -> Iterator[AssociationRule]:
        """Yield the rules of every `stride`-th frequent itemset that reach `min_confidence`."""
        if (rule_count := self.candidate_rule_count_) > MAX_CANDIDATE_RULES:
            raise InputError(
                f"The frequent itemsets give {rule_count:,} rules to try, and the limit is "
                f"{MAX_CANDIDATE_RULES:,}. {RAISE_SUPPORT}"
            )
        basket_count = len(self.baskets_)
        for itemset in islice(self.counts_, 0, None, stride):
            yield from generate_rules(itemset, self.counts_, basket_count, min_confidence)

    @cached_property
    def strong_rules_(self) -> list[AssociationRule]:
        """The rules that reach both thresholds, in the order of `rules_`."""
        self.check_fitted()
        rules = list(islice(self.iterate_rules(self.min_confidence_), MAX_STRONG_RULES + 1))
        if len(rules) > MAX_STRONG_RULES:
            raise InputError(
                f"More than {MAX_STRONG_RULES:,} rules are strong, which is the limit. "
                "Raise min_support or min_confidence."
            )
        return sorted(rules, key=lambda rule: (-rule.confidence, -rule.union_count))

    @cached_property
    def rules_(self) -> pd.DataFrame:
        """The rules that reach both thresholds."""
        dtypes = {"antecedent": object, "consequent": object} | dict.fromkeys(MEASURES, float)
        return pd.DataFrame(
            {
                name: np.fromiter(map(attrgetter(name), self.strong_rules_), dtype)
                for name, dtype in dtypes.items()
            }
        )


def _to_min_count(min_support: Any, basket_count: int) -> int:
    if isinstance(min_support, Real) and not isinstance(min_support, bool):
        value = float(min_support)
        if value >= 1 and value % 1 == 0 and (value > 1 or isinstance(min_support, Integral)):
            return int(value)
        if share := _to_fraction(min_support):
            return math.ceil(share * basket_count)
    raise InputError(
        "min_support must be a share of the baskets above 0, such as 0.2 for 20%, or a whole "
        f"number of baskets, such as 2, but it is {min_support!r}."
    )


def _to_fraction(value: Any) -> Fraction | None:
    """Convert 0.07 to 7/100 and 2/3 to 2/3. Return None unless `value` is from 0 to 1."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        return None
    exact = Fraction(str(value))
    simplified = exact.limit_denominator(10**7)
    return simplified if math.isclose(simplified, exact, rel_tol=1e-15) else exact
