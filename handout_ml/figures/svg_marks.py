"""Write each kind of mark as SVG."""

from functools import lru_cache, singledispatch
from html import escape
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from handout_ml.arrays import FloatArray
from handout_ml.bidi import isolate_rtl
from handout_ml.figures.scene import (
    Axis,
    Boxes,
    Click,
    Handle,
    Line,
    Mark,
    Points,
    Region,
    Text,
)
from handout_ml.figures.style import BACKGROUND, FOREGROUND, MARKER_VERTICES, SECONDARY

THEME_COLORS = {
    FOREGROUND: "var(--hml-foreground)",
    SECONDARY: "var(--hml-secondary)",
    BACKGROUND: "var(--hml-background)",
}
DASH_ARRAYS = {"solid": "none", "dashed": "6 4", "dotted": "1.5 3"}
HIT_RADIUS = 14  # of the invisible area round a handle, so that a finger can grab it
MAX_PIXEL = 1e6  # browsers misdraw larger coordinates
LAYER_DELIMITER = "<!---->"
ROWS_PER_LAYER = 128  # so that moving one point of thousands changes little markup


class PixelTransform(NamedTuple):
    """Converts data coordinates to pixels from the top left corner of a plot area."""

    x: Axis
    y: Axis
    width: float
    height: float

    def to_pixels(self, xy: FloatArray) -> FloatArray:
        """Return the pixel coordinates of the (n, 2) array `xy`."""
        pixels = np.empty(xy.shape)
        pixels[:, 0] = self.width * self.x.to_fraction(xy[:, 0])
        pixels[:, 1] = self.height * (1 - self.y.to_fraction(xy[:, 1]))
        return pixels.clip(-MAX_PIXEL, MAX_PIXEL)


@singledispatch
def write_mark(mark: Mark, transform: PixelTransform) -> str:
    """Return the SVG of `mark`. A bare `Mark` is only a legend entry."""
    return ""


