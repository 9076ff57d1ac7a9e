"""Create and measure matplotlib axes in the course's style."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from handout_ml.bidi import isolate_rtl
from handout_ml.errors import InputError, check_count
from handout_ml.figures.style import BACKGROUND, COLORS, GRAY

DEFAULT_SIZE = (6.0, 4.6)  # inches
PIXELS_PER_INCH = 96
ISOLATE_REPLACEMENTS = str.maketrans("\u2068\u2069", "\u200e\u200e")


def panels(columns: int = 1, rows: int = 1, size: tuple[float, float] | None = None) -> Any:
    """Create a figure in the course's style. Return its one Axes, or a flat array of them."""
    from matplotlib import pyplot  # slow to import, and explorers do not need it

    check_count("columns", columns)
    check_count("rows", rows)
    if size is None:
        size = DEFAULT_SIZE if columns * rows == 1 else (min(4.6 * columns, 10.5), 3.9 * rows)
    axes = add_axes_grid(pyplot.figure(figsize=size), columns, rows)
    return axes[0] if len(axes) == 1 else axes


def add_axes_grid(figure: Figure, columns: int, rows: int = 1, **grid_options: Any) -> Any:
    """Add a grid of styled axes to `figure`, and return them as a flat array."""
    figure.set_facecolor(BACKGROUND)
    figure.set_layout_engine("constrained", wspace=0.05, hspace=0.05)
    axes = figure.subplots(rows, columns, squeeze=False, **grid_options).ravel()
    for ax in axes:
        ax.set_prop_cycle(color=COLORS)
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[["left", "bottom"]].set_color(GRAY)
        ax.tick_params(color=GRAY, labelsize=9)
        ax.locator_params(nbins=6)
    return axes


def check_axes(ax: Any) -> None:
    """Reject an `ax` that is neither None nor one Axes."""
    if ax is not None and not isinstance(ax, Axes):
        raise InputError(
            f"ax must be one panel, not {ax!r:.40}. After left, right = panels(2), pass ax=left. "
            "A query or features must be passed by name."
        )


def get_root_figure(ax: Axes) -> Figure:
    """Return the figure that holds `ax`."""
    figure = ax.get_figure(root=True)
    assert figure is not None
    return figure


def measure_axes(ax: Axes, run_layout: bool = False) -> tuple[float, float]:
    """Return the width and height of `ax` in CSS pixels, after a layout pass if `run_layout`."""
    figure = get_root_figure(ax)
    if run_layout and (engine := figure.get_layout_engine()):
        engine.execute(figure)
    width, height = ax.get_position(original=True).size * figure.get_size_inches()
    return PIXELS_PER_INCH * width, PIXELS_PER_INCH * height


def escape_mathtext(value: Any) -> str:
    """Return text that matplotlib draws literally, and does not parse as mathematics."""
    # The default font lacks the isolate characters. Left-to-right marks have the same effect here.
    return isolate_rtl(str(value)).translate(ISOLATE_REPLACEMENTS).replace("$", r"\$")
