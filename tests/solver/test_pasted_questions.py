"""Questions in the shapes in which pages paste them. Each answer was computed without `solve`."""

import pytest
from printed_arithmetic import assert_printed_arithmetic

import handout_ml as hml
from handout_ml.readers import AmbiguousInputError, PastedText

pytestmark = pytest.mark.usefixtures("omit_figure")

SERIES = (
    "a=[27,-6,2,36,-8,40,35,30,20,-1]\nb=[6,2,2,2,4,2,4,2,6,4]\n"
    "c=['N','N','P','P','N','P','N','P','P','N']"
)
SCORES = (
    "actual,score,actual,score\n0,1.00,1,0.58\n0,0.99,0,0.56\n1,0.95,1,0.53\n0,0.94,1,0.52\n"
    "0,0.93,0,0.46\n1,0.88,1,0.41\n0,0.82,0,0.36\n0,0.75,0,0.33\n1,0.72,0,0.11\n0,0.64,1,0.04"
)
FAR_START = {"init": "(-6, 9, 5), (-2, 13, 10), (10, 15, 13)", "max_iter": 2}
TRIPLES = "{(7, 30, 27), (11, 26, 22), (11, 34, 26), (15, 30, 27), (14, 17, 22), (27, 32, 30)}"
FOUR_POINTS = "(0, -6), (4, 4), (0, 0), (-5, 2)"
CAPTIONED = "     {}\nA  B C\n{}\nA   5  3  0\nB   2  3  1\nC   0  2  11"

