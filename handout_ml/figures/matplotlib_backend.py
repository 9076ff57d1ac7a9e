"""Draw a scene on matplotlib axes."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import ListedColormap, Normalize, to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.transforms import offset_copy

from handout_ml.figures.axes import (
    PIXELS_PER_INCH,
    add_axes_grid,
    escape_mathtext,
    get_root_figure,
    measure_axes,
)
from handout_ml.figures.fonts import apply_fallback_fonts
from handout_ml.figures.labels import measure_text, needs_rotated_ticks, resolve_point_labels
from handout_ml.figures.scene import (
    SCALE_COLORS,
    Boxes,
    Line,
    Mark,
    Panel,
    Points,
    Region,
    Scene,
    Text,
)
from handout_ml.figures.style import BACKGROUND, MARKER_VERTICES, SECONDARY

POINTS_PER_PIXEL = 0.75
MAX_FIGURE_WIDTH = 11  # inches
LINE_STYLES = {"solid": "-", "dashed": "--", "dotted": ":"}
ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}


def draw_scene(scene: Scene, figure: Figure) -> list[Axes]:
    """Resize the empty `figure` to suit `scene`, draw on it, and return each panel's axes."""
    sizes = []
    for panel in scene.panels:
        width, height = np.array(panel.size) / PIXELS_PER_INCH
        if panel.diagram:
            title_width = measure_text(panel.title, 15) / PIXELS_PER_INCH
            sizes.append((max(width, min(title_width, 6)) + 0.2, height + 0.8))
        else:
            zoom = 1.3 if len(scene.panels) == 1 else 1.05
            sizes.append((zoom * width + 1.2, zoom * height + 1))
    widths, heights = zip(*sizes, strict=True)
    figure.set_size_inches(min(sum(widths), MAX_FIGURE_WIDTH), max(heights))
    axes = list(add_axes_grid(figure, len(widths), width_ratios=widths))
    # A diagram measures its axes, so it is drawn after the panels that affect the layout.
    for panel, ax in sorted(zip(scene.panels, axes, strict=True), key=lambda pair: pair[0].diagram):
        draw_panel(panel, ax)
    return axes


def draw_panel(panel: Panel, ax: Axes) -> None:
    """Draw `panel` on `ax`. Each artist's gid is the name of its mark."""
    width, height = measure_axes(ax)
    # The layout pass widens a diagram's axes, because they have no labels.
    title_width = width * (1.25 if panel.diagram else 1)
    title = "\n".join(textwrap.wrap(panel.title, max(30, int(title_width / 6.6))))
    ax.set_title(escape_mathtext(title), fontsize=11, y=1)
    line_length = max(40, int(width / 7.5))
    notes = [line for note in panel.notes for line in textwrap.wrap(note, line_length)]
    _configure_axes(panel, ax, notes, width)
    _draw_legend(panel.get_legend_entries(), ax, width)
    if scale := panel.color_scale:
        colors = ScalarMappable(Normalize(scale.low, scale.high), ListedColormap(SCALE_COLORS))
        bar_axes = ax.inset_axes((1.03, 0, 0.035, 1))
        get_root_figure(ax).colorbar(colors, cax=bar_axes, label=escape_mathtext(scale.label))
        bar_axes.tick_params(labelsize=9)
    zoom = 1.0
    if panel.diagram:
        apply_fallback_fonts(get_root_figure(ax))
        width, height = measure_axes(ax, run_layout=True)
        zoom = min(1, width / panel.size[0], height / panel.size[1])
        margin = (width / zoom - panel.size[0]) / 2
        ax.set(xlim=(-margin, panel.size[0] + margin), ylim=(height / zoom, 0))
    plot_size = replace(panel, size=(width, height)).get_plot_size()
    for index, mark in enumerate(resolve_point_labels(panel, plot_size)):
        # Between matplotlib's defaults for collections and lines, so a caller's lines are on top.
        options = {"zorder": 1 + index / 1e6, "gid": mark.name or None}
        for artist in _draw_mark(mark, ax, zoom * POINTS_PER_PIXEL):
            artist.set(**options, in_layout=isinstance(mark, Text) and not panel.diagram)
            if panel.diagram:
                artist.set_clip_on(False)
    apply_fallback_fonts(get_root_figure(ax))


def _configure_axes(panel: Panel, ax: Axes, notes: list[str], width: float) -> None:
    for axis, name, spine in [(panel.x, "x", "bottom"), (panel.y, "y", "left")]:
        target = getattr(ax, f"{name}axis")
        if axis.log:
            ax.set(**{f"{name}scale": "log"})
        if not axis.visible:
            target.set_ticks([])
            ax.spines[spine].set_visible(False)
        elif axis.ticks is not None:
            texts = [escape_mathtext(text) for _, text in axis.ticks]
            target.set_ticks([value for value, _ in axis.ticks], texts)
        elif axis.integer and not axis.log:
            target.get_major_locator().set_params(integer=True)
        ax.set(**{f"{name}lim": (axis.low, axis.high)})
    if panel.x.ticks:
        positions = width * panel.x.to_fraction([value for value, _ in panel.x.ticks])
        if needs_rotated_ticks(panel.x.ticks, np.abs(np.diff(positions)).min(initial=width)):
            ax.tick_params("x", labelrotation=90)
    ax.set_xlabel(escape_mathtext("\n".join(filter(None, [panel.x.label, *notes]))))
    ax.set_ylabel(escape_mathtext(panel.y.label))
    ax.set_aspect(panel.aspect or "auto")


