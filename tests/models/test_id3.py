import copy
import pickle
from decimal import Decimal
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.exceptions import NotFittedError
from sklearn.tree import DecisionTreeClassifier

import handout_ml as hml


@pytest.fixture
def computers():
    table = hml.datasets.buys_computer()
    return table.iloc[:, :-1], table["buys_computer"]


def nest_nodes(node):
    if not node.children:
        return node.label
    children = {outcome: nest_nodes(child) for outcome, child in node.children.items()}
    return node.attribute, node.gains[node.attribute], children


def test_the_handouts_gains_and_tree(computers):
    model = hml.ID3().fit(*computers)
    exact = {"age": 0.246750, "income": 0.029223, "student": 0.151836, "credit_rating": 0.048127}
    assert model.root_.gains == pytest.approx(exact, abs=1e-6)
    assert list(model.root_.children) == ["<=30", "31..40", ">40"]
    assert "age" not in model.root_.children["<=30"].gains
    assert model.rules() == [
        "IF age is <=30 AND student = No THEN buys_computer = No",
        "IF age is <=30 AND student = Yes THEN buys_computer = Yes",
        "IF age = 31..40 THEN buys_computer = Yes",
        "IF age is >40 AND credit_rating = Fair THEN buys_computer = Yes",
        "IF age is >40 AND credit_rating = Excellent THEN buys_computer = No",
    ]
    assert (model.depth_, model.n_leaves_, model.score(*computers)) == (2, 5, 1)


def test_john_is_excellent_and_names_have_the_highest_gain():
    table = hml.datasets.credit_rating()
    model = hml.ID3().fit(table[["age", "income"]], table["credit_rating"])
    assert model.predict({"age": "31..40", "income": "High"}) == ["Excellent"]
    assert model.score(table, table["credit_rating"]) == pytest.approx(5 / 6)
    named = hml.ID3().fit(table.reset_index().iloc[:, :3], table["credit_rating"])
    assert named.root_.attribute == "name"
    assert named.root_.gains["name"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("criterion", "sklearn_criterion"), [("gain", "entropy"), ("gini", "gini")]
)
@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_scikit_learn_on_numbers(criterion, sklearn_criterion, seed):
    rng = np.random.default_rng(seed)
    X, queries = rng.normal(size=(2, 2000, 4))
    y = np.digitize(X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(size=2000), [-1, 1])
    expected = (
        DecisionTreeClassifier(criterion=sklearn_criterion, max_depth=3)
        .fit(X, y)
        .predict_proba(queries)
    )
    assert hml.ID3(criterion, max_depth=3).fit(X, y).predict_proba(queries) == pytest.approx(
        expected
    )


@given(st.lists(st.tuples(*[st.sampled_from("abc")] * 3, st.booleans()), min_size=1, max_size=25))
def test_each_row_gets_the_majority_of_the_rows_just_like_it(rows):
    X, y = [row[:3] for row in rows], [row[3] for row in rows]
    model = hml.ID3().fit(X, y)
    expected = [rows.count((*x, True)) > rows.count((*x, False)) for x in X]
    assert model.predict(X).tolist() == expected
    assert len(model.rules()) == model.n_leaves_


def test_a_value_with_no_branch_gets_the_majority_of_that_node(computers):
    assert hml.ID3().fit([["red"], ["red"], ["blue"]], ["go", "go", "stop"]).predict(
        [["green"]]
    ) == ["go"]
    model = hml.ID3().fit(*computers)
    assert model.predict_proba([["<=30", "Low", "Maybe", "Fair"]]).tolist() == [[0.6, 0.4]]
    # With income at the root, no High row is over 40, though other rows are.
    model = hml.ID3(root="income").fit(*computers)
    assert model.predict_proba([[">40", "High", "No", "Fair"]]).tolist() == [[0.5, 0.5]]


@pytest.mark.parametrize("category_count", [255, 256, 257, 65_536])
def test_the_last_category_and_a_new_value_do_not_overflow_into_the_first(category_count):
    names = [f"name {index}" for index in range(category_count)]
    labels = ["first", *["other"] * (category_count - 2), "last"]
    tree = hml.ID3().fit({"name": names}, labels)
    predicted = tree.predict({"name": [names[0], names[-1], "new"]})
    assert predicted.tolist() == ["first", "last", "other"]


def test_identical_rows_and_tied_leaves():
    assert hml.ID3().fit([["a"]] * 3, ["no", "yes", "yes"]).rules() == ["IF true THEN y = yes"]
    assert hml.ID3().fit([[1.5]] * 2, ["yes", "no"]).predict([[7]]) == ["no"]


