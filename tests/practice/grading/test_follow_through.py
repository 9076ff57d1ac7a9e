"""Follow-through on each topic. The expected values were calculated from the printed questions."""

import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import handout_ml as hml
from handout_ml.practice.exercises import build_exercise
from handout_ml.practice.grading import FollowThrough, Number, Numbers, Rubric, Word
from handout_ml.practice.grading.follow_through import continue_linkage

VISITS_RULES = "daily near no; daily far yes; rare near no; rare far yes; weekly yes"
OTHER_CLUSTERS = "{A, C, E, F}, {B}, {D, G}"

# A topic (seed 1) or an exercise, the incorrect responses, and the responses that follow them.
CASES = [
    ("linear", {"scores": "8 0.5 5 0 10"}, {"predictions": "+ + + - +", "accuracy": 0.6}),
    ("perceptron", {"first": "2 2 -1"}, {"epoch": "2 2 -0.5", "final": "2 2 0.5", "updates": 4}),
    ("perceptron", {"first": "-1 -1 0.5"}, {"epoch": "0.5 1 0.5", "final": "0.5 1 0.5"}),
    ("perceptron", {"epoch": "1 1 -1"}, {"updates": 5}),
    (
        "confusion",
        {"counts": "3 1 3 5"},
        {"accuracy": "2/3", "precision": 0.75, "recall": 0.5, "f1": 0.6},
    ),
    ("confusion", {"precision": 0.5}, {"f1": 0.571}),
    ("knn", {"neighbours": "A D F"}, {"prediction": "faulty", "weighted": 0.576}),
    (
        "knn-regression",
        {"scaled": "0.3 0.7"},
        {"distance": 0.2, "neighbours": "C E", "prediction": 485},
    ),
    ("knn-regression", {"distance": 0.9}, {"neighbours": "A E", "prediction": 515}),
    ("least-squares", {"sums": "-200 50"}, {"slope": -4, "intercept": 92, "prediction": 44}),
    ("regression-metrics", {"mae": 3, "rmse": 4}, {"rae": 0.75, "rrse": 0.747}),
    ("k-fold", {"predictions": "h f f h f h f f"}, {"mistakes": "0 0 1", "error": 0.125}),
    ("k-fold", {"mistakes": "1 1 1"}, {"error": "3/8"}),
    (
        "leave-one-out",
        {"right": "1 2 3", "predictions": "++-+---+"},
        {"accuracy": 0.375, "error": 0.25},
    ),
    ("voting", {"weights": ".1 .4 .1 .2 .2"}, {"total": 0.6, "winner": "buy", "prediction": 64.3}),
    (
        "kmeans",
        {"first": OTHER_CLUSTERS},
        {"centre": "5.5 2.25", "final": OTHER_CLUSTERS, "objective": 7.65, "squares": 10.25},
    ),
    ("kmeans", {"centre": "5 3.9"}, {"final": OTHER_CLUSTERS}),
    ("kmedoids", {"clusters": "BCD AE"}, {"cost": 23, "change": -8}),
    ("kmedoids", {"change": -7}, {"medoids": "C D"}),  # 18 − 7 is below the 13 of B and E
    (
        "linkage",
        {"first": "A C"},
        {"distance": 20, "heights": "25 10 18 23", "clusters": "B, ACDE"},
    ),
    ("linkage", {"distance": 12}, {"heights": "7 10 13 25", "clusters": "A, BCDE"}),
    ("entropy", {"information": 0.9}, {"gain": 0.095, "other_gain": -0.022}),
    ("entropy", {"expected": 0.95}, {"gain": 0.044, "best": "visitor"}),
    ("id3", {"gains": "0.7 0.549 0.016"}, {"root": "visits", "leaves": 5, "rules": VISITS_RULES}),
    ("id3", {"rules": "near yes; far no"}, {"leaves": 2, "prediction": "yes"}),
    ("apriori", {"support": 0.3}, {"confidence": 0.6, "lift": 0.857}),
    ("apriori", {"pairs": "cg, ci, gi, cp, gp"}, {"candidates": "cgi, cgp"}),
    ("apriori", {"pairs": "cg, ci"}, {"candidates": "none"}),
    ("apriori", {"candidates": "card, glue, tape"}, {"triples": "none"}),
    ("01-try-a-rule", {"wrong": "F"}, {"accuracy": 0.8}),
    ("02-score", {"score": 10}, {"sign": "+", "distance": 2}),
    ("02-margin-by-hand", {"w": "2 4"}, {"b": -25, "margin": 0.447}),
    ("03-apply-a-rule", {"predicted": "A B F G"}, {"counts": "3 1 1 3"}),
    ("03-four-scores", {"recall": 0.5}, {"f1": 0.61}),
    ("04-fruit", {"distance": 1}, {"neighbours": "A B D", "vote": "apple"}),
    ("05-fit-a-line", {"slope": -2}, {"intercept": 42, "prediction": 28}),
    ("06-three-folds", {"first": 1}, {"error": "4/6"}),
    ("07-hard-and-soft", {"dog": 0.25}, {"soft": "cat"}),
    ("08-one-round", {"clusters": "PQRS TU"}, {"centre": "8 5.5"}),
    ("09-one-swap", {"after": 20}, {"swap": "no"}),
    ("10-late-bus", {"entropy": 1.5}, {"gain": 0.893, "root": "weather"}),
    ("11-join-and-prune", {"joined": "ABC ABD"}, {"kept": "ABC"}),
    ("12-cost-of-errors", {"cost_a": 10}, {"better": "A"}),
    ("12-rare-disease", {"false_alarms": 405}, {"precision": 0.19}),
]


