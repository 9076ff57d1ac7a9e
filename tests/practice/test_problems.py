"""Two hundred seeds of every topic."""

import hashlib
import math
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import practice_oracles
import pytest

import handout_ml as hml
from handout_ml.practice import Clusters, Number, Set
from handout_ml.practice.grading import Rubric, Rules
from handout_ml.practice.sampling import StableRandom

SEEDS = range(200)

# At two decimals, 95% of all problems must be correct, which is the mean of these rates. In three
# topics a named mistake often has the same two decimals, and the mark then asks for more.
MIN_CORRECT_RATES = dict.fromkeys(hml.topics(), 0.97) | dict.fromkeys(
    ["confusion", "regression-metrics", "entropy"], 0.87
)

# Never update these. If one changes, a seed that someone wrote down names another problem.
DIGESTS = {
    "linear": "4c45325d0a1fda7c",
    "perceptron": "5fbdebd89085efec",
    "confusion": "585b95dd0b8e6dd2",
    "knn": "f861133f4646e690",
    "knn-regression": "64e1ddb40bd3b488",
    "least-squares": "0db1484b78744440",
    "regression-metrics": "167648c7ed2f0a9a",
    "k-fold": "09465b252514e2ee",
    "leave-one-out": "5370cbd7df96fcb7",
    "voting": "9454e9e0efd917a3",
    "kmeans": "8adcabec3dde1f47",
    "kmedoids": "06249f18bbf11f92",
    "linkage": "f59bd6075d7a9cb1",
    "entropy": "ce5739642434432f",
    "id3": "ed90a7edea02a9ab",
    "apriori": "4b9733a32fe80419",
}


@pytest.fixture(scope="module", params=hml.topics())
def topic(request):
    return request.param


@pytest.fixture(scope="module")
def problems(topic):
    return [hml.problem(topic, seed) for seed in SEEDS]


@pytest.fixture(scope="module")
def oracle_answers(topic, problems):
    solve = getattr(practice_oracles, f"solve_{topic.replace('-', '_')}")
    return [solve(problem.table, str(problem)) for problem in problems]


def format_exactly(value):
    if isinstance(value, tuple):
        return [format_exactly(item) for item in value]
    return value if isinstance(value, str) else f"{value + 1e-9:.6f}"


def compute_digest(problems):
    contents = [
        (problem.table.to_csv(lineterminator="\n"), format_exactly(tuple(problem.answers.values())))
        for problem in problems
    ]
    return hashlib.sha256(repr(contents).encode()).hexdigest()[:16]


def test_the_right_answers_pass_as_values_and_as_typed(problems):
    for problem in problems:
        assert problem.check(**problem.answers).correct
        typed = [part.format_value(part.answer) for part in problem.parts.values()]
        assert problem.check(*typed).correct
        assert problem.check(*(text.upper().replace(".", ",") for text in typed)).correct


def test_the_answers_agree_with_an_independent_calculation(problems, oracle_answers):
    for problem, answers in zip(problems, oracle_answers, strict=True):
        for part, expected in zip(problem.parts.values(), answers, strict=True):
            if isinstance(part, Number):
                assert part.answer == pytest.approx(np.array(expected, float), abs=1e-9)
            elif isinstance(part, Clusters):
                is_same_cluster = np.equal.outer(part.answer, part.answer)
                assert is_same_cluster.tolist() == [[a == b for b in expected] for a in expected]
            elif isinstance(part, Set | Rules):
                assert set(part.answer) == expected
            else:
                assert np.array_equal(part.answer, expected)


def iterate_rounded_results(topic, problems, oracle_answers, decimals):
    """Yield the result of each hand method on each problem, with every step rounded half up."""

    def round_half_up(value):
        return round(float(value) + math.copysign(1e-9, value), decimals)

    round_steps = getattr(practice_oracles, f"round_{topic.replace('-', '_')}", lambda *_: {})
    for problem, answers in zip(problems, oracle_answers, strict=True):
        rounded_answers = round_steps(problem.table, str(problem), round_half_up)
        for method_index in range(2 if rounded_answers else 1):
            responses = dict(zip(problem.parts, answers, strict=True))
            responses |= {name: values[method_index] for name, values in rounded_answers.items()}
            for name, part in problem.parts.items():
                if isinstance(part, Number):
                    responses[name] = [*map(round_half_up, np.ravel(responses[name]))]
            yield problem.id, problem.check(**responses)


def test_a_right_method_at_three_decimals_is_always_correct(topic, problems, oracle_answers):
    results = iterate_rounded_results(topic, problems, oracle_answers, 3)
    assert [(name, result) for name, result in results if not result.correct] == []


def test_a_right_method_at_two_decimals_is_never_incorrect(topic, problems, oracle_answers):
    results = [result for _, result in iterate_rounded_results(topic, problems, oracle_answers, 2)]
    statuses = {mark.status for result in results for mark in result.marks.values()}
    assert statuses <= {"correct", "follow_through", "imprecise"}
    assert np.mean([result.correct for result in results]) >= MIN_CORRECT_RATES[topic]


