"""`solve` reports how it read a table, asks when two readings are plausible, and rejects typos."""

import pytest
from matplotlib import pyplot

import handout_ml as hml
from handout_ml.readers import AmbiguousInputError
from handout_ml.solver.columns import change_role
from handout_ml.solver.examples import EXAMPLES
from handout_ml.solver.methods import METHODS

POINTS = "A1(2, 10) A2(2, 5) A3(8, 4) A4(5, 8)"
BASKETS = "T1: a, b\nT2: a, c\nT3: a, b"


@pytest.mark.parametrize("method", METHODS)
def test_each_example_has_a_figure_and_an_answer(method):
    source, options = EXAMPLES[method]
    working = hml.solve(method, source, **options)
    assert "Answer." in str(working)
    assert working.to_html().count("<img") == 1
    assert len(str(hml.solve(method, source, brief=True, **options))) <= len(str(working))
    assert not pyplot.get_fignums()


@pytest.mark.usefixtures("omit_figure")
class TestReading:
    def test_a_column_of_names_is_an_id_unless_it_is_listed_as_a_feature(self):
        table = hml.datasets.credit_rating().to_csv()
        working = hml.solve("id3", table)
        assert "The ID column: 'name'." in working.notes
        assert "Gain(name)" not in str(working)
        assert "Gain(name)" in str(hml.solve("id3", table, features=["name", "age"]))

    @pytest.mark.parametrize("name", ["Obs.", "Roll No.", "Applicant", "编号"])
    def test_a_row_number_is_not_clustered(self, name):
        working = hml.solve("kmeans", f"{name},a,b\n1,1,4\n2,1,3\n3,0,4\n4,5,1\n5,6,2")
        assert list(working.result.X_) == ["a", "b"]

    def test_a_coordinate_may_be_sequential(self):
        working = hml.solve("kmeans", "x,y,z\n1,1,4\n2,1,3\n3,0,4\n4,5,1\n5,6,2")
        assert list(working.result.X_) == ["x", "y", "z"]

    def test_rows_with_missing_values_are_dropped_only_on_request(self):
        table = "x,y\n1,2\n?,3\n2,4\n3,6\n5,?\n"
        with pytest.raises(hml.InputError, match="gaps in 1 row of 4, such as row 2 in 'x'"):
            hml.solve("least-squares", table)
        working = hml.solve("least-squares", table, drop_missing=True)
        assert "Left out: 1 row with gaps, of 4." in working.notes
        assert "10" in str(working).splitlines()[-1]

    def test_an_unseen_value_in_the_query_gets_a_note(self):
        table = "type,stolen\nSports,yes\nSUV,no\nSports,yes"
        assert "No row has type = 'Sprots'" in str(hml.solve("id3", table, query=["Sprots"]))

    @pytest.mark.parametrize(
        ("low", "high", "same_unit", "other_unit"),
        [
            ("70K", "125K", "120k", "$120,000"),
            ("$40,000", "$90,000", "$85,000", "85K"),
            ("20%", "90%", "85", "0.85"),
            ("0.9", "0.2", "0.25", "25%"),
            ("1.000,5", "40.000,5", "40.000", "40K"),
            ("150cm", "190cm", "185 cm", "1.85m"),
        ],
    )
    def test_a_query_is_read_in_its_columns_unit(self, low, high, same_unit, other_unit):
        table = f"x\tc\n{low}\tfar\n{high}\tnear\n"
        assert "Answer. c = near" in str(hml.solve("knn", table, query=same_unit))
        with pytest.raises(hml.InputError, match="unit"):
            hml.solve("knn", table, query=other_unit)

    @pytest.mark.parametrize(
        ("method", "source", "option"),
        [
            ("id3", "a b class 数量\nx p yes 9\nx q no 1\ny p no 5", "weight"),
            ("confusion", ",no,yes\nno,5,1\nyes,2,4", "actual"),
            ("regression-metrics", "实际,预测\n1.5,2\n3,3.5\n7,6", "target"),
            ("voting", "voter a b\nA 2 200\nB 1 260\nC 4 300", "weight"),
        ],
    )
    def test_two_plausible_readings_are_a_question(self, method, source, option):
        with pytest.raises(AmbiguousInputError, match=f"{option}=") as caught:
            hml.solve(method, source)
        first, second, *_ = caught.value.choices
        workings = [str(hml.solve(method, source, **{option: value})) for value in (first, second)]
        assert workings[0] != workings[1]

    @pytest.mark.parametrize(
        ("method", "source", "options", "message"),
        [
            ("tree", "a b\n1 2", {}, "method='tree' is not an option"),
            ("knn", "x c\n1 a\n5 b", {}, "needs a new row"),
            ("knn", "x c\n1 a\n5 b", {"query": [1], "kk": 1}, "'kk' does not apply"),
            ("knn", "x c\n1 a\n5 b", {"query": {"z": 1}}, "no column 'z'"),
            ("knn", "x c\n1 a\n5 b", {"query": "forty"}, "x is 'forty'"),
            ("knn", "x z c\n1 1 a\n5 0 b", {"query": {"x": 1}}, "a value for 'z' too"),
            ("knn", "x c\n1 a\n5 b", {"target": "class"}, "no column 'class'"),
            ("knn", "x c\n1 a\n5 b", {"target": "c", "features": ["c"]}, "can't be in features"),
            ("margin", "x c\n1 a\n5 b", {"C": "1,000"}, "thousands separator"),
            ("confusion", "true pred\nyes Y\nno N\nno Y", {}, "the same names for both"),
            ("kmedoids", POINTS, {"init": "A1 A1"}, "needs its own"),
            ("kmedoids", POINTS, {"init": "(2, 10), (0, 0)"}, r"\(0, 0\) is not"),
            ("apriori", BASKETS, {"min_confidence": "80"}, "min_confidence"),
            ("apriori", BASKETS, {"min_support": "2.5"}, "min_support"),
            ("apriori", BASKETS, {"antecedent": "a"}, "both sides"),
        ],
    )
    def test_bad_input_is_named(self, method, source, options, message):
        with pytest.raises(hml.InputError, match=message):
            hml.solve(method, source, **options)

    @pytest.mark.parametrize(
        "source",
        ["a\nx\n", "a b\n1 ?\n? 2\n", "A B\nA 0\nB 3 0", "1\n2", "a,b\nx,y\nz,w", "a b\n1 2\n"],
    )
    @pytest.mark.parametrize("method", METHODS)
    def test_an_unsuitable_table_raises_only_input_errors(self, method, source):
        try:
            assert "Answer." in str(hml.solve(method, source))
        except hml.InputError as error:
            assert str(error)