QUESTIONS = [
    ("id3", "a b c d\n1 0 1 0\n0 1 1 1\n0 0 1 0", {}, "Gain(b) = 0.918 − 0 = 0.918"),
    (
        "id3",
        "Case e1 e2 e3 e4 e5 a1 T T F T T a2 F F T T T a3 F T F T F the class F F F T T",
        {"layout": "sideways"},
        "The root is a2",
    ),
    ("knn", "|p|c|\n|-|-|\n|(5,2)|X|\n|(6,3)|X|\n|(7,4)|Y|\n|(8,5)|Y|", {"query": "8 3"}, "= Y."),
    ("knn-regression", "(0, 1),(2, 4),(4, 6),(7, 4),(10, 2)", {"k": 2, "query": 5}, "x2 = 5"),
    (
        "perceptron",
        ",a,b,c,d\nP,1,1,0.5,1\nQ,-1,1,0.5,-1\nR,1,0,0,-1\nS,-1,-0.5,-0.5,1\nT,-0.5,0,1,???",
        {"w": "0.1, 0.1, -0.2", "learning_rate": 0.1, "max_epochs": 1},
        "w = (−0.1, 0.05, −0.25), b = 0",
    ),
    (
        "perceptron",
        "1 0 1 -> 0 1 1 0 -> 0 1 0 1 -> 1 0 1 1 -> 1",
        {"w": "1 1 1", "b": 1, "update_rule": "delta", "max_epochs": 1},
        "Answer. w = (0, 0, 1), b = 0",
    ),
    ("margin", "{(-1, 1), (1, -1)}", {}, "The margin is 2 wide"),
    (
        "margin",
        "p1=(1,1) p2=(2,2) p3=(2,0) c1=c2=c3=+1\np4=(0,0) p5=(1,0) p6=(0,1) c4=c5=c6=-1",
        {},
        "Answer. w = (2, 2), b = −3",
    ),
    ("least-squares", "x: 1    3  5   7   9\ny: 10   8  7   4   2", {}, "y = −1 × x + 11.2"),
    ("least-squares", "x 0 –2 1 1 2 y 2 –2 5 4 8", {}, "y = 111/46 × x + 56/23"),
    ("least-squares", "u v du dv\n1 2 -2 -3\n2 4 -1 -1\n3 5 0 0\n6 9 3 4", {}, "19/14 × u"),
    ("voting", "模型,准确率,预测\n树,0.9,A\nSVM,0.7,B\nKNN,0.6,B", {}, "class is B"),
    ("confusion", SCORES, {}, "precision 0.429, recall 0.75, specificity 0.333"),
    ("confusion", CAPTIONED.format("Predicted", "Actual"), {}, "precision 0.669, recall 0.657"),
    ("confusion", CAPTIONED.format("Actual", "Predicted"), {}, "precision 0.657, recall 0.669"),
    ("confusion", "[[13  0]\n [ 6 10]]", {"actual": "rows"}, "Accuracy 23/29"),
    ("confusion", ",Yes,No\nYes,TP = 40,FN = 10\nNo,FP = 20,TN = 30", {}, "0.667, recall 0.8"),
    ("knn", "u,v,c,distance\n1,1,a,?\n9,9,b,?", {"query": "8 7"}, "Answer. c = b"),
    (
        "regression-metrics",
        "Time Units sold Units expected May 35 25 June 31 30 July 48 33 August 41 38",
        {"target": "x2"},
        "MAE = 7.25, MSE = 83.75",
    ),
    ("leave-one-out", SERIES, {"k": 1}, "error = 0.7"),
    ("k-fold", SERIES, {"k": 3, "folds": "1 2 3 4 5 1 2 3 4 5"}, "error = 0.7"),
    ("voting", "[[0.9, 0.1],\n[0.8, 0.2],\n[0.4, 0.6]]", {"weights": "0.2 0.2 0.6"}, "0.58."),
    ("kmeans", TRIPLES, FAR_START, "C₁ = {6}, C₂ = {1, 3, 4}, C₃ = {2, 5}"),
    (
        "kmeans",
        TRIPLES,
        FAR_START | {"empty_clusters": "keep"},
        "the centres are (−6, 9, 5), (−2, 13, 10), (14.167, 28.167, 25.667)",
    ),
    (
        "kmeans",
        "{(0,5), (8, 3); (0, 2); (0, 1); (5, 3); (5, 2); (7, 0)}.",
        {"init": "z1=(0, 5) and z2=(5, 3)"},
        "the centres are (0, 2.667), (6.25, 2)",
    ),
    ("kmedoids", FOUR_POINTS, {"init": "(-5, 2), (0, -6)", "method": "alternate"}, "of 11.042"),
    ("linkage", "A 0\nB 1 0\nC 4 2 0\nD 5 6 3 0", {"k": 3}, "C₁ = {A, B}, C₂ = {C}, C₃ = {D}"),
    (
        "apriori",
        "Order Goods 1 b,d,f,g,l 2 f,g,h,l,m,n 3 b,f,h,k,m 4 a,f,h,j,m 5 d,f,g,j,m",
        {"min_support": 0.6},
        "9 frequent itemsets and 11 strong rules",
    ),
]


@pytest.mark.parametrize(
    ("method", "source", "options", "expected"),
    QUESTIONS,
    ids=[f"{index}-{question[0]}" for index, question in enumerate(QUESTIONS)],
)
def test_a_pasted_question_gets_its_answer(method, source, options, expected):
    working = hml.solve(method, PastedText(source), **options)
    assert expected in str(working)
    assert_printed_arithmetic(working)


def test_a_column_after_y_is_not_assumed_to_be_the_target():
    with pytest.raises(AmbiguousInputError, match="target='y'"):
        hml.solve("least-squares", "x,y,residual\n1,2,-0.3\n2,4,0.4\n3,5,0\n6,9,-0.1")


def test_columns_that_share_no_class_are_not_voters():
    with pytest.raises(hml.InputError, match="one column of votes"):
        hml.solve("voting", "m,v,note,who\nA,spam,new,Al\nB,ham,old,Bo")


def test_numbered_records_in_the_first_row_are_a_question():
    with pytest.raises(AmbiguousInputError, match="layout='sideways'"):
        hml.solve("id3", "Case e1 e2 e3 e4\na1 T T F T\na2 F F T T\na3 F T F T\nc F F F T")
