"""The working of Apriori: candidates and frequent itemsets level by level, then the rules."""

import heapq
from fractions import Fraction
from itertools import combinations
from typing import Any

from handout_ml.algorithms.apriori import AprioriLevel, AssociationRule, Itemset
from handout_ml.explanations.association_rule import (
    FORMULAS,
    format_itemset,
    format_measure_fractions,
    format_rule,
)
from handout_ml.explanations.dispatch import write_working
from handout_ml.explanations.numbers import format_count, format_subscript
from handout_ml.explanations.page import MAX_ROWS, Working
from handout_ml.models.apriori import Apriori

# Beyond these the working is abridged, and says by how much.
MAX_CANDIDATES = 45  # at one level: every pair of ten items
MAX_CANDIDATE_RULES = 120
SAMPLE_BASKETS = 5


@write_working.register
def write_apriori(model: Apriori, page: Working, query: Any) -> None:
    if query is not None:
        _write_suggestions(model, page, query)
        return
    basket_count = len(model.baskets_)
    page.add_heading("Apriori: frequent itemsets and association rules", 1)
    if not page.brief:
        baskets = model.baskets_.get_first(MAX_ROWS if basket_count <= MAX_ROWS else SAMPLE_BASKETS)
        rows = enumerate((page.format_list(items) for items in baskets), start=1)
        page.add_grid(["basket", "items"], rows)
        page.add_abridged_note(len(baskets), basket_count, "basket")
    if isinstance(share := model.min_support, float) and share <= 1:
        product = page.format_number(share * basket_count)
        page.add_formula("minimum support × N", f"{share:g} × {basket_count}", product)
    page.add_paragraph(
        f"An itemset is frequent if it is in at least {model.min_count_:,} of the "
        f"{basket_count:,} baskets."
    )
    for size, level in enumerate(model.steps(), start=1):
        _write_level(model, page, level, size)
    reason = "has no two itemsets to join" if level.frequent else "is empty"
    page.add_paragraph(f"L{format_subscript(size)} {reason}.", "Stop.")
    _write_rules(model, page)
    _write_answer(model, page)


def _write_level(model: Apriori, page: Working, level: AprioriLevel, size: int) -> None:
    k, previous = format_subscript(size), f"L{format_subscript(size - 1)}"
    page.add_heading(f"Level {size}: itemsets of {format_count(size, 'item')}")
    candidates = format_count(len(level.candidates), "candidate")
    if size == 1:
        page.add_paragraph(f"C₁ has every item: {candidates}. Count the baskets that contain each.")
    elif size == 2:
        page.add_paragraph(
            f"Pair the items of L₁ in every way. C₂ has {candidates}. Count each.", "Join."
        )
    else:
        page.add_paragraph(
            f"Take the union of every two itemsets of {previous} that differ only in their last "
            f"item. C{k} has {candidates}.",
            "Join.",
        )
        page.add_paragraph(
            f"Remove each candidate that has a subset of {size - 1} items that is not in "
            f"{previous}. This removes {len(level.candidates) - len(level.counts):,}, and leaves "
            f"{len(level.counts) or 'none'} to count.",
            "Prune.",
        )
    if not page.brief:
        _write_candidates(model, page, level)

    def format_entry(itemset: Itemset) -> str:
        return format_itemset(itemset) + f": {level.frequent[itemset]}" * page.brief

    frequent = page.format_list(list(level.frequent), format_entry)
    page.add_lines([f"L{k} = {frequent or '∅'}"])


def select_most_common(level: AprioriLevel, count: int) -> list[Itemset]:
    """Return the `count` candidates with the highest counts. Pruned candidates come last."""
    return heapq.nlargest(count, level.candidates, key=lambda c: level.counts.get(c, -1))


def _write_candidates(model: Apriori, page: Working, level: AprioriLevel) -> None:
    selected = set(select_most_common(level, MAX_CANDIDATES))
    shown = [candidate for candidate in level.candidates if candidate in selected]
    rows: list[list[Any]] = []
    for candidate in shown:
        if candidate in level.counts:
            result = "frequent" if candidate in level.frequent else "not frequent"
        else:
            subsets = combinations(candidate, len(candidate) - 1)
            *_, infrequent = (subset for subset in subsets if subset not in model.counts_)
            result = f"pruned: {format_itemset(infrequent)} is not frequent"
        rows.append([format_itemset(candidate), level.counts.get(candidate, ""), result])
    page.add_grid(["candidate", "count", "result"], rows, [c in level.frequent for c in shown])
    plural = "candidates, the most common"
    page.add_abridged_note(len(shown), len(level.candidates), "candidate", plural)


