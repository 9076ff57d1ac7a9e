import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

import handout_ml as hml

SCORES = hml.datasets.abc_scores()
X, y = SCORES[["a", "b", "c"]], SCORES["class"]
M1, M2 = "a > 50 and b > 70", "a > 65 and c > 75"


@pytest.mark.parametrize(("rule", "outcomes"), [(M1, (1, 0, 3, 3)), (M2, (0, 1, 4, 2))])
def test_the_handouts_two_models(rule, outcomes):
    model = hml.RuleClassifier(rule).fit(X, y)
    tp, fp, fn, tn = outcomes
    assert hml.metrics.confusion_matrix(y, model.predict(X)).outcomes() == outcomes
    assert model.score(X, y) == pytest.approx((tp + tn) / 7)
    working = str(hml.explain(model))
    assert f"FP = {fp} " in working
    assert f"FN = {fn} " in working
    assert f"Accuracy {tp + tn}/7" in working


def test_the_handouts_rule_predicts_without_a_fit():
    model = hml.RuleClassifier("age is 31..40 and income is High", "Excellent", "Fair")
    john = {"age": "31..40", "income": "high"}
    assert model.predict(john).tolist() == ["Excellent"]
    working = str(hml.explain(model, john))
    assert "true and true = true" in working
    assert "the class is Excellent" in working
    with pytest.raises(NotFittedError, match="fit"):
        hml.explain(model)


@pytest.mark.parametrize("labels", [[-1, 1], [0, 1], [False, True], ["no", "yes"], [2, 1]])
def test_predictions_keep_the_label_type(labels):
    named = hml.RuleClassifier("x1 > 0", labels[1], labels[0])
    for model in (named, hml.RuleClassifier("x1 > 0")):
        predicted = model.fit([[0], [1]], labels).predict([[0], [1]]).tolist()
        assert predicted == labels
        assert type(predicted[0]) is type(labels[0])


def test_labels_are_matched_whatever_their_case_and_rejected_if_absent():
    data = [[0], [1]], ["No", "Yes"]
    assert hml.RuleClassifier("x1 > 0", "no").fit(*data).predict([[0], [1]]).tolist() == [
        "Yes",
        "No",
    ]
    with pytest.raises(hml.InputError, match="then='yse' is not a class"):
        hml.RuleClassifier("x1 > 0", "yse", "no").fit(*data)


def test_a_fold_may_lack_one_class():
    model = hml.RuleClassifier("x1 > 5", "big", "small")
    result = hml.cross_validate(model, [[1], [2], [9]], ["small", "small", "big"], "loo")
    assert result.scores["accuracy"] == 1
    assert "Accuracy 2/2" in str(hml.explain(model.fit([[1], [2]], ["small", "small"])))


def test_an_unfitted_rule_takes_a_series_as_a_record_or_a_column():
    assert hml.RuleClassifier(M1).predict(X.loc[7]).tolist() == [1]
    ages = pd.Series({"Ann": 20, "Bo": 40}, name="age")
    assert hml.RuleClassifier("age > 30").predict(ages).tolist() == [-1, 1]


def test_columns_are_matched_by_name():
    model = hml.RuleClassifier(M1).fit(X, y)
    assert (model.predict(X[["c", "b", "a"]]) == model.predict(X)).all()


def test_a_missing_value_matters_only_in_a_tested_column():
    table = pd.DataFrame({"p": [1, np.nan], "q": [1, 2]})
    assert hml.RuleClassifier("q > 1").fit(table, [-1, 1]).score(table, [-1, 1]) == 1
    with pytest.raises(hml.InputError, match="'p', row 2 is empty"):
        hml.RuleClassifier("p > 1").fit(table, [-1, 1])


def test_the_working_notes_a_value_on_a_threshold_and_a_misspelt_one():
    assert "exactly 65 fails a > 65" in str(hml.explain(hml.RuleClassifier(M2).fit(X, y)))
    assert "Tie." not in str(hml.explain(hml.RuleClassifier(M1).fit(X, y)))
    model = hml.RuleClassifier("pay = Hihg").fit({"pay": ["High", "Low"]}, [1, -1])
    assert "No row has pay = Hihg" in str(hml.explain(model))
    near = hml.explain(hml.RuleClassifier("a > 65"), {"a": 65.0001})
    assert "65.0001 > 65 is true" in str(near)


def test_a_long_table_is_abridged_but_counted_in_full():
    table = pd.DataFrame({"x": range(1000)})
    working = str(hml.explain(hml.RuleClassifier("x >= 400").fit(table, table["x"] >= 500)))
    assert "Showing 30 of 1,000 rows" in working
    assert "Accuracy 900/1000" in working


def test_names_and_labels_are_escaped():
    table = pd.DataFrame({"<b>": ["$$$", "a|b"], "$x_1$": [1, 2]})
    model = hml.RuleClassifier("<b> = $$$ or $x_1$ > 5", "$a^$", "<i>").fit(table, ["$a^$", "<i>"])
    html = hml.explain(model).to_html()
    assert "&lt;b&gt; = $$$" in html
    assert "<i>" not in html
