"""Find a query's neighbours, and take their vote."""

import numpy as np

import handout_ml as hml
from handout_ml.explanations.numbers import format_number
from handout_ml.practice import FollowThrough, Number, Problem, Set, Word, diagnoses
from handout_ml.practice.formulas import build_vote_rule, format_sum
from handout_ml.practice.generators.scenarios import SCENARIOS
from handout_ml.practice.rounding import Rounder, measure_tolerance
from handout_ml.practice.sampling import StableRandom, are_distinct, reject_unless


def generate_problem(rng: StableRandom, title: str) -> Problem:
    scenario, k = rng.choice(SCENARIOS), rng.choice([3, 3, 5])
    X = scenario.sample_points(rng, 8)
    y = scenario.sample_classes(rng, X.sum(axis=1) - 11, noise=3)
    query, row = rng.randints(2, 3, 8), rng.choice(list(X.index))
    squares = ((X - query) ** 2).sum(axis=1).sort_values(kind="stable")
    difference = X.loc[row] - query
    reject_unless(squares.iloc[0] > 0, are_distinct(squares.iloc[: k + 1]), difference.all())
    reject_unless(y[squares.index[:k]].nunique() == 2)

    model = hml.KNNClassifier(k).fit(X, y)
    distances, neighbors = np.sqrt(squares), squares.index[:k]
    prediction = model.predict([query])[0]
    positive_distances = distances[neighbors][y[neighbors] == scenario.positive].to_numpy()
    total = (1 / positive_distances).sum()
    manhattan_distances = (X - query).abs().sum(axis=1).sort_values(kind="stable")
    has_majority = y.value_counts().nunique() > 1
    distance_formulas = {name: str(d) for name, d in distances.items()} | {row: "{distance}"}
    weight_formulas = {n: f"1 / {distance_formulas[n]}" for n in y.index[y == scenario.positive]}
    exact_weights = 1 / distances[y == scenario.positive]

    def calculate_total(round_step: Rounder) -> float:
        return sum(round_step(1 / round_step(d)) for d in positive_distances.tolist())

    return Problem(
        title,
        f"{scenario.format_introduction()} Classify a new {scenario.noun} with {X.columns[0]} "
        f"{query[0]} and {X.columns[1]} {query[1]}. Use k = {k} and Euclidean distance, with no "
        "scaling.",
        X.join(y),
        hints=[
            "For each row: subtract the query, square both differences, add them, and take the "
            "square root.",
            f"Sort the rows by distance, smallest first. Only the first {k} vote.",
            f"For the weighted vote, add 1/d for each of the {k} that is {scenario.positive}.",
        ],
        solution=[
            hml.explain(model, query),
            f"With weights of 1/d, the vote for “{scenario.positive}” adds only its neighbours:",
            f"{' + '.join(f'1/√{d * d:.0f}' for d in positive_distances)} "
            f"= {format_number(total)}\n",
        ],
        distance=Number(
            f"The distance from the new {scenario.noun} to {row}",
            distances[row],
            {
                diagnoses.NO_SQUARE_ROOT: squares[row],
                "That is the Manhattan distance. Square, add, and take the square root.": (
                    manhattan_distances[row]
                ),
                "You added the differences before squaring. Square each one first.": (
                    abs(difference.sum())
                ),
            },
        ),
        neighbours=Set(
            f"The {k} nearest neighbours",
            neighbors,
            {
                diagnoses.FARTHEST_ROWS: squares.index[-k:],
                "Those are the nearest by Manhattan distance. The question asks for Euclidean.": (
                    manhattan_distances.index[:k]
                ),
            },
            among=X.index,
            follow_through=[FollowThrough.from_ranking(distance_formulas, k)],
        ),
        prediction=Word(
            "The predicted class, with one vote for each neighbour",
            prediction,
            {
                f"That is the class of the nearest row only. All {k} neighbours vote.": (
                    y[neighbors[0]]
                ),
                f"That is the most common class in the table. Only the nearest {k} vote.": (
                    y.mode()[0] if has_majority else prediction
                ),
            },
            among=y,
            follow_through=[build_vote_rule("neighbours", y)],
        ),
        weighted=Number(
            f"The total vote for “{scenario.positive}” if each of the {k} has the weight 1/d",
            total,
            {
                "You weighted by d. The weight is 1/d.": positive_distances.sum(),
                "You weighted by 1/d². The weight is 1/d.": (positive_distances**-2).sum(),
                "You added the distances before dividing. Find each 1/d, then add.": (
                    1 / positive_distances.sum()
                ),
                f"You added the neighbours of both classes. Add only {scenario.positive}.": (
                    (1 / distances[neighbors]).sum()
                ),
            },
            measure_tolerance(calculate_total),
            follow_through=[
                format_sum("neighbours", weight_formulas),
                format_sum("neighbours", exact_weights),
            ],
        ),
    )