def test_a_number_that_is_clearly_wrong_is_never_correct(problems):
    for problem in problems:
        for part in problem.parts.values():
            for offset in (-0.1, 0.1) if isinstance(part, Number) else ():
                response = np.round(part.answer + offset * (1 + np.abs(part.answer) / 10), 2)
                assert not part.grade(response.tolist()).correct


def test_each_mistake_fails_with_its_own_diagnosis(problems):
    all_mistakes, unique_mistakes = set(), set()
    for problem in problems:
        for name, part in problem.parts.items():
            for diagnosis, value in part.mistakes.items():
                # Three decimals are written in full, because 0.55 can be a rounding of 0.545.
                is_number = isinstance(part, Number)
                response = [f"{v:.3f}" for v in np.ravel(value)] if is_number else value
                mark = part.grade(response)
                assert mark.status == "incorrect"
                assert diagnosis in mark.diagnoses
                assert diagnosis in mark.feedback
                all_mistakes.add((name, diagnosis.partition(". ")[0].rstrip(".")))
                if len(mark.diagnoses) == 1:
                    unique_mistakes.add((name, mark.mistake.rstrip(".")))
    # Two mistakes can give one value, but each must be the only diagnosis on some table.
    assert all_mistakes == unique_mistakes
    # A mistake has one name on all seeds, so that it can be counted.
    names_by_part = Counter(name for name, _ in all_mistakes)
    assert names_by_part.keys() == problems[0].parts.keys()
    assert max(names_by_part.values()) <= 7


def test_a_mistake_at_two_decimals_is_correct_only_if_the_answer_rounds_to_it(problems):
    for problem in problems:
        for part in problem.parts.values():
            for value in part.mistakes.values() if isinstance(part, Number) else []:
                rounded = np.round(value, 2)
                if np.abs(rounded - part.answer).max() > 0.005 + 1e-9:
                    assert not part.grade(rounded.tolist()).correct


def test_the_json_gives_identical_marks(problems):
    for problem in problems[:40]:
        rubric = Rubric.from_json(problem.to_json())
        for index in range(3):
            responses = {}
            for name, part in problem.parts.items():
                values = [part.answer, *part.mistakes.values()]
                responses[name] = part.format_value(values[index % len(values)])
            assert rubric.grade(responses) == problem.check(**responses).marks


def test_a_seed_always_gives_the_same_table_and_answers(topic, problems):
    assert compute_digest(problems) == DIGESTS[topic]


def test_seeds_give_different_small_problems_in_several_scenarios(problems):
    assert len({str(problem) for problem in problems}) == len(problems)
    assert len({problem.question[0].split(".")[0][:40] for problem in problems}) >= 4
    for problem in problems:
        assert problem.table.size <= 40
        assert not re.search(r"undefined|∞|\bnan\b|np\.|Abridged", f"{problem}{problem.solution()}")


def test_a_problem_states_its_identity_and_its_precision(topic, problems):
    problem = problems[7]
    assert (problem.id, problem.topic, problem.seed) == (f"{topic}/7", topic, 7)
    assert (Path(__file__).parents[2] / "notebooks" / f"{problem.lesson}.ipynb").exists()
    assert "keep three decimals at every step" in str(problem)


def test_the_question_hints_and_diagnoses_match_their_snapshot(topic, snapshot):
    problem = hml.problem(topic, 1)
    diagnoses = {name: list(part.mistakes) for name, part in problem.parts.items()}
    assert [str(problem), problem.hints, diagnoses] == snapshot


def test_hints_come_one_at_a_time():
    problem = hml.problem("knn", 0)
    assert str(problem.format_hint(2)).startswith("Hint 3 of 3. For the weighted vote")
    hints = [str(problem.hint()) for _ in range(4)]
    assert [hint[:12] for hint in hints] == [f"Hint {n} of 3." for n in (1, 2, 3, 3)]


def test_each_part_is_marked_separately():
    problem = hml.problem("entropy", 1)
    result = problem.check(0.689, gain="much", best="source")
    statuses = ["incorrect", "unanswered", "unparsed", "unanswered", "correct"]
    assert [mark.status for mark in result.marks.values()] == statuses
    assert (result.correct, result.score, result.unparsed) == (False, 1, ["gain"])
    assert "1 of 5 parts right, and 2 still to answer." in str(result)
    with pytest.raises(hml.InputError, match=r"no part 'gian'. The parts are 'information', "):
        problem.check(gian=1)
    with pytest.raises(hml.InputError, match="too many answers"):
        problem.check(*range(6))