def test_a_role_for_one_column_is_swapped():
    roles = {"day": "id_column", "a": "features", "b": "features", "c": "target"}
    expected = {"id_column": "day", "features": ["b", "c"], "target": "a"}
    assert change_role(roles, "a", "target") == expected
    assert change_role(roles, "day", "features")["id_column"] is None


@pytest.mark.usefixtures("omit_figure")
def test_solve_passes_the_answers_to_the_basket_readers_questions():
    source = "bread, milk\nbread, jam\nSecond week\nmilk, jam\nbread, milk, jam"
    with pytest.raises(AmbiguousInputError, match="section_titles=True"):
        hml.solve("apriori", source)
    assert len(hml.solve("apriori", source, section_titles=True).result.baskets_) == 4
    assert (
        len(hml.solve("apriori", source, section_titles=True, footer_rows=1).result.baskets_) == 3
    )


@pytest.mark.usefixtures("omit_figure")
@pytest.mark.parametrize(("quantity_column", "skipped_count"), [("n", 1), (False, 0)])
def test_solve_passes_the_quantity_column_to_the_reader(quantity_column, skipped_count):
    text = "order,item,n\n1,tea,2\n1,jam,0\n2,tea,1\n2,jam,6\n"
    notes = hml.solve("apriori", text, quantity_column=quantity_column).notes
    assert sum("quantity of 0 or less" in note for note in notes) == skipped_count
