"""The same checks for every model: its operations, bad input, and scikit-learn's conventions.

The models are found in `handout_ml.__all__`, so a new one can't skip any of it.
"""

import copy
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.axes import Axes
from printed_arithmetic import assert_printed_arithmetic
from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sliders import move_every_control

import handout_ml as hml
from handout_ml.figures.display import format_figure_text

MODELS = [
    name
    for name in hml.__all__
    if isinstance(model_class := getattr(hml, name), type)
    and issubclass(model_class, BaseEstimator)
]
TABLE_MODELS = [name for name in MODELS if name != "Apriori"]
NUMERIC_MODELS = [name for name in TABLE_MODELS if name not in ("ID3", "RuleClassifier")]
CLASSIFIERS = [name for name in MODELS if name.endswith(("Classifier", "ID3", "Perceptron"))]
SUPERVISED = [*CLASSIFIERS, *(name for name in MODELS if "Regress" in name)]


def create_example(name, columns=("w", "h"), labels=("no", "yes"), row_count=24):
    """An unfitted model, and X and y that suit it."""
    rng = np.random.default_rng(1)
    X = pd.DataFrame(rng.normal(5, 2, (row_count, len(columns))).round(1), columns=list(columns))
    score = X.iloc[:, 0] - X.iloc[:, -1] / 2 + rng.normal(0, 0.5, row_count)
    if name == "Apriori":
        baskets = [[c for c in X if row[c] > 4] + [labels[i % 2]] for i, row in X.iterrows()]
        return hml.Apriori(min_support=0.2, min_confidence=0.5), baskets, None
    parameters = {
        "LinearClassifier": {"w": [1] + [-0.5] * (len(columns) - 1), "b": -2},
        "RuleClassifier": {
            "rule": f"'{columns[0]}' > 5",
            "then": labels[1],
            "otherwise": labels[0],
        },
        "VotingClassifier": {"models": [hml.KNNClassifier(), hml.ID3(), hml.MaxMarginClassifier()]},
        "VotingRegressor": {"models": [hml.KNNRegressor(), hml.LinearRegression()]},
        "BaggingClassifier": {"model": hml.ID3(), "n_models": 5},
    }
    model = getattr(hml, name)(**parameters.get(name, {}))
    if is_classifier(model):
        return model, X, [labels[int(s > score.median())] for s in score]
    return model, X, score.round(1) if is_regressor(model) else None


def format_frame(explorer):
    frame = explorer.render_frame()
    return frame["figure"] + frame["numbers"]


def fit_example(name, **data):
    model, X, y = create_example(name, **data)
    return (model.fit(X) if y is None else model.fit(X, y)), X, y


@pytest.mark.parametrize("columns", [["w"], ["w", "h"], ["w", "h", "d", "t"]], ids=len)
@pytest.mark.parametrize("name", MODELS)
def test_the_four_verbs(name, columns):
    model, X, y = fit_example(name, columns=columns)
    working = hml.explain(model)
    assert "=" in str(working)
    assert working.to_markdown().startswith("# ")
    assert working.to_html() == hml.explain(fit_example(name, columns=columns)[0]).to_html()
    ax = hml.plot(model)
    assert isinstance(ax, Axes)
    assert ax.has_data() or ax.texts
    ax.figure.canvas.draw()
    explorer = hml.explore(clone(model), X, y)
    data, metadata = explorer._repr_mimebundle_()
    assert data["image/png"]
    assert metadata["image/png"]["alt"]
    move_every_control(explorer, mixes=4)


@pytest.mark.parametrize("name", SUPERVISED)
def test_the_working_of_a_query_ends_in_its_prediction(name):
    model, X, _ = fit_example(name)
    for index in range(6):
        working = hml.explain(model, query=X.iloc[index].to_dict())
        answer = str(working).rpartition("Answer.")[2].strip().splitlines()[0]
        assert working.format_cell(model.predict(X.iloc[[index]])[0]) in answer
        assert str(hml.explain(model, query=X.iloc[index].tolist())) == str(working)


@pytest.mark.parametrize("decimals", [0, 1, 2, 3])
@pytest.mark.parametrize("name", MODELS)
def test_every_printed_line_is_true(name, decimals):
    model, X, _ = fit_example(name, row_count=10)  # a longer working would be abridged
    queries = [None, X.iloc[0].to_dict()] if name in SUPERVISED else [None]
    workings = [hml.explain(model, query, decimals=decimals) for query in queries]
    assert sum(map(assert_printed_arithmetic, workings)) > 0


@pytest.mark.parametrize("name", [name for name in MODELS if name != "RuleClassifier"])
def test_show_source_lists_functions_of_the_algorithms_directory(name):
    listing = hml.show_source(create_example(name)[0])
    assert re.match(r"# handout_ml/algorithms/\w+\.py\ndef ", str(listing))
    assert 'class="highlight' in listing._repr_html_()


def test_show_source_lists_the_delta_rule():
    assert "def compute_delta_error(" in str(hml.show_source(hml.Perceptron(update_rule="delta")))


@pytest.mark.parametrize("name", MODELS)
def test_markup_like_names_stay_text(name):
    model, X, y = fit_example(name, columns=["$$$ <i>", "_a|b $^$"], labels=["<b>$x^$", "_y$$"])
    html = hml.explain(model).to_html() + format_frame(hml.explore(clone(model), X, y))
    assert "<b>" not in html
    assert "<i>" not in html
    ax = hml.plot(model)
    ax.figure.canvas.draw()  # raises if matplotlib parses any of it as mathematics
    assert format_figure_text(ax.figure) != "[Figure: ]"


