"""The site's forms, under a sub-path and at phone width, with no other network."""

import json
import random
from collections import Counter
from contextlib import contextmanager

import pytest
from jupyterlab import open_browser_page
from learner import get_correct_answers
from playwright.sync_api import expect
from site_marker.recording import record_entry
from site_server import PHONE_HEIGHT, PHONE_WIDTH, ROOT, get_site_directory, serve_site

from handout_ml.practice.curriculum import LESSONS, TOPICS
from handout_ml.practice.exercises import EXERCISES
from handout_ml.practice.grading import STATUS_LABELS, Choice, Code, Number
from handout_ml.practice.progress.content import load_problem, sample_paper
from handout_ml.practice.progress.log import FILE_NAME
from handout_ml.practice.progress.store import Store

pytestmark = pytest.mark.browser
FRUIT = "exercise/04-fruit"
RENT = "exercise/04-rent"


@pytest.fixture(scope="module")
def browser():
    with open_browser_page() as page:
        yield page.context.browser


@pytest.fixture
def server():
    with serve_site() as site_server:
        yield site_server


@contextmanager
def open_phone(browser, server, has_errors=False, **options):
    """Yield a page with empty storage. Fail on an unexpected script error or on another host."""
    context = browser.new_context(
        viewport={"width": PHONE_WIDTH, "height": PHONE_HEIGHT}, base_url=server.url, **options
    )
    errors, urls = [], []
    context.on("weberror", lambda event: errors.append(str(event.error)))
    context.on("request", lambda request: urls.append(request.url))
    context.set_default_timeout(120_000)
    try:
        yield context.new_page()
    finally:
        context.close()
    assert has_errors or errors == []
    assert [url for url in urls if url.startswith("http") and not url.startswith(server.url)] == []


@pytest.fixture
def page(browser, server):
    """A page with no service worker, so that the server sees each request when it is made."""
    with open_phone(browser, server, service_workers="block") as phone_page:
        yield phone_page


def open_lesson(page, name="04_knn"):
    page.goto(f"notebooks/{name}.html")
    return page


def get_form(page, form_id):
    function, _, exercise_id = form_id.partition("/")
    arguments = f"[data-arguments*='\"{exercise_id}\"']" if exercise_id else ""
    return page.locator(f".hml-live[data-function={function}]{arguments}")


def get_first_field(page, form_id):
    return get_form(page, form_id).locator(".hml-field input").first


def press_button(form, label):
    form.get_by_role("button", name=label, exact=True).click()


def fill_answers(form, key, answers):
    for index, (name, part) in enumerate(load_problem(key).parts.items()):
        field = form.locator(".hml-parts > div").nth(index)
        if name in answers and isinstance(part, Choice):
            field.get_by_role("radio").nth(list(part.reasons).index(answers[name])).check()
        elif name in answers:
            field.locator("input, textarea").fill(answers[name])


def solve_problem(form, key):
    fill_answers(form, key, get_correct_answers(key))
    press_button(form, "Check")
    expect_solved(form, key)


def expect_solved(form, key):
    expect(form.locator(".hml-correct")).to_have_count(len(load_problem(key).parts))


def wait_until_saved(page):
    page.wait_for_function("!Object.keys(localStorage).some(key => key.includes('draft'))")


def download_progress(page):
    with page.expect_download() as download:
        press_button(get_form(page, "progress"), "Download progress")
    assert download.value.suggested_filename == FILE_NAME
    return download.value.path().read_bytes()


def import_progress(page, content):
    file = {"name": FILE_NAME, "mimeType": "text/plain", "buffer": content}
    get_form(page, "progress").locator("input[type=file]").set_input_files(file)


