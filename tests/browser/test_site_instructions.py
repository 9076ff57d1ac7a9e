"""Everything that a lesson says to try in an explorer can be done on the site, at phone width.

Each action is compared with the package. The assertions add the results that the lesson states.
"""

import re

import pytest
from site_lessons import open_lesson, read_explorer_prose
from site_server import open_phone, serve_site

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def server_and_page():
    with serve_site() as server, open_phone(server, False, has_service_worker=False) as page:
        page.clock.install()
        yield server, page


@pytest.fixture
def lesson(request, server_and_page):
    """The explorers of the lesson whose number is in the test's name."""
    return open_lesson(*server_and_page, request.node.name.split("_")[2])


def assert_covers_instructions(number, *quotations):
    """Each quotation is in the lesson, and each numbered instruction has one or needs Jupyter."""
    prose = read_explorer_prose(number).replace("*", "")
    instructions = [" ".join(i.split()) for i in re.findall(r"^\d\. (.+(?:\n  .+)*)", prose, re.M)]
    assert [text for text in quotations if text not in " ".join(prose.split())] == []
    assert [
        instruction
        for instruction in instructions
        if not instruction.startswith("In Jupyter")
        and not any(q in instruction for q in quotations)
    ] == []


def read_number(pattern, text):
    return float(re.search(pattern, text)[1].replace(",", ""))


def count_errors(text):
    """Return FP and FN, from the fractions of a rule's precision and recall."""
    pairs = [re.search(rf"{name} (\d+) / (\d+)", text) for name in ("precision", "recall")]
    return tuple(int(pair[2]) - int(pair[1]) for pair in pairs)


def test_lesson_00_query(lesson):
    (knn,) = lesson
    assert "kind = pear" in knn.set_controls(k=1)
    assert "kind = apple" in knn.drag_handle("query", 6.5, 7.5)
    assert_covers_instructions("00", "drag the star down")


def test_lesson_01_kmeans(lesson):
    (kmeans,) = lesson
    assert "Converged" in kmeans.press_play()
    assert "z₃" not in kmeans.set_controls(k=2)
    assert "z₆" in kmeans.set_controls(k=6)
    kmeans.press_reset()
    for index, (x, y) in enumerate([(-2, -1.8), (2, 2.3), (0, 0.5)]):
        assert f"click to place z{'₂₃₁'[index]}" in kmeans.place_center(index, x, y)
    assert "Converged" in kmeans.press_play()
    assert_covers_instructions("01", "Press Play", "clusters, to 2", '"k" to 6')


def test_lesson_02_line_perceptron_and_margin(lesson):
    line, perceptron, margin = lesson
    line.drag_handle("query", 4, 3, tolerance=0.07)
    assert "0 of 6 wrong" in line.set_controls(b=-3)
    line.press_reset()
    line.drag_handle("line", 0, 4, tolerance=0.1)
    line.press_reset()
    assert "0 of 6 wrong" not in line.set_controls(w_y=0, b=-4.5)
    assert "1 −3 −1 −1" in line.set_controls(b=-2, w_x=1, w_y=1)
    assert "1 −6 −1 −1" in line.set_controls(w_x=2, w_y=2, b=-4)
    assert "6 of 6 wrong" in line.set_controls(w_x=-2, w_y=-2, b=4)

    texts = [perceptron.set_controls(update=update) for update in (2, 3, 4)]
    assert "row 4 (class +1) is a mistake" in texts[1]
    assert "misclassified: row 3" in texts[1]

    assert "68 wrong" in margin.set_controls(C=1e-4)  # every Chinstrap
    assert read_number(r"(\d+) wrong", margin.set_controls(C=100)) > 0
    quotations = ["the star", "Change only b", "Set w₂ to 0", "Type w = (1, 1)", "update 3"]
    assert_covers_instructions("02", *quotations, "Lower C", "Raise C")


def test_lesson_03_thresholds(lesson):
    corner, either, both = lesson
    assert "recall 2 / 4" in corner.drag_handle("threshold", 46, None)
    assert "recall 4 / 4" in corner.set_controls(test_0=45, test_1=32)
    assert "precision 0 / 0 0" in corner.set_controls(test_0=70, test_1=92)
    assert "5 of 7 correct" in corner.set_controls(test_0=46, test_1=72)

    initial_fp, initial_fn = count_errors(either.text)
    fp, fn = count_errors(either.set_controls(test_0=28.6, test_1=0.032))
    assert (fn <= 5, 45 <= fp <= 55) == (True, True)
    fp, fn = count_errors(either.set_controls(test_0=15, test_1=0.046))
    assert (fn <= 5, 15 <= fp <= 25) == (True, True)
    fp, fn = count_errors(both.text)
    assert (fn > initial_fn, fp < initial_fp) == (True, True)
    quotations = ["Lower the threshold", "Move both sliders", "all seven rows", "FN 5 or less"]
    assert_covers_instructions("03", *quotations, "use both sliders", "in place of `or`")


