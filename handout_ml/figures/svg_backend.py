"""Write a scene as HTML: an SVG element for each panel, with its title and legend as text."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from html import escape

import numpy as np
from matplotlib.ticker import LogLocator, MaxNLocator

from handout_ml.figures.labels import measure_text, needs_rotated_ticks, resolve_point_labels
from handout_ml.figures.scene import (
    SCALE_COLORS,
    Axis,
    Boxes,
    ColorScale,
    Line,
    Panel,
    Region,
    Scene,
    Text,
)
from handout_ml.figures.style import FONT_SIZE
from handout_ml.figures.svg_marks import (
    PixelTransform,
    escape_text,
    format_click,
    format_key,
    write_layer,
    write_legend_symbol,
    write_mark,
)

TICK_FONT_SIZE = FONT_SIZE - 1
NARROW_TICK_ZOOM = 13 / TICK_FONT_SIZE  # figure.css enlarges the ticks of a narrow figure
MAX_WIDTH = 330  # of a panel with its axes: on a phone, a wider one has text under 9 pixels
MAX_ZOOM = 1.25  # of a panel's natural size
MIN_DIAGRAM_ZOOM = 0.7  # a narrower container scrolls the diagram


def render_html(scene: Scene) -> str:
    """Return the scene's markup, which `static/figure.css` styles."""
    return "".join(_write_panel(panel, index) for index, panel in enumerate(scene.panels))


def _write_panel(panel: Panel, index: int) -> str:
    width, height = panel.get_plot_size()
    axes, (left, top, right, bottom) = _lay_out_axes(panel)
    if (excess := left + width + right - MAX_WIDTH) > 0 and not panel.diagram:
        panel = replace(panel, size=(max(width - excess, width / 2), height))
        width, height = panel.get_plot_size()
        axes, (left, top, right, bottom) = _lay_out_axes(panel)
    transform = PixelTransform(panel.x, panel.y, width, height)
    layers = [write_layer("g", "", axes)]
    for mark in resolve_point_labels(panel, (width, height)):
        markup = write_mark(mark, transform)
        if isinstance(mark, Line | Region | Boxes) and not panel.diagram:
            # A nested svg element clips its content, and needs no document-wide id.
            size = f' width="{width:.1f}" height="{height:.1f}"'
            markup = write_layer("svg", format_key(mark) + size, markup)
        layers.append(markup)
    is_editable = panel.x.column is not None
    area = (
        f'<rect class="hml-area" width="{width:.1f}" height="{height:.1f}"'
        f"{format_click(panel.click, 0)}/>"
    )
    total_width, total_height = left + width + right, top + height + bottom
    min_width = MIN_DIAGRAM_ZOOM * total_width if panel.diagram else 0
    legend = "".join(
        f"<span>{write_legend_symbol(mark)}<bdi>{escape(mark.label)}</bdi></span>"
        for mark in panel.get_legend_entries()
    )
    return (
        f'<div class="hml-panel" data-panel="{index}"{" data-editable" * is_editable} '
        f'style="--width:{total_width:.0f}px;--max-width:{MAX_ZOOM * total_width:.0f}px">'
        f'<div class="hml-title">{escape_text(panel.title)}</div><div class="hml-scroll">'
        f'<svg viewBox="{-left:.1f} {-top:.1f} {total_width:.1f} {total_height:.1f}" '
        f'font-size="{FONT_SIZE}" style="min-width:{min_width:.0f}px">'
        f"{area}{''.join(layers)}</svg></div>"
        f'<div class="hml-legend">{legend}</div>{_write_color_bar(panel.color_scale)}'
        f'<div class="hml-notes">{escape_text(" ".join(panel.notes))}</div></div>'
    )


def _lay_out_axes(panel: Panel) -> tuple[str, tuple[float, ...]]:
    """Return the result of `_write_axes`, with margins that also hold the panel's texts."""
    transform = PixelTransform(panel.x, panel.y, *panel.get_plot_size())
    axes, (left, top, right, bottom) = _write_axes(transform, 2.0 if panel.diagram else 10.0)
    for mark in panel.marks:
        if isinstance(mark, Text) and not panel.diagram:
            text_width = measure_text(mark.text, mark.size, mark.bold)
            start = transform.width * float(panel.x.to_fraction(mark.x)) + mark.offset[0]
            start -= text_width * {"start": 0, "middle": 0.5, "end": 1}[mark.anchor]
            left, right = max(left, -start), max(right, start + text_width - transform.width)
    return axes, (left, top, right, bottom)


