"""The figure of one vote: a stacked bar for each class, or the numbers around their mean."""

from typing import Any

import numpy as np

from handout_ml.explanations.numbers import format_number
from handout_ml.figures.dispatch import View, build_scene
from handout_ml.figures.labels import create_category_ticks, shorten_name
from handout_ml.figures.scene import (
    Axis,
    Line,
    Mark,
    Panel,
    Points,
    Scene,
    Text,
    create_axis,
    create_bars,
    create_segments,
)
from handout_ml.figures.style import BACKGROUND, GRAY, get_color
from handout_ml.models.tally import Tally
from handout_ml.validation import get_label_order

MAX_BARS = 8  # with more classes, those with the largest totals are drawn
MAX_OUTLINED_VOTERS = 40
MIN_LABELLED_SHARE = 0.06  # a smaller share of the vote has no room for the voter's name


@build_scene.register
def build_tally_scene(result: Tally, view: View | None = None) -> Scene:
    """Return the scene of one vote."""
    return Scene([create_tally_panel(result)], "Each voter's part in the vote, and the result.")


def create_tally_panel(result: Tally, width: float = 320) -> Panel:
    """Return the panel of one vote, `width` pixels wide."""
    if result.kind == "numbers":
        return _create_mean_panel(result, width)
    totals = result.totals
    shown = np.sort(np.argsort(-totals, kind="stable")[:MAX_BARS])
    max_length = max(5, int(width / 9 / len(shown)))
    # A class has the colour that a model's regions give it, which follows scikit-learn's order.
    color_indices = get_label_order(result.classes[::-1])
    edge = BACKGROUND if len(result.voters) <= MAX_OUTLINED_VOTERS else None
    marks: list[Mark] = []
    for x, i in enumerate(shown):
        shares = result.weights * result.votes[:, i]
        bases, color = shares.cumsum() - shares, get_color(color_indices[i])
        style: dict[str, Any] = {"color": color, "opacity": 0.5, "edge": edge, "name": "shares"}
        marks.append(create_bars(x, shares[shares > 0], bases[shares > 0], 0.84, **style))
        marks += [
            Text(x, base + share / 2, shorten_name(voter, max_length))
            for voter, share, base in zip(result.voters, shares, bases, strict=True)
            if share >= MIN_LABELLED_SHARE
        ]
        marks.append(Text(x, totals[i], format_number(totals[i]), bold=True, offset=(0, 10)))
    ticks = create_category_ticks(result.classes[shown].tolist())
    outcome = "Winner of a tie" if result.tied else "Winner"
    return Panel(
        marks,
        Axis(-0.6, len(shown) - 0.4, "class", ticks=ticks),
        Axis(0, 1.09, "share of the vote"),
        title=f"{outcome}: {shorten_name(result.prediction)}, total {format_number(totals.max())}",
        notes=[f"(The {len(shown)} largest of {len(totals)} totals)"] * (len(shown) < len(totals)),
        size=(width, 260),
    )


def _create_mean_panel(result: Tally, width: float) -> Panel:
    mean, voter_count = result.prediction, len(result.voters)
    xy = np.column_stack([result.votes, np.arange(voter_count)])
    y = Axis(voter_count - 0.4, -0.6, "voter", ticks=create_category_ticks(result.voters, 12))
    diameters = np.sqrt(12 + 1000 * result.weights)
    marks = [
        create_segments(xy * (0, 1) + (mean, 0), xy, color=GRAY, width=1),
        Line([(mean, y.low), (mean, y.high)], dash="dashed", width=1.2, name="mean"),
        Points(xy, color=get_color(0), size=diameters, name="votes"),
    ]
    return Panel(
        marks,
        create_axis(result.votes, "prediction", 0.15),
        y,
        title=f"The weighted mean is {format_number(mean)}",
        notes=["(A dot's area shows its weight)"],
        size=(width, np.clip(45 * voter_count, 140, 360)),
    )
