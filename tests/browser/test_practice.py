"""The forms in real JupyterLab: marking, and each way in which a learner could lose work."""

from pathlib import Path

import nbformat
import pytest
from jupyterlab import start_jupyterlab
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from handout_ml.practice.progress.store import FILE_NAME, Store

pytestmark = pytest.mark.browser

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
KERNELSPEC = {"name": "python3", "display_name": "Python 3"}
EXPLORER = """
X, y = [[0, 0], [0, 1], [1, 0], [3, 3], [3, 4], [4, 3]], list("aaabbb")
hml.explore(hml.KNNClassifier(k=3), X, y)
"""
GUARDED_BOX = """
from ipywidgets import Dropdown, VBox
from handout_ml.widgets.forms.guard import FormGuard
VBox([Dropdown(options=[1, 2], description="Guarded"), FormGuard()])
"""
DELAY_WEBSOCKET = """() => {
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (data) { setTimeout(() => send.call(this, data), 300); };
}"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with start_jupyterlab(tmp_path_factory.mktemp("lessons")) as lab:
        lab.page.on("dialog", lambda dialog: dialog.accept())
        yield lab


@pytest.fixture
def directory(lab, tmp_path):
    """A directory in the server's root, so that each test has its own store."""
    directory = lab.server.root_directory / f"دروس {tmp_path.name}"
    directory.mkdir()
    yield directory
    shut_down_kernels(lab)


def shut_down_kernels(lab):
    lab.page.evaluate("() => window.jupyterapp.serviceManager.sessions.shutdownAll()")


def run_notebook(lab, directory, *sources):
    cells = [new_code_cell(source) for source in ["import handout_ml as hml", *sources]]
    cells.append(new_markdown_cell("Like a lesson, this notebook is not trusted."))
    notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})
    nbformat.write(notebook, directory / "forms.ipynb")
    lab.open(f"{directory.name}/forms.ipynb")
    lab.run_all()
    return f"{directory.name}/forms.ipynb"


def get_button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def get_answer_field(form):
    return form.locator(".hml-field input").first


def wait_until_saved(page):
    page.wait_for_function("() => !Object.keys(localStorage).some(k => k.includes('handout-ml'))")


def test_work_survives_a_rerun_a_reload_a_server_restart_and_a_killed_server(lab, directory):
    sources = ['hml.exercise("04-fruit")', "hml.practice_form()", 'hml.mock_exam(["knn"])']
    path = run_notebook(lab, directory, *sources, EXPLORER)
    page, forms = lab.page, lab.page.locator(".hml-form")
    expect(forms).to_have_count(3)
    assert not (directory / FILE_NAME).exists()
    get_button(forms.nth(1), "Next problem").click()
    expect(forms.nth(1)).to_contain_text('hml.problem("entropy", 2)')
    forms.nth(1).get_by_label("Gain(").first.fill("77")
    get_button(forms.nth(1), "Check").click()
    get_button(forms.nth(1), "Hint").click()

    def type_answers(text):
        for index in range(3):
            get_answer_field(forms.nth(index)).fill(text)
        wait_until_saved(page)

    def assert_restored(text):
        for index in range(3):
            expect(get_answer_field(forms.nth(index))).to_have_value(text)
        for expected in ("Not yet", "Hint 1 of", 'hml.problem("entropy", 2)'):
            expect(forms.nth(1)).to_contain_text(expected)

    type_answers("rerun")
    lab.run_all()
    assert_restored("rerun")

    for text in ("reload without saving", "reload after saving"):
        type_answers(text)
        page.reload()
        lab.wait_until_idle(path)
        assert_restored(text)
        explorer = page.locator(".jp-OutputArea", has=page.get_by_role("slider"))
        expect(explorer).to_contain_text("k = 3")
        lab.execute_command("docmanager:save")
    explorer.get_by_role("slider").first.press("ArrowLeft")
    expect(explorer).not_to_contain_text("k = 3")
    assert "widget-view" not in (directory / "forms.ipynb").read_text(encoding="utf-8")

    for text, stop in [("stopped server", lab.server.stop), ("killed server", lab.server.kill)]:
        type_answers(text)
        stop()
        lab.server.start()
        lab.open(path)
        expect(page.locator(".jp-OutputArea code", has_text=text)).to_have_count(3)
        expect(page.locator(".jp-OutputArea img")).to_have_count(1)
        assert "model not found" not in page.locator(".jp-Notebook").inner_text()
        lab.run_all()
        assert_restored(text)


