"""The explorers of votes and of Apriori."""

import numpy as np
import pandas as pd
import pytest
from figure_browser import drag_to, mount_figures
from jupyterlab import open_browser_page
from playwright.sync_api import expect
from scenes import get_mark
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sliders import drag, get_control, move_every_control, send_event

import handout_ml as hml
from handout_ml.explanations.numbers import format_number

PROBABILITIES = pd.DataFrame({"yes": [0.4, 0.45, 0.9], "no": [0.6, 0.55, 0.1]}, list("PQR"))
PENGUINS = hml.datasets.penguins().dropna().iloc[::6]
X, y = PENGUINS[["bill_depth_mm", "flipper_length_mm", "body_mass_g"]], PENGUINS["species"]
CUSTOMERS = hml.datasets.buys_computer()
BASKETS = [list(basket) for basket in ["125", "24", "23", "124", "13", "23", "13", "1235", "123"]]
CORNERS = pd.DataFrame({"u": [0, 10, 10, 0], "v": [0, 0, 10, 10]})


def get_title(explorer, panel=0):
    return explorer.scene.panels[panel].title


def explore_rules():
    rules = [hml.RuleClassifier(rule) for rule in ("u > 5", "v > 5", "u > 8")]
    return hml.explore(hml.VotingClassifier(rules), CORNERS, [-1, 1, 1, -1], query=[2, 2])


def explore_regressor():
    model = hml.VotingRegressor([hml.LinearRegression(), hml.KNNRegressor(k=1)], [3, 1])
    return hml.explore(model, {"x": [0, 10]}, [0, 40], query=1)


def test_weights_are_scaled_and_count_as_equal_when_all_are_zero():
    explorer = hml.explore(hml.tally(PROBABILITIES, [2, 2, 1]))
    get_control(explorer, "R").value = 4
    assert "y(yes) = 0.25 × 0.4 + 0.25 × 0.45 + 0.5 × 0.9" in str(explorer.page)
    for slider in explorer.controls:
        slider.value = 0
    assert "count as equal" in str(explorer.page)
    assert get_title(explorer) == "Winner: yes, total 0.583"


def test_a_typed_negative_weight_is_rejected():
    explorer = hml.explore(hml.tally(PROBABILITIES))
    explorer.handle_event({"type": "type", "name": "weight_0", "text": "-1"})
    assert "can't be negative" in str(explorer.page)


def test_the_title_agrees_with_cross_validation():
    voters = {"knn": hml.KNNClassifier(), "tree": hml.ID3(max_depth=2), "bayes": GaussianNB()}
    explorer = hml.explore(hml.VotingClassifier(voters), X, y)
    get_control(explorer, "knn").value = 2.5
    get_control(explorer, "voting").value = "probabilities"
    result = hml.cross_validate(hml.VotingClassifier(voters, [2.5, 1, 1], "soft"), X, y)
    assert f"Accuracy {format_number(result.scores['accuracy'])} by" in get_title(explorer)
    assert "knn 0.556" in " ".join(str(explorer.page).split())


def test_a_pipeline_gets_an_array_in_every_fold():
    by_index = make_pipeline(FunctionTransformer(lambda rows: rows[:, :1]), GaussianNB())
    explorer = hml.explore(hml.VotingClassifier([by_index]), X.to_numpy(), y)
    assert "cross-validation" in get_title(explorer)


def test_moving_a_weight_runs_no_voter_again():
    calls = []

    class CountingClassifier(GaussianNB):
        def predict(self, X):
            calls.append(len(X))
            return super().predict(X)

    explorer = hml.explore(hml.VotingClassifier([CountingClassifier(), hml.ID3()]), X, y)
    calls.clear()
    for slider in explorer.controls[:2]:
        slider.value = 0
    assert "count as equal" in str(explorer.page)
    assert calls == []


def test_dragging_the_query_changes_the_vote():
    explorer = explore_rules()
    assert get_title(explorer, 1) == "Winner: −1, total 1"
    drag(explorer, "query", 6, 7)
    assert get_title(explorer, 1) == "Winner: 1, total 0.667"
    explorer = explore_regressor()
    drag(explorer, "query", 6, 0)
    assert get_title(explorer, 1) == "The weighted mean is 28"  # 0.75 × 24 + 0.25 × 40