@pytest.mark.parametrize("name", MODELS)
def test_verbs_leave_the_model_and_the_data_alone(name):
    model, X, y = fit_example(name)
    before, parameters, working = copy.deepcopy(X), repr(model), str(hml.explain(model))
    hml.plot(model)
    move_every_control(hml.explore(model, X, y), mixes=0)
    assert (repr(model), repr(X)) == (parameters, repr(before))
    assert str(hml.explain(pickle.loads(pickle.dumps(model)))) == working


@pytest.mark.parametrize("name", TABLE_MODELS)
def test_changing_the_table_after_fit_changes_nothing(name):
    model, X, _ = fit_example(name)
    working = str(hml.explain(model))
    X.iloc[:, :] = 0.0
    assert str(hml.explain(model)) == working


@pytest.mark.parametrize("name", TABLE_MODELS)
def test_arrays_lists_and_tables_give_one_answer(name):
    model, X, y = create_example(name, columns=["x1", "x2"])
    answers = []
    for table in (X, X.to_numpy(), X.to_numpy().tolist(), X.set_axis(range(50, 2, -2))):
        model = clone(model).fit(table, None if y is None else list(y))
        answers.append(list(model.labels_ if y is None else model.predict(table)))
    assert all(answer == answers[0] for answer in answers)


@pytest.mark.parametrize("name", [*SUPERVISED, "KMeans", "KMedoids"])
def test_columns_are_matched_by_name(name):
    model, X, _ = fit_example(name)
    assert list(model.predict(X[["h", "w"]])) == list(model.predict(X))
    with pytest.raises(hml.InputError, match="'w'"):
        model.predict(X.rename(columns={"w": "width"}))


@pytest.mark.parametrize(
    "labels", [(-1, 1), (0, 1), (False, True), ("no", "yes"), ("-", "+")], ids=str
)
@pytest.mark.parametrize("name", CLASSIFIERS)
def test_labels_come_back_as_they_went_in(name, labels):
    model, X, y = fit_example(name, labels=labels)
    predicted = model.predict(X).tolist()
    assert set(predicted) == set(labels)
    assert {type(label) for label in predicted} == {type(labels[0])}
    assert model.score(X, y) == np.mean(np.array(predicted) == np.array(y)) > 0.6


@pytest.mark.parametrize("name", TABLE_MODELS)
def test_an_empty_table_is_rejected(name):
    model, X, y = create_example(name)
    with pytest.raises(hml.InputError, match="no rows"):
        model.fit(X.iloc[:0], None if y is None else y[:0])


@pytest.mark.parametrize("name", SUPERVISED)
def test_lengths_that_differ_are_rejected(name):
    model, X, y = create_example(name)
    with pytest.raises(hml.InputError, match=r"24 rows, but .* 23 values"):
        model.fit(X, y[:-1])


@pytest.mark.parametrize(("value", "message"), [("tall", "holds 'tall'"), (None, "is empty")])
@pytest.mark.parametrize("name", NUMERIC_MODELS)
def test_text_and_gaps_are_rejected_by_column_and_row(name, value, message):
    model, X, y = create_example(name)
    if name == "BaggingClassifier":
        model.set_params(model=hml.KNNClassifier())
    X["h"] = [value if row == 2 else h for row, h in enumerate(X["h"])]
    with pytest.raises(hml.InputError, match=f"'h', row 3 {message}"):
        model.fit(X, y)


@pytest.mark.parametrize("name", MODELS)
def test_an_invalid_value_for_any_parameter_is_rejected_by_name(name):
    model, X, y = create_example(name)
    for parameter in set(model.get_params(deep=False)) - {"then", "otherwise"}:
        invalid = clone(model).set_params(**{parameter: "nonsense"})
        with pytest.raises(hml.InputError, match=f"{parameter}|nonsense"):
            invalid.fit(X) if y is None else invalid.fit(X, y)


@pytest.mark.parametrize(
    "name", [name for name in MODELS if name not in ("LinearClassifier", "RuleClassifier")]
)
def test_a_model_that_must_learn_says_so_until_it_has(name):
    model, X, _ = create_example(name)
    for verb in [hml.explain, hml.plot] + [lambda m: m.predict(X)] * hasattr(model, "predict"):
        with pytest.raises(NotFittedError, match=r"\.fit\("):
            verb(model)


@pytest.mark.parametrize("name", TABLE_MODELS)
def test_a_failed_fit_leaves_no_mixture_of_old_and_new(name):
    model, X, y = fit_example(name)
    working = str(hml.explain(model))
    invalid = (X.iloc[:5].assign(w="text"), None if y is None else y[:4])
    with pytest.raises(hml.InputError):
        model.fit(*invalid)
    assert str(hml.explain(model)) == working


@pytest.mark.parametrize("name", SUPERVISED)
def test_pipelines_and_grid_search(name):
    model, X, y = create_example(name)
    pipeline = make_pipeline(StandardScaler().set_output(transform="pandas"), model)
    grid = {"standardscaler__with_mean": [False, True]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(X, y)
    expected_model = clone(model).fit(scaled := search.best_estimator_[0].transform(X), y)
    assert list(search.predict(X)) == list(expected_model.predict(scaled))


@pytest.mark.parametrize("name", MODELS)
def test_jupyter_shows_one_short_line(name):
    from IPython.core.formatters import DisplayFormatter

    data, _ = DisplayFormatter().format(fit_example(name)[0])
    assert list(data) == ["text/plain"]
    assert data["text/plain"].startswith(f"{name}(")


@pytest.mark.parametrize("verb", [hml.explain, hml.plot, hml.explore])
def test_a_verb_names_what_it_cannot_take(verb):
    with pytest.raises(hml.InputError, match="StandardScaler from sklearn"):
        verb(StandardScaler())
    with pytest.raises(hml.InputError, match=r"Add brackets: ID3\(\)"):
        verb(hml.ID3)
