"""Cross-validate 1-NN on one column, fold by fold."""

import numpy as np

import handout_ml as hml
from handout_ml.practice import FollowThrough, Number, Numbers, Problem, Words, diagnoses
from handout_ml.practice.formulas import build_score_rule, format_member_count
from handout_ml.practice.generators.scenarios import SCENARIOS, build_table
from handout_ml.practice.grading.follow_through import count_fold_errors
from handout_ml.practice.sampling import StableRandom, has_unique_minimum, reject_unless

NOT_HELD_OUT = "Each row was its own neighbour. Remove the test fold before you train the model."
ONE_HELD_OUT = "You removed only the row itself. Remove the other rows of its fold too."


def generate_problem(rng: StableRandom, title: str) -> Problem:
    scenario, sizes = rng.choice(SCENARIOS), rng.choice([(3, 3, 3), (3, 3, 2), (2, 2, 2, 2)])
    n, feature = sum(sizes), rng.choice(scenario.features)
    folds = np.repeat(np.arange(1, len(sizes) + 1), sizes)
    x = np.array(rng.sample(range(1, 51), n))
    reject_unless(*(has_unique_minimum(np.abs(x[folds != folds[i]] - x[i])) for i in range(n)))
    X = build_table({feature: x}, scenario.noun)
    y = scenario.sample_classes(rng, X[feature] - 25, noise=14)
    reject_unless(all(y[folds != fold].nunique() == 2 for fold in folds))
    result = hml.cross_validate(hml.KNNClassifier(k=1), X, y, folds)
    error_counts = np.bincount(folds - 1, y != result.predictions).astype(int)
    reject_unless(0 < 2 * error_counts.sum() < n)

    loo, error = hml.cross_validate(hml.KNNClassifier(k=1), X, y, "loo"), result.scores["error"]
    return Problem(
        title,
        f"{scenario.rater} rates each {scenario.noun} out of 50 for {feature}. Estimate the "
        f"error of 1-NN by {len(sizes)}-fold cross-validation, with the folds shown.",
        X.join(y).assign(fold=folds),
        hints=[
            "Start with fold 1. For each of its rows, find the nearest value in the other folds.",
            "Do the same for each other fold. Every row is predicted exactly once.",
            f"The error is the number of wrong predictions in all the folds, divided by N = {n}.",
        ],
        solution=hml.explain(result),
        training=Number(
            "The number of training rows when fold 1 is tested",
            n - sizes[0],
            {
                "That is the size of the test fold. Count the rows of the other folds.": sizes[0],
                "That is the whole table. The test fold is not used for training.": n,
                ONE_HELD_OUT: n - 1,
            },
        ),
        predictions=Words(
            f"The predicted classes of A to {X.index[-1]}",
            result.predictions,
            {NOT_HELD_OUT: y, ONE_HELD_OUT: loo.predictions},
            among=y,
        ),
        mistakes=Numbers(
            "The number of wrong predictions in each fold",
            error_counts,
            {
                "You counted the right predictions. Count the wrong ones.": sizes - error_counts,
                NOT_HELD_OUT: 0 * error_counts,
                ONE_HELD_OUT: np.bincount(folds - 1, y != loo.predictions).astype(int),
            },
            labels=[f"fold {fold}|f{fold}|{fold}" for fold in range(1, len(sizes) + 1)],
            follow_through=[
                FollowThrough.from_function(
                    count_fold_errors, "predictions", actual=y.tolist(), folds=folds.tolist()
                )
            ],
        ),
        error=Number(
            "The error probability: the wrong predictions of all folds, as a fraction of the rows",
            error,
            {
                diagnoses.ACCURACY_FOR_ERROR: 1 - error,
                diagnoses.COUNT_FOR_FRACTION: error_counts.sum(),
                "You divided by the number of folds. Divide by the number of rows.": (
                    error_counts.mean()
                ),
                "You averaged the error rates of unequal folds. Add the counts first.": (
                    (error_counts / sizes).mean()
                ),
                NOT_HELD_OUT: 0,
                ONE_HELD_OUT: loo.scores["error"],
            },
            follow_through=[
                f"{format_member_count('mistakes', range(len(sizes)))} / {n}",
                build_score_rule(y, "error"),
            ],
        ),
    )
