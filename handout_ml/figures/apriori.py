"""The figures of Apriori: the candidates of each level, or the rules by two of their measures."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from handout_ml.algorithms.apriori import AprioriLevel
from handout_ml.errors import InputError
from handout_ml.explanations.apriori import select_most_common
from handout_ml.explanations.association_rule import format_itemset
from handout_ml.explanations.numbers import format_count, format_number
from handout_ml.figures.dispatch import View, build_scene
from handout_ml.figures.labels import measure_text, shorten_name
from handout_ml.figures.projection import MAX_POINTS
from handout_ml.figures.scene import (
    Axis,
    Boxes,
    Mark,
    Panel,
    Points,
    Scene,
    Text,
    create_diagram,
    create_segments,
)
from handout_ml.figures.style import FOREGROUND, GRAY, SECONDARY, get_color
from handout_ml.models.apriori import MEASURES, Apriori
from handout_ml.validation import find_name

# The layout of the levels, in pixels.
DIAGRAM_SIZE = (330, 500)
LINE_HEIGHT, BOX_HEIGHT, PADDING, TEXT_SIZE = 22, 18, 4, 11
MAX_LINES = 5  # of candidates, at one level
MAX_CANDIDATES_PER_LINE = 20

BOX_STYLES: dict[str, dict[str, Any]] = {
    "frequent": {"color": get_color(0), "opacity": 0.25, "edge": get_color(0)},
    "not frequent": {"color": GRAY, "opacity": 0, "edge": GRAY},
    "pruned": {"color": get_color(1), "opacity": 0.25, "edge": get_color(1)},
}


@build_scene.register
def build_apriori_scene(model: Apriori, view: View) -> Scene:
    """Return the levels or, if `view.features` names two measures, a scatter plot of the rules."""
    if view.features is None:
        panel = _create_levels_panel(model, *(view.size or DIAGRAM_SIZE))
        return Scene([panel], "The candidates of each level: frequent, not frequent or pruned.")
    if not len(view.features) == len(set(view.features)) == 2:
        raise InputError(f"features must name two of {MEASURES}, but it is {view.features!r}.")
    measures = [find_name(name, MEASURES, "measure") for name in view.features]
    alt = f"A point for each rule, by its {' and '.join(measures)}, with dashed thresholds."
    return Scene([_create_rules_panel(model, measures)], alt)


def _create_levels_panel(model: Apriori, width: float, max_height: float) -> Panel:
    levels = list(model.steps())
    marks: list[Mark] = []
    y = LINE_HEIGHT / 2
    for size, level in enumerate(levels, start=1):
        pruned_count = len(level.candidates) - len(level.counts)
        parts = [
            f"{len(level.frequent):,} frequent",
            f"{len(level.counts) - len(level.frequent):,} not frequent",
            *[f"{pruned_count:,} pruned"] * bool(pruned_count),
        ]
        marks.append(Text(0, y, f"Level {size}: {', '.join(parts)}", anchor="start", bold=True))
        # A level that needs fewer lines than its share leaves the rest to the later levels.
        free_lines = (max_height - y) / LINE_HEIGHT / (len(levels) - size + 1) - 1
        max_lines = int(np.clip(free_lines, 1, MAX_LINES))
        boxes, y = _lay_out_candidates(level, y + LINE_HEIGHT, width, max_lines)
        marks += boxes
        y += LINE_HEIGHT + PADDING
    itemsets = format_count(len(model.counts_), "frequent itemset")
    baskets = format_count(len(model.baskets_), "basket")
    title = f"{itemsets}: in at least {model.min_count_:,} of {baskets}"
    return create_diagram(marks, width, y - LINE_HEIGHT / 2, title=title)


def _lay_out_candidates(
    level: AprioriLevel, y: float, width: float, max_lines: int
) -> tuple[list[Mark], float]:
    """Return boxes in lines from `y` down, most common first, and the y of the last line."""
    marks: list[Mark] = []
    x, line_count = 1.0, 1
    for index, candidate in enumerate(
        select_most_common(level, max_lines * MAX_CANDIDATES_PER_LINE)
    ):
        is_pruned = candidate not in level.counts
        status = (
            "frequent" if candidate in level.frequent else "pruned" if is_pruned else "not frequent"
        )
        text = shorten_name(format_itemset(candidate), int(width / 9))
        text += "" if is_pruned else f": {level.counts[candidate]:,}"
        box_width = measure_text(text, TEXT_SIZE) + 2 * PADDING
        remaining_count = len(level.candidates) - index
        remainder = f"+ {remaining_count:,} more"
        reserved = measure_text(remainder, TEXT_SIZE) + PADDING if remaining_count > 1 else 0
        if x + box_width > width and line_count < max_lines:
            x, y, line_count = 1.0, y + LINE_HEIGHT, line_count + 1
        if index and line_count == max_lines and x + box_width + reserved > width:
            marks.append(Text(x, y, remainder, anchor="start", color=SECONDARY, size=TEXT_SIZE))
            break
        bounds = x, y - BOX_HEIGHT / 2, x + box_width, y + BOX_HEIGHT / 2
        color = FOREGROUND if status == "frequent" else SECONDARY
        marks.append(Boxes(bounds, label=status, **BOX_STYLES[status]))
        marks.append(Text(x + box_width / 2, y, text, color=color, size=TEXT_SIZE))
        x += box_width + PADDING
    return marks, y


def _create_rules_panel(model: Apriori, measures: Sequence[str]) -> Panel:
    rule_count, min_confidence = model.candidate_rule_count_, float(model.min_confidence_)
    rules = list(model.iterate_rules(Fraction(0), stride=rule_count // MAX_POINTS + 1))
    values = {name: np.array([getattr(rule, name) for rule in rules]) for name in MEASURES}
    xy = np.column_stack([values[name] for name in measures])
    is_strong, is_positive = values["confidence"] >= min_confidence, values["lift"] > 1
    size = 9 if len(rules) <= 60 else 6
    groups = [
        ("confidence too low", ~is_strong, GRAY, "cross"),
        ("strong, lift > 1", is_strong & is_positive, get_color(0), "circle"),
        ("strong, lift ≤ 1", is_strong & ~is_positive, get_color(1), "triangle"),
    ]
    marks: list[Mark] = [
        Points(xy[mask], color=color, marker=marker, size=size, label=label)
        for label, mask, color, marker in groups
    ]
    min_support = model.min_count_ / len(model.baskets_)
    thresholds = {"support": min_support, "confidence": min_confidence, "lift": 1}
    min_ranges = {"support": min_support, "confidence": 1, "lift": 2}
    x, y = (Axis(0, 1.05 * values[name].max(initial=min_ranges[name]), name) for name in measures)
    x_threshold, y_threshold = (thresholds[name] for name in measures)
    starts, ends = (
        [(x_threshold, 0), (0, y_threshold)],
        [(x_threshold, y.high), (x.high, y_threshold)],
    )
    marks.append(create_segments(starts, ends, dash="dashed", width=1, name="thresholds"))
    counts = f"{len(model.strong_rules_):,} of {format_count(rule_count, 'rule')}"
    title = f"Confidence ≥ {format_number(min_confidence)} in {counts}"
    notes = [f"({len(rules):,} of {rule_count:,} rules drawn)"] * (len(rules) < rule_count)
    return Panel(marks, x, y, title=title, notes=notes)