@lru_cache(maxsize=16)
def _write_axes(transform: PixelTransform, min_margin: float) -> tuple[str, tuple[float, ...]]:
    """Return the markup of both axes, and the margins that it needs: left, top, right, bottom."""
    x_axis, y_axis, width, height = transform
    parts, strokes = [], []
    left = top = right = bottom = min_margin
    if y_axis.visible:
        ticks = _get_ticks(y_axis, height / 45)
        for value, text in ticks:
            y = height * (1 - float(y_axis.to_fraction(value)))
            strokes.append(f"M0 {y:.1f}h-4")
            parts.append(_write_text(-7, y, text, 'text-anchor="end"'))
        strokes.append(f"M0 0V{height:.1f}")
        left = max(24, NARROW_TICK_ZOOM * _measure_widest(ticks)) + 10 + 18 * bool(y_axis.label)
        parts.append(_write_axis_label(9 - left, height / 2, y_axis.label, -90))
    if x_axis.visible:
        ticks = _get_ticks(x_axis, width / 45)
        positions = width * x_axis.to_fraction([value for value, _ in ticks])
        is_rotated = needs_rotated_ticks(ticks, np.abs(np.diff(positions)).min(initial=width))
        for x, (_, text) in zip(positions, ticks, strict=True):
            strokes.append(f"M{x:.1f} {height:.1f}v4")
            if is_rotated:
                parts.append(_write_text(x, height + 7, text, 'text-anchor="end"', -90))
            else:
                parts.append(_write_text(x, height + 13, text, 'text-anchor="middle"'))
                right = max(right, x + measure_text(text, TICK_FONT_SIZE) / 2 - width)
        strokes.append(f"M0 {height:.1f}H{width:.1f}")
        bottom = (
            10
            + (NARROW_TICK_ZOOM * _measure_widest(ticks) if is_rotated else 12)
            + 18 * bool(x_axis.label)
        )
        parts.append(_write_axis_label(width / 2, height + bottom - 9, x_axis.label, 0))
    markup = (
        f'<g class="hml-axes" font-size="{TICK_FONT_SIZE}" aria-hidden="true">'
        f'<path d="{"".join(strokes)}"/>{"".join(parts)}</g>'
    )
    return markup, (left, top, right, bottom)


def _write_text(x: float, y: float, text: str, attributes: str, degrees: float = 0) -> str:
    transform = f"translate({x:.1f} {y:.1f})" + (f"rotate({degrees})" if degrees else "")
    return f'<text transform="{transform}" {attributes}>{escape_text(text)}</text>'


def _write_axis_label(x: float, y: float, label: str, degrees: float) -> str:
    return _write_text(x, y, label, f'text-anchor="middle" font-size="{FONT_SIZE}"', degrees)


def _measure_widest(ticks: Sequence[tuple[float, str]]) -> float:
    return max((measure_text(text, TICK_FONT_SIZE) for _, text in ticks), default=0)


def _get_ticks(axis: Axis, max_count: float) -> Sequence[tuple[float, str]]:
    if axis.ticks is not None:
        return axis.ticks
    low, high = sorted([axis.low, axis.high])
    return _compute_ticks(low, high, max(2, round(max_count)), axis.integer, axis.log)


@lru_cache(maxsize=64)
def _compute_ticks(
    low: float, high: float, max_count: int, integer: bool, log: bool
) -> list[tuple[float, str]]:
    linear_locator = MaxNLocator(max_count, steps=[1, 2, 2.5, 5, 10], integer=integer)
    values = (LogLocator(numticks=max_count) if log else linear_locator).tick_values(low, high)
    noise = 0 if log else 1e-9 * (high - low)
    values = [0 if abs(value) < noise else value for value in values if low <= value <= high]
    return [(value, f"{value:,.10g}".replace("-", "−")) for value in values]


def _write_color_bar(scale: ColorScale | None) -> str:
    if scale is None:
        return ""
    ticks = [(scale.low, f"{scale.low:g}")]
    if scale.high > scale.low:
        ticks = _compute_ticks(scale.low, scale.high, 4, False, False)
    span = scale.high - scale.low or 1
    labels = "".join(
        f'<span style="left:{(value - scale.low) / span:.1%}">{text}</span>'
        for value, text in ticks
    )
    return (
        f'<div class="hml-color-bar"><bdi>{escape(scale.label)}</bdi>'
        f'<div style="background:linear-gradient(90deg,{",".join(SCALE_COLORS[::7])})">'
        f"{labels}</div></div>"
    )
