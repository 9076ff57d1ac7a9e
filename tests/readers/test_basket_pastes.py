"""Baskets as they are pasted from exams, slides, spreadsheets and chats."""

import pytest
from readers.helpers import to_lines

from handout_ml import InputError, read_baskets
from handout_ml.readers import AmbiguousInputError


def parse_expected(text):
    return [[item.replace("_", " ") for item in basket.split()] for basket in text.split(" / ")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Q3. (10 marks) Mine a database of 3 rows. / TID items / T100 {M, O} / T200 {D, O } "
            "/ T300 {M, A}",
            "M O / D O / M A",
        ),
        ("TID / Items / 1 / tea, jam / 2 / tea, egg / 3 / jam", "tea jam / tea egg / jam"),
        (
            "• T1: Hot Dogs, Buns / • T2: Buns / • T3: Coke, Buns",
            "Hot_Dogs Buns / Buns / Coke Buns",
        ),
        ("- milk, bread / - bread, jam / - milk", "milk bread / bread jam / milk"),
        ("(1) 苹果、香蕉 / (2) 苹果 / (3) 香蕉、葡萄", "苹果 香蕉 / 苹果 / 香蕉 葡萄"),
        ("①牛奶、鸡蛋 / ②牛奶、薯片 / ③鸡蛋", "牛奶 鸡蛋 / 牛奶 薯片 / 鸡蛋"),
        ("Trans 1: A B / Trans2: A C / Trans 3 : B", "A B / A C / B"),
        ("1.牛奶，面包 / 2.面包，啤酒 / 3.牛奶", "牛奶 面包 / 面包 啤酒 / 牛奶"),
        ("الأولى: خبز - حليب / الثانية: خبز - سكر / الثالثة: حليب", "خبز حليب / خبز سكر / حليب"),
        ("خبز، حليب\tT1 / خبز، جبن، شاي\tT2 / خبز\tT3", "خبز حليب / خبز جبن شاي / خبز"),
        ("T1: <a, b, c> / T2: <a, c> / T3: <b, d>", "a b c / a c / b d"),
        ("TID Date Items / T1 10/15/99 K, A / T2 10/19/99 A, B / T3 10/22/99 B", "K A / A B / B"),
        ("顾客\t牛奶\t面包 / 甲\t有\t有 / 乙\t无\t有 / 丙\t有\t无", "牛奶 面包 / 面包 / 牛奶"),
        ("TID\tMilk\tJam / 1\t●\t● / 2\t\t● / 3\t●\t", "Milk Jam / Jam / Milk"),
        ("A B C / T1: 1 0 1 / T2: 0 1 1 / T3: 1 1 0", "A C / B C / A B"),
        ("TID\tItems / 1\ttea / 2\ttea / 3\ttea jam / 4\tegg", "tea / tea / tea jam / egg"),
        ("Receipt 1 / tea, jam / Receipt 2 / jam / Receipt 3 / tea", "tea jam / jam / tea"),
        ("事务1：茶、啤酒；事务2：牛奶、茶；事务3：啤酒。", "茶 啤酒 / 牛奶 茶 / 啤酒"),
        (
            "ID,Shop,Item1,Item2 / 1,Giza,tea,jam / 2,Giza,jam, / 3,Suez,egg,tea",
            "tea jam / jam / egg tea",
        ),
        (r"1 & $\{a, b\}$ \\ / 2 & $\{b, c\}$ \\ / 3 & $\{a, c\}$ \\", "a b / b c / a c"),
        ("T1: {A, B} / T2: ∅ / T3: {B, C}", "A B /  / B C"),
        ("tea, jam / tea., egg / jam, egg, tea", "tea jam / tea egg / jam egg tea"),
        ("104,, / 102,105, / 101,106, / 101,102,105", "104 / 102 105 / 101 106 / 101 102 105"),
        ("tea,jam / 1.0,1.0 / 0.0,1.0 / 1.0,0.0", "tea jam / jam / tea"),
        ("42673,09:58,1,Bun / 42673,10:05,2,Tea / 42673,10:05,2,Jam", "Bun / Tea Jam"),
        ('09:58,1,"Hot / bun" / 10:05,2,Tea / 10:05,2,Jam', "Hot_bun / Tea Jam"),
    ],
)
def test_a_paste_has_its_expected_items(text, expected):
    assert read_baskets(to_lines(text)) == parse_expected(expected)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (
            "Tid Items / 10 A, C / 20 B, C / 30 A, B / Supmin = 2",
            {"footer_rows": 1},
            "A C / B C / A B",
        ),
        (
            "can u solve a task / T1 a b c / T2 a c / T3 b / thanks!",
            {"footer_rows": 1},
            "a b c / a c / b",
        ),
        (
            "nut,fig / bun,tea / bun,jam / egg,jam / bun,ham / egg,ham",
            {"layout": "lists"},
            "nut fig / bun tea / bun jam / egg jam / bun ham / egg ham",
        ),
        (
            "nut,fig / bun,tea / egg,jam / bun,jam / egg,tea",
            {"layout": "lists"},
            "nut fig / bun tea / egg jam / bun jam / egg tea",
        ),
        (
            "nut,,fig / bun,,tea / bun,,jam / egg,,jam / bun,,ham",
            {"layout": "lists"},
            "nut fig / bun tea / bun jam / egg jam / bun ham",
        ),
        (
            "牛奶 1,2 / 面包 1,3 / 啤酒 2,3",
            {"layout": "vertical"},
            "牛奶 面包 / 牛奶 啤酒 / 面包 啤酒",
        ),
        ("{A}: 1, 2 / {B}: 2, 3", {"layout": "vertical"}, "A / A B / B"),
        ("I1: 100, 200 / I2: 200, 300", {"layout": "vertical"}, "I1 / I1 I2 / I2"),
        ("Item 1 2 3 / tea 1 1 0 / jam 0 1 1", {"layout": "vertical"}, "tea / tea jam / jam"),
        (
            "TID\tItems\tN / 1\tA B\t2 / 2\tA C\t2 / 3\tB C D\t3",
            {"layout": "id-lists"},
            "A B / A C / B C D",
        ),
        ("101 1 2 / 102 2 4 / 105 2 3 1 / 107 1", {"layout": "id-lists"}, "1 2 / 2 4 / 2 3 1 / 1"),
        ("S1: P1, P2 / S2: P2, P3", {"layout": "id-lists"}, "P1 P2 / P2 P3"),
        (
            "Ali,tea,bun / Mo,tea,jam,egg / Omar,bun,jam",
            {"layout": "id-lists"},
            "tea bun / tea jam egg / bun jam",
        ),
        (
            "TID Items bought / 10 egg tea / 20 jam fig / 30 bun tea / 40 bun tea",
            {"layout": "id-lists"},
            "egg tea / jam fig / bun tea / bun tea",
        ),
        (
            "T1: pen, ink / T2: pen, ink pad / T3: ink",
            {"layout": "id-lists"},
            "pen ink / pen ink_pad / ink",
        ),
        (
            "商品一,商品二 / 牛奶,面包 / 面包,啤酒 / 啤酒,牛奶",
            {"title_rows": 1},
            "牛奶 面包 / 面包 啤酒 / 啤酒 牛奶",
        ),
        (
            "Our Sales / Tea Jam / Tea Egg Bun / Jam Egg",
            {"title_rows": 1},
            "Tea Jam / Tea Egg Bun / Jam Egg",
        ),
        (
            "Question 2 / Use Apriori. / tea, jam / jam, egg / egg, tea, bun",
            {"title_rows": 2},
            "tea jam / jam egg / egg tea bun",
        ),
        (
            "T1 a, b / T2 b, c / T3 a, c / Find the itemsets. / Find the rules.",
            {"footer_rows": 2},
            "a b / b c / a c",
        ),
    ],
)
def test_a_paste_is_a_question_with_the_expected_choice(text, options, expected):
    with pytest.raises(AmbiguousInputError) as caught:
        read_baskets(to_lines(text))
    assert options[caught.value.option] in caught.value.choices
    assert read_baskets(to_lines(text), **options) == parse_expected(expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("T1 - milk, bread / T2 - milk and bread / T3 - jam, milk", "Line 2 .* two other items"),
        ("1: تفاح، موز / 2: موز، عنب / 3: تفاح وعنب", "Line 3 .* two other items"),
        ("1 bought tea, jam / 2 bought jam, egg / 3 bought egg, tea", "Line 1 .* the item 'tea'"),
        (
            "[10:42] Mo: T1 tea, jam / [10:43] Mo: T2 egg, jam / [10:43] Mo: T3 jam, egg",
            "Line 1 .* differs in form",
        ),
        ("T1 buys tea jam / T2 buys egg / T3 buys jam egg / T4 buys tea", "starts with 'buys'"),
        ("Ali tea, jam / Mona jam, egg / Omar egg, tea", "Line 1 .* the item 'tea'"),
        (
            "tea,jam,Ali / jam,Mona / egg,tea,Omar / egg,Sara",
            "ends with a value that is nowhere else",
        ),
        ("tea, jam / tea egg, jam / tea", "Line 2 .* the item 'tea'"),
        ("egg, jam / eggs, tea / jam, tea, egg", "Line 2 .* the item 'egg'"),
        ("شاي، سكر / شاي، والسكر / سكر، لبن", "Line 2 .* the item 'سكر'"),
        ("1 牛奶 啤酒 / 2 面包 牛奶 / 3 面包 啤酒等", "Line 3 .* the item '啤酒'"),
        ("خبز و حليب / حليب و شاي و سكر / شاي و خبز", "Line 1 .* 'و', which differs in form"),
        ("1 3 4 -1 / 2 3 5 -1 / 2 5 -1", "Line 1 .* '-1', which differs in form"),
        ("T1 I1,I2 / T2 I2,I3 / T3 11,I3 / T4 I1,I3", "Line 3 .* '11', which differs in form"),
        ("1. Tea, Jam / 2. Jam, Tea, and Eggs / 3. Tea", "Line 2 .* 'and Eggs', which differs"),
        (
            "Mon: tea, jam / Tue: jam, egg / Wed: tea / Note: the support is half",
            "Line 4 .* differs",
        ),
        ("T1: tea(2), jam(1) / T2: tea(1), egg(6)", "Line 1 .* only in a number"),
        ("5.1,3.5,a / 4.9,3.5,a / 5.1,3.2,b", "Line 1 .* a measurement"),
        ("a,b,c / 1,0,1 / 0,1 zzz,1 / 1,1,0", "Line 3 .* has '1 zzz' for 'b'"),
        ("TID\tTea\tJam / 1\tX\tO / 2\tX\tX / 3\tO\tX", "The columns hold 'O', 'X'"),
        ("T1 = tea & jam / T2 = jam & egg / T3 = egg & tea", "Line 1 .* '&', which differs"),
        ("Sex,Tea,Jam,Egg / M,1,0,1 / F,1,1,0 / F,0,1,1 / M,1,1,1", "Column 'Sex' is never 0"),
        ("زيت,أرز / ارز,شاي / أرز,شاي,زيت", "Line 1 .* or an accent"),
        ("1\tf, a, d\tf, a / 2\ta, b, f\tf, a", "Columns 'x2', 'x3' each hold lists"),
        ("tea,jam,note / tea,egg,ok / jam,bun,ok / bun,egg,ok / jam,egg,ok", "ends with 'ok'"),
        ("yes no no / no no / yes yes no no", "Line 1 .* repeats a value"),
        (
            "T1 Hot Dogs Buns / T2 Coke Hot Dogs / T3 Buns Coke",
            "Line 1 .* 'hot dogs', which may be",
        ),
        (
            "tea, ice / cream, jam / jam, ice cream, tea / ice cream",
            "Line 1 .* 'ice cream', which may",
        ),
        (
            "1,2,3,4,5,6,7,8 / 12,13,14,15,16,17,18 / 20,22,23,24,25,26,1",
            "share few of their items",
        ),
        ("a\tb\tc\tSum / 1\t1\t0\t2 / 0\t1\t0\t1 / 1\t0\t1\t2", "Column 'Sum' is never 0"),
        ("Ice Cream Milk Tea / T1 1 0 1 / T2 0 1 1 / T3 1 1 0", "gives the name 'Ice'"),
        (
            "tea: T1, T2 / jam: T2 / T3, T4 / egg: T1, T3",
            "Line 3 .* not an item followed by its IDs",
        ),
        ("TID Items / T1O0 I1,I2,I5 / T200 I2,I4 / T300 I2,I3 / T400 I1,I4", "Line 2 .* no ID"),
        ("TID Items / 1 tea, jam / 2 tea, / egg, fig / 3 jam, egg", "Line 4 .* no ID"),
        ("Invoice\tProduct / 1001\tpen / \tink / \tpad / 1002\tpen / \tpad", "Line 3 .* no ID"),
        ("Bill,Name / about 536365,CUP / 536365,JUG / 536366,CUP / 536366,POT", "Line 2 .* no ID"),
        ("T1\tT2\tT3 / milk\tjam\tmilk / jam\tegg\ttea", "Line 1 .* a basket in each column"),
        # Long tables with no item column.
        ("Bill;N;Price / 7;6;2,55 / 7;6;3,39 / 8;6;1,85 / 8;1;2,55", "an ID and one item"),
        ("订单号,商品,数量 / 1,,1 / 1,,2 / 2,,1 / 2,,1 / 3,,1 / 3,,3", "an ID and one item"),
        ("2016-10-30,09:58,1, / 2016-10-30,10:05,2, / 2016-10-30,10:05,2,", "one item, like every"),
    ],
)
def test_a_paste_is_rejected_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_baskets(to_lines(text))


