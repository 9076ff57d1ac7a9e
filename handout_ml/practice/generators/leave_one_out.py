"""Leave-one-out kNN, from a table of each object's nearest neighbours."""

import numpy as np
import pandas as pd

import handout_ml as hml
from handout_ml.practice import Number, Problem, Set, Words, diagnoses
from handout_ml.practice.formulas import build_score_rule, format_member_count
from handout_ml.practice.generators.scenarios import SCENARIOS
from handout_ml.practice.sampling import StableRandom, are_distinct, reject_unless

OWN_NEIGHBOR = "You counted an object as its own neighbour. Only the objects in its row vote."
THIRD_ONLY = "You used only the third neighbour. With k = 3 all three vote."


def generate_problem(rng: StableRandom, title: str) -> Problem:
    scenario, n = rng.choice(SCENARIOS), rng.randint(6, 8)
    # The points are not shown. They make the lists of neighbours geometrically possible.
    points = scenario.sample_points(rng, n, 1, 40).to_numpy()
    squares = ((points[:, None] - points) ** 2).sum(axis=2)
    reject_unless(all(map(are_distinct, np.sort(squares)[:, :5])))
    neighbors = squares.argsort()[:, 1:4]
    y = np.where(points.sum(axis=1) + rng.randints(n, -20, 20) > 41, 1, -1)
    reject_unless(3 <= (y > 0).sum() <= n - 3)
    names = pd.Index([f"x{row}" for row in range(1, n + 1)], name=scenario.noun)
    table = pd.DataFrame(names.to_numpy()[neighbors], names, ["first", "second", "third"])
    table["label"] = y
    result_1, result_3 = hml.loo_from_neighbors(table, k=1), hml.loo_from_neighbors(table, k=3)
    is_correct = np.asarray(result_1.predictions == y)
    correct_count, error_count = int(is_correct.sum()), int((result_3.predictions != y).sum())
    reject_unless(n - correct_count != error_count)
    reject_unless(*(0 < m <= n - 3 and 2 * m != n for m in (n - correct_count, error_count)))

    self_votes, third_votes = np.sign(y + y[neighbors[:, :2]].sum(axis=1)), y[neighbors[:, 2]]
    return Problem(
        title,
        f"{scenario.rater} lists the three nearest neighbours of each {scenario.noun}, nearest "
        f"first. The label is +1 for {scenario.positive} and −1 for {scenario.negative}. Test kNN "
        "by leave-one-out.",
        table,
        hints=[
            "For k = 1, find the label of the first neighbour. That is the prediction.",
            "For k = 3, take the majority of the three neighbours' labels. The object has no vote.",
            f"Compare each prediction with the object's own label, and divide the count by {n}.",
        ],
        solution=[hml.explain(result_1), hml.explain(result_3)],
        right=Set(
            "With k = 1, the objects that are classified correctly",
            names[is_correct],
            {
                "Those are the misclassified objects. List the others.": names[~is_correct],
                OWN_NEIGHBOR: names,
            },
            among=names,
        ),
        accuracy=Number(
            "The accuracy with k = 1",
            result_1.scores["accuracy"],
            {
                diagnoses.ERROR_FOR_ACCURACY: result_1.scores["error"],
                diagnoses.COUNT_FOR_FRACTION: correct_count,
                OWN_NEIGHBOR: 1.0,
                f"You divided by the size of a training set. All {n} objects are tested.": (
                    correct_count / (n - 1)
                ),
            },
            follow_through=[f"{format_member_count('right', names)} / {n}"],
        ),
        predictions=Words(
            f"With k = 3, the predicted labels of x1 to x{n}",
            result_3.predictions,
            {OWN_NEIGHBOR: self_votes, THIRD_ONLY: third_votes},
            among=[1, -1],
            rows=names,
        ),
        error=Number(
            "The error with k = 3",
            result_3.scores["error"],
            {
                diagnoses.ACCURACY_FOR_ERROR: result_3.scores["accuracy"],
                diagnoses.COUNT_FOR_FRACTION: error_count,
                OWN_NEIGHBOR: np.mean(self_votes != y),
                THIRD_ONLY: np.mean(third_votes != y),
            },
            follow_through=[build_score_rule(y, "error")],
        ),
    )