def load_rubric(name):
    """Return the rubric after a round trip through JSON."""
    problem = hml.problem(name, 1) if name in hml.topics() else build_exercise(name)
    return Rubric.from_json(problem.to_json())


def get_statuses(rubric, responses):
    marks = rubric.grade(responses)
    return {name: marks[name].status for name in responses}


def test_every_topic_has_a_case():
    assert {name for name, *_ in CASES} >= set(hml.topics())


@pytest.mark.parametrize(("name", "incorrect", "following"), CASES)
def test_a_response_that_follows_earns_its_mark(name, incorrect, following):
    rubric = load_rubric(name)
    expected = dict.fromkeys(incorrect, "incorrect") | dict.fromkeys(following, "follow_through")
    assert get_statuses(rubric, incorrect | following) == expected
    for part, response in following.items():
        assert rubric.grade({part: response})[part].score == 0, "with no earlier response"


@pytest.mark.parametrize(
    ("name", "responses"),
    [
        ("entropy", {"information": 0, "gain": -0.805}),
        ("entropy", {"expected": 0, "gain": 0.994}),
        ("entropy", {"information": 0.5, "expected": 0.5, "gain": 0}),
        ("entropy", {"gain": 0.5, "other_gain": 0.5, "best": "visitor"}),
        ("entropy", {"information": 0.9, "gain": 0.3}),
        ("confusion", {"precision": 0.5, "recall": 0.5, "f1": 0.5}),
        ("confusion", {"counts": "3 3 3 3", "precision": 0.5}),
        ("confusion", {"counts": "0 0 5 7", "precision": 0.5}),
        ("least-squares", {"slope": 0, "intercept": 64}),
        ("perceptron", {"epoch": "0 0 0", "updates": 5}),
        ("linear", {"predictions": "+++++", "accuracy": 0.4}),
        ("linear", {"predictions": "+---+", "accuracy": 1}),
        ("k-fold", {"predictions": "h f f h f h h f", "mistakes": "0 0 0", "error": 0}),
        ("leave-one-out", {"right": "1 2 3 4 5 6 7 8", "accuracy": 1}),
        ("kmeans", {"final": "1 2 3 4 5 6 7", "objective": 0}),
        ("kmedoids", {"clusters": "ABC DE", "cost": 25}),
        ("kmedoids", {"cost": 1, "change": 3, "medoids": "C D"}),
        ("kmedoids", {"change": -4, "medoids": "C D"}),
        ("kmedoids", {"change": -5, "medoids": "C D"}),
        ("linkage", {"first": "A C D", "distance": 20}),
        ("linkage", {"first": "A B", "distance": 15}),
        ("apriori", {"pairs": "cg", "candidates": "none", "triples": "none"}),
        ("id3", {"gains": "0.1 0.549 0.016", "root": "plan", "leaves": 99}),
        ("id3", {"rules": "near yes; far yes", "leaves": 2, "prediction": "yes"}),
    ],
)
def test_a_trivial_or_inconsistent_response_earns_nothing(name, responses):
    assert set(get_statuses(load_rubric(name), responses).values()) == {"incorrect"}


