"""Draw a notebook's pictures again for a phone: narrow, with the panels one above another.

The notebook runs with `hml.panels`, `plot`, `scatter` and `show` replaced. So the package lays out
each tree, title and legend for the narrow axes, and the cell's own matplotlib calls still apply.
"""

import math
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import combinations
from typing import Any
from unittest.mock import patch

from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import offset_copy
from PIL import Image, ImageOps

import handout_ml
from handout_ml.figures import plot
from handout_ml.figures.axes import DEFAULT_SIZE, PIXELS_PER_INCH, panels
from handout_ml.figures.dispatch import View, build_scene
from handout_ml.figures.fonts import apply_fallback_fonts
from handout_ml.figures.matplotlib_backend import draw_panel
from handout_ml.figures.scatter import scatter

PIXEL_RATIO = 2  # image pixels for each CSS pixel
MAX_PLOT_SIZE = (340, 700)  # CSS pixels
IMAGE_MARGIN = 8  # image pixels
ANNOTATION_SIZES = [9, 8, 7]  # points

# In inches
FIGURE_WIDTH = 3.8  # a screen of 360 px shows this at 90%
MAX_PAIRED_WIDTH = 2.6  # panels that are narrower than this are drawn two to a row
MAX_PANEL_HEIGHT = 4.2
DECORATION_HEIGHT = 1.3  # of a panel's title, x axis and legend

MAX_LINE_LENGTH = 39  # characters of 11 points, in a full-width panel
MAX_SLANTED_TICK_COUNT = 8


def create_stacked_panels(
    columns: int = 1, rows: int = 1, size: tuple[float, float] | None = None
) -> Any:
    """Replace `hml.panels`: return the same number of axes, in a narrow figure."""
    width, height = (size[0] / columns, size[1] / rows) if size else DEFAULT_SIZE
    column_count = 2 if width < MAX_PAIRED_WIDTH else 1
    row_count = math.ceil(columns * rows / column_count)
    # The height shrinks less than the width does, because the text keeps its size.
    height *= min(1, math.sqrt(FIGURE_WIDTH / column_count / width))
    return panels(
        column_count, row_count, (FIGURE_WIDTH, row_count * min(height, MAX_PANEL_HEIGHT))
    )


def plot_on_narrow_figure(
    subject: Any, X: Any = None, y: Any = None, ax: Any = None, **options: Any
) -> Axes:
    """Replace `hml.plot`: without `ax`, draw on a narrow figure."""
    if ax is not None:
        return plot(subject, X, y, ax, **options)
    (panel,) = build_scene(subject, View(X, y, size=MAX_PLOT_SIZE, **options)).panels
    ax = panels(size=(FIGURE_WIDTH, panel.get_plot_size()[1] / PIXELS_PER_INCH + DECORATION_HEIGHT))
    draw_panel(panel, ax)
    return ax


def scatter_on_narrow_figure(X: Any, y: Any = None, ax: Any = None, **options: Any) -> Axes:
    """Replace `hml.scatter`: without `ax`, draw on a narrow figure."""
    return scatter(X, y, ax or create_stacked_panels(), **options)


def wrap_labels(ax: Axes) -> None:
    """Wrap the title and the axis labels of `ax` to the width of its column, in even lines."""
    for label in (ax.title, ax.xaxis.label, ax.yaxis.label):
        text = label.get_text()
        max_length = int(MAX_LINE_LENGTH * 11 / label.get_fontsize()) // ax.get_gridspec().ncols
        if any(len(line) > max_length for line in text.splitlines()):
            line_count = len(textwrap.wrap(text, max_length))
            lengths = range(len(text) // line_count, max_length + 1)
            length = next(n for n in lengths if len(textwrap.wrap(text, n)) <= line_count)
            label.set_text(textwrap.fill(text, length))


def has_overlap(texts: Iterable[Text]) -> bool:
    """Return whether any two of `texts`, with a margin for their frames, overlap."""
    boxes = [text.get_window_extent().padded(2 * bool(text.get_bbox_patch())) for text in texts]
    return any(first.fully_overlaps(second) for first, second in combinations(boxes, 2))


def separate_texts(ax: Axes) -> None:
    """Rotate the x tick labels if they overlap, and shrink the annotations if they do."""
    if has_overlap(tick_labels := ax.get_xticklabels()):
        if len(tick_labels) > MAX_SLANTED_TICK_COUNT:
            ax.tick_params("x", labelrotation=90, labelsize=min(ANNOTATION_SIZES))
        else:
            pyplot.setp(tick_labels, rotation=30, ha="right", rotation_mode="anchor")
    # A scene's texts are already laid out for these axes, and are the only unsnapped ones.
    annotations = [text for text in ax.texts if text.get_snap() is not False]
    for size in ANNOTATION_SIZES:
        if has_overlap(annotations):
            pyplot.setp(annotations, fontsize=size)


def move_legend_below(ax: Axes) -> None:
    """Move a legend that lies inside `ax` under it, because narrow axes have no free corner."""
    legend, figure = ax.get_legend(), ax.get_figure(root=True)
    if legend is None or legend.get_bbox_to_anchor() is not ax.bbox:
        return
    drop = 20 + 12 * len(ax.get_xlabel().splitlines())  # points
    labels = [text.get_text() for text in legend.get_texts()]
    ax.legend(
        legend.legend_handles,
        labels,
        title=legend.get_title().get_text(),
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=offset_copy(ax.transAxes, figure, y=-drop, units="points"),
        ncols=max(1, MAX_LINE_LENGTH // (max(map(len, labels)) + 6)),
        frameon=False,
        fontsize=9,
    )


def encode_figure(figure: Figure) -> bytes:
    """Adapt the figure's text to its width, and return the figure as a WebP image."""
    axes = [ax for ax in figure.axes if ax.get_gridspec()]  # a colour bar has none
    for ax in axes:
        wrap_labels(ax)
        move_legend_below(ax)
    apply_fallback_fonts(figure)
    figure.get_layout_engine().execute(figure)
    for ax in axes:
        separate_texts(ax)
    pixels, output = BytesIO(), BytesIO()
    figure.savefig(pixels, format="tiff", dpi=PIXEL_RATIO * PIXELS_PER_INCH, bbox_inches="tight")
    image = Image.open(pixels).convert("RGB")
    # A diagram leaves the bottom of its axes empty.
    image = ImageOps.expand(image.crop(ImageOps.invert(image).getbbox()), IMAGE_MARGIN, "white")
    image.save(output, "webp", quality=85)
    return output.getvalue()


@contextmanager
def capture_pictures() -> Iterator[list[tuple[bytes, bool]]]:
    """Yield a list to which `hml.show` appends each image, and whether its panels were stacked."""
    pictures: list[tuple[bytes, bool]] = []

    def append_picture(_alt: str) -> None:
        figure = pyplot.gcf()
        is_stacked = any((grid := ax.get_gridspec()) and grid.nrows > 1 for ax in figure.axes)
        pictures.append((encode_figure(figure), is_stacked))
        pyplot.close(figure)

    replacements = {
        "panels": create_stacked_panels,
        "plot": plot_on_narrow_figure,
        "scatter": scatter_on_narrow_figure,
    }
    with patch.multiple(handout_ml, show=append_picture, **replacements):
        yield pictures