def test_editing_points_refits_the_voters_and_keeps_the_class_colors():
    table = pd.DataFrame({"u": [0, 5, 10], "v": [0, 5, 10]})
    explorer = hml.explore(hml.VotingClassifier([hml.KNNClassifier(1)]), table, list("abc"))
    color = get_mark(explorer.scene, "c").color
    send_event(explorer, "delete", index=0)
    send_event(explorer, "add", 0, 10, index=2)
    assert explorer.y.tolist() == list("bcc")
    np.testing.assert_allclose(get_mark(explorer.scene, "c").xy, [[10, 10], [0, 10]])
    assert get_mark(explorer.scene, "region 2").color == color
    assert len(table) == 3


def test_the_majority_follows_both_sliders():
    explorer = hml.explore(hml.majority_vote(5, 0.2))
    get_control(explorer, "voters").value = 3
    get_control(explorer, "error of each voter").value = 0.1
    assert str(explorer.page).endswith("probability 0.028.")


def test_apriori_follows_both_sliders():
    explorer = hml.explore(hml.Apriori(2, 0.7), BASKETS)
    get_control(explorer, "support (baskets)").value = 4
    get_control(explorer, "confidence").value = 0.6
    assert "6 frequent itemsets and 4 strong rules" in str(explorer.page)


def test_the_support_slider_excludes_counts_with_too_many_candidates():
    explorer = hml.explore(hml.Apriori(3).fit([range(40), *[[1, 2]] * 5]))
    assert get_control(explorer, "support (baskets)").min == 2


EXPLORERS = {
    "probabilities": lambda: hml.explore(hml.tally(PROBABILITIES)),
    "numbers": lambda: hml.explore(hml.tally([5.5, 5.5])),
    "labels": lambda: hml.explore(hml.tally(["a", "b", "c"])),
    "plane": lambda: hml.explore(
        hml.VotingClassifier([hml.KNNClassifier(), hml.ID3()]), X, y, query=[17, 200, 4000]
    ),
    "text": lambda: hml.explore(
        hml.VotingClassifier([hml.ID3(), hml.RuleClassifier("student = yes")]),
        CUSTOMERS.iloc[:, :-1],
        CUSTOMERS.iloc[:, -1],
        query=CUSTOMERS.iloc[0, :-1],
    ),
    "one column": lambda: hml.explore(
        hml.VotingClassifier([hml.KNNClassifier(), hml.ID3()]),
        [[0], [1], [2]],
        list("aab"),
        query=1,
    ),
    "curves": lambda: hml.explore(
        hml.VotingRegressor([hml.KNNRegressor(), hml.LinearRegression()]),
        X.iloc[:, :2],
        X["body_mass_g"],
        query=[17, 200],
    ),
    "majority": lambda: hml.explore(hml.majority_vote(5, 0.2)),
    "levels": lambda: hml.explore(hml.Apriori(2), BASKETS),
    "rules": lambda: hml.explore(hml.Apriori(2), BASKETS, features=["support", "lift"]),
}


@pytest.mark.parametrize("name", EXPLORERS)
def test_every_control_changes_something(name):
    move_every_control(EXPLORERS[name](), mixes=2)


@pytest.mark.browser
def test_dragging_in_a_browser_and_no_measure_is_clipped():
    titanic = hml.explore(hml.Apriori(20, 0.8), hml.datasets.titanic())
    explorers = [explore_rules(), explore_regressor(), titanic]
    html = "".join(f'<div class="subject-{i}" style="width:830px"></div>' for i in range(3))
    with open_browser_page() as page:
        mount_figures(page, html, explorers)
        # At x = 6.5 the regressors' mean is 0.75 × 26 + 0.25 × 40 = 29.5.
        for index, expected in enumerate(["Winner: 1, total 0.667", "The weighted mean is 29."]):
            root = page.locator(f".subject-{index}")
            drag_to(root.locator('[data-handle="query"]'), explorers[index].scene.panels[0], 6.5, 7)
            expect(root).to_contain_text(expected)
        for width in (830, 300):
            root = page.locator(".subject-2")
            root.evaluate(f"element => element.style.width = '{width}px'")
            lines = root.get_by_text("lift 3.986")
            assert lines.evaluate("element => element.scrollWidth <= element.clientWidth")
            assert lines.bounding_box()["width"] <= width
