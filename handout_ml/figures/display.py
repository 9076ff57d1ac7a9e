"""Display a figure in a notebook with alt text, and with a text form that nbval can compare."""

import base64
from html import escape
from io import BytesIO
from typing import Any

from matplotlib.figure import Figure

from handout_ml.errors import InputError
from handout_ml.figures.dispatch import View, build_scene
from handout_ml.figures.fonts import apply_fallback_fonts
from handout_ml.figures.matplotlib_backend import draw_scene
from handout_ml.figures.scene import Scene

DPI = 100
SCREEN_READER_ONLY_STYLE = "height:1px;margin:0;overflow:hidden;opacity:0"


def show(alt: str) -> None:
    """Display the current figure. `alt` describes it for a reader who can't see it."""
    from IPython.display import display
    from matplotlib import pyplot

    if not pyplot.get_fignums():
        raise InputError("There is no figure to show. Draw one first, in the same cell.")
    figure = pyplot.gcf()
    data, metadata = create_image_bundle(to_png(figure), alt, format_figure_text(figure))
    pyplot.close(figure)
    display(data, metadata=metadata, raw=True)
    # JupyterLab drops an image's alt text, so a hidden line repeats it for screen readers.
    display(
        {"text/html": f'<p style="{SCREEN_READER_ONLY_STYLE}">Figure: {escape(alt)}</p>'}, raw=True
    )


def render_png(subject: Any, query: Any = None, features: Any = None) -> tuple[bytes, str]:
    """Return the PNG bytes and the alt text of a fitted model or a result, without pyplot."""
    scene = build_scene(subject, View(query=query, features=features))
    return to_png(create_figure(scene)), scene.get_alt_text()


def create_figure(scene: Scene) -> Figure:
    """Draw `scene` on a figure that pyplot does not track."""
    figure = Figure()
    draw_scene(scene, figure)
    return figure


def to_png(figure: Figure) -> bytes:
    """Return the figure as PNG bytes, cropped to its content."""
    apply_fallback_fonts(figure)
    buffer = BytesIO()
    figure.savefig(buffer, format="png", dpi=DPI, bbox_inches="tight", metadata={"Software": None})
    return buffer.getvalue()


def format_figure_text(figure: Figure) -> str:
    """Return the figure's titles and texts, which nbval compares in place of the image."""
    texts = list(figure.texts)
    for ax in figure.axes:
        texts += [ax.title, *ax.texts]
    lines = (" ".join(text.get_text().replace(r"\$", "$").split()) for text in texts)
    return f"[Figure: {' | '.join(filter(None, lines))}]"


def create_image_bundle(png: bytes, alt: str, text: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the data and metadata of a notebook output that holds an image."""
    data = {"image/png": base64.b64encode(png).decode(), "text/plain": text}
    return data, {"image/png": {"alt": alt}}