@pytest.mark.parametrize("values", [(0, 1), ("F", "T"), (False, True)])
def test_xor_has_four_leaves(values):
    X = list(product(values, repeat=2))
    model = hml.ID3().fit(X, [0, 1, 1, 0])
    assert (model.n_leaves_, model.root_.attribute) == (4, "x1")
    assert model.predict(X).tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize("labels", [[-1, 1], [0, 1], [False, True], ["no", "yes"]])
def test_labels_come_back_as_they_went_in(labels):
    predicted = hml.ID3().fit([[0], [1]], labels).predict([[0], [1]]).tolist()
    assert (predicted, type(predicted[0])) == (labels, type(labels[0]))


def test_queries_match_by_column_name_and_whatever_the_letter_case(computers):
    model = hml.ID3().fit(*computers)
    query = {"student": " yes", "credit_rating": "FAIR", "income": "low", "age": "<=30"}
    assert model.predict_proba(query).tolist() == [[0, 1]]
    genes = hml.ID3().fit([["AA"], ["Aa"], ["aa"]], [1, 2, 3])
    assert genes.predict([["aa"], ["Aa"], ["AA"]]).tolist() == [3, 2, 1]


@pytest.mark.parametrize(
    ("column", "categorical", "outcomes"),
    [
        ([3, 1, 2], None, ["≤ 1.5", "> 1.5"]),
        (pd.array([3, 1, 2], dtype="Int64"), None, ["≤ 1.5", "> 1.5"]),
        ([3, 1, 2], ["x"], [1, 2, 3]),
        ([3.0, None, 2.0], "X", [2, 3, "?"]),
        (pd.Categorical([3, 1, 2], [3, 2, 1, 0]), None, [3, 2, 1]),
        ([True, False, True], None, [False, True]),
        (["None", None, "NA"], None, ["None", "NA", "?"]),
        ([1, "?", 2], None, ["known", "?"]),
    ],
)
def test_which_columns_are_categories(column, categorical, outcomes):
    X = pd.DataFrame({"x": column})
    model = hml.ID3(categorical=categorical).fit(X, list("aba"))
    assert list(model.root_.children) == outcomes
    assert model.predict(X).tolist() == list("aba")


def test_a_missing_value_is_a_value_of_its_own():
    model = hml.ID3().fit({"x": [1, 2, None]}, list("abc"))
    assert model.rules()[-1] == "IF x = ? THEN y = c"
    assert model.predict([[None], ["?"], [np.nan], ["2"]]).tolist() == list("cccb")
    assert hml.ID3().fit([[1], [2], [3]], list("abb")).predict([[None]]) == ["b"]


@pytest.mark.parametrize(
    ("low", "high", "midpoint"),
    [(0.1, 0.7, 0.4), (-0.1, 0.1, 0), (1700000000, 1700000003, 1700000001.5), (1, 1 + 2e-16, 1)],
)
def test_a_threshold_is_the_midpoint_that_a_person_would_write(low, high, midpoint):
    model = hml.ID3().fit([[low], [high]], ["a", "b"])
    assert model.root_.threshold == midpoint
    assert model.predict([[low], [midpoint], [high]]).tolist() == ["a", "a", "b"]