def test_a_given_layout_accepts_an_item_that_holds_two_others():
    baskets = read_baskets(to_lines("tea, pot / teapot, tea"), layout="lists")
    assert baskets == [["tea", "pot"], ["teapot", "tea"]]


def test_a_given_layout_turns_an_issue_into_a_note():
    notes = read_baskets(to_lines("tea, jam / tea egg, jam / tea"), layout="lists").notes
    assert "has 'tea egg', which holds the item 'tea'. It is kept as it is." in notes[0]


@pytest.mark.parametrize(
    "expected",
    [
        "bread milk / bread diapers beer eggs / milk diapers beer cola / bread milk diapers beer"
        " / bread milk diapers cola",
        "M O N K E Y / D O N K E Y / M A K E / M U C K Y / C O K I E",
        "I1 I2 I5 / I2 I4 / I2 I3 / I1 I2 I4 / I1 I3 / I2 I3 / I1 I3 / I1 I2 I3 I5 / I1 I2 I3",
        "1 3 4 / 2 3 5 / 1 2 3 5 / 2 5",
        "whole_milk rolls/buns / yogurt whole_milk 7up / Coca-Cola yogurt / ice_cream yogurt",
        "牛奶 面包 茶 / 面包 啤酒 巧克力 / 牛奶 啤酒 / 面包 牛奶",
    ],
)
@pytest.mark.parametrize("template", ["{1}", "T{0}00: {1}"])
def test_ordinary_baskets_with_rare_items_need_no_question(expected, template):
    baskets = parse_expected(expected)
    lines = [template.format(i + 1, ", ".join(basket)) for i, basket in enumerate(baskets)]
    assert read_baskets("\n".join(lines)) == baskets


def test_one_anomalous_item_in_a_long_export_needs_no_question():
    baskets = read_baskets("tea,jam\njam,egg,tea\negg\n" * 20 + "tea,jam (500 g)")
    assert baskets[-1] == ["tea", "jam (500 g)"]


def test_a_long_table_sorted_by_item_asks_for_its_id_column():
    text = to_lines("product,order / tea,1 / tea,2 / jam,1 / jam,3")
    with pytest.raises(AmbiguousInputError, match="id_column='order'"):
        read_baskets(text, layout="long")
    assert read_baskets(text, id_column="order") == [["tea", "jam"], ["tea"], ["jam"]]


def test_the_encoding_option_reaches_the_decoder():
    data = to_lines("冷,热 / 热").encode("gbk")
    assert read_baskets(data, encoding="gb18030") == [["冷", "热"], ["热"]]
    assert read_baskets(data, encoding="cp1252") == [["Àä", "ÈÈ"], ["ÈÈ"]]


def test_an_item_may_start_every_basket():
    expected = [["pen", "ink", "milk"], ["pen", "ink"], ["pen", "milk"], ["pen", "ink", "juice"]]
    assert read_baskets("\n".join(map(", ".join, expected))) == expected
