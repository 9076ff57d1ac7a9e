"""The explorer of Apriori: the minimum support and the minimum confidence."""

import heapq

from sklearn.base import clone

from handout_ml.errors import InputError
from handout_ml.explanations.apriori import format_totals
from handout_ml.explanations.association_rule import format_rule
from handout_ml.figures.apriori import build_apriori_scene
from handout_ml.figures.dispatch import View
from handout_ml.figures.scene import Scene
from handout_ml.models.apriori import MEASURES, Apriori
from handout_ml.widgets.controls import create_float_slider, create_int_slider
from handout_ml.widgets.explorer import Explorer
from handout_ml.widgets.explorers.dispatch import build_explorer
from handout_ml.widgets.state import NumbersPage, State

MAX_CANDIDATES = 10_000  # the support slider stops where there would be more pairs, or rules
MAX_LISTED_RULES = 6


@build_explorer.register
def _build_apriori_explorer(model: Apriori, view: View) -> Explorer:
    initial = clone(model).fit(getattr(model, "baskets_", None) if view.X is None else view.X)
    baskets, count = initial.baskets_, initial.min_count_
    low, high = _find_lowest_support(initial), max(int(baskets.item_counts.max()), count)
    controls = {
        "support": create_int_slider("support (baskets)", count, low, high),
        "confidence": create_float_slider("confidence", float(initial.min_confidence_), 0, 1),
    }

    def render_scene(state: State, page: NumbersPage) -> Scene:
        fitted = Apriori(state["support"], state["confidence"]).fit(baskets)
        share = page.format_number(state["support"] / len(baskets))
        page.add_formula("minimum support", f"{state['support']}/{len(baskets)}", share)
        page.add_paragraph(f"{format_totals(fitted)}.")
        rules = heapq.nlargest(MAX_LISTED_RULES, fitted.strong_rules_, key=lambda rule: rule.lift)
        for rule in rules:  # lines wrap on a narrow screen, where a table would be clipped
            values = (f"{name} {page.format_number(getattr(rule, name))}" for name in MEASURES)
            page.add_lines([format_rule(rule), f"  {', '.join(values)}"])
        plural = "strong rules, those with the highest lift"
        page.add_abridged_note(len(rules), len(fitted.strong_rules_), "strong rule", plural)
        return build_apriori_scene(fitted, view)

    return Explorer(controls, render_scene)


def _find_lowest_support(model: Apriori) -> int:
    """Return a count, at most the model's own, down to which the sliders respond at once."""
    count, item_counts = model.min_count_, model.baskets_.item_counts
    while count > 1:
        lower_count = count * 2 // 3
        if (item_counts >= lower_count).sum() ** 2 > 2 * MAX_CANDIDATES:
            break
        try:
            if Apriori(lower_count).fit(model.baskets_).candidate_rule_count_ > MAX_CANDIDATES:
                break
        except InputError:  # too many candidates
            break
        count = lower_count
    return count
