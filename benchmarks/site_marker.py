"""The time from Check to its mark on the built site: `python -m benchmarks.site_marker`."""

import statistics
import sys
from pathlib import Path

from benchmarks.timing import format_duration

# The test helpers import each other by the names that pytest gives them.
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from jupyterlab import open_browser_page
from site_server import PHONE_HEIGHT, PHONE_WIDTH, serve_site

REPEAT_COUNT = 30
FIRST_LIMIT_SECONDS, LATER_LIMIT_SECONDS = 5, 0.05
FORMS = {
    "An exercise": ("04_knn", "exercise"),
    "A practice problem": ("14_practice", "practice_form"),
}
# Typing clears the mark. Check follows at once, so the time includes saving the last keystroke.
TIME_CHECK = """async (form, text) => {
    const field = form.querySelector(".hml-field input");
    field.value = text;
    field.dispatchEvent(new Event("input", {bubbles: true}));
    const start = performance.now();
    await new Promise((resolve) => {
        const observer = new MutationObserver(() => {
            if (!form.querySelector(".hml-mark strong")) return;
            observer.disconnect();
            resolve();
        });
        observer.observe(form, {childList: true, subtree: true});
        form.querySelector(".hml-check").click();
    });
    return (performance.now() - start) / 1000;
}"""


def format_result(seconds, limit):
    return format_duration(seconds) + " missed" * (seconds > limit)


def main():
    print("| Form | First Check (limit 5 s) | Later, median (limit 50 ms) | Later, longest |")
    print("|---|--:|--:|--:|")
    for label, (notebook, function) in FORMS.items():
        with serve_site() as server, open_browser_page(PHONE_WIDTH, PHONE_HEIGHT) as page:
            page.goto(f"{server.url}notebooks/{notebook}.html", wait_until="networkidle")
            form = page.locator(f".hml-live[data-function={function}]").first
            first, *later_times = [
                form.evaluate(TIME_CHECK, str(n)) for n in range(REPEAT_COUNT + 1)
            ]
        cells = [label, format_result(first, FIRST_LIMIT_SECONDS)]
        cells.append(format_result(statistics.median(later_times), LATER_LIMIT_SECONDS))
        print(f"| {' | '.join(cells)} | {format_duration(max(later_times))} |")


if __name__ == "__main__":
    main()
