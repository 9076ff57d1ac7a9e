"""Combine the classes and the numbers of five voters, by weighted vote."""

import numpy as np
import pandas as pd

import handout_ml as hml
from handout_ml.practice import FollowThrough, Number, Numbers, Problem, Word
from handout_ml.practice.formulas import format_member_count, format_sum
from handout_ml.practice.sampling import StableRandom, has_unique_minimum, reject_unless

# The subject, the class column and its values, and the numeric column and its range.
SCENARIOS = [
    ("tomorrow's weather", "sky", ("sun", "cloud", "rain"), "temperature", 12, 22),
    ("a football match", "result", ("home", "draw", "away"), "corners", 5, 15),
    ("the delivery of a parcel", "arrival", ("early", "punctual", "late"), "hours", 20, 40),
    ("a company's shares", "advice", ("buy", "hold", "sell"), "price", 45, 70),
    ("a bird in a photograph", "species", ("crow", "rook", "jackdaw"), "length", 32, 48),
]
NOT_SCALED = "You did not normalise the weights. Divide each by their total."


def generate_problem(rng: StableRandom, title: str) -> Problem:
    subject, class_column, classes, number_column, low, high = rng.choice(SCENARIOS)
    weights = np.array(rng.randints(5, 1, 9))
    votes = np.array([rng.choice(classes) for _ in weights])
    values, label = np.array(rng.sample(range(low, high + 1), 5)), rng.choice(classes)
    counts, totals = np.array([[(votes == c).sum(), weights[votes == c].sum()] for c in classes]).T
    reject_unless(weights.sum() in (10, 20, 25), (votes == label).sum() in (2, 3))
    reject_unless(has_unique_minimum(-totals), has_unique_minimum(-weights))
    reject_unless(5 * (weights @ values) != weights.sum() * sum(values))
    # The winner is not the class with most voters, or else not that of the largest weight.
    incorrect_winner = classes[counts.argmax()] if rng.randint(0, 1) else votes[weights.argmax()]
    reject_unless(classes[totals.argmax()] != incorrect_winner)

    voters = pd.Index([f"M{j}" for j in range(1, 6)], name="model")
    table = pd.DataFrame({"weight": weights, class_column: votes, number_column: values}, voters)
    vote = hml.tally(table[class_column], weights)
    mean = hml.tally(table[number_column], weights, kind="numbers")
    scaled_weights = weights / weights.sum()
    total_formulas = {
        c: format_member_count("weights", np.flatnonzero(votes == c)) for c in classes
    }
    costs = {name: f"-{formula}" for name, formula in total_formulas.items()}
    return Problem(
        title,
        f"Five models are the voters on {subject}. Each predicts a class ({class_column}) and a "
        f"number ({number_column}). Combine them by weighted voting, with weights normalised to "
        "sum to 1.",
        table,
        hints=[
            f"The sum of the weights is {weights.sum()}. Divide each weight by that.",
            "A class's total is the sum of the normalised weights of its voters.",
            "For the number, y = Σ wⱼdⱼ: add each prediction times its normalised weight.",
        ],
        solution=[hml.explain(vote), hml.explain(mean)],
        weights=Numbers(
            "The normalised weights of M1 to M5",
            scaled_weights,
            {
                NOT_SCALED: weights,
                "You divided by the largest weight. Divide by the total.": weights / weights.max(),
                "You divided by the number of voters. Divide by the total weight.": weights / 5,
            },
            labels=[f"M{j}|w{j}" for j in range(1, 6)],
        ),
        total=Number(
            f"The total vote for “{label}”",
            scaled_weights[votes == label].sum(),
            {
                NOT_SCALED: weights[votes == label].sum(),
                "You gave each voter the same weight. Add the normalised weights.": (
                    np.mean(votes == label)
                ),
                "You averaged the voters' weights. Add them.": (
                    scaled_weights[votes == label].mean()
                ),
            },
            follow_through=[total_formulas[label]],
        ),
        winner=Word(
            "The winning class",
            vote.prediction,
            {
                "That class has the most voters. The winner has the largest total weight.": (
                    classes[counts.argmax()] if has_unique_minimum(-counts) else vote.prediction
                ),
                "You followed the voter with the largest weight. Add the weights of each class.": (
                    votes[weights.argmax()]
                ),
            },
            among=classes,
            follow_through=[
                FollowThrough.from_ranking(costs),
                FollowThrough.from_ranking(costs | {label: "-{total}"}),
            ],
        ),
        prediction=Number(
            f"The combined prediction of {number_column}",
            mean.prediction,
            {
                NOT_SCALED: weights @ values,
                "That is the unweighted mean. Multiply each prediction by its weight.": (
                    values.mean()
                ),
                "You also divided by 5. The weights sum to 1, so the sum is a mean.": (
                    mean.prediction / 5
                ),
            },
            follow_through=[format_sum("weights", dict(enumerate(values)))],
        ),
    )
