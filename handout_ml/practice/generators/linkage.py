"""Merge five objects, from a matrix of their distances."""

from typing import Any

import numpy as np
import pandas as pd

import handout_ml as hml
from handout_ml.distances import compute_pairwise_distances
from handout_ml.practice import Clusters, FollowThrough, Number, Numbers, Problem, Set, sampling
from handout_ml.practice.grading import Tolerance
from handout_ml.practice.grading.follow_through import continue_linkage
from handout_ml.practice.sampling import StableRandom, reject_unless

# The contents of the matrix, and the noun for an object.
SCENARIOS = [
    ("the road distances between five villages, in km", "village"),
    ("the walking times between five stations, in minutes", "station"),
    ("the number of positions at which five DNA samples differ", "sample"),
    ("the number of survey questions on which five voters disagree", "voter"),
]
DEFINITIONS = {
    "single": "the distance between the two nearest members",
    "complete": "the distance between the two farthest members",
    "average": "the mean distance over all pairs of members",
}
NAMES = np.array(list("ABCDE"))
# The last height of average linkage can be a mean of rounded means.
TWO_ROUNDINGS = Tolerance(three_decimals=0.001, two_decimals=0.01, limit=0.02)


def generate_problem(rng: StableRandom, title: str) -> Problem:
    (contents, noun), linkage = rng.choice(SCENARIOS), rng.choice(list(DEFINITIONS))
    points = np.array([rng.randints(2, 0, 24) for _ in NAMES], float)
    matrix = compute_pairwise_distances(points, points, "manhattan").astype(int)
    distances = matrix[np.triu_indices(5, 1)]
    reject_unless(sampling.are_distinct(distances), distances.min() > 1)
    table = pd.DataFrame(matrix, pd.Index(NAMES, name=noun), NAMES)
    model = hml.HierarchicalClustering(2, linkage, "precomputed").fit(table)
    steps = list(model.steps())
    reject_unless(
        *(sampling.has_unique_minimum(m[np.triu_indices(len(m), 1)]) for _, m in steps[:-1])
    )

    pair = [steps[0][0].first, steps[0][0].second]
    row = rng.choice([index for index in range(5) if index not in pair])
    to_pair = matrix[pair, row].astype(float)
    new_distances = {"single": min(to_pair), "complete": max(to_pair), "average": to_pair.mean()}
    diagnoses = {
        name: f"You used {name} linkage. {linkage.capitalize()} takes {DEFINITIONS[linkage]}."
        for name in DEFINITIONS
        if name != linkage
    }
    other_models = {
        diagnosis: hml.HierarchicalClustering(2, name, "precomputed").fit(table)
        for name, diagnosis in diagnoses.items()
    }
    height_mistakes: dict[str, Any] = {
        **{diagnosis: other.merges_[:, 2] for diagnosis, other in other_models.items()},
        "Those are the four smallest entries. Update the matrix after each merge.": (
            np.sort(distances)[:4]
        ),
    }
    if linkage == "average":
        diagnosis = "You ignored the sizes of the clusters. Weight each distance by its size."
        height_mistakes[diagnosis] = _compute_unweighted_heights(matrix)
    data = {"matrix": table.to_dict(), "linkage": linkage, "row": str(NAMES[row])}

    def build_rules(result: str, *sources: str) -> list[FollowThrough]:
        return [FollowThrough.from_function(continue_linkage, *sources, result=result, **data)]

    return Problem(
        title,
        f"The matrix gives {contents}. Cluster them by merging (agglomerative clustering), with "
        f"{linkage} linkage.",
        table,
        hints=[
            "Merge the two clusters with the smallest distance. That distance is the height.",
            f"In {linkage} linkage, the distance between clusters is {DEFINITIONS[linkage]}.",
            "Write the smaller matrix after each merge. Two clusters remain before the last.",
        ],
        solution=hml.explain(model),
        first=Set(
            f"The two {noun}s that merge first",
            NAMES[pair],
            {
                "Those two are the farthest apart. With every linkage, the nearest merge first.": (
                    NAMES[list(divmod(matrix.argmax(), 5))]
                )
            },
            among=NAMES,
        ),
        distance=Number(
            f"The distance from that new cluster to {NAMES[row]}",
            new_distances[linkage],
            {diagnosis: new_distances[name] for name, diagnosis in diagnoses.items()},
            follow_through=build_rules("distance", "first"),
        ),
        heights=Numbers(
            "The heights of the four merges, in order",
            model.merges_[:, 2],
            height_mistakes,
            TWO_ROUNDINGS,
            labels=[f"h{number}|merge {number}" for number in range(1, 5)],
            follow_through=build_rules("heights", "first", "distance"),
        ),
        clusters=Clusters(
            "The clusters of A to E when two remain",
            model.labels_ + 1,
            {diagnosis: other.labels_ + 1 for diagnosis, other in other_models.items()},
            follow_through=build_rules("clusters", "first", "distance"),
        ),
    )


def _compute_unweighted_heights(matrix: np.ndarray) -> list[float]:
    """Return the heights of average linkage if the sizes of the clusters are ignored."""
    distances, heights = np.where(matrix > 0, matrix, np.inf), []
    for _ in range(len(matrix) - 1):
        a, b = divmod(distances.argmin(), len(distances))
        heights.append(distances[a, b])
        distances[a] = distances[:, a] = (distances[a] + distances[b]) / 2
        distances[b] = distances[:, b] = np.inf
    return heights
