"""The exercises of lesson 9, k-medoids and hierarchical clustering."""

import numpy as np
import pandas as pd

import handout_ml as hml
from handout_ml.practice import FollowThrough, Function, Number, Numbers, Problem, Word
from handout_ml.practice.choices import CHOICES, BuilderTable


def _build_station_table() -> pd.DataFrame:
    names = pd.Index(list("PQRST"), name="minutes")
    minutes = [
        [0, 2, 7, 12, 15],
        [2, 0, 5, 10, 13],
        [7, 5, 0, 6, 9],
        [12, 10, 6, 0, 3],
        [15, 13, 9, 3, 0],
    ]
    return pd.DataFrame(minutes, names, list(names))


def build_one_swap() -> Problem:
    stations = _build_station_table()
    model = hml.KMedoids(2, "precomputed", init=["P", "R"]).fit(stations)
    step = next(model.steps())
    new_cost, to_medoids = step.swap_costs[1, 3], stations[["P", "R"]].to_numpy(float)
    return Problem(
        "The cost of a swap",
        "These are the travel times, in minutes, between five stations. The medoids are P and R. "
        "PAM considers making S a medoid in place of R.",
        stations,
        hints=[
            "For each station, take the smaller of its times to the two medoids.",
            "After the swap, R is not a medoid. Add its time to the nearer of P and S.",
        ],
        solution=hml.explain(model),
        before=Number(
            "The cost now",
            step.cost,
            {
                "Both medoids were counted. Add only the time to the nearer one.": to_medoids.sum(),
                "You squared the distances. PAM adds the distances themselves.": (
                    (to_medoids.min(axis=1) ** 2).sum()
                ),
            },
        ),
        after=Number(
            "The cost after the swap",
            new_cost,
            {
                "You omitted the old medoid. After the swap, R adds a distance too.": (
                    new_cost - stations.at["R", "S"]
                ),
                "That is the change in cost. Give the new total.": new_cost - step.cost,
            },
        ),
        swap=Word(
            "Does the swap help? (yes or no)",
            "yes" if new_cost < step.cost else "no",
            {
                "You preferred the higher cost. The cost is a total distance, so "
                "lower is better.": "no"
            },
            among=["yes", "no"],
            follow_through=[FollowThrough.from_ranking({"yes": "{after}", "no": "{before}"})],
        ),
    )


def build_merge_heights() -> Problem:
    models = {
        name: hml.HierarchicalClustering(2, name, "precomputed").fit(_build_station_table())
        for name in ["single", "complete", "average"]
    }
    heights = {name: model.merges_[:, 2] for name, model in models.items()}
    return Problem(
        "Complete linkage by hand",
        "Cluster the five stations with complete linkage.",
        _build_station_table(),
        hints=[
            "The first two merges join single stations.",
            "d({P, Q}, R) is the larger of d(P, R) and d(Q, R).",
            "Complete linkage changes how the matrix is updated. You still merge its smallest "
            "entry.",
        ],
        solution=hml.explain(models["complete"]),
        heights=Numbers(
            "The heights of the four merges, in order",
            heights["complete"],
            {
                "That is single linkage. Keep the larger of the two distances.": heights["single"],
                "That is average linkage. Keep the larger of the two distances.": (
                    heights["average"]
                ),
            },
        ),
    )


def build_average_update() -> Problem:
    p_distance, q_distance = 4, 12
    merged_distance = (3 * p_distance + q_distance) / 4
    return Problem(
        "Clusters of different sizes",
        "Under average linkage, cluster P (3 objects) merges with cluster Q (1 object). Before "
        f"the merge, d(P, R) = {p_distance} and d(Q, R) = {q_distance}.",
        hints=["d(P, R) is already a mean, over the three objects of P."],
        solution=f"d(P ∪ Q, R) = (3 × {p_distance} + 1 × {q_distance}) / (3 + 1) = "
        f"{merged_distance:g}",
        distance=Number(
            "d(P ∪ Q, R)",
            merged_distance,
            {
                "P and Q were given equal weight. Weight each by its size.": (
                    (p_distance + q_distance) / 2
                ),
                "The weights are swapped. P has three objects.": (p_distance + 3 * q_distance) / 4,
                "That is single linkage.": p_distance,
                "That is complete linkage.": q_distance,
            },
        ),
    )


def build_dendrogram_cut() -> Problem:
    heights, cut_height = np.array([1, 2, 2.5, 4, 9, 11]), 5
    merge_count = int(np.sum(heights < cut_height))
    return Problem(
        "Cut the dendrogram",
        f"Seven objects merge at heights 1, 2, 2.5, 4, 9 and 11. You cut at height {cut_height}.",
        hints=["Start with seven clusters. What does each merge below the cut do to that number?"],
        solution=f"Each merge below the cut removes one cluster: 7 − {merge_count} = "
        f"{7 - merge_count}.",
        clusters=Number(
            "The number of clusters",
            7 - merge_count,
            {
                "That counts the merges above the cut. Start from one cluster, and add one for "
                "each merge above the cut.": len(heights) - merge_count,
                "That counts the merges below the cut. How many clusters remain after them?": (
                    merge_count
                ),
            },
        ),
    )


def build_medoid_function() -> Problem:
    def medoid(distances: np.ndarray) -> int:
        return distances.sum(axis=1).argmin()

    clusters = [[0, 1, 2, 3, 20], [9, 1, 4], [30, 8, 0, 7, 5, 6, 2]]
    return Problem(
        "Write the medoid",
        "Complete medoid(distances) in the cell above. It gets the distance matrix of one cluster "
        "as a numpy array. Return the index, from 0, of the cluster's medoid.",
        hints=["Row i contains the distances from object i to all the others.", "Use argmin."],
        solution="Each row's sum is the cost if that object is the medoid. Take the smallest.",
        function=Function(
            medoid,
            [(np.abs(np.subtract.outer(x, x)),) for x in clusters],
            {
                "That is the smallest cost. Return the index that has it.": (
                    lambda d: d.sum(axis=1).min()
                ),
                "That is the object farthest from the others. Take the smallest sum.": (
                    lambda d: d.sum(axis=1).argmax()
                ),
                "That adds the squares. Add the distances themselves.": (
                    lambda d: (d**2).sum(axis=1).argmin()
                ),
            },
        ),
    )


EXERCISES: BuilderTable = {
    "09-one-swap": build_one_swap,
    "09-merge-heights": build_merge_heights,
    "09-average-update": build_average_update,
    "09-read-the-cut": build_dendrogram_cut,
    "09-which-method": CHOICES["09-which-method"],
    "09-write-medoid": build_medoid_function,
}
