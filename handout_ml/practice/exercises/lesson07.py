"""The exercises of lesson 7, ensembles."""

import numpy as np
import pandas as pd

import handout_ml as hml
from handout_ml.practice import FollowThrough, Function, Number, Problem, Word
from handout_ml.practice.choices import CHOICES, BuilderTable
from handout_ml.practice.rounding import measure_tolerance


def build_weighted_mean() -> Problem:
    table = pd.DataFrame(
        {"minutes": [30, 42, 24], "weight": [4, 1, 3]}, pd.Index(list("ABC"), name="voter")
    )
    result, unscaled_total = hml.tally(table), float(table["minutes"] @ table["weight"])
    return Problem(
        "A vote on a number",
        "Three voters predict how long a delivery will take.",
        table,
        hints=["Divide each weight by the sum of the weights.", "Then y = Σ wⱼdⱼ."],
        solution=hml.explain(result),
        minutes=Number(
            "The ensemble's prediction, in minutes",
            result.prediction,
            {
                "The weights were not normalised. Divide each by their sum first.": unscaled_total,
                "That divides by the number of voters. Divide by the sum of the weights.": (
                    unscaled_total / len(table)
                ),
                "That is the unweighted mean. Use the weights.": table["minutes"].mean(),
            },
        ),
    )


def build_hard_and_soft() -> Problem:
    table = pd.DataFrame(
        {"cat": [0.5, 0.0, 0.5], "dog": [0.4, 0.7, 0.3], "fox": [0.1, 0.3, 0.2]},
        pd.Index(list("ABC"), name="voter"),
    )
    weights = [3, 4, 3]
    hard, soft = hml.tally(table.idxmax(axis="columns"), weights), hml.tally(table, weights)
    costs = {name: str(-total) for name, total in zip(table, soft.totals, strict=True)}
    return Problem(
        "Hard and soft",
        "Three voters give their probabilities for the animal in a photograph.",
        table.assign(weight=weights),
        hints=[
            "In a hard vote, each voter gives its whole weight to its most probable class.",
            "In a soft vote, multiply each class's column by the normalised weights, and add.",
        ],
        solution=["The hard vote:", hml.explain(hard), "The soft vote:", hml.explain(soft)],
        hard=Word(
            "The winner of the weighted hard vote",
            hard.prediction,
            {
                "You followed the voter with the largest weight. Add the weights for each class.": (
                    "dog"
                )
            },
            among=table.columns,
        ),
        dog=Number(
            "y(dog) in the weighted soft vote",
            soft.totals[1],
            {
                "The weights were not normalised. Divide each by their sum first.": (
                    table["dog"] @ weights
                ),
                "That is the unweighted mean. Use the weights.": table["dog"].mean(),
                "That is dog's total in the hard vote. Use the probabilities.": hard.totals[1],
            },
        ),
        soft=Word(
            "The winner of the weighted soft vote",
            soft.prediction,
            {
                "That is the winner of the hard vote. Compare the classes' weighted totals.": (
                    hard.prediction
                )
            },
            among=table.columns,
            follow_through=[FollowThrough.from_ranking(costs | {"dog": "-{dog}"})],
        ),
    )


def build_three_voters() -> Problem:
    p = 0.8
    all_correct, one_pair_correct = p**3, p**2 * (1 - p)
    return Problem(
        "Three independent voters",
        f"Three classifiers choose between two classes. Each is correct with probability {p}, "
        "independently of the others.",
        hints=[
            "The majority is correct if all three are, or if exactly two are.",
            "If exactly two are correct, the wrong voter can be any of the three.",
        ],
        solution="P(all three) = 0.8³ = 0.512\nP(exactly two) = 3 × 0.8² × 0.2 = 0.384\n"
        "P(majority) = 0.512 + 0.384 = 0.896",
        majority=Number(
            "The probability that their majority is correct",
            all_correct + 3 * one_pair_correct,
            {
                "That is the probability that all three are correct. Two of three are also a "
                "majority.": all_correct,
                "That is the probability that exactly two are correct. Add the case of three.": (
                    3 * one_pair_correct
                ),
                "You counted one pair of correct voters. There are three pairs.": (
                    all_correct + one_pair_correct
                ),
                "That is the probability that at least one is correct. A majority needs two.": (
                    1 - (1 - p) ** 3
                ),
            },
            measure_tolerance(
                lambda round_step: round_step(all_correct) + 3 * round_step(one_pair_correct)
            ),
        ),
    )


def build_out_of_bag() -> Problem:
    table = pd.DataFrame(
        {
            "rows in its sample": ["1 1 2 4 5", "2 3 3 4 4", "1 2 2 5 5", "1 3 3 3 5", "2 2 4 5 5"],
            "its prediction for row 3": ["no", "yes", "no", "yes", "yes"],
        },
        pd.Index(list("ABCDE"), name="voter"),
    )
    return Problem(
        "An out-of-bag prediction",
        "Bagging fitted five voters, each on a bootstrap sample of a table of five rows.",
        table,
        hints=[
            "Use only the voters whose sample does not contain row 3.",
            "A sample is five random choices. Each choice is not row 3 with probability 4/5.",
        ],
        solution=[
            "The samples of A, C and E do not contain row 3. They vote no, no and yes, so the "
            "prediction is no.",
            "P(not in the sample) = (1 − 1/5)⁵ = 0.8⁵ = 0.328",
        ],
        prediction=Word(
            "The out-of-bag prediction for row 3",
            "no",
            {"You included voters that were fitted to row 3. Omit them.": "yes"},
            among=["yes", "no"],
        ),
        missed=Number(
            "The probability that a new bootstrap sample does not contain row 3",
            0.8**5,
            {
                "That is for one random choice. All five choices must be other rows.": 0.8,
                "That is the probability that the sample contains the row.": 1 - 0.8**5,
                "That is the limit for a large table. Here N = 5.": np.exp(-1),
            },
        ),
    )


def build_vote_function() -> Problem:
    def weighted_vote(labels: list, weights: list) -> object:
        totals = dict.fromkeys(labels, 0)
        for label, weight in zip(labels, weights, strict=True):
            totals[label] += weight
        return max(totals, key=lambda label: totals[label])

    return Problem(
        "Write the vote",
        "Complete weighted_vote in the cell above. Voter j votes for labels[j] with the weight "
        "weights[j]. There will be no ties.",
        hints=[
            "Keep a dict from each label to its total weight.",
            "max(totals, key=totals.get) gives the key with the largest value.",
        ],
        solution="Add each label's weights. Normalising would not change the winner, so it is not "
        "needed.",
        function=Function(
            weighted_vote,
            [
                (["no", "yes", "no"], [1, 5, 2]),
                (["cat", "dog", "fox", "dog"], [0.4, 0.25, 0.1, 0.25]),
                ([1, -1, -1, 1, -1], [3, 2, 2, 1, 1]),
                (["a", "b", "c"], [0, 1, 2]),
            ],
            {
                "That counts the voters. Add their weights.": (
                    lambda labels, weights: max(labels, key=labels.count)
                ),
                "That follows the voter with the largest weight. Add the weights of each label.": (
                    lambda labels, weights: labels[np.argmax(weights)]
                ),
            },
        ),
    )


EXERCISES: BuilderTable = {
    "07-weighted-mean": build_weighted_mean,
    "07-hard-and-soft": build_hard_and_soft,
    "07-three-voters": build_three_voters,
    "07-out-of-bag": build_out_of_bag,
    "07-fourth-voter": CHOICES["07-fourth-voter"],
    "07-what-to-bag": CHOICES["07-what-to-bag"],
    "07-write-vote": build_vote_function,
}
