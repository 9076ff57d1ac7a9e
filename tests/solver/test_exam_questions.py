"""Questions with known answers, through `solve`. ` / ` stands for a line break."""

import pytest
from printed_arithmetic import assert_printed_arithmetic

import handout_ml as hml

pytestmark = pytest.mark.usefixtures("omit_figure")

LOANS = hml.datasets.loans().to_csv(index=False)
POINTS = "A1(2, 10) A2(2, 5) A3(8, 4) A4(5, 8) A5(7, 5) A6(6, 4) A7(1, 2) A8(4, 9)"
CITIES = (
    "BA FI MI NA RM TO / BA 0 / FI 662 0 / MI 877 295 0 / NA 255 468 754 0 / "
    "RM 412 268 564 219 0 / TO 996 400 138 869 669 0"
)
BASKETS = "".join(
    f"T{n}00 {', '.join(f'I{item}' for item in basket)}\n"
    for n, basket in enumerate(["125", "24", "23", "124", "13", "23", "13", "1235", "123"], start=1)
)
LINE = "x 0.5 3 4.5 4.6 4.9 5.2 5.3 5.5 7 9.5 / y - - + + + - - + - -"
SCORES = (
    "class p / + 0.73 / + 0.69 / - 0.44 / - 0.55 / + 0.67 / + 0.47 / - 0.08 / - 0.15 / + 0.45 / "
    "- 0.35"
)
VOTES = "model w yes no / tree 0.6 0.3 0.7 / knn 0.2 0.6 0.4 / line 0.2 0.9 0.1"
PROBABILITIES = "P(red) / 0.1 / 0.15 / 0.2 / 0.2 / 0.55 / 0.6 / 0.6 / 0.65 / 0.7 / 0.75"
SIMILARITIES = (
    "p1 p2 p3 p4 p5 / p1 1 0.10 0.41 0.55 0.35 / p2 0.10 1 0.64 0.47 0.98 / "
    "p3 0.41 0.64 1 0.44 0.85 / p4 0.55 0.47 0.44 1 0.76 / p5 0.35 0.98 0.85 0.76 1"
)
LETTER_BASKETS = "a d e f / a b c / b d e f / a c e / b d f / a b / a b c / a b d e / b d e / c e f"

