"""Translating the header gives the same working or a question, and never another answer."""

import pandas as pd
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

import handout_ml as hml
from handout_ml.readers import AmbiguousInputError, PastedText

pytestmark = pytest.mark.usefixtures("omit_figure")

NAMES = ["class", "label", "target", "count", "frequency", "weight", "fold", "actual", "predicted"]
NAMES += ["forecast", "colour", "height", "price", "id"]
TRANSLATIONS = {
    "ar": "الفئة الوسم الهدف العدد التكرار الوزن الطية الفعلي المتوقع التنبؤ اللون الطول "
    "السعر الرقم",
    "zh": "类别 标签 目标 数量 频数 权重 折号 实际 预测 预报 颜色 高度 价格 编号",
}
COLUMNS = [
    ["yes", "no", "yes", "no", "no", "yes"],
    ["yes", "yes", "no", "no", "no", "no"],
    ["red", "red", "blue", "blue", "green", "green"],
    [0, 1, 1, 0, 1, 0],
    [10, 20, 30, 45, 50, 60],
    [1, 2, 3, 1, 2, 3],
    [2, 4, 4, 2, 2, 4],
    [9, 1, 5, 12, 5, 30],
    [1, 2, 3, 4, 5, 6],
    [0.1, 0.3, 0.05, 0.15, 0.2, 0.2],
    [2.5, 7.25, 1.5, 9.75, 4.5, 6.25],
]
OPTIONS_BY_METHOD = {
    "id3": {},
    "bagging": {"n_models": 2},
    "least-squares": {},
    "perceptron": {"max_epochs": 1},
    "k-fold": {},
    "leave-one-out": {},
    "confusion": {},
    "regression-metrics": {},
    "voting": {},
    "kmeans": {},
}


def solve_with_header(method, names, columns):
    """Return the answer and the notes on the roles, or else the error."""
    source = PastedText(pd.DataFrame(dict(zip(names, columns, strict=True))).to_csv(index=False))
    try:
        working = hml.solve(method, source, **OPTIONS_BY_METHOD[method])
    except hml.InputError as error:
        return error
    paragraphs = {block.lead: block.words for block in working.blocks if hasattr(block, "lead")}
    # In a tied vote the columns' names may be the classes, and the first in sort order wins.
    answer = "" if method == "voting" and "Tie." in paragraphs else paragraphs["Answer."]
    roles = [note for note in working.notes if note.startswith(("The ", "Ignored"))]
    return " ".join([answer, *roles])


@settings(max_examples=250, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    method=st.sampled_from(list(OPTIONS_BY_METHOD)),
    language=st.sampled_from(list(TRANSLATIONS)),
    named_columns=st.dictionaries(
        st.sampled_from(NAMES), st.sampled_from(COLUMNS), min_size=2, max_size=4
    ),
)
@example("id3", "zh", {"class": COLUMNS[0], "colour": COLUMNS[2], "price": COLUMNS[1]})
@example("kmeans", "ar", {"height": COLUMNS[9], "price": COLUMNS[6], "class": COLUMNS[5]})
@example("k-fold", "ar", {"height": COLUMNS[9], "fold": COLUMNS[5], "class": COLUMNS[0]})
def test_translating_the_header_never_changes_the_answer(method, language, named_columns):
    translation = dict(zip(NAMES, TRANSLATIONS[language].split(), strict=True))
    names, columns = list(named_columns), list(named_columns.values())
    english = solve_with_header(method, names, columns)
    translated = solve_with_header(method, [translation[name] for name in names], columns)
    if isinstance(english, AmbiguousInputError) or isinstance(translated, AmbiguousInputError):
        return
    assert type(translated) is type(english)
    if isinstance(translated, str):
        for name in names:
            translated = translated.replace(translation[name], name)
        assert translated == english