def _draw_mark(mark: Mark, ax: Axes, scale: float) -> Sequence[Artist]:
    """Add the artists of `mark` to `ax`. `scale` converts pixels to points."""
    match mark:
        case Points():
            marker, diameter = _create_marker(mark.marker)
            colors = mark.color if isinstance(mark.color, str) else list(mark.color)
            edge_width = 1.4 if mark.hollow else min(1, np.max(mark.size, initial=0) / 12)
            points = ax.scatter(
                mark.xy[:, 0],
                mark.xy[:, 1],
                s=(np.asarray(mark.size) * diameter * scale) ** 2,
                marker=marker,
                facecolors="none" if mark.hollow else colors,
                edgecolors=colors if mark.hollow else mark.edge or "none",
                linewidths=edge_width * scale,
            )
            return [points]
        case Line():
            artists: list[Artist] = [
                ax.add_line(Line2D(*mark.xy.T, **_get_line_style(mark, scale)))
            ]
            xy = mark.xy[np.isfinite(mark.xy).all(axis=1)]
            if mark.arrow and len(xy) > 1:
                head = {"arrowstyle": "-|>", "color": mark.color, "shrinkA": 0, "shrinkB": 0}
                tail = xy[-1] + 0.05 * (xy[-2] - xy[-1])
                artists.append(ax.annotate("", tuple(xy[-1]), tuple(tail), arrowprops=head))
            return artists
        case Region():
            rings = [Path(np.vstack([ring, ring[:1]]), closed=True) for ring in mark.rings]
            patch = PathPatch(Path.make_compound_path(*rings), **_get_fill_style(mark), lw=scale)
            return [ax.add_artist(patch)]
        case Boxes():
            vertices = mark.bounds[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 4, 2)
            boxes = PolyCollection(vertices, **_get_fill_style(mark), lw=mark.edge_width * scale)
            return [ax.add_collection(boxes, autolim=False)]
        case Text():
            dx, dy = np.multiply(mark.offset, scale)
            text = ax.text(
                mark.x,
                mark.y,
                escape_mathtext(mark.text),
                transform=offset_copy(ax.transData, get_root_figure(ax), dx, dy, "points"),
                ha=ALIGNMENTS[mark.anchor],
                va="center_baseline",
                color=mark.color,
                snap=False,  # snapping drops strokes of an outlined E or F
                fontsize=mark.size * scale,
                fontweight="bold" if mark.bold else "normal",
                path_effects=[withStroke(linewidth=2.4, foreground=BACKGROUND)] * mark.halo,
            )
            return [text]
    return []


def _create_marker(name: str) -> tuple[MarkerStyle, float]:
    """Return the marker, and the factor that undoes matplotlib's normalization of its size."""
    if name == "circle":
        return MarkerStyle("o"), 1
    vertices = MARKER_VERTICES[name]
    path = Path(np.vstack([vertices, vertices[:1]]), closed=True)
    return MarkerStyle(path), np.abs(vertices).max()


def _get_line_style(mark: Line, scale: float) -> dict[str, Any]:
    style = {"color": mark.color, "alpha": mark.opacity, "linestyle": LINE_STYLES[mark.dash]}
    return style | {"linewidth": mark.width * scale}


def _get_fill_style(mark: Region | Boxes) -> dict[str, Any]:
    return {"facecolor": to_rgba(mark.color, mark.opacity), "edgecolor": mark.edge or "none"}


def _create_legend_symbol(mark: Mark) -> Artist:
    match mark:
        case Points():
            marker, diameter = _create_marker(mark.marker)
            color = mark.color if isinstance(mark.color, str) else SECONDARY
            size = np.clip(np.max(mark.size, initial=0), 9, 13) * diameter * POINTS_PER_PIXEL
            face, edge = ("none", color) if mark.hollow else (color, mark.edge or "none")
            return Line2D([], [], linestyle="", marker=marker, ms=size, mfc=face, mec=edge, mew=0.7)
        case Line():
            return Line2D([], [], **_get_line_style(mark, POINTS_PER_PIXEL))
        case Region() | Boxes():
            return Patch(**_get_fill_style(mark))
    return Line2D([], [], linestyle="")


def _draw_legend(entries: Sequence[Mark], ax: Axes, width: float) -> None:
    """Draw the legend under the x label, in as few rows as fit in `width` pixels."""
    if not entries:
        return
    widths = [44 + measure_text(entry.label) for entry in entries]
    column_counts = [
        count
        for count in range(1, len(widths) + 1)
        if sum(map(max, np.array_split(widths, count))) <= 1.12 * width
    ]
    row_count = math.ceil(len(entries) / max(column_counts, default=1))
    is_rotated = ax.xaxis.get_tick_params().get("rotation")
    tick_heights = [measure_text(tick.get_text(), 9) for tick in ax.get_xticklabels() if is_rotated]
    offset = 10 + max(tick_heights, default=10) + 12 * len(ax.get_xlabel().splitlines())
    ax.legend(
        [_create_legend_symbol(entry) for entry in entries],
        [escape_mathtext(entry.label) for entry in entries],
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=offset_copy(ax.transAxes, get_root_figure(ax), y=-offset, units="points"),
        ncols=math.ceil(len(entries) / row_count),
        frameon=False,
        fontsize=9,
        handlelength=1.6,
        handletextpad=0.4,
        columnspacing=1.2,
    )