def test_every_exercise_works_on_its_lesson_page(page, server):
    for number, notebook in LESSONS.items():
        open_lesson(page, notebook)
        keys = [f"exercise/{name}" for name in EXERCISES if name.startswith(number)]
        expect(page.locator(".hml-problem")).to_have_count(len(keys))
        for key in keys:
            form, problem = get_form(page, key), load_problem(key)
            if not any(isinstance(part, Code) for part in problem.parts.values()):
                solve_problem(form, key)
                continue
            press_button(form, "Hint")
            expect(form.locator(".hml-hints")).to_contain_text("Hint 1 of")
            press_button(form, "Solution")
            expect(form.locator("div.hml-solution")).to_contain_text("def ")
            expect(form.locator(".hml-check")).to_have_count(0)
            href = form.get_by_role("link", name="notebook").get_attribute("href")
            response = page.request.get(f"{server.url}notebooks/{href}")
            assert response.body() == (ROOT / f"notebooks/{notebook}.ipynb").read_bytes()
        overflows = "forms => forms.filter(form => form.scrollWidth > form.clientWidth + 1).length"
        assert page.locator(".hml-live").evaluate_all(overflows) == 0, notebook
    open_lesson(page, "00_start_here")
    chart = get_form(page, "progress")
    expect(chart).to_contain_text(f"Next: Review {len(TOPICS)} due topics")
    counts = Counter(name[:2] for name in record_entry("gradable_exercises")).values()
    expect(chart.get_by_title("Exercises")).to_have_text([f"Exercises{n} of {n}" for n in counts])


def test_python_loads_only_after_interaction_and_earlier_text_survives_a_failed_load(page, server):
    open_lesson(page).wait_for_load_state("networkidle")
    sizes = {path: size for path, size in server.transfers if "/marker/" in path}
    assert not [path for path in sizes if "pyodide" in path or path.endswith(".zip")]
    assert 0 < sum(sizes.values()) < 150_000

    server.is_offline = True
    form = get_form(page, FRUIT)
    fill_answers(form, FRUIT, get_correct_answers(FRUIT))
    press_button(form, "Check")
    expect(form).to_contain_text("could not be loaded")
    server.is_offline = False
    press_button(form, "Check")
    expect_solved(form, FRUIT)
    expect(form.locator(".hml-notice")).to_be_hidden()
    assert not [path for path, _ in server.transfers if path.endswith("problems.zip")]


def test_an_interrupted_download_is_reported_and_a_reload_keeps_the_text(browser, server):
    with open_phone(browser, server, has_errors=True, service_workers="block") as page:
        open_lesson(page)
        for file_name in ["pyodide.asm.wasm", "python_stdlib.zip", "modules.zip"]:
            with page.context.route(f"**/{file_name}", lambda route: route.abort()):
                page.reload()
                get_first_field(page, RENT).fill("٠٫٥ <b>")
                expect(get_form(page, RENT)).to_contain_text("could not be loaded")
        page.reload()
        expect(get_first_field(page, RENT)).to_have_value("٠٫٥ <b>")
        wait_until_saved(page)


def test_no_page_with_a_form_tells_its_reader_to_run_cells():
    for notebook in ["00_start_here", *LESSONS.values(), "14_practice"]:
        html = (get_site_directory() / f"notebooks/{notebook}.html").read_text(encoding="utf-8")
        assert html.count("Run All Cells") == 0, notebook


def test_a_mistake_a_hint_and_a_solution_survive_a_reload_offline(browser, server):
    name, part = next(item for item in load_problem(RENT).parts.items() if item[1].mistakes)
    diagnosis, value = next(iter(part.mistakes.items()))
    with open_phone(browser, server) as page:
        form = get_form(open_lesson(page), RENT)
        fill_answers(form, RENT, {name: part.format_value(value)})
        for label in ["Check", "Hint", "Solution"]:
            press_button(form, label)
        expect(form.locator("div.hml-solution")).not_to_be_empty()
        page.wait_for_selector("html[data-saved]")

        server.is_offline = True
        page.reload()
        expect(form.locator(".hml-incorrect")).to_contain_text(diagnosis)
        expect(form.locator(".hml-hints")).to_contain_text("Hint 1 of")
        expect(form.get_by_role("button", name="Hide solution")).to_be_visible()
        solve_problem(get_form(page, FRUIT), FRUIT)


