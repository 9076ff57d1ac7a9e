"""Exam tables with roles to infer. Each answer was computed without `solve`."""

import pytest

import handout_ml as hml
from handout_ml.readers import AmbiguousInputError, PastedText

pytestmark = pytest.mark.usefixtures("omit_figure")

# The method, its options, the choice that the table requires, the answer, and the table.
QUESTIONS = [
    (
        "id3",
        {},
        {},
        "It has the highest gain, 0.266.",
        """\
اليوم\tالطقس\tالرطوبة\tالرياح\tاللعب
١\tمشمس\tعالية\tضعيفة\tلا
٢\tمشمس\tعالية\tقوية\tلا
٣\tغائم\tعالية\tضعيفة\tنعم
٤\tممطر\tعالية\tضعيفة\tنعم
٥\tممطر\tعادية\tضعيفة\tنعم
٦\tممطر\tعادية\tقوية\tلا
٧\tغائم\tعادية\tقوية\tنعم
٨\tمشمس\tعادية\tضعيفة\tنعم""",
    ),
    (
        "id3",
        {},
        {},
        "It has the highest gain, 0.344.",
        """\
表4.1 西瓜数据集
编号 色泽 根蒂 敲声 好瓜
1 青绿 蜷缩 浊响 是
2 乌黑 蜷缩 沉闷 是
3 乌黑 蜷缩 浊响 是
4 青绿 稍蜷 浊响 是
5 乌黑 稍蜷 沉闷 否
6 青绿 硬挺 清脆 否
7 浅白 硬挺 清脆 否
8 浅白 蜷缩 浊响 否""",
    ),
    (
        "id3",
        {},
        {"weight": "计数"},
        "It has the highest gain, 0.376.",
        """\
计数 年龄 收入 学生 归类
64 青 高 否 不买
128 中 高 否 买
60 老 中 否 买
64 老 低 是 买
64 青 低 是 买
132 老 中 是 不买
128 青 中 否 不买""",
    ),
    (
        "margin",
        {},
        {},
        "w = (0.5, 0.5), b = −1",
        """\
الفئة,س١,س٢
1,2,2
1,3,4
-1,0,0
-1,-1,1""",
    ),
    (
        "bagging",
        {},
        {"weight": "人数"},
        "Draw 76 rows",
        """\
序号 有房 婚姻 拖欠 人数
1 是 单身 否 12
2 否 已婚 否 30
3 否 单身 是 9
4 是 已婚 否 21
5 否 离异 是 4""",
    ),
    (
        "rule",
        {"rule": "الحضور > ٧٠ and الدرجة >= ٥٠", "then": "ناجح"},
        {},
        "Accuracy 4/5",
        """\
الطالب، الحضور، الدرجة، النتيجة
أحمد، ٩٠، ٧٥، ناجح
منى، ٦٠، ٨٠، ناجح
سعيد، ٨٥، ٤٠، راسب
هدى، ٥٠، ٤٥، راسب
علي، ٩٥، ٦٥، ناجح""",
    ),
    (
        "neighbor-table",
        {"k": 1},
        {},
        "4 of 5 right",
        """\
对象\t最近邻（由近到远）\t类别
x1\tx2、x3、x5\tA
x2\tx1、x3、x4\tA
x3\tx4、x2、x1\tA
x4\tx5、x3、x2\tB
x5\tx4、x3、x1\tB""",
    ),
    (
        "regression-metrics",
        {},
        {"target": "Demand"},
        "MAE = 2.5,",
        """\
Week Demand Forecast Error
1 20 22 -2
2 25 24 1
3 31 27 4
4 28 31 -3""",
    ),
    (
        "voting",
        {},
        {},
        "largest total, 0.538",
        """\
分类器 预测 权重
h1 +1 0.42
h2 -1 0.65
h3 +1 0.92
h4 -1 0.5""",
    ),
    (
        "k-fold",
        {"k": 1},
        {"fold": "الطية"},
        "Training rows: 2, 3, 5, 6.",
        """\
القيمة,الطية,الفئة
1.0,1,أ
2.0,2,أ
2.5,3,ب
6.0,1,ب
7.5,2,ب
3.2,3,أ""",
    ),
    (
        "id3",
        {},
        {"weight": "数"},
        "I(40, 40)",
        """\
甲 乙 类 数
T T + 20
T T - 0
T F + 0
T F - 20
F T + 20
F T - 20""",
    ),
    (
        "neighbor-table",
        {"k": 3},
        {},
        "3 of 5 right",
        """\
Point Label NN1 NN2 NN3
A + B D C
B + A C E
C - B E D
D - E A C
E - D C B""",
    ),
    (
        "perceptron",
        {},
        {"features": ("x1", "x2")},
        "w = (3, 2), b = −4",
        """\
bias x1 x2 t
1 0 0 -1
1 0 1 -1
1 1 0 -1
1 1 1 1""",
    ),
    (
        "least-squares",
        {},
        {},
        "y = 2.1 × x",
        """\
x y xy x²
1 2 2 1
2 5 10 4
3 5 15 9
4 9 36 16""",
    ),
]


@pytest.mark.parametrize(
    ("method", "options", "choice", "expected", "table"),
    QUESTIONS,
    ids=[f"{index}-{question[0]}" for index, question in enumerate(QUESTIONS)],
)
def test_a_table_gets_its_answer_or_offers_the_right_choice(
    method, options, choice, expected, table
):
    for option, value in choice.items():
        with pytest.raises(AmbiguousInputError) as caught:
            hml.solve(method, PastedText(table), **options)
        assert caught.value.option == option
        assert value in caught.value.choices
    assert expected in str(hml.solve(method, PastedText(table), **options, **choice))