QUESTIONS = [
    ("id3", hml.datasets.buys_computer().to_csv(), {}, ["0.247", "root is age"]),
    ("id3", "a b class count / x p yes 9 / x q no 1 / y p no 5", {}, ["I(9, 6)", "0.971"]),
    ("id3", "a b C1 C2 / x p 9 0 / x q 0 1 / y p 0 5", {"weight": ["C1", "C2"]}, ["I(9, 6)"]),
    (
        "id3",
        "a c / 1 T / 6 T / 5 F / 4 F / 7 F / 3 F / 8 T / 7 F / 5 T",
        {},
        ["0.143", "0.003", "0.018", "0.007"],
    ),
    ("id3", "a c / p n / p n / q y / q ???", {}, ["Answer. c = y"]),
    ("id3", "a c / p 0 / p 0 / q 1 / q ? / p ?", {}, ["Answer. c = 1", "Answer. c = 0"]),
    ("id3", "a c / <=3 y / >3 n / >3 n", {"query": "≤ 3"}, ["Answer. c = y"]),
    (
        "knn-regression",
        LOANS,
        {"scale": "minmax", "query": {"age": 48, "loan": "$142,000"}},
        ["0.316", "169.667"],
    ),
    ("knn", "x c / 1 0 / 5 1 / 4 ?", {}, ["Answer. c = 1"]),
    (
        "knn",
        "a b c class / T T T F / T F F T / F T T F / F T F T / T F F T",
        {"query": "F T T"},
        ["Hamming", "Answer. class = F"],
    ),
    ("perceptron", "3 3 +1 / 4 3 +1 / 1 1 −1", {}, ["w = (1, 1), b = −3"]),
    (
        "perceptron",
        "x1 x2 t / 0 0 0 / 0 1 1 / 1 0 1 / 1 1 1",
        {"update_rule": "delta", "learning_rate": 0.5},
        ["w = (0.5, 0.5), b = −0.5", "5 updates"],
    ),
    ("margin", "3 3 +1 / 4 3 +1 / 1 1 −1", {}, ["w = (0.5, 0.5), b = −2"]),
    ("margin", "3 4 + / 2 2 + / 4 4 + / 1 4 + / 2 1 - / 4 3 - / 4 1 -", {}, ["(−2, 2)", "0.707"]),
    ("margin", "0 0 + / 10 0 + / 5 -1 + / 5 3 -", {}, ["w = (0, −2/3), b = 1"]),
    ("linear", "a b / 1 2 / 3 4 / 5 9", {"w": "1/2, -1"}, ["−6.5"]),
    ("rule", hml.datasets.abc_scores(), {"rule": "a > 50 and b > 70"}, ["0.571"]),
    ("rule", SCORES, {"rule": "p > 0.5"}, ["= 0.75", "= 0.6"]),
    ("confusion", SCORES, {}, ["TP = 3", "FP = 1", "FN = 2"]),
    ("least-squares", "x y / 1 3 / 2 5 / 3 7", {"query": 10}, ["21"]),
    ("least-squares", "x 1 2 3 4 / y 3 5 7 9", {"query": "10"}, ["21"]),
    ("least-squares", "(−1,1) (2,−5) (3,5)", {"fit_intercept": False}, ["2/7"]),
    ("confusion", "TP 22, TN 18, FP 12, FN 47", {}, ["0.404", "0.647", "0.319", "0.427"]),
    ("confusion", "TP,7 / FN,1 / FP,2 / TN,10", {}, ["specificity", "0.833"]),
    ("confusion", "TP FN FP TN / 7 1 2 10", {}, ["0.833"]),
    (
        "confusion",
        ",Reality: 1,Reality: 0 / Prediction: 1,75,3 / Prediction: 0,7,15",
        {},
        ["FP = 3", "FN = 7"],
    ),
    ("confusion", "pred,true / Yes,yes / Yes,no / Yes,yes / No,no", {}, ["FP = 1", "FN = 0"]),
    ("confusion", " no yes / no 5 1 / yes 2 4", {"actual": "rows"}, ["FP = 1", "FN = 2"]),
    ("confusion", " no yes / no 5 1 / yes 2 4", {"actual": "columns"}, ["FP = 2", "FN = 1"]),
    ("confusion", ",Pred. no,Pred. yes / Actual yes,2,4 / Actual no,5,1", {}, ["FP = 1"]),
    ("confusion", ",True no,True yes / Pred no,5,1 / Pred yes,2,4", {}, ["FP = 2"]),
    ("confusion", ",,Predicted, / ,,y,n / Actual,y,4,2 / ,n,1,5", {}, ["FP = 1"]),
    (
        "confusion",
        "c yes no Total / yes 4 2 6 / no 1 5 6 / Total 5 7 12",
        {"actual": "rows"},
        ["FP = 1", "0.75"],
    ),
    ("confusion", "5 1 / 2 4", {"actual": "rows"}, ["0.75"]),
    ("confusion", "Actual a a b b / Predicted a b b b", {}, ["0.75"]),
    (
        "regression-metrics",
        "1 1 / 2 2 / 3 3 / 4 5",
        {"target": "x1"},
        ["RAE = 0.25", "RRSE = 0.447"],
    ),
    (
        "regression-metrics",
        "actual 300 250 380 290 330 / predicted 310 240 350 300 340",
        {},
        ["= 14", "= 260", "16.125", "0.862"],
    ),
    (
        "leave-one-out",
        "x y / 0 2 / 1 4 / 3 8 / 7 10",
        {"model": "knn-regression", "k": 1},
        ["2.646", "0.833", "0.837"],
    ),
    ("leave-one-out", "(0,2) (2,2) (3,1)", {"model": "least-squares"}, ["1.815"]),
    ("k-fold", "x fold y / 0 1 a / 1 1 a / 9 2 b / 8 2 b", {"k": 1}, ["0 of 4 right"]),
    ("neighbor-table", hml.datasets.neighbor_table().to_csv(), {}, ["3 of 6"]),
    ("neighbor-table", hml.datasets.neighbor_table(), {"k": 3}, ["4 of 6"]),
    ("voting", "d1 d2 d3 / 200 260 300", {"weights": "2 1 1"}, ["240"]),
    ("voting", "model vote weight / A cat 1 / B cat 1 / C dog 3", {}, ["class is dog"]),
    ("voting", "C1 C2 C3 / Yes yes No / no No Yes", {}, ["class is Yes", "0.667"]),
    ("voting", "m yes no / A 70% 30% / B 40% 60%", {}, ["class is yes", "0.55"]),
    ("voting", VOTES, {}, ["class is no", "0.52"]),
    ("voting", VOTES.replace(" w ", " 权重 "), {}, ["class is no", "0.52"]),
    ("voting", PROBABILITIES, {"voting": "hard"}, ["class is red", "0.6"]),
    ("voting", PROBABILITIES, {"voting": "soft"}, ["class is not red", "0.45"]),
    ("majority-error", None, {"voter_count": 5, "error_rate": 0.2, "decimals": 5}, ["0.05792"]),
    ("kmeans", POINTS, {"init": "a1, A4 and A7"}, ["9.881"]),
    ("kmeans", POINTS, {"init": ["A1", "A4", "A7"]}, ["9.881"]),
    ("kmeans", POINTS, {"init": "2,10; 5,8; 1,2"}, ["9.881"]),
    ("kmeans", "x / 1 / 2 / 9 / 11", {"init": "2, 4"}, ["(10)"]),
    ("kmeans", "2, 4, 10, 12, 3, 20, 30, 11, 25", {}, ["(7)", "(25)"]),
    ("kmeans", "ID x / 1 2 / 2 4 / 3 9", {"init": "m1=2, m2=9"}, ["(3)", "(9)"]),
    ("kmeans", "Subject a b / 1 1 1 / 2 1 3 / 3 9 9", {}, ["(1, 2)", "(9, 9)"]),
    (
        "kmeans",
        "(1,3,−2) (4,−1,6) (−1,2,0) (2,5,−2) (4,−1,2) (−1,4,−1) (−2,3,1) (1,5,−4)",
        {"init": "(1,1,1), (2,2,2)", "max_iter": 1},
        ["(−0.4, 3.4, −1.2)", "157", "61.049"],
    ),
    (
        "kmeans",
        "(0,0) (3,3) (5,0) (6,1) (1,1)",
        {"init": [[0, 0], [8, 3]], "metric": "manhattan", "max_iter": 1},
        ["(4.5, 2)"],
    ),
    ("kmeans", "(1,4) (1,3) (0,4) (5,1) (6,2) (4,0)", {"init_labels": "1 2 1 2 1 2"}, ["(5, 1)"]),
    ("kmedoids", CITIES, {"init": "BA FI"}, ["907"]),
    ("kmedoids", "1 2 3 10 11 12 13 30", {"init": "1, 2", "method": "alternate"}, ["24"]),
    ("linkage", CITIES, {"linkage": "complete"}, ["138, 219, 400, 412, 996"]),
    ("linkage", SIMILARITIES, {"linkage": "complete"}, ["{p1, p4}", "{p2, p3, p5}", "0.64"]),
    (
        "linkage",
        "0.3 0.4 0.7 / 0.3 0.5 0.8 / 0.4 0.5 0.45 / 0.7 0.8 0.45",
        {"linkage": "complete"},
        ["0.3, 0.45, 0.8"],
    ),
    ("apriori", BASKETS, {}, ["13 frequent itemsets", "{I1, I5} ⇒ {I2}"]),
    ("apriori", LETTER_BASKETS, {"antecedent": "b, d", "consequent": "e"}, ["= 0.3", "= 0.75"]),
    ("apriori", ",B,not B / A,2000,500 / not A,1000,1500", {}, ["= 0.4", "= 0.8", "1.333"]),
]


