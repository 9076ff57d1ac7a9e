"""Drive explorers in Chromium: in JupyterLab, or on a plain page with no kernel."""

import json
from html import escape
from pathlib import Path

from jupyterlab import open_browser_page

from handout_ml.figures.scene import Scene
from handout_ml.figures.svg_backend import render_html
from handout_ml.widgets.forms.guard import concatenate_assets

DARK_THEME = (
    "--jp-content-font-color1:#fff;--jp-content-font-color2:#bbb;--jp-layout-color0:#111;"
    "background:#111;color:#fff"
)
# The width of a cell's output in JupyterLab, in a window 1280 and 390 pixels wide.
WIDE, NARROW = 848, 274


def locate_point(panel_locator, panel, x, y):
    """Return the screen position of data coordinates in a scene's `panel`."""
    area = panel_locator.locator(".hml-area").first.bounding_box()
    return (
        area["x"] + area["width"] * float(panel.x.to_fraction(x)),
        area["y"] + area["height"] * (1 - float(panel.y.to_fraction(y))),
    )


def get_center(locator):
    """Return the screen position at which to grab a handle or a point."""
    locator.scroll_into_view_if_needed()
    hit_area = locator.locator("circle")
    box = (hit_area.first if hit_area.count() else locator).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag_to(locator, panel, x, y):
    """Drag a handle or a point with the mouse, to data coordinates (x, y) of `panel`.

    `panel` supplies the axis limits: take it from the same explorer, built in the test.
    """
    mouse = locator.page.mouse
    mouse.move(*get_center(locator))
    panel_locator = locator.locator("xpath=ancestor::div[@data-panel]")
    end = locate_point(panel_locator, panel, x, y)
    mouse.down()
    mouse.move(*end, steps=6)
    mouse.up()


def mount_figures(page, html, subjects):
    """Show `html`, with subject i in each element of class `subject-i`, and no kernel.

    A subject is a scene or an explorer. An explorer handles the events and its frames are shown.
    """
    views = []
    for subject in subjects:
        if isinstance(subject, Scene):
            frame = {"figure": render_html(subject), "numbers": "", "alt": subject.alt, "rows": {}}
            views.append([{"controls": []}, frame])
        else:
            views.append([subject.get_specification(), subject.render_frame()])

    def handle_event(index, event):
        if event["type"] == "set":
            subjects[index].controls_by_name[event["name"]].value = event["value"]
        else:
            subjects[index].handle_event(event)
        return subjects[index].figure_widget.frame

    page.expose_function("handleEvent", handle_event)
    page.set_content(f"<!DOCTYPE html><style>{concatenate_assets('figure.css')}</style>{html}")
    script = """
        for (const [index, [specification, frame]] of JSON.parse(VIEWS).entries()) {
          for (const root of document.querySelectorAll(`.subject-${index}`)) {
            const onEvent = async (event) => view.showFrame(await handleEvent(index, event));
            const setControl = (name, value) => onEvent({ type: "set", name, value });
            const view = createFigure(root, specification, { onEvent, setControl });
            view.showFrame(frame);
          }
        }""".replace("VIEWS", json.dumps(json.dumps(views)))
    source = concatenate_assets("figure_dom.js", "figure_input.js", "figure.js")
    page.add_script_tag(content=source + script, type="module")
    page.locator(".hml-figure").first.wait_for()


def save_preview(path, *subjects):
    """Save a PNG with a row for each subject: wide and light, then narrow and dark."""
    rows = []
    for index, subject in enumerate(subjects):
        controls = getattr(subject, "controls", [])
        caption = escape(" | ".join(f"{c.description}: {c.value}" for c in controls))
        cells = [
            f'<div style="width:{width}px;padding:8px;{theme}">{caption}'
            f'<div class="subject-{index}"></div></div>'
            for width, theme in [(WIDE, ""), (NARROW, DARK_THEME)]
        ]
        rows.append(f'<div style="display:flex;border-bottom:1px solid">{"".join(cells)}</div>')
    with open_browser_page(width=WIDE + NARROW + 48, height=200) as page:
        mount_figures(page, f'<body style="font:12px sans-serif">{"".join(rows)}', subjects)
        page.screenshot(path=Path(path), full_page=True)
