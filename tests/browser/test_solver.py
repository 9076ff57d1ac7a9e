"""Notebook 13 in real JupyterLab: paste, upload, read the answers on the page, download."""

import math
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from jupyterlab import open_browser_page, start_jupyterlab
from playwright.sync_api import expect

import handout_ml as hml

pytestmark = pytest.mark.browser

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "13_your_own_table.ipynb"
PASTED = """Question 4: which seeds sprout?

soil  price  sprouts
clay  $$$    no
clay  $      No
sand  $$$    yes
sand  $      YES
sand  $      no
peat  <b>    yes
peat  $      yes
"""
SPRINGS = pd.DataFrame({"load": [1.5, 2.25, 4, 5.125, 7], "length": [10.4, 11.1, 13.9, 14.6, 18]})


def compute_entropy(*counts):
    return -sum(c / sum(counts) * math.log2(c / sum(counts)) for c in counts)


def test_paste_restart_upload_and_download(tmp_path):
    shutil.copy(NOTEBOOK, tmp_path)
    SPRINGS.to_excel(tmp_path / "springs.xlsx", index=False)
    with start_jupyterlab(tmp_path) as lab:
        lab.open(NOTEBOOK.name)
        lab.run_all()
        form = lab.page.locator(".hml-solver")

        form.locator("textarea").fill(PASTED)
        gain = compute_entropy(4, 3) - 3 / 7 * compute_entropy(2, 1)
        expect(form.get_by_text("Gain(soil)").first).to_contain_text(f"{gain:.3f}")
        expect(form.get_by_role("cell", name="$$$", exact=True).first).to_be_visible()
        expect(form.get_by_role("cell", name="<b>", exact=True).first).to_be_visible()

        lab.server.kill()
        lab.server.start()
        lab.open(NOTEBOOK.name)
        lab.run_all()
        expect(form.locator("textarea")).to_have_value(PASTED)

        form.get_by_label("method").press("m")
        expect(form).to_be_visible()
        form.get_by_label("method").select_option(label="Least squares")
        expect(form.get_by_role("alert")).to_contain_text("No column is an attribute")
        expect(form.locator("textarea")).to_have_value(PASTED)

        with lab.page.expect_file_chooser() as chooser:
            form.get_by_role("button", name="Upload a file").click()
        chooser.value.set_files(tmp_path / "springs.xlsx")
        form.get_by_role("textbox", name="load").fill("3")
        slope, intercept = np.polyfit(SPRINGS["load"], SPRINGS["length"], 1)
        answer = f"{3 * slope + intercept:.3f}"
        expect(form).to_contain_text(f"{slope:.3f} × load + {intercept:.3f}")
        expect(form).to_contain_text(f"The predicted length is {answer}")

        for label in ["Download as Markdown", "Download to print"]:
            with lab.page.expect_download() as download:
                form.get_by_role("link", name=label).click()
            download.value.save_as(saved := tmp_path / download.value.suggested_filename)
            assert answer in saved.read_text(encoding="utf-8")
        lab.page.context.set_offline(True)
        lab.page.goto(saved.as_uri())
        assert lab.page.locator("img").evaluate("image => image.naturalWidth") > 300


def test_an_upload_past_jupyters_usual_limit_arrives(tmp_path):
    shutil.copy(NOTEBOOK, tmp_path)
    (tmp_path / "long.csv").write_text("sky,walk\n" + "overcast,yes\nstormy,no\n" * 600_000)
    with start_jupyterlab(tmp_path) as lab:
        lab.open(NOTEBOOK.name)
        lab.run_all()
        form = lab.page.locator(".hml-solver")
        with lab.page.expect_file_chooser() as chooser:
            form.get_by_role("button", name="Upload a file").click()
        chooser.value.set_files(tmp_path / "long.csv")
        expect(form).to_contain_text("1,200,000 rows")


def test_a_wide_table_prints_every_column(tmp_path):
    names = [f"Alexandria{index}" for index in range(10)]
    positions = np.arange(10) ** 2 * 1001.125
    matrix = pd.DataFrame(abs(positions - positions[:, None]), names, names)
    attributes = pd.DataFrame(matrix.to_numpy()[:, :6] + 0.5, columns=names[:6])
    workings = [
        hml.solve("linkage", matrix),
        hml.solve("knn", attributes.assign(y=[*"ab"] * 5), query=[1] * 6, scale="minmax"),
    ]
    with open_browser_page(width=658) as page:  # the 174 mm between the margins of A4
        page.emulate_media(media="print")
        for working in workings:
            page.set_content(working.to_html())
            edges = page.evaluate(
                "[...document.querySelectorAll('table')].map(t => t.getBoundingClientRect().right)"
            )
            assert 400 < max(edges) <= 658
        font_sizes = page.evaluate(
            "[...document.querySelectorAll('td')].map(cell => getComputedStyle(cell).fontSize)"
        )
        assert min(float(size.removesuffix("px")) for size in font_sizes) >= 9  # in the kNN working