@write_mark.register
def _write_points(mark: Points, transform: PixelTransform) -> str:
    pixels = transform.to_pixels(mark.xy)
    is_visible = ((pixels > -1) & (pixels < (transform.width + 1, transform.height + 1))).all(1)
    indices, count = np.flatnonzero(is_visible).tolist(), len(pixels)
    sizes = np.full(count, np.round(mark.size, 1)).tolist()
    outlines = {size: _get_marker_path(mark.marker, size) for size in set(sizes)}
    attributes = [""] * count
    if mark.rows is not None:
        attributes = [f' data-row="{row}"' for row in np.asarray(mark.rows).tolist()]
    if not isinstance(mark.color, str):
        paint = "stroke" if mark.hollow else "fill"
        for i in indices:
            attributes[i] += f' {paint}="{_format_color(mark.color[i])}"'
    if mark.handle or mark.click or mark.animated:
        content = ""
        for i, (x, y) in zip(indices, pixels[indices].tolist(), strict=True):
            target = _format_handle(mark.handle, i) + format_click(mark.click, i)
            hit_area = f'<circle class="hml-hit" r="{max(HIT_RADIUS, sizes[i] * 0.7):.1f}"/>'
            content += (
                f'<g{attributes[i]}{target} style="transform:translate({x:.1f}px,{y:.1f}px)">'
                f'{hit_area * bool(target)}<path d="M0 0{outlines[sizes[i]]}"/></g>'
            )
    else:
        paths = [f'<path{attributes[i]} d="M%.1f %.1f{outlines[sizes[i]]}"/>' for i in indices]
        rows = np.asarray(indices) if mark.rows is None else mark.rows[is_visible]
        layer_starts = np.flatnonzero(np.diff(rows // ROWS_PER_LAYER)) + 1
        layers = ["".join(paths[a:b]) for a, b in pairwise([0, *layer_starts, len(paths)])]
        template = "".join(write_layer("g", "", layer) for layer in layers)
        content = _fill_template(template, pixels[is_visible].tobytes())
    color = mark.color if isinstance(mark.color, str) else None
    style = _format_point_style(mark, color, max(outlines, default=0))
    return f"<g{format_key(mark)} {style}{' data-animated' * mark.animated}>{content}</g>"


@write_mark.register
def _write_line(mark: Line, transform: PixelTransform) -> str:
    pixels = transform.to_pixels(mark.xy)
    is_point = np.isfinite(pixels).all(axis=1)
    follows_point = np.append(False, is_point)[:-1]
    template = "".join(np.where(follows_point, "L%.1f %.1f", "M%.1f %.1f")[is_point].tolist())
    pixels = pixels[is_point]
    path = _fill_template(template, pixels.tobytes())
    markup = _write_stroke(mark, path)
    if mark.arrow and len(pixels) > 1:
        (x, y), (dx, dy) = pixels[-1], pixels[-1] - pixels[-2]
        markup += _write_arrowhead(mark, x, y, np.degrees(np.arctan2(dy, dx)))
    if mark.handle and len(pixels):
        x, y = pixels.clip(0, (transform.width, transform.height)).mean(axis=0)
        markup = (
            f'<path class="hml-hit-line" d="{path}"/>{markup}<circle class="hml-grip" r="6" '
            f'cx="{x:.1f}" cy="{y:.1f}" stroke="{_format_color(mark.color)}"/>'
        )
    return f"<g{format_key(mark)}{_format_handle(mark.handle, 0)}>{markup}</g>"


@write_mark.register
def _write_region(mark: Region, transform: PixelTransform) -> str:
    rings = [ring for ring in mark.rings if len(ring)]
    template = "".join(f"M{'%.1f %.1f ' * len(ring)}z" for ring in rings)
    pixels = transform.to_pixels(np.concatenate(rings or [np.empty((0, 2))]))
    path = _fill_template(template, pixels.tobytes())
    return f'<path d="{path}" {_format_fill(mark)} fill-rule="evenodd"/>'


@write_mark.register
def _write_boxes(mark: Boxes, transform: PixelTransform) -> str:
    bounds = transform.to_pixels(mark.bounds.reshape(-1, 2)).reshape(-1, 4).tolist()
    elements = [
        f'<rect x="{min(x0, x1):.1f}" y="{min(y0, y1):.1f}" '
        f'width="{abs(x1 - x0):.1f}" height="{abs(y1 - y0):.1f}"'
        + ("" if mark.rows is None else f' data-row="{mark.rows[i]}"')
        + f"{format_click(mark.click, i)}/>"
        for i, (x0, y0, x1, y1) in enumerate(bounds)
    ]
    style = f'{_format_fill(mark)} stroke-width="{mark.edge_width}"'
    return f"<g{format_key(mark)} {style}>{''.join(elements)}</g>"


@write_mark.register
def _write_text(mark: Text, transform: PixelTransform) -> str:
    x = transform.width * transform.x.to_fraction(mark.x) + mark.offset[0]
    y = transform.height * (1 - transform.y.to_fraction(mark.y)) - mark.offset[1]
    classes = " ".join(["hml-bold"] * mark.bold + ["hml-halo"] * mark.halo)
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" class="{classes}" '
        f'text-anchor="{mark.anchor}" font-size="{mark.size:g}" '
        f'fill="{_format_color(mark.color)}">{escape_text(mark.text)}</text>'
    )


def write_layer(tag: str, attributes: str, content: str) -> str:
    """Delimit `content`, which static/figure_dom.js then parses only when it has changed."""
    return f"<{tag} data-layer{attributes}>{LAYER_DELIMITER}{content}{LAYER_DELIMITER}</{tag}>"


def write_legend_symbol(mark: Mark) -> str:
    """Return a small SVG element with the style of `mark`."""
    match mark:
        case Points():
            size = min(max(round(np.max(mark.size, initial=0), 1), 9), 13)
            color = mark.color if isinstance(mark.color, str) else SECONDARY
            outline = _get_marker_path(mark.marker, size)
            symbol = f'<path d="M10 8{outline}" {_format_point_style(mark, color, size)}/>'
        case Line():
            symbol = _write_stroke(mark, "M0 8H18") + _write_arrowhead(mark, 18, 8, 0) * mark.arrow
        case Region() | Boxes():
            symbol = f'<rect x="4" y="1.6" width="12" height="12.8" {_format_fill(mark)}/>'
        case _:
            return ""
    return f'<svg width="20" height="16" aria-hidden="true">{symbol}</svg>'


@lru_cache(maxsize=48)
def _fill_template(template: str, pixels: bytes) -> str:
    """Format the float64 array `pixels`. Most marks are unchanged since the previous frame."""
    return template % tuple(np.frombuffer(pixels).tolist())


def _write_stroke(mark: Line, path: str) -> str:
    return (
        f'<path d="{path}" fill="none" stroke="{_format_color(mark.color)}" '
        f'stroke-width="{mark.width}" stroke-dasharray="{DASH_ARRAYS[mark.dash]}" '
        f'opacity="{mark.opacity}"/>'
    )


def _write_arrowhead(mark: Line, x: float, y: float, degrees: float) -> str:
    return (
        f'<path d="M2 0l-11 4.5v-9z" fill="{_format_color(mark.color)}" opacity="{mark.opacity}" '
        f'transform="translate({x:.1f} {y:.1f})rotate({degrees:.1f})"/>'
    )


def _format_point_style(mark: Points, color: str | None, size: float) -> str:
    if mark.hollow:
        return f'fill="none" stroke="{_format_color(color)}" stroke-width="1.4"'
    return (
        f'fill="{_format_color(color)}" stroke="{_format_color(mark.edge)}" '
        f'stroke-width="{min(1, size / 12):.1f}"'
    )


def escape_text(text: str) -> str:
    """Return `text` as literal content of an element."""
    return escape(isolate_rtl(text))


def format_click(click: Click | None, offset: int) -> str:
    """Return the attributes that make an element a button."""
    if click is None:
        return ""
    return (
        f' data-click="{escape(click.name)}" data-index="{click.index + offset}" tabindex="0"'
        f' role="button" aria-label="{_format_description(click, offset)}"'
    )


def _format_handle(handle: Handle | None, offset: int) -> str:
    if handle is None:
        return ""
    return (
        f' data-handle="{escape(handle.name)}" data-index="{handle.index + offset}"'
        f' data-axis="{handle.axis}" tabindex="0" role="application"'
        f' aria-label="{_format_description(handle, offset)}. Drag it, or press the arrow keys."'
    )


def _format_description(target: Handle | Click, offset: int) -> str:
    return escape(target.description + (f" {offset + 1}" if offset else ""))


def format_key(mark: Mark) -> str:
    """Return the attribute that identifies a named mark between frames."""
    return f' data-key="{escape(mark.name)}"' if mark.name else ""


def _format_fill(mark: Region | Boxes) -> str:
    return (
        f'fill="{_format_color(mark.color)}" fill-opacity="{mark.opacity:.2f}" '
        f'stroke="{_format_color(mark.edge)}"'
    )


def _format_color(color: str | None) -> str:
    return "none" if color is None else THEME_COLORS.get(color) or escape(color)


@lru_cache(maxsize=256)
def _get_marker_path(marker: str, size: float) -> str:
    """Return path commands that draw the marker relative to the current position."""
    radius = size / 2
    if marker == "circle":
        arc = f"a{radius:g} {radius:g} 0 1 0"
        return f"m{-radius:g} 0{arc} {size:g} 0{arc} {-size:g} 0z"
    steps = np.diff(MARKER_VERTICES[marker] * (radius, -radius), axis=0, prepend=0)
    return "m" + " ".join(f"{step:.1f}" for step in steps.ravel()) + "z"