@pytest.mark.parametrize(
    ("method", "headers", "rows", "choice", "expected"),
    [
        (
            "id3",
            "a,b,c,count a,b,c,العدد",
            "x,p,y,9 x,q,n,1 z,p,n,5",
            ("weight", "العدد"),
            "I(9, 6)",
        ),
        ("confusion", "pred,actual 预测,实际", "a,a a,b b,b a,b", ("target", "实际"), "FN = 2"),
        ("voting", "m,v,weight m,v,权重", "A,200,2 B,260,1 C,300,5", ("weight", "权重"), "is 270."),
        (
            "k-fold",
            "a,fold,c a,الطية,c",
            "0.5,1,p 1,2,p 9,1,q 8,2,q 7,1,q 2,2,p",
            ("fold", "الطية"),
            "Training rows: 2, 4, 6.",
        ),
        (
            "kmeans",
            "a,b,class a,b,类别",
            "5,4,0 1,3,0 0,4,1 7,1,1",
            ("features", ["a", "b"]),
            "(6, 2.5)",
        ),
    ],
)
def test_a_declared_role_answers_the_question(method, headers, rows, choice, expected):
    (header, translated_header), (option, value) = headers.split(), choice
    rows = rows.replace(" ", "\n")
    with pytest.raises(AmbiguousInputError) as caught:
        hml.solve(method, f"{translated_header}\n{rows}")
    assert caught.value.option == option
    assert expected in str(hml.solve(method, f"{header}\n{rows}"))
    working = hml.solve(method, f"{translated_header}\n{rows}", **{option: value})
    assert expected in str(working)


def test_a_name_that_contradicts_the_values_is_a_question():
    with pytest.raises(AmbiguousInputError) as caught:
        hml.solve("id3", "class,sex,saved\nfirst,f,yes\nthird,m,no\nthird,f,no")
    assert (caught.value.option, list(caught.value.choices)) == ("target", ["saved", "class"])


@pytest.mark.parametrize(
    "source",
    [
        "اللعب,الطقس,الرياح,م\nنعم,غائم,قوية,1\nلا,ممطر,قوية,2\nلا,ممطر,ضعيفة,3\nنعم,غائم,ضعيفة,4",
        "好瓜,色泽,根蒂\n是,青绿,蜷缩\n否,青绿,硬挺\n是,乌黑,蜷缩\n？,乌黑,硬挺",
        "结果,特征1,特征2\n是,高,大\n否,高,小\n是,低,大",
    ],
    ids=["the ID is last", "the query's missing value is first", "numbered attributes follow"],
)
def test_evidence_that_the_class_is_first_raises_a_question(source):
    options = {"id_column": "م"} if ",م\n" in source else {}
    with pytest.raises(AmbiguousInputError) as caught:
        hml.solve("id3", source, **options)
    assert source.partition(",")[0] in caught.value.choices


@pytest.mark.parametrize(("x", "y"), ["xy", "سص"])
def test_x_and_y_are_coordinates_in_either_notation(x, y):
    assert list(hml.solve("kmeans", f"{x},{y}\n1,4\n2,3\n3,9\n4,8").result.X_) == [x, y]
    model = hml.solve("least-squares", f"{y},{x}\n7,3\n3,1\n9,4").result
    assert (*model.coef_, model.intercept_) == pytest.approx((2, 1))


def test_axis_names_that_declare_nothing_need_the_actual_option():
    table = pd.DataFrame([[75, 4], [6, 15]], pd.Index(["+", "-"], name="预测"), ["+", "-"])
    with pytest.raises(hml.InputError, match="actual='rows' or actual='columns'"):
        hml.metrics.confusion_from_table(table)
    assert hml.metrics.confusion_from_table(table, "columns").outcomes() == (75, 4, 6, 15)


@pytest.mark.parametrize(
    ("tea", "no_tea", "coffee", "no_coffee"),
    [
        ("tea", "not tea", "coffee", "no coffee"),
        ("茶", "不买茶", "咖啡", "不买咖啡"),
        ("yes", "no") * 2,
    ],
)
def test_the_absent_label_may_come_first_in_a_table_of_counts(tea, no_tea, coffee, no_coffee):
    rule = hml.solve("apriori", f",{no_coffee},{coffee}\n{no_tea},15,10\n{tea},5,20").result
    assert (rule.support, rule.confidence) == (20 / 50, 20 / 25)


def test_unrelated_labels_in_a_table_of_counts_are_a_question():
    table = ",否,是\n否,15,10\n是,5,20"
    with pytest.raises(AmbiguousInputError, match="present_row='是'"):
        hml.solve("apriori", table)
    rule = hml.solve("apriori", table, present_row="是", present_column="是").result
    assert rule.confidence == 20 / 25