def solve_text(method, source, /, **options):
    return hml.solve(
        method, source.replace(" / ", "\n") if isinstance(source, str) else source, **options
    )


@pytest.mark.parametrize(
    ("method", "source", "options", "expected"),
    QUESTIONS,
    ids=[f"{index}-{question[0]}" for index, question in enumerate(QUESTIONS)],
)
def test_a_question_gets_its_known_answer(method, source, options, expected):
    text = str(solve_text(method, source, **options))
    assert [figure for figure in expected if figure not in text] == [], text
    for decimals in (0, 1, 3):
        assert_printed_arithmetic(solve_text(method, source, **options | {"decimals": decimals}))


@pytest.mark.parametrize(("weights", "expected"), [("uniform", "+-+-"), ("distance", "++++")])
def test_several_values_of_k(weights, expected):
    working = solve_text("knn", LINE, query=5, k="1, 3, 5, 9", weights=weights)
    assert "".join(working.result.predictions) == expected


def test_a_given_line_has_no_residual():
    text = "x1 x2 y / 0 0 1 / 0.6 0.3 2.2 / 1.2 0.4 3 / 1.5 0.5 3.5"
    model = solve_text("least-squares", text, w="1, 2", b=1).result
    assert model.predict(model.X_) == pytest.approx([1, 2.2, 3, 3.5])


def test_centroid_linkage():
    model = solve_text("linkage", "2 6 10 14 18", linkage="centroid").result
    assert model.labels_.tolist() == [0, 0, 1, 1, 1]