def test_a_form_reports_a_lost_kernel_and_keeps_what_is_typed_afterwards(lab, directory):
    path = run_notebook(lab, directory, 'hml.exercise("04-fruit")')
    page, field = lab.page, get_answer_field(lab.page)
    notice = page.get_by_text("The kernel is not responding")
    field.fill("1")
    wait_until_saved(page)
    lab.execute_command("docmanager:save")
    expect(notice).to_be_hidden()
    page.evaluate("() => window.jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    field.fill("12")
    expect(notice).to_be_visible()
    page.reload()
    lab.wait_until_idle(path)
    expect(page.get_by_text("Your saved answers")).to_be_visible()
    lab.run_all()
    expect(field).to_have_value("12")
    wait_until_saved(page)
    assert "12" in Store(directory).get_fields("exercise/04-fruit").values()

    shut_down_kernels(lab)
    field.click()
    expect(notice).to_be_visible()


def test_enter_marks_the_last_keystroke_with_latency_and_keys_are_not_shortcuts(lab, directory):
    run_notebook(lab, directory, "hml.practice_form()", GUARDED_BOX)
    page, form = lab.page, lab.page.locator(".hml-form")
    for control in (
        form.get_by_label("Topic"),
        get_button(form, "Hint"),
        page.get_by_label("Guarded"),
    ):
        control.focus()
        for key in "mbddx":
            page.keyboard.press(key)
    page.evaluate(DELAY_WEBSOCKET)
    field = form.get_by_label("Gain(source)")
    field.press_sequentially("0.189", delay=60)
    field.press("Enter")
    expect(form).to_contain_text("✓ Right.")
    expect(field).to_have_value("0.189")
    expect(page.locator(".jp-Notebook .jp-CodeCell")).to_have_count(3)
    expect(page.locator(".jp-Notebook .jp-MarkdownCell")).to_have_count(1)

    get_button(form, "Solution").click()
    expect(form).to_contain_text("Hide solution")
    get_button(form, "Next problem").evaluate("button => button.scrollIntoView()")
    get_button(form, "Next problem").click()
    expect(form.locator("h4").first).to_be_focused()
    expect(form.locator("h4").first).to_be_in_viewport()


def test_a_newer_file_gives_a_notice_and_blank_answers_need_confirmation(lab, directory):
    content = b'{"format":"handout-ml-progress","version":99}\n'
    (directory / FILE_NAME).write_bytes(content)
    run_notebook(lab, directory, 'hml.mock_exam(["knn"])')
    expect(lab.page.get_by_text("Your work is not being saved")).to_be_visible()
    get_button(lab.page, "Hand in").click()
    get_button(lab.page, "Hand in anyway").click()
    expect(lab.page.get_by_text("You scored 0 out of 4")).to_be_visible()
    assert (directory / FILE_NAME).read_bytes() == content


def test_a_function_shows_its_output_and_loses_its_mark_when_it_changes(lab, directory):
    source = "def knn_mean(*arguments):\n    print('my output')\n    return arguments"
    run_notebook(lab, directory, source, 'hml.exercise("04-write-knn")')
    form = lab.page.locator(".hml-form")
    get_button(form, "Check").click()
    expect(form).to_contain_text("my output")
    lab.page.locator(".jp-CodeCell .cm-content").nth(1).fill(f"{source}[0]")
    lab.page.keyboard.press("Control+Enter")
    expect(form.locator(".hml-mark")).to_be_empty()


def test_progress_is_downloaded_imported_and_links_to_the_next_step(lab, directory, tmp_path):
    (NOTEBOOKS / "14_practice.ipynb").copy_into(directory)
    run_notebook(lab, directory, "hml.progress()", "hml.practice_form()")
    page, chart = lab.page, lab.page.locator(".hml-form").first
    expect(chart).to_contain_text("Start lesson 1")
    get_button(page, "Solution").click()
    expect(get_button(page, "Hide solution")).to_be_visible()
    with page.expect_download() as download:
        get_button(chart, "Download progress").click()
    download.value.save_as(tmp_path / FILE_NAME)
    (directory / FILE_NAME).unlink()
    chart.locator("input[type=file]").set_input_files(tmp_path / FILE_NAME)
    expect(chart).to_contain_text("The file was imported")
    assert Store(directory).get_fields("problem/entropy/1")["has_seen_solution"]
    chart.get_by_role("link", name="Review 1 due topic").click()
    lab.wait_until_idle(f"{directory.name}/14_practice.ipynb")
    expect(page.get_by_role("heading", name="Review", level=2)).to_be_in_viewport()
