"""Both backends draw each mark where the scene puts it, and keep text as text."""

import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays
from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.textpath import TextPath
from scenes import is_inside

import handout_ml as hml
from handout_ml.figures import fonts
from handout_ml.figures.display import create_figure, render_png, to_png
from handout_ml.figures.labels import measure_text, resolve_point_labels
from handout_ml.figures.matplotlib_backend import draw_panel
from handout_ml.figures.regions import trace_mask
from handout_ml.figures.scene import (
    Axis,
    Boxes,
    Line,
    Panel,
    PointLabels,
    Points,
    Region,
    Scene,
    Text,
    create_bars,
    create_diagram,
)
from handout_ml.figures.svg_backend import render_html

RED = "#FF0000"


def create_scene(*marks, **options):
    return Scene([Panel(marks, Axis(0, 10), Axis(0, 100), size=(200, 100), **options)], "alt")


@pytest.mark.parametrize(
    ("mark", "expected"),
    [
        (Points([2, 75], color=RED), 'd="M40.0 25.0m'),
        (Line([[1, 75], [3, 75], [np.nan] * 2, [9, 0]], color=RED), "M20.0 25.0L60.0 25.0M180.0"),
        (Boxes([1, 70, 3, 80], color=RED), 'x="20.0" y="20.0" width="40.0" height="10.0"'),
        (
            create_bars([75], [2], 1, 10, horizontal=True, color=RED),
            'x="20.0" y="20.0" width="40.0"',
        ),
        (
            Region([np.array([[1, 70], [3, 70], [2, 90]])], color=RED, opacity=1),
            "M20.0 30.0 60.0 30.0 40.0 10.0",
        ),
        (Text(2, 75, "██", color=RED), 'x="40.0" y="25.0"'),
    ],
    ids=["points", "line", "boxes", "bars", "region", "text"],
)
def test_a_mark_is_drawn_at_its_coordinates(mark, expected):
    assert expected in render_html(create_scene(mark))
    figure = create_figure(create_scene(mark))
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1]
    for xy, is_red in [((2, 75), True), ((8, 75), False), ((2, 25), False)]:
        x, y = figure.axes[0].transData.transform(xy).astype(int)
        assert (pixels[y, x, 1] < 200) == is_red


def test_an_arrow_points_to_its_last_point():
    scene = create_scene(Line([[5, 10], [5, 60]], arrow=True))
    assert 'transform="translate(100.0 40.0)rotate(-90.0)"' in render_html(scene)
    (arrow,) = create_figure(scene).axes[0].texts
    assert arrow.xy == (5, 60)
    assert arrow.xyann[1] < 60


def test_markup_and_dollar_signs_stay_text():
    text = '</text><script>"$x^$'
    marks = [Text(1, 1, text), Points([1, 1], label=text, name=text)]
    scene = Scene(
        [Panel(marks, Axis(0, 2, text, ticks=[(1, text)]), Axis(0, 2), title=text, notes=[text])],
        text,
    )
    assert "<script" not in render_html(scene)
    assert to_png(create_figure(scene)).startswith(b"\x89PNG")  # raises if parsed as mathematics


def test_a_diagram_shrinks_its_text_to_fit_the_axes():
    panel = create_diagram([Text(400, 50, "node")], 800, 100)
    sizes = []
    for width in (9, 4):
        draw_panel(panel, ax := hml.panels(size=(width, 2)))
        sizes.append(ax.texts[0].get_fontsize())
    assert sizes == pytest.approx([9, 9 * 4 * 96 / 800], rel=0.05)


def test_text_is_measured_as_matplotlib_draws_it():
    text = "credit_rating = Excellent"
    assert measure_text(text, 12) == pytest.approx(
        TextPath((0, 0), text, 12).get_extents().width, rel=0.03
    )
    assert measure_text("年龄", 12) == 24


def test_point_labels_avoid_each_other_and_the_edges():
    xy = [[5, 50], [5.3, 50], [5, 50], [9.9, 99]]
    scene = create_scene(Points(xy), PointLabels(xy, ["first", "second", "third", "corner"]))
    shared, second, corner = list(resolve_point_labels(scene.panels[0], (200, 100)))[1:]
    assert shared.text == "first, third"
    assert np.sign(shared.offset).tolist() != np.sign(second.offset).tolist()
    assert max(corner.offset) < 0


@pytest.mark.parametrize("degrees", range(0, 180, 15))
def test_a_label_is_clear_of_a_line_and_of_a_ring(degrees):
    direction = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    pixels = np.add((100, 50), np.outer(np.linspace(-45, 45, 200), direction))
    marks = [Line(pixels[[0, -1]] / (20, 1)), Points([5, 50], size=24, hollow=True)]
    (panel,) = create_scene(*marks, PointLabels([5, 50], ["12"])).panels
    *_, label = resolve_point_labels(panel, (200, 100))
    half_size = (measure_text("12") / 2, 4.5)
    assert (np.abs(pixels - (100, 50) - label.offset) > half_size).any(axis=1).all()
    assert np.hypot(*np.maximum(np.abs(label.offset) - half_size, 0)) > 12


@given(arrays(bool, (6, 6)))
def test_a_region_contains_exactly_its_grid_points(mask):
    region = Region(trace_mask(mask, np.zeros(2), np.full(2, 5.0)))
    for row, column in np.ndindex(4, 4):
        assert is_inside(region, column + 1, row + 1) == mask[row + 1, column + 1]


def test_a_long_legend_is_abridged():
    scene = create_scene(*(Points([1, 1], label=f"class {i}") for i in range(20)))
    assert [entry.label for entry in scene.panels[0].get_legend_entries()][-2:] == [
        "class 11",
        "and 8 more",
    ]


def test_a_model_renders_to_png_with_alt_text_and_without_pyplot():
    png, alt = render_png(hml.KNNClassifier(1).fit([[0], [4]], ["a", "b"]), query=[3])
    assert png.startswith(b"\x89PNG")
    assert alt.endswith("k = 1: y = b.")
    assert pyplot.get_fignums() == []


def draw_chinese_and_arabic():
    ax = hml.scatter({"年龄": [1, 2], "الدخل": [1, 2]}, ["是", "否"])
    return ax, to_png(ax.figure)


@pytest.mark.skipif(len(fonts.find_font_families()) < 2, reason="no Chinese font is installed")
def test_chinese_and_arabic_are_drawn_with_no_missing_glyph():
    with warnings.catch_warnings(action="error"):
        ax, _ = draw_chinese_and_arabic()
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("年龄", "\u200eالدخل\u200e")


def test_with_no_chinese_font_one_message_names_the_font(monkeypatch):
    monkeypatch.setattr(fonts, "find_font_families", lambda: ("DejaVu Sans",))
    with pytest.warns(UserWarning, match="install the font Noto Sans CJK SC") as record:
        draw_chinese_and_arabic()
    assert len(record) == 1