@pytest.mark.parametrize(
    ("topic_name", "seed", "name", "response"),
    [
        ("regression-metrics", 3, "rrse", "0.379"),
        ("least-squares", 1, "slope", "(－5.02)"),
        ("knn", 1, "neighbours", "A，B，C，G，H"),
        ("linear", 1, "predictions", "١ -١ ١ -١ ١"),
        ("linear", 1, "scores", "E=10, A=8, B=-19, C=5, D=-5"),
        ("kmeans", 1, "centre", "skill = 1, speed = 5.5"),
        ("kmeans", 1, "first", "Cluster 1: A, F; Cluster 2: B, C, E; Cluster 3: D, G"),
        ("confusion", 1, "counts", "TN=5, FN=2, TP=4, FP=1"),
        ("perceptron", 1, "final", "w = (1, 1), b = 0.5"),
        ("least-squares", 1, "sums", "Σ(x − x̄)² = 50, Σ(x − x̄)(y − ȳ) = −251"),
        ("k-fold", 1, "mistakes", "fold 2: 0, fold 1: 1, fold 3: 1"),
        ("k-fold", 3, "predictions", "f, f, f, s, f, f, f, f"),
        ("k-fold", 3, "predictions", "D=sound, " + ", ".join(f"{row}=faulty" for row in "ABCEFGH")),
        ("leave-one-out", 1, "predictions", "x₈=1, x1=-1, x2=1, x3=-1, x4=1, x5=-1, x6=-1, x7=-1"),
        ("apriori", 3, "triples", "art, drama, sport"),
    ],
)
def test_a_response_as_students_type_it_is_correct(topic_name, seed, name, response):
    assert hml.problem(topic_name, seed).check(**{name: response}).marks[name].correct


def get_feedback(problem, **answer):
    (name,) = answer
    return problem.check(**answer).marks[name].feedback


def test_the_classic_mistakes_are_named_when_worked_by_hand():
    shop = hml.problem("entropy", 1)  # 6 yes, 5 no; by source (2, 3), (2, 2) and (2, 0)
    assert shop.table.iloc[0].tolist() == ["email", "new", "yes"]
    nats = -6 / 11 * math.log(6 / 11) - 5 / 11 * math.log(5 / 11)
    assert "natural logarithm" in get_feedback(shop, information=nats)
    assert "equal weight" in get_feedback(shop, expected=(0.971 + 1 + 0) / 3)
    assert "That is E" in get_feedback(shop, gain=0.805)

    vans = hml.problem("knn-regression", 1)  # the new van is (9, 44000), and C is (5, 60000)
    assert vans.table.loc["C"].tolist() == [5, 60000, 410]
    assert "square root" in get_feedback(vans, distance=0.4**2 + 0.2**2)
    assert "raw values" in get_feedback(vans, distance="16,000")

    loans = hml.problem("leave-one-out", 1)  # 6 of 8 are right
    assert "its own neighbour" in get_feedback(loans, accuracy="100%")
    assert "That is the error" in get_feedback(loans, accuracy="2/8")

    shares = hml.problem("voting", 1)  # the weights of the votes for buy are 6 and 2
    assert "did not normalise" in get_feedback(shares, total=8)

    receipts = hml.problem("apriori", 1)  # tape ⇒ card: 5 have tape, 7 card and 4 both
    assert "reversed" in get_feedback(receipts, confidence="4/7")

    melons = hml.problem("confusion", 1)  # TP = 4, FP = 1, FN = 2
    assert "That is the precision" in get_feedback(melons, recall="4/5")


def test_there_are_many_diagnoses():
    parts = [part for topic in hml.topics() for part in hml.problem(topic, 0).parts.values()]
    assert len({diagnosis for part in parts for diagnosis in part.mistakes}) >= 100


def test_the_random_sequence_is_pinned():
    rng = StableRandom("pinned")
    assert (rng.randints(5, 1, 100), rng.sample("abcdef", 3)) == (
        [37, 91, 60, 70, 53],
        ["b", "a", "e"],
    )


def test_a_problem_does_not_depend_on_how_python_hashes_text():
    code = "import handout_ml as h; print([h.problem(t, 3).answers for t in h.topics()])"
    other = subprocess.check_output([sys.executable, "-X", "utf8", "-c", code], encoding="utf-8")
    assert other.strip() == str([hml.problem(topic, 3).answers for topic in hml.topics()])


def test_a_topic_is_found_however_it_is_spelt():
    assert str(hml.problem("K-Means", np.int64(2))) == str(hml.problem("kmeans", 2))
    assert hml.problem("leave_one_out", 10**30).title == "Leave-one-out"


@pytest.mark.parametrize(
    ("topic_name", "seed", "message"),
    [
        ("svm", 1, "no topic 'svm'. Choose from 'linear', .*'apriori'"),
        (None, 1, "no topic None"),
        ("knn", -1, "seed must be a whole number, 0 or more"),
        ("knn", 1.5, "seed must be a whole number"),
    ],
)
def test_bad_arguments_are_rejected(topic_name, seed, message):
    with pytest.raises(hml.InputError, match=message):
        hml.problem(topic_name, seed)