def test_the_mark_says_that_it_follows_and_names_no_mistake():
    result = hml.problem("entropy", 1).check(information=0.9, expected=0.805, gain=0.095)
    assert [mark.status for mark in result.marks.values()][:3] == [
        "incorrect",
        "correct",
        "follow_through",
    ]
    assert result.marks["gain"].mistake is None
    assert (result.score, result.correct) == (2, False)
    assert "gain: ✓ Right method. This follows correctly from your earlier answer" in str(result)


def test_the_true_answer_is_correct_after_an_incorrect_or_unparsed_response():
    rubric = load_rubric("entropy")
    assert rubric.grade({"information": 0.9, "gain": 0.189})["gain"].correct
    assert rubric.grade({"information": "?", "gain": 0.095})["gain"].status == "incorrect"


def test_a_correct_root_leaves_an_incorrect_count_incorrect():
    assert get_statuses(load_rubric("id3"), {"root": "home", "leaves": 5})["leaves"] == "incorrect"


def test_rounding_in_accepted_responses_is_not_penalized():
    rules = [FollowThrough.from_formula("100 * {a}")]
    ranking = [FollowThrough.from_ranking({"a": "{a}", "b": "{b}"})]
    parts = {
        "a": Number("", 0.334),
        "b": Number("", 0.331),
        "scaled": Number("", 33.4, follow_through=rules),
        "ambiguous": Number("", 33.4, {"mistake": 33.0}, follow_through=rules),
        "smaller": Word("", "b", among="ab", follow_through=ranking),
    }
    responses = {"a": 0.33, "b": 0.33, "scaled": 33, "ambiguous": 33, "smaller": "a"}
    marks = Rubric("", parts, []).grade(responses)
    assert marks["scaled"][:2] == ("correct", "With no rounding it is 33.4.")
    assert marks["ambiguous"].mistake == "mistake"
    assert marks["smaller"].status == "follow_through"
    assert marks["smaller"].feedback.endswith("Keep more decimals there.")


def test_a_formula_with_no_value_gives_no_result():
    answers = {"a": 0.0, "b": (-2.0, 1.0)}
    assert FollowThrough.from_formula(["1 / {a}", "1"]).compute_results(answers) == []
    assert FollowThrough.from_ranking({"x": "1 / {a}", "y": "1"}).compute_results(answers) == []
    assert FollowThrough.from_formula("{b[0]}^2").compute_results(answers) == [4]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ((0, 0), True),
        ((0, 1), False),
        ((1, 1, 1), False),
        ((1, 1, 1, 1), True),
        ((1, 1, 1, 2), False),
    ],
)
def test_a_list_is_trivial_if_it_is_zero_or_long_and_constant(values, expected):
    assert Numbers("", values).is_trivial(values) is expected


@pytest.mark.parametrize("linkage", ["single", "complete", "average"])
def test_linkage_from_the_nearest_pair_agrees_with_scipy(linkage):
    table = hml.problem("linkage", 1).table
    expected = hierarchy.linkage(squareform(table.to_numpy()), linkage)[:, 2]
    (heights,) = continue_linkage(
        {"first": frozenset("CE")}, table.to_dict(), linkage, "B", "heights"
    )
    assert heights == pytest.approx(expected)
