"""The working of one association rule."""

import math
from collections.abc import Iterable
from typing import Any

from handout_ml.algorithms.apriori import AssociationRule
from handout_ml.explanations.dispatch import check_no_query, write_working
from handout_ml.explanations.page import Working

FORMULAS = {
    "support": "count(A ∪ B) / N",
    "confidence": "count(A ∪ B) / count(A)",
    "lift": "confidence(A ⇒ B) / support(B)",
}


@write_working.register
def write_association_rule(rule: AssociationRule, page: Working, query: Any) -> None:
    check_no_query(query, "One association rule")
    page.add_heading(f"The rule {format_rule(rule)}", 1)
    if (rule.antecedent, rule.consequent) != (("A",), ("B",)):
        a, b = format_itemset(rule.antecedent), format_itemset(rule.consequent)
        page.add_paragraph(f"A is the antecedent, {a}. B is the consequent, {b}.")
    page.add_paragraph("count(A ∪ B) is the number of baskets that contain both A and B.")
    if not page.brief:
        _write_contingency_table(rule, page)
    page.add_formula("N", str(rule.basket_count))
    page.add_formula("count(A)", str(rule.antecedent_count))
    page.add_formula("count(B)", str(rule.consequent_count))
    page.add_formula("count(A ∪ B)", str(rule.union_count))
    page.add_heading("Put the counts into the formulas")
    values = {measure: page.format_number(getattr(rule, measure)) for measure in FORMULAS}
    for measure, fraction in format_measure_fractions(rule).items():
        page.add_formula(f"{measure}(A ⇒ B)", FORMULAS[measure], fraction, values[measure])
    if not page.brief:
        page.add_paragraph(_interpret_lift(rule.lift))
    page.add_answer(", ".join(f"{name} = {value}" for name, value in values.items()) + ".")


def _write_contingency_table(rule: AssociationRule, page: Working) -> None:
    _, _, both, with_a, with_b, total = rule
    rows = [
        ["with A", both, with_a - both, with_a],
        ["without A", with_b - both, total - with_a - with_b + both, total - with_a],
        ["total", with_b, total - with_b, total],
    ]
    page.add_grid(["baskets", "with B", "without B", "total"], rows, mark=[[False, True]])


def _interpret_lift(lift: float) -> str:
    if math.isnan(lift):
        return "One side of the rule is in no basket, so a formula divides by 0."
    if lift == 1:
        return "The lift is 1: B is exactly as common in the baskets with A as in all the baskets."
    direction, comparison = ("above", "more") if lift > 1 else ("below", "less")
    return (
        f"The lift is {direction} 1: B is {comparison} common in the baskets with A "
        "than in all the baskets."
    )


def format_measure_fractions(rule: AssociationRule) -> dict[str, str]:
    """Format the support, confidence and lift of `rule` with its counts substituted."""
    confidence = f"{rule.union_count}/{rule.antecedent_count}"
    return {
        "support": f"{rule.union_count}/{rule.basket_count}",
        "confidence": confidence,
        "lift": f"({confidence}) / ({rule.consequent_count}/{rule.basket_count})",
    }


def format_itemset(items: Iterable[Any]) -> str:
    """Format an itemset as {milk, tea}."""
    return f"{{{', '.join(map(str, items))}}}"


def format_rule(rule: AssociationRule) -> str:
    """Format a rule as {tea} ⇒ {milk}."""
    return f"{format_itemset(rule.antecedent)} ⇒ {format_itemset(rule.consequent)}"