def test_lesson_04_neighbours(lesson):
    classifier, regressor = lesson

    def list_neighbours(age):
        text = classifier.drag_handle("query", age, 142_000)
        return re.findall(r"\d (\d+) [\d.]+ [YN]\b", text)

    assert list_neighbours(24) == list_neighbours(56) == ["11", "5", "9"]
    classifier.set_controls(scale="minmax")
    assert list_neighbours(24) != list_neighbours(56)
    classifier.set_controls(k=11)
    for age, loan in [(28, 200_000), (44, 40_000), (56, 100_000)]:
        assert "votes for N = 6 votes for Y = 5" in classifier.drag_handle("query", age, loan)
    classifier.set_controls(weights="distance")
    assert "default = Y" in classifier.drag_handle("query", 48, 220_000)
    assert "default = N" in classifier.drag_handle("query", 24, 40_000)
    classifier.press_reset()
    classifier.set_controls(scale="minmax", k=1)

    assert "= 169.667" in regressor.text
    assert "= 231" in regressor.set_controls(k=1)
    assert "= 264" in regressor.set_controls(scale=None)
    assert "= 180.667" in regressor.set_controls(k=3)
    quotations = ["drag the star to the left", "Set k to 11", "Keep k at 11", "Press Reset"]
    assert_covers_instructions("04", *quotations, "check your own arithmetic")


def test_lesson_05_line(lesson):
    (line,) = lesson
    line.drag_handle("line", 2, 14, index=0, tolerance=0.1)
    text = line.drag_handle("line", 7, 29, index=1, tolerance=0.1)
    assert read_number(r"y\)² ([\d.]+)", text) < 30
    for slope in (2, 4):  # the best line of each slope passes through the means, (4, 20)
        texts = [line.set_controls(slope=slope, intercept=20 - 4 * slope + d) for d in (-1, 0, 1)]
        low, best, high = (read_number(r"y\)² ([\d.]+)", text) for text in texts)
        assert best < min(low, high)
    assert "ŷ = 3 × km + 8" in line.set_controls(show_best=True)
    assert_covers_instructions("05", "Drag the two handles", "slope to 2", "show least squares")


def test_lesson_06_folds(lesson):
    biopsies, lines = lesson
    for index in range(1, 5):
        assert f"Fold {index + 1}." in biopsies.click_target("fold", index)
    assert "Fold 2." in biopsies.set_controls(fold=2)
    assert "Train on 30 rows" in biopsies.set_controls(count=2)
    assert "Train on 54 rows" in biopsies.set_controls(count=10)
    assert all("RMSE = 1.347" in lines.set_controls(fold=fold) for fold in (2, 3))
    quotations = ["Find a row with a ring", "Click each strip", "to 2 and then to 10"]
    assert_covers_instructions("06", *quotations, "the other two lines")


def test_lesson_07_votes_and_bagging(lesson):
    soft, hard, ensemble, bagging = lesson
    assert "Winner: benign" in soft.set_controls(weight_2=0.7)
    assert soft.set_controls(weight_2=0.75).count("= 0.5 ") == 2  # 2.3 + 0.1w = 1.7 + 0.9w
    assert "malignant, total 0.52" in soft.set_controls(weight_2=2, weight_0=4, weight_1=4)
    hard.set_controls(weight_0=2, weight_1=2)
    assert "Winner: benign" in hard.set_controls(weight_2=3.9)
    assert "Winner: malignant" in hard.set_controls(weight_2=4.1)

    for voter, accuracy in enumerate(["0.900", "0.880", "0.872"]):
        weights = {f"weight_{index}": int(index == voter) for index in range(3)}
        assert f"Accuracy {accuracy}" in ensemble.set_controls(**weights)
    for voter in range(3):
        ensemble.set_controls(**{f"weight_{voter - 1 if voter else 2}": 1})
        ensemble.set_controls(weight_0=1, weight_1=1, weight_2=1)
        assert "Accuracy 0.895" in ensemble.set_controls(**{f"weight_{voter}": 1.9})

    bagging.set_controls(models=1)
    assert "The vote of 50 models" in bagging.press_play()
    quotations = ["Lower the weight", "4, 4 and 2", "share of the total", "two weights to 0"]
    assert_covers_instructions("07", *quotations, "equal weights", "Raise one", "how many trees")