def test_two_tabs_lose_nothing_while_the_log_is_compacted(page, tmp_path):
    tabs = {RENT: open_lesson(page), FRUIT: open_lesson(page.context.new_page())}
    for key, tab in tabs.items():
        solve_problem(get_form(tab, key), key)
    type_text = """(field, text) => { for (let length = 1; length <= text.length; length++) {
        field.value = text.slice(0, length);
        field.dispatchEvent(new Event("input", {bubbles: true}));
    } }"""
    texts = {RENT: "1" * 120, FRUIT: "2" * 120}
    for key, tab in tabs.items():
        get_first_field(tab, key).evaluate(type_text, texts[key])
    wait_until_saved(page)
    assert page.evaluate("import('../_static/marker/storage.js').then(m => m.countFiles())") < 200

    (tmp_path / FILE_NAME).write_bytes(download_progress(open_lesson(page, "00_start_here")))
    for key, text in texts.items():
        fields = Store(tmp_path).get_fields(key)
        assert fields["is_solved"]
        assert text in fields.values()


def test_progress_moves_between_the_site_and_the_notebooks(page, tmp_path):
    store, name = Store(tmp_path), next(iter(load_problem(RENT).parts))
    store.update_fields(RENT, {f"answer:{name}": "三 من"})
    store.update_fields("solver/draft", {"text": "a,b"})
    # The site has recorded none of these problems.
    store.update_fields("practice_seeds", {"entropy": 5000})
    store.update_fields(f"form/mock/{'+'.join(TOPICS)}/0", {"seed": 77, "question_count": 4})
    store.update_fields(f"form/review/{'+'.join(TOPICS)}", {"topic": "knn", "seed": 1500})
    store.update_fields("problem/knn/1500", {"hint_count": 1})
    solve_problem(get_form(open_lesson(page), FRUIT), FRUIT)

    chart = get_form(open_lesson(page, "14_practice"), "progress")
    import_progress(page, b"a,b\n1,2\n")
    expect(chart).to_contain_text("That file was not imported")
    import_progress(page, store.path.read_bytes())
    expect(chart).to_contain_text("The file was imported")
    exported = download_progress(page)
    expect(page.locator(".hml-notice:visible")).to_have_count(0)
    expect(get_first_field(open_lesson(page), RENT)).to_have_value("三 من")

    (tmp_path / "other").mkdir()
    other_store = Store(tmp_path / "other")
    other_store.merge_file(exported)
    reopened = Store(tmp_path / "other")
    assert reopened.get_fields(FRUIT)["is_solved"]
    assert reopened.get_fields(RENT) == store.get_fields(RENT)
    assert reopened.get_fields("solver/draft") == {"text": "a,b"}
    assert reopened.get_fields("practice_seeds") == {"entropy": 5000}


def test_blocked_storage_is_reported_and_marking_continues(page):
    blocker = "indexedDB.open = () => { throw new DOMException('Blocked', 'SecurityError') };"
    source = (get_site_directory() / "_static/marker/storage.js").read_text(encoding="utf-8")
    page.context.route(
        "**/storage.js",
        lambda route: route.fulfill(body=blocker + source, content_type="text/javascript"),
    )
    form = get_form(open_lesson(page), FRUIT)
    solve_problem(form, FRUIT)
    expect(form).to_contain_text("Your work is not being saved")


