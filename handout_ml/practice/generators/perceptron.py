"""Train a perceptron until it makes no mistake."""

from collections.abc import Callable

import numpy as np

import handout_ml as hml
from handout_ml.arrays import FloatArray
from handout_ml.practice import FollowThrough, Number, Numbers, Problem
from handout_ml.practice.generators.scenarios import SCENARIOS
from handout_ml.practice.grading.follow_through import MAX_ITERATIONS, continue_perceptron
from handout_ml.practice.sampling import StableRandom, reject_unless

EPOCH_COUNT = 3  # the last epoch has no mistake
LABELS = ["w1", "w2", "b|bias"]
SUBTRACTED_UPDATE = "You subtracted each update. Add η × y × x."


def generate_problem(rng: StableRandom, title: str) -> Problem:
    scenario, rate = rng.choice(SCENARIOS), rng.choice([1, 1, 0.5, 2])
    X = scenario.sample_points(rng, 4, -3, 3)
    points = X.to_numpy()
    y = np.sign(points @ rng.randints(2, 1, 3) + rng.randint(-3, 3))
    reject_unless(sorted(y) == [-1, -1, 1, 1], points[0].all())
    model = hml.Perceptron(rate, max_epochs=EPOCH_COUNT).fit(X, y)
    steps = list(model.steps())
    epochs = [step.epoch for step in steps]
    reject_unless(len(steps) <= 5, epochs[:2] == [1, 1], epochs[-1] == 2)

    weights = [(*step.line.w, step.line.b) for step in steps]
    epoch_weights = weights[epochs.count(1) - 1]
    first_mistakes = _compute_mistakes(points[:1], y[:1], rate)
    if y[0] < 0:
        del first_mistakes[SUBTRACTED_UPDATE]  # for this row, the same as ignoring the class
    rows = np.column_stack([points, y]).tolist()
    later_epochs = [rows] * MAX_ITERATIONS

    def build_rule(source: str, epochs: list, update_count: int | None = None) -> FollowThrough:
        return FollowThrough.from_function(
            continue_perceptron, source, epochs=epochs, rate=rate, update_count=update_count
        )

    return Problem(
        title,
        f"{scenario.format_introduction('from −3 to 3')} The class y is +1 for {scenario.positive} "
        f"and −1 for {scenario.negative}. Train a perceptron from w = (0, 0) and b = 0, with "
        f"learning rate η = {rate}. Take the rows in order, and stop after an epoch with no "
        "mistake. A row is a mistake if y(w·x + b) ≤ 0.",
        X.assign(y=y),
        hints=[
            "At the start every score is 0, so the first row is a mistake.",
            "After a mistake, w ← w + η y x and b ← b + η y. Score the next row with the new line.",
            "An epoch is one pass through A, B, C and D. Then start again at A.",
        ],
        solution=hml.explain(model),
        first=Numbers(
            "w₁, w₂ and b after the first update", weights[0], first_mistakes, labels=LABELS
        ),
        epoch=Numbers(
            "w₁, w₂ and b at the end of the first epoch",
            epoch_weights,
            _compute_mistakes(points, y, rate),
            labels=LABELS,
            follow_through=[build_rule("first", [rows[1:]])],
        ),
        final=Numbers(
            "w₁, w₂ and b when training stops",
            weights[-1],
            _compute_mistakes(points, y, rate, EPOCH_COUNT)
            | {"You stopped after one epoch. Continue until one has no mistake.": epoch_weights},
            labels=LABELS,
            follow_through=[build_rule("epoch", later_epochs)],
        ),
        updates=Number(
            "The total number of updates",
            len(steps),
            {
                "That is the number of epochs. Each mistake is one update.": EPOCH_COUNT,
                "You counted every row visited. Only a mistake causes an update.": 4 * EPOCH_COUNT,
            },
            follow_through=[
                build_rule("first", [rows[1:], *later_epochs], 1),
                build_rule("epoch", later_epochs, epochs.count(1)),
            ],
        ),
    )


def _compute_mistakes(
    points: FloatArray, y: FloatArray, rate: float, epoch_count: int = 1
) -> dict[str, FloatArray]:
    """Return (w₁, w₂, b) after `epoch_count` epochs of each incorrect update rule."""
    inputs = np.column_stack([points, np.ones(len(points))])

    def train_weights(
        updates: FloatArray, is_mistake: Callable[..., bool] = lambda score, y: y * score <= 0
    ) -> FloatArray:
        weights = np.zeros(3)
        for row in [*range(len(points))] * epoch_count:
            if is_mistake(inputs[row] @ weights, y[row]):
                weights = weights + updates[row]
        return weights

    updates = rate * y[:, None] * inputs
    return {
        "You did not update the bias. Each mistake also adds η × y to b.": (
            train_weights(updates * [1, 1, 0])
        ),
        f"You omitted the learning rate. Multiply each update by η = {rate}.": (
            train_weights(updates / rate)
        ),
        "You added x for both classes. The update is η × y × x, so y = −1 subtracts.": (
            train_weights(rate * inputs)
        ),
        SUBTRACTED_UPDATE: train_weights(-updates),
        "You updated on every row. A row that is classified correctly changes nothing.": (
            train_weights(updates, lambda score, y: True)
        ),
        "You did not update for a score of 0. That score is a mistake for either class.": (
            train_weights(updates, lambda score, y: (score > 0) != (y > 0))
        ),
    }