def test_lesson_08_starts(lesson):
    (kmeans,) = lesson
    sums = []
    for iteration in range(1, 4):
        for before_update in (True, False):
            text = kmeans.set_controls(iteration=iteration, before_update=before_update)
            sums.append(read_number(r"squares = ([\d.]+)", text))
    assert sums == sorted(sums, reverse=True)

    def play_from(centers):
        kmeans.press_reset()
        for index, (x, y) in enumerate(centers):
            kmeans.drag_handle("center", x, y, index)
        return read_number(r"squares = ([\d.]+)", kmeans.press_play())

    assert play_from([(4.1, 4.3)] * 3) == 17.4
    assert play_from([(0.5, 0.7), (0.5, 0.7), (4.1, 4.3)]) > 2 * 17.4  # it misses the districts

    assert read_number(r"squares = ([\d.]+)", kmeans.set_controls(start="random", seed=6)) > 34.8
    assert "z₃" not in kmeans.set_controls(k=2)
    assert "z₆" in kmeans.set_controls(k=6)
    quotations = ["before the update", "all three to one corner", "seed 6", "to 2, and then to 6"]
    assert_covers_instructions("08", *quotations)


def test_lesson_09_outlier_and_cut(lesson):
    medoids, tree = lesson
    texts = [medoids.drag_handle("outlier", x, x * 0.8) for x in (9, 11, 13, 15, 17)]
    assert all(re.search(r"C. 18 13", text) for text in texts)
    assert re.search(r"z. \(.*\) 24", texts[-1])  # k-means puts both villages in one cluster
    assert re.search(r"C. 25 1\b", medoids.set_controls(k=3))
    for index, x in enumerate([0, 6]):
        medoids.press_reset()
        medoids.drag_handle("medoid", x, 0.5, index)
        assert read_number(r"cost = ([\d.]+)", medoids.text) > 2 * 26.97
        assert "cost = 26.97" in medoids.press_play()

    for height, k in [(20, 1), (15, 2), (11, 3)]:
        tree.drag_handle("cut", None, height)
        assert tree.read_controls()["k"] == k
    assert "Sizes: 21, 6" in tree.set_controls(k=2, linkage="single")
    assert not any("Sizes: 8, 8, 6" in tree.set_controls(k=k) for k in (3, 4, 5))
    quotations = ["Drag the farm", "Continue until", "Set k to 3", "Drag one medoid"]
    assert_covers_instructions("09", *quotations, "dashed line", "choose single", "3, 4 and 5")


def test_lesson_10_trees(lesson):
    shop, ages, biopsies = lesson
    assert "I(2, 3) = 0.971" in shop.click_target("node", 1)
    for root in ("income", "student", "credit_rating", "age"):
        assert "14 of 14 rows correct" in shop.set_controls(root=root)
    assert "9 of 14 rows correct" in shop.set_controls(depth=0)
    assert "10 of 14 rows correct" in shop.set_controls(depth=1)

    for threshold, gain in [(32, "0.549"), (35.5, "0.189"), (48.5, "0")]:
        text = ages.drag_handle("threshold", threshold, None)
        assert re.search(rf"≤ {threshold}: .* Gain\(age\) = 1 − \S+ . {gain} ", text)

    texts = [biopsies.set_controls(depth=depth) for depth in range(6)]
    assert all("456 of 569 rows correct" in text for text in texts[2:4])
    for depth in (2, 3):
        biopsies.press_reset()
        biopsies.set_controls(depth=depth)
        biopsies.click_target("node", 1)
        biopsies.set_controls(figure="gain curve")
        biopsies.drag_handle("threshold", None, 0.12, index=1)
    quotations = ["Click the node", "each attribute at the root", "With `income`", "to 0 and then"]
    quotations += ["Move it a little", "35.5", "48.5", "Raise depth", "Click a node", "which depth"]
    assert_covers_instructions("10", *quotations)


def test_lesson_11_thresholds(lesson):
    (apriori,) = lesson
    assert " 0 strong rules" in apriori.set_controls(support=3)
    assert " 0 strong rules" not in apriori.set_controls(confidence=0.65)
    assert "{juice, salmon} ⇒ {bagel, coffee}" in apriori.set_controls(support=1, confidence=1)
    assert_covers_instructions("11", "Raise support", "lower confidence", "to 1 basket")


def test_lesson_12_threshold(lesson):
    (rule,) = lesson
    assert count_errors(rule.drag_handle("threshold", -4, None))[1] == 0
    assert count_errors(rule.drag_handle("threshold", 3, None))[0] == 0
    assert_covers_instructions("12", "to the left until", "to the right until")
