"""Responses as learners type them."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from handout_ml.practice.grading import (
    Choice,
    Clusters,
    Number,
    Numbers,
    Rules,
    Set,
    Sets,
    Word,
    Words,
)

GAIN = Number("Gain", 0.189)
POINT = Numbers("centre", [3.5, -2.0], labels=["east|x", "north|y"])
COUNTS = Numbers("counts", [4, 1, 2, 5], labels=["TP", "FP", "FN", "TN"])
LINE = Numbers("line", [1.0, 2.0, 0.5], labels=["w1", "w2", "b|bias"])
GAINS = Numbers("gains", [0.25, 0.5], labels=["sky", "wind"])
YES = Word("Does it help?", "yes", among=["yes", "no"])
SKY = Word("sky", "sunny", among=["sunny", "snowy", "rainy"])
SIGNS = Words("signs", [1, -1, 1], among=[1, -1])
STATES = Words("states", ["faulty", "faulty", "sound"], among=["faulty", "sound"])
ROWS = Set("rows", "ACD", among="ABCDE")
PAIRS = Sets("L₂", [{"green tea", "jam"}, {"jam", "milk"}])
SUBJECTS = ["art", "drama", "history", "sport"]
TRIPLE = Sets("L₃", [["art", "drama", "sport"]], among=SUBJECTS)
SUBJECT_PAIRS = Sets("L₂", [["art", "drama"], ["art", "sport"]], among=SUBJECTS)
GROUPS = Clusters("clusters", [1, 1, 2, 3])
SHOPS = Clusters("shops", [1, 1, 1, 2, 2, 2], rows="PQRSTU")
COLOR = Choice("Which?", right={"red": "It is."}, wrong={"k = 10": "No.", "k = 2": "Nor that."})
RULE_LINES = [
    "IF home = near AND visits = rare THEN renewed = no",
    "IF home = near AND visits = daily THEN renewed = yes",
    "IF home = far THEN renewed = yes",
]
RULE_TEXT = "\n".join(RULE_LINES)
RULES = Rules(
    "rules",
    RULE_LINES,
    attributes={"visits": ["rare", "daily"], "home": ["near", "far"]},
    target="renewed",
    classes=["yes", "no"],
)

CORRECT_RESPONSES = [
    (GAIN, ["٠٫١٨٩", "۰٫۱۸۹", "０．１８９", "18.9％", "0.189.", "0.189。", "\u200f0.189", "0,189"]),
    (GAIN, ["1.89×10^-1", "1.89 x 10^-1", "1.89×10⁻¹", "1.89E-1", "0.994-0.805", "0,994 − 0,805"]),
    (GAIN, [" 18.9 % ", "18.9 percent", "18.9 per cent", "0.189 bits", "0.189比特", ".189"]),
    (
        GAIN,
        ["about 0.189", "~0.189", "≈ 0.189", "Gain: 0.189", "G = I − E = 0.994 − 0.805 = 0.189"],
    ),
    (Number("", 5.0), ["5 cm", "5cm", "5 °C", "5 m²", "5 km/h", "5 سم", "$5", "5 €", "√(3² + 4²)"]),
    (Number("", -5.02), ["－5.02", "‐5.02", "(-5.02)", "−251/50", "- 5.02"]),
    (Number("", 4 / 7), ["4/7", "8 / 14", "57%", "57,1%", Fraction(4, 7), np.float32(4 / 7)]),
    (Number("", 0.5), ["½", np.array(0.5), [0.5]]),
    (Number("", 8000.014), ["8000", "8,000", "8 000", "$8,000.01", "8000,01", "٨٬٠٠٠"]),
    (Number("", 8.0), ["8,000"]),
    (Number("", 20**0.5), ["2√5", "2 sqrt(5)", "√(80/4)", "sqrt(80 / 4)", "10/√5", "4√5/2"]),
    (Number("", -1.6), ["b = -1.6", "b≈−1,6", "d(A, B) = 1 - 2.6 = -8/5"]),
    (Number("", 5 / 3), ["1 2/3", "1⅔", "5÷3", "1.667", "1,667"]),
    (GAIN, [",189", "0·189", "189/1000 (0.189)", "0.189 (18.9%)", "约0.189", "حوالي ٠٫١٨٩"]),
    (GAIN, ["٪١٨٫٩", "18.9 بالمئة", "18.9 في المائة", "百分之18.9", "1000分之189"]),
    (Number("", 0.375), ["3 out of 8", "3/8 (0.38)", "3·1/8"]),
    (Number("", 6), ["2·3", "2 (3)"]),
    (Number("", -2.5), ["٢٫٥-", "负2.5", "سالب ٢٫٥", "minus 2.5"]),
    (Number("", 120000), ["120.000", "12 x 5 x 2,000", "12×5×2 000"]),
    (Number("", 1234.5), ["1.234,5", "1 234,5", "1,234.5"]),
    (POINT, ["3.5和-2", "٣٫٥ و -٢", "3.5 & -2", "3·5, -2"]),
    (Word("", -1, among=[1, -1]), ["١-"]),
    (YES, ["«yes»", "「yes」"]),
    (ROWS, ["A وC وD"]),
    (Sets("", [], among="AB"), ["无", "没有", "لا يوجد", "Φ"]),
    (SHOPS, ["P and Q and R, S and T and U"]),
    (GAIN, ["0.189...", "0.189…", "0.189?"]),
    (POINT, ["3.5 km, -2", "7/2, 1 - 3", "7/2,1 - 3", "+ 3.5 ; - 2"]),
    (Numbers("", [-1, -2]), ["- 1,- 2", "(- 1) (-2)"]),
    (
        Set("", ["tea", "tea cake", "ice cream"]),
        ["ice cream tea cake tea", "tea, tea_cake, ice_cream"],
    ),
    (Set("", ["ab"], among=["a", "b", "ab"]), ["ab"]),
    (Word("", "a:b", among=["a:b", "b"]), ["a:b"]),
    (STATES, ["A = f and B = f and C = s"]),
    (Sets("", [["a", "b"], ["c"]]), [np.array([["a", "b"], ["c", ""]])]),
    (SIGNS, ["+ 1, - 1, + 1"]),
    (ROWS, ["A و C و D", "A和C和D"]),
    (SUBJECT_PAIRS, ["AD AS", "art, drama / art, sport"]),
    (GROUPS, ["cluster 1 (A, B), cluster 2 (C), group 3 (D)"]),
    (Number("", 0), [0, "0", "-0.0", "0%"]),
    (POINT, ["(3.5, -2)", "（3.5，－2）", "3,5; −2", "3,5 -2", "[7/2,-2]", "3,5, -2", "3.5\n-2"]),
    (POINT, ["z2=(3.5,-2)", "w = 3.5 -2", "(√(49/4), -√4)", "7 / 2  -2", "3.5, - 2", "3.5 and -2"]),
    (POINT, ["y = -2, x = 3.5", "north: -2 east: 3,5", "x = 3.5 and y = -2", "3.5 km, -2 km"]),
    (POINT, ["(3 + 4)/2, 1 - 3", "((3+4)/2, (-2))", "x = 7/2 = 3.5, y = -2", "(3.5) (-2)"]),
    (POINT, [np.array([3.5, -2]), "(x = 3.5, y = -2)", "3.5, -2,", "x = 3.5, and y = -2"]),
    (COUNTS, ["TP=4, FP=1, FN=2, TN=5", "tn=5 fn=2 fp=1 tp=4", "FN: 2\nTP: 4\nTN: 5\nFP: 1"]),
    (COUNTS, ["TP 4, FN 2, FP 1, TN 5", "٤، ١، ٢، ٥", "4、1、2、5", "[[4, 1], [2, 5]]", "4,1 2;5"]),
    (
        LINE,
        ["w = (1, 2), b = 0.5", "b = 0.5; w = [1 2]", "w₁ = 1, w₂ = 2, bias = ½", "(1, 2), 0.5"],
    ),
    (LINE, ["w_2=2,w_1=1,b=0,5"]),
    (GAINS, ["Gain(wind) = 0.5, Gain(sky) = 0.25", "wind 0.5 sky 0.25"]),
    (YES, ["Yes", "class = yes", "y", "ＹＥＳ", "“yes”", "(yes)", "class yes", "Answer: yes."]),
    (SKY, ["su", "sun"]),
    (Word("", "<=30", among=["<=30", ">40"]), ["≤30", "age = <=30", "<= 30"]),
    (Word("", "a=b"), ["A=B"]),
    (Word("", "credit_rating"), ["Credit Rating", "CREDIT_RATING.", "'credit_rating'"]),
    (Word("", 1), ["+1", 1, 1.0, "+"]),
    (Word("", -1, among=["+1", "−1"]), ["-", "−1"]),
    (SIGNS, ["+1 −1 +1", "+,-,+", "+-+", "+1-1+1", "١ -١ ١", np.array([1.0, -1, 1]), "y = 1 -1 1"]),
    (STATES, ["f, f, s", "ffs", "A=faulty, B=faulty, C=sound", "C: s; A: f; B: f"]),
    (ROWS, ["d a c", "{A, C and D}", "CAD", {"A", "C", "D"}, "A，C，D", "A،C،D", "A、C、D"]),
    (ROWS, ["nearest = A, C, D", "A & C & D", "A+C+D", "['A', 'C', 'D']"]),
    (Set("", ["x1", "x10"]), ["x₁₀, x₁", "1 10", "rows 1 and 10", "x_1, x_10"]),
    (Set("", ["green_tea"]), ["green tea", "green_tea"]),
    (Set("", []), ["none", "{}", [], "∅", "L3 = empty"]),
    (Sets("", [], among="AB"), ["none", "L3 = {}"]),
    (Sets("", ["ABC", "ACD"]), ["ABC ACD", "acd, abc", "C3 = {{A, B, C}, {A, C, D}}"]),
    (Sets("", ["ABC"]), ["A B C", "ABC", "A, B, C"]),
    (Sets("", ["A", "B"]), ["A, B", "{A}, {B}"]),
    (Sets("", [[1]], among=[1, 2]), ["1"]),
    (PAIRS, ["{milk,jam},{Jam, Green Tea}", "jam milk; green tea jam", "jam milk\njam green tea"]),
    (PAIRS, [[("milk", "jam"), ("jam", "green tea")]]),
    (
        TRIPLE,
        ["art, drama, sport", "sport art drama", "ADS", "{a, d, s}", "{art, drama, sport}: 3"],
    ),
    (SUBJECT_PAIRS, ["art drama, art sport", "AD, AS", "{art, drama} (4), {art, sport} (3)"]),
    (GROUPS, ["3 3 1 2", "0,0,7,1", "2213", "x x y z", "{C}, {A, B}, {D}", "AB, C, D", "B B C D"]),
    (GROUPS, ["C1 = {A, B}, C2 = {C}, C3 = {D}", "Cluster 1: A, B; Cluster 2: C; Cluster 3: D"]),
    (
        GROUPS,
        ["D=3, A=1, B=1, C=2", "1: A B 2: C 3: D", "cluster 1, cluster 1, cluster 2, cluster 3"],
    ),
    (GROUPS, ["labels = 1 1 2 3", "Cluster 1: A, B\nCluster 2: C\nCluster 3: D"]),
    (SHOPS, ["{P, Q, R}, {S, T, U}", "UTS PQR", "1 1 1 2 2 2", "PQR | STU"]),
    (COLOR, ["RED", "c", "(C)", "c."]),
    (RULES, ["far -> yes; near, rare: no; Daily & near => YES", RULE_TEXT.replace("\n", " ")]),
    (RULES, [[f"Rule {number}: {rule}" for number, rule in enumerate(RULE_LINES, 1)]]),
    (RULES, [RULE_TEXT.replace(" THEN", "\nTHEN"), RULE_TEXT.replace("=", "is")]),
    (RULES, [RULE_TEXT.replace("renewed", "class"), "R1. " + RULE_TEXT]),
]


@pytest.mark.parametrize(("part", "responses"), CORRECT_RESPONSES)
def test_each_spelling_of_the_answer_is_correct(part, responses):
    assert [response for response in responses if not part.grade(response).correct] == []


NOT_A_NUMBER = "That can't be read as a number. Write it like 0.571, 4/7 or 57.1%."
UNORDERED = "Give the 2 numbers in the order asked, without their names."
RULE_FORMAT = "Write IF … = … AND … = … THEN …, one rule on each line."


@pytest.mark.parametrize(
    ("part", "responses", "feedback"),
    [
        (
            GAIN,
            ["1/0", float("nan"), "1e999", [0.189, 0.5], "√(1/0)", "0.189 or 0.2"],
            NOT_A_NUMBER,
        ),
        (GAIN, ["0.189 thousand", "0.189k", "0.189万", "2 thirds", "0.189 squared"], NOT_A_NUMBER),
        (GAIN, ["0.189-", "0.189 (0.2 thirds)"], NOT_A_NUMBER),
        (
            GAIN,
            ["3:8", "۰/۱۸۹"],
            "That can be read in two ways. Write it like 0.571, 4/7 or 57.1%.",
        ),
        (GAIN, ["I = 0.994, G = 0.189"], "Give one number only."),
        (GAIN, ["9" * 2001], "That is over 2,000 characters long. Give only the result."),
        (POINT, ["3.5", "1 2 3", "a, b"], "Give 2 numbers, with commas or spaces between them."),
        (
            POINT,
            ["2(1.75) -2x", "3.5 x, -2 y"],
            "Give 2 numbers, with commas or spaces between them.",
        ),
        (POINT, ["a = 3.5, b = -2", "x = 3.5, x = -2", "x = 3.5, y = -2, z = 1"], UNORDERED),
        (POINT, ["x = 3.5, z = -2", "x = 1, y = -2, x = 3.5"], UNORDERED),
        (COUNTS, ["4 TP, 2 FN, 1 FP, 5 TN"], "Give 4 numbers, with commas or spaces between them."),
        (YES, ["maybe", "yess", "?"], "Use only these: no, yes."),
        (SKY, ["s"], "Use only these: rainy, snowy, sunny."),
        (SIGNS, ["1 0 1"], "Use only these: -1, 1."),
        (SIGNS, ["1 -1", "A=1, B=-1, B=1"], "Give 3 values, in order, with commas between."),
        (ROWS, ["A, C, Z", "ACZ"], "Use only these: A, B, C, D, E."),
        (ROWS, ["A = 1, C = 2, D = 3"], "Give only the names, with commas between."),
        (TRIPLE, ["{art, dram4, sport}"], "Use only these: art, drama, history, sport."),
        (TRIPLE, ["1"], "Give the sets themselves, not their number: {a, b}, {a, c}."),
        (SUBJECT_PAIRS, ["art, drama, art, sport"], "Put each set in brackets: {a, b}, {a, c}."),
        (
            GROUPS,
            ["1 1 2", "{A, B}, {C}", "{A, B}, {C, E}"],
            "Give a cluster number for each of the 4 rows.",
        ),
        (
            SHOPS,
            ["{A, B, C}, {D, E, F}", "P, Q, R, S, T, U", "P, Q, R and S, T, U"],
            "Give a cluster number for each of the 6 rows.",
        ),
        (
            SUBJECT_PAIRS,
            ["art drama art sport"],
            "A name occurs twice in one set. Put each set in its own brackets.",
        ),
        (COLOR, ["blue", "d"], "Choose one of a, b, c."),
        (RULES, ["IF home is not near THEN yes"], f"The table has no “not”. {RULE_FORMAT}"),
        (
            RULES,
            ["IF home = far", "far yes no"],
            f"Each rule needs one class, yes or no. {RULE_FORMAT}",
        ),
        (RULES, ["IF home != near THEN yes"], f"Each test needs an equals sign. {RULE_FORMAT}"),
        (RULES, ["3"], RULE_FORMAT),
    ],
)
def test_an_unreadable_response_is_unparsed_and_never_incorrect(part, responses, feedback):
    assert {part.grade(response)[:2] for response in responses} == {("unparsed", feedback)}


DEFAULT_FEEDBACK = "Check this step again, or take a hint."
ONE_DIFFERENT = "1 of yours should not be there, and 1 more is needed."
WRONG_CLUSTER = "At least one row is in the wrong cluster. The cluster numbers don't matter."


@pytest.mark.parametrize(
    ("part", "response", "feedback"),
    [
        (GAIN, "9" * 300 + " " * 1700, DEFAULT_FEEDBACK),
        (GAIN, -0.189, "The size is right, but the sign is not."),
        (GAIN, 18.9, "If that is a percentage, write the % sign after it."),
        (POINT, "7 -4", "The proportions are right, but the scale is not."),
        (POINT, "7 4", f"None of the values is right. {DEFAULT_FEEDBACK}"),
        (POINT, "0 0", f"None of the values is right. {DEFAULT_FEEDBACK}"),
        (POINT, "3.5 2", "1 value is right. Check position 2 of your list."),
        (
            COUNTS,
            "TP=4, FN=1, FP=2, TN=5",
            "2 values are right. Check position 2 and 3 of your list.",
        ),
        (YES, "class = no", DEFAULT_FEEDBACK),
        (Word("", "apple"), "a", DEFAULT_FEEDBACK),
        (STATES, "s f s", "2 values are right. Check position 1 of your list."),
        (Set("", ["jam"]), "jam, tea, milk", "2 of yours should not be there."),
        (ROWS, "A", "2 more are needed."),
        (ROWS, "A B C D", "1 of yours should not be there."),
        (PAIRS, "{jam, milk}", "1 more is needed."),
        (
            TRIPLE,
            "{art}, {drama}, {sport}",
            "3 of yours should not be there, and 1 more is needed.",
        ),
        (TRIPLE, "art, drama, history", ONE_DIFFERENT),
        (GROUPS, "1 2 2 3", WRONG_CLUSTER),
        (GROUPS, "1 2 3 4", WRONG_CLUSTER),
        (GROUPS, "{A, B}, {C, D}", WRONG_CLUSTER),
        (COLOR, "a", "Nor that."),
        (RULES, RULE_LINES[1:], "1 more is needed."),
        (RULES, RULE_TEXT.replace("home = far", "visits = far"), ONE_DIFFERENT),
        (RULES, RULE_TEXT.replace("home = far", "visits is 'far'"), ONE_DIFFERENT),
    ],
)
def test_an_incorrect_response_gets_specific_feedback(part, response, feedback):
    assert part.grade(response)[:3] == (
        "incorrect",
        feedback,
        "You chose “k = 2”." if part is COLOR else None,
    )


@pytest.mark.parametrize("response", [None, ..., "", "  \n", "\u200f"])
def test_a_blank_response_is_unanswered(response):
    assert GAIN.grade(response) == ("unanswered", "", None, (), "")


@given(
    st.text()
    | st.text("0123456789.,;:/%√e+-= (){}\nABabwx")
    | st.lists(st.sampled_from(["w", "b", "=", "(", ")", ",", "1", "tp", "A", "yes"])).map(" ".join)
    | st.floats()
    | st.lists(st.integers())
)
def test_grading_never_raises(response):
    for part, _ in CORRECT_RESPONSES:
        assert part.grade(response).status in (
            "correct",
            "incorrect",
            "imprecise",
            "unparsed",
            "unanswered",
        )


@given(
    st.lists(st.integers(-9999, 9999), min_size=2, max_size=5),
    st.sampled_from([", ", " ", "؛ ", "，"]),
)
def test_a_list_in_arabic_indic_digits_has_the_same_values(values, separator):
    text = separator.join(str(value / 100) for value in values)
    response = text.translate(str.maketrans("0123456789.", "٠١٢٣٤٥٦٧٨٩٫"))
    assert Numbers("", [0] * len(values)).parse_response(response) == tuple(v / 100 for v in values)


def test_options_are_sorted_with_numbers_in_numeric_order():
    options = ["k = 10, C = 1", "k = 2, C = 10", "k = 2, C = 9.5", "Any k", "all k"]
    part = Choice("Which?", {"k = 3": "Yes."}, {option: f"Not {option}." for option in options})
    expected = ["all k", "Any k", "k = 2, C = 9.5", "k = 2, C = 10", "k = 3", "k = 10, C = 1"]
    assert part.letters == dict(zip(expected, "abcdef", strict=True))
    assert part.prompt == "Which?"
    assert part.mistakes == {f"Not {option}.": option for option in options}


def test_labels_and_rows_may_be_any_sequence():
    assert Words("", "ab", rows=np.array([7, 8])).grade("8: b, 7: a").correct
    assert Numbers("", [1, 2], labels=np.array(["p", "q"])).grade("q = 2, p = 1").correct


def test_answers_are_formatted_as_a_learner_writes_them():
    parts = [POINT, SIGNS, ROWS, SUBJECT_PAIRS, Set("", []), Set("", [2, "a"], among=["a", 2])]
    expected = ["(3.5, −2)", "1, −1, 1", "A, C, D", "{art, drama}, {art, sport}", "none", "2, a"]
    assert [part.format_value(part.answer) for part in parts] == expected


@pytest.mark.parametrize("response", ["3.5 y, -2 z", "(3(.5)) (-2)"])
def test_a_list_is_not_parsed_by_dropping_labels_or_brackets_that_matter(response):
    assert POINT.grade(response).status == "unparsed"