def test_practice_review_and_a_mock_exam(page):
    practice = get_form(open_lesson(page, "14_practice"), "practice_form")
    practice.get_by_label("Topic").select_option("kmeans")
    expect(practice).to_contain_text('hml.problem("kmeans", 1)')
    for seed, expected in [(51, "from 0 to 50"), (50, 'hml.problem("kmeans", 50)')]:
        practice.get_by_label("Problem", exact=True).fill(str(seed))
        page.keyboard.press("Tab")
        expect(practice).to_contain_text(expected)
    press_button(practice, "Solution")  # an attempt that scores 0, so the topic is due
    expect(get_form(page, "progress")).to_contain_text("Review 1 due topic")
    press_button(practice, "Next problem")
    expect(practice).to_contain_text('hml.problem("kmeans", 1)')

    page.reload()
    review = get_form(page, "review_form")
    expect(review).to_contain_text('hml.problem("kmeans", 1001)')
    solve_problem(review, "problem/kmeans/1001")

    exam = get_form(page, "mock_exam")
    keys = [f"problem/{topic}/{seed}" for topic, seed in sample_paper(tuple(TOPICS), 5, 1)]
    fill_answers(exam.locator(".hml-problem").first, keys[0], get_correct_answers(keys[0]))
    press_button(exam, "Hand in")
    press_button(exam, "Hand in anyway")
    part_counts = [len(load_problem(key).parts) for key in keys]
    expect(exam).to_contain_text(f"You scored {part_counts[0]} out of {sum(part_counts)}")
    exam.get_by_role("link").first.click()
    expect(page.locator("h1")).not_to_contain_text("Practice")


def generate_responses(problem, rng):
    """Yield responses that are right, named mistakes, rounded, in Arabic digits and unreadable."""
    right = {name: part.format_value(part.answer) for name, part in problem.parts.items()}
    yield {n: t.translate(str.maketrans("0123456789.", "٠١٢٣٤٥٦٧٨٩٫")) for n, t in right.items()}
    yield {
        name: part.format_value(rng.choice([part.answer, *part.mistakes.values()]))
        for name, part in problem.parts.items()
    }
    yield {
        name: f"{part.answer:.1f}" if type(part) is Number else rng.choice(["", "?", "1 2"])
        for name, part in problem.parts.items()
    }
    # One wrong number, carried into each part that is computed from it.
    values = {name: part.parse_response(right[name]) for name, part in problem.parts.items()}
    for name, part in problem.parts.items():
        for rule in part.follow_through if type(part) is Number else []:
            source = rule.sources[0]
            if type(problem.parts[source]) is Number:
                wrong = round(values[source] * 0.8, 3)
                for result in rule.compute_results(values | {source: wrong}):
                    yield right | {source: str(wrong), name: part.format_value(result)}


def test_the_browser_gives_the_same_marks_as_python(page):
    rng, requests, expected_marks = random.Random(0), [], []
    keys = [f"exercise/{name}" for name in record_entry("gradable_exercises")]
    keys += [f"problem/{topic}/{seed}" for topic in TOPICS for seed in (1, 27, 50)]
    for key in keys:
        problem, (kind, topic, *seed) = load_problem(key), key.split("/")
        form_id = key if kind == "exercise" else "practice_form"
        if seed:
            requests.append([form_id, {"type": "topic", "value": topic}])
            requests.append([form_id, {"type": "seed", "value": seed[0]}])
        for responses in generate_responses(problem, rng):
            for name, text in responses.items():
                requests.append(
                    [form_id, {"type": "answer", "key": key, "name": name, "text": text}]
                )
            requests.append([form_id, {"type": "check", "key": key}])
            marks = problem.check(**responses).marks.values()
            expected_marks.append(
                [None if m.status == "unanswered" else [m.status, m.feedback] for m in marks]
            )

    actual_marks = open_lesson(page).evaluate(
        """async (json) => {
            const { connectWorker } = await import("../_static/marker/client.js");
            const sendRequest = connectWorker(["exercises.zip", "problems.zip"], () => {});
            const results = [];
            for (const [formId, action] of JSON.parse(json)) {
                const { view, error } = await sendRequest(formId, action);
                if (error) throw new Error(error);
                if (action.type !== "check") continue;
                results.push(view.problems[0].parts.map(({ mark }) =>
                    mark && [mark.status, `${mark.feedback}\\n${mark.details}`.trim()]));
            }
            return results;
        }""",
        json.dumps(requests),
    )
    assert len(expected_marks) > 300
    assert {mark[0] for marks in expected_marks for mark in marks if mark} == set(STATUS_LABELS)
    assert actual_marks == expected_marks