def _write_rules(model: Apriori, page: Working) -> None:
    page.add_heading("Rules")
    if not (rule_count := model.candidate_rule_count_):
        page.add_paragraph("A rule needs a frequent itemset of 2 or more items, and there is none.")
        return
    page.add_lines(f"{measure}(A ⇒ B) = {formula}" for measure, formula in FORMULAS.items())
    page.add_paragraph(
        "Split each frequent itemset into A and B in every way: "
        f"{format_count(rule_count, 'rule')}. A rule is strong if its confidence is at least "
        f"{page.format_exact(float(model.min_confidence_))}."
    )
    if rule_count <= MAX_CANDIDATE_RULES and not page.brief:
        rules, strong_rules = list(model.iterate_rules(Fraction(0))), set(model.strong_rules_)
        rows = [
            [
                format_rule(rule),
                _format_measures(page, rule)["confidence"],
                "strong" if rule in strong_rules else "too low",
            ]
            for rule in rules
        ]
        page.add_grid(["rule", "confidence", "result"], rows, [r in strong_rules for r in rules])
        if strong_rules:
            page.add_heading("The strong rules", 3)
    _write_rule_table(model, page, model.strong_rules_)


def _format_measures(page: Working, rule: AssociationRule) -> dict[str, str]:
    return {
        measure: f"{fraction} = {page.format_number(getattr(rule, measure))}"
        for measure, fraction in format_measure_fractions(rule).items()
    }


def _get_max_shown_rules(model: Apriori) -> int:
    return MAX_CANDIDATE_RULES if model.candidate_rule_count_ <= MAX_CANDIDATE_RULES else MAX_ROWS


def _write_rule_table(model: Apriori, page: Working, rules: list[AssociationRule]) -> None:
    if shown := rules[: _get_max_shown_rules(model)]:
        rows = ([format_rule(rule), *_format_measures(page, rule).values()] for rule in shown)
        page.add_grid(["rule", *FORMULAS], rows)
    plural = "strong rules, those with the highest confidence"
    page.add_abridged_note(len(shown), len(rules), "strong rule", plural)


def _write_answer(model: Apriori, page: Working) -> None:
    rules = model.strong_rules_
    if rules:
        shown = list(map(format_rule, rules[: _get_max_shown_rules(model)]))
        if len(shown) < len(rules):
            shown.append(f"… {len(rules) - len(shown):,} more")
        page.add_answer(f"{format_totals(model)}: {'; '.join(shown)}.")
    elif model.counts_:
        itemsets = page.format_list(list(model.counts_), format_itemset)
        page.add_answer(f"No rule is strong. The frequent itemsets are {itemsets}.")
    else:
        page.add_answer("No itemset is frequent, so no rule is strong.")


def format_totals(model: Apriori) -> str:
    """Format the numbers of frequent itemsets and strong rules."""
    itemsets = format_count(len(model.counts_), "frequent itemset")
    return f"{itemsets} and {format_count(len(model.strong_rules_), 'strong rule')}"


def _write_suggestions(model: Apriori, page: Working, query: Any) -> None:
    basket = model.baskets_.find_itemset(query, "query")
    page.add_heading(f"Apriori: items to suggest for {format_itemset(basket)}", 1)
    page.add_paragraph(
        "Take the strong rules A ⇒ B that have all of A in the basket, and none of B."
    )
    items = set(basket)
    rules = [
        rule
        for rule in model.strong_rules_
        if items.issuperset(rule.antecedent) and items.isdisjoint(rule.consequent)
    ]
    _write_rule_table(model, page, rules)
    suggestions = list(dict.fromkeys(item for rule in rules for item in rule.consequent))
    text = page.format_list(suggestions)
    page.add_answer(f"Suggest {text}." if suggestions else "No strong rule applies.")