def test_a_deep_tree_meets_no_recursion_limit():
    X, y = np.arange(1200)[:, None], np.arange(1200) % 2
    model = hml.ID3().fit(X, y)
    assert model.depth_ == 1199
    assert model.rules()[-2] == "IF x1 > 1197.5 AND x1 ≤ 1198.5 THEN y = 0"
    for restored in (pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert (restored.predict(X) == y).all()
    assert repr(model.root_) == "Node(tests 'x1', counts={0: 600, 1: 600})"
    assert "60 of 1,199 tests" in str(hml.explain(model, [1199]))
    assert "60 of 1,200 rules" in str(hml.explain(model))
    assert "depth 1,199" in hml.plot(model, query=[1199]).get_title()


def test_truncating_a_tree_gives_the_tree_of_that_depth():
    table = hml.datasets.penguins()
    X, y = table.drop(columns="species"), table["species"]
    full_tree = hml.ID3().fit(X, y).tree_
    for depth in range(full_tree.depth + 2):
        grown = hml.ID3(max_depth=depth).fit(X, y)
        assert nest_nodes(full_tree.limit_depth(depth).root) == nest_nodes(grown.root_)


@pytest.mark.parametrize(
    ("parameters", "X", "message"),
    [
        ({"criterion": "entropy"}, [[1], [2]], "Choose from 'gain'"),
        ({"max_depth": -1}, [[1], [2]], "max_depth must be a whole number"),
        ({"categorical": ["size"]}, [[1], [2]], "no column 'size'"),
        ({"root": "x1"}, [[1, 1], [1, 2]], "root='x1' has one distinct value"),
        ({"empty_branches": "no"}, [[1], [2]], "must be True or False"),
        ({}, [[1], [np.inf]], "Column 'x1', row 2 holds inf"),
        ({}, [[1]], "1 rows, but y has 2"),
    ],
)
def test_bad_input_is_named(parameters, X, message):
    with pytest.raises(hml.InputError, match=message):
        hml.ID3(**parameters).fit(X, ["a", "b"])


def test_other_errors():
    with pytest.raises(NotFittedError):
        hml.ID3().rules()
    with pytest.raises(hml.InputError, match="row 1 holds 'tall'"):
        hml.ID3().fit([[1], [2]], ["a", "b"]).predict([["tall"]])
    with pytest.raises(hml.InputError, match="not an ID"):
        hml.ID3().fit(np.zeros((8000, 1)), np.arange(8000))
    with pytest.raises(hml.InputError, match="'x1' has 6,000 values and y has 6,000 classes"):
        hml.ID3().fit(np.arange(12_000).reshape(-1, 2).astype(str), np.arange(6000))
    with pytest.raises(hml.InputError, match="'x1' has 101 values, and the limit"):
        hml.ID3(categorical="x1", empty_branches=True).fit(np.arange(101)[:, None], [0] * 101)


def test_a_count_column_gives_the_gains_of_repeated_rows():
    table = pd.DataFrame({"a": list("xxy"), "b": list("pqp"), "class": ["yes", "no", "no"]})
    model = hml.ID3().fit(table[["a", "b"]], table["class"], sample_weight=[9, 1, 5])
    # I(9, 6) − 10/15 × I(9, 1), and I(9, 6) − 14/15 × I(9, 5)
    assert model.root_.gains == pytest.approx({"a": 0.658287, "b": 0.093350}, abs=1e-6)
    repeated = table.loc[table.index.repeat([9, 1, 5])]
    expected = hml.ID3().fit(repeated[["a", "b"]], repeated["class"])
    assert nest_nodes(model.root_) == nest_nodes(expected.root_)
    assert model.predict_proba([["z", "p"]]).tolist() == [[0.4, 0.6]]


def test_fractional_counts_tie_within_rounding_error():
    model = hml.ID3().fit([["a"]] * 3, ["no", "yes", "yes"], sample_weight=[0.3, 0.1, 0.2])
    assert model.predict([["a"]]) == ["no"]


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ([1, -2], "is -2 in row 2"),
        ([0, 0], "zero in every row"),
        ([1], "2 rows, but sample_weight has 1"),
        ([1, "many"], "row 2 holds 'many'"),
        ([1, None], "empty .* in row 2"),
        (pd.Series([3, 4], name="count"), "'count', is also a column of X"),
    ],
)
def test_invalid_counts_are_named(counts, message):
    with pytest.raises(hml.InputError, match=message):
        hml.ID3().fit({"count": [3, 4]}, ["a", "b"], sample_weight=counts)


def test_an_empty_branch_leads_to_the_majority_of_its_parent():
    X = {"a": list("pppqqqq"), "b": list("uuvuuww")}
    y = ["yes", "yes", "no", "no", "no", "no", "no"]
    model = hml.ID3(empty_branches=True).fit(X, y)
    assert model.rules() == [
        "IF a = p AND b = u THEN y = yes",
        "IF a = p AND b = v THEN y = no",
        "IF a = p AND b = w THEN y = yes",
        "IF a = q THEN y = no",
    ]
    assert hml.ID3().fit(X, y).n_leaves_ == 3
    assert model.predict_proba([["p", "w"]])[0] == pytest.approx([1 / 3, 2 / 3])


def test_decimal_columns_are_numeric():
    X = pd.DataFrame({"x": [Decimal("1.5"), Decimal(2), Decimal("7.25")]})
    for model in (hml.ID3(), hml.BaggingClassifier(n_models=25)):
        assert model.fit(X, list("aab")).predict([[Decimal(0)], [Decimal(9)]]).tolist() == [
            "a",
            "b",
        ]
