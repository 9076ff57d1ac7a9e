import numpy as np
import pandas as pd
import pytest
from clustering_tables import (
    CITIES,
    LABELLED_POINTS,
    MANHATTAN_POINTS,
    POINTS_3D,
    SIMILARITIES,
    VILLAGE_START,
    VILLAGES,
    make_column,
)
from printed_arithmetic import assert_printed_arithmetic

import handout_ml as hml
from handout_ml import HierarchicalClustering, KMeans, KMedoids

LINE = make_column(1, 2, 3, 10, 11, 12, 13, 30)
SMALL = VILLAGES.iloc[:4]
CASES = {
    "kmeans": (KMeans(3, VILLAGE_START), VILLAGES),
    "kmeans-one-iteration": (KMeans(2, [(1, 1, 1), (2, 2, 2)], max_iter=1), POINTS_3D),
    "kmeans-manhattan": (KMeans(2, [(0, 0), (8, 3)], metric="manhattan"), MANHATTAN_POINTS),
    "kmeans-labels": (KMeans(2, init_labels=[1, 2, 1, 2, 1, 2]), LABELLED_POINTS),
    "kmeans-empty-cluster": (KMeans(3, [0, 10, 500]), make_column(0, 1, 10, 11)),
    "kmeans-empty-cluster-kept": (
        KMeans(3, [0, 10, 500], empty_clusters="keep"),
        make_column(0, 1, 10, 11),
    ),
    "kmeans-plus-plus": (KMeans(2), SMALL),
    "kmeans-random": (KMeans(2, "random"), SMALL),
    "pam": (KMedoids(2, "precomputed"), CITIES),
    "pam-one-iteration": (KMedoids(2, "manhattan", [0, 3], max_iter=1), SMALL),
    "pam-chebyshev": (KMedoids(2, "chebyshev", [0, 1]), SMALL),
    "alternate": (KMedoids(2, init=[0, 1], method="alternate"), LINE),
    "single": (HierarchicalClustering(2, "single", "precomputed"), CITIES),
    "complete": (HierarchicalClustering(2, "complete", "precomputed"), CITIES),
    "average": (HierarchicalClustering(2, "average", "chebyshev"), SMALL),
    "single-manhattan": (HierarchicalClustering(2, "single", "manhattan"), SMALL),
    "ward": (HierarchicalClustering(2, "ward"), SMALL),
    "centroid": (HierarchicalClustering(2, "centroid"), make_column(2, 6, 10, 14, 18)),
    "centroid-matrix": (HierarchicalClustering(2, "centroid", "precomputed", 2), CITIES),
    "similarity": (HierarchicalClustering(2, "complete", "similarity"), SIMILARITIES),
}
QUERIES = {
    "kmeans": {"y": 3, "x": 3},
    "kmeans-manhattan": [3, 1],
    "pam-one-iteration": [4, 3],
    "ward": [7, 5],
    "similarity": [0.9, 0.2, 0.2, 0.9, 0.1],
}


def explain_case(name, **options):
    model, X = CASES[name]
    return hml.explain(model.fit(X), **options)


def get_text(working):
    return " ".join(str(working).replace("≈", "=").split())


@pytest.mark.parametrize("brief", [False, True])
@pytest.mark.parametrize("name", CASES)
def test_snapshot(name, brief, snapshot):
    assert str(explain_case(name, brief=brief)) == snapshot


@pytest.mark.parametrize("name", QUERIES)
def test_query_snapshot(name, snapshot):
    assert str(explain_case(name, query=QUERIES[name])) == snapshot


@pytest.mark.parametrize("decimals", [0, 1, 3])
@pytest.mark.parametrize("name", CASES)
def test_printed_arithmetic_is_true(name, decimals):
    assert assert_printed_arithmetic(explain_case(name, decimals=decimals)) > 0
    assert_printed_arithmetic(explain_case(name, decimals=decimals, brief=True))
    if name in QUERIES:
        assert_printed_arithmetic(explain_case(name, decimals=decimals, query=QUERIES[name]))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("kmeans", "√((2 − 2)² + (5 − 10)²) = 5"),
        ("kmeans", "z₂ = ((8 + 5 + 7 + 6 + 4)/5, (4 + 8 + 5 + 4 + 9)/5) = (6, 6)"),
        ("kmeans", "J = 9.881 and a sum of squares of 14.333"),
        ("kmeans-one-iteration", "sum of squares from 157 to"),
        ("kmeans-one-iteration", "sum of squares of 61.049"),
        ("kmeans-manhattan", "Distances are Manhattan"),
        ("kmeans-labels", "(2/3, 11/3)"),
        ("kmeans-empty-cluster", "No object is nearest to z₃"),
        ("pam", "Cost with MI replacing FI = 255 + 295 + 0 + 0 + 219 + 138 = 907"),
        ("pam", "BA 2310 1218"),
        ("alternate", "C₂ 2 + 1 + 0 + 1 + 18 22"),
        ("complete", "BA 0 FI 662 0 {MI, TO} 996 400 0 {NA, RM} 412 468 869 0"),
        ("complete", "cut between heights 412 and 996"),
        ("centroid", "The centroids are (4), (14)"),
        ("similarity", "s({2, 5}, 3) = min(0.64, 0.85) = 0.64"),
    ],
)
def test_a_working_has_the_textbook_numbers(name, expected):
    assert expected in get_text(explain_case(name))


@pytest.mark.parametrize("brief", [False, True])
@pytest.mark.parametrize(
    ("name", "clusters"),
    [
        ("kmeans", "C₁ = {A, D, H}, C₂ = {C, E, F}, C₃ = {B, G}."),
        ("pam", "C₁ = {FI, MI, TO}, C₂ = {BA, NA, RM}."),
        ("similarity", "C₁ = {1, 4}, C₂ = {2, 3, 5}."),
    ],
)
def test_a_working_ends_with_the_members(name, clusters, brief):
    assert str(explain_case(name, brief=brief)).endswith(clusters)


@pytest.mark.parametrize("brief", [False, True])
@pytest.mark.parametrize(
    ("model", "values", "note"),
    [
        (KMeans(2, [0.1, 0.3]), [0.1, 0.2, 0.3], "Object 2 is equally near to z₁ and z₂"),
        (KMedoids(1, init=[0]), [0, 1, 2, 3], "2 swaps are equally good"),
        (KMedoids(1), [0, 1, 2, 3], "{2, 3} tie for medoid 1"),
        (KMedoids(1, init=[2], method="alternate"), [0, 1, 2, 3], "{2, 3} tie in C₁"),
        (HierarchicalClustering(2), [0, 2, 4, 6], "3 pairs are this near"),
        (HierarchicalClustering(2), [0, 2, 4, 6], "No horizontal cut gives 2"),
    ],
)
def test_a_tie_is_reported(model, values, note, brief):
    assert f"Tie. {note}" in str(hml.explain(model.fit(make_column(*values)), brief=brief))


def test_j_can_rise():
    model = KMeans(1, init=[3]).fit(make_column(1, 2, 3, 4, 15))
    assert "J from 16 to 20 and the sum of squares from 150 to 130" in str(hml.explain(model))


@pytest.mark.parametrize("model", [KMeans(1), KMedoids(1), HierarchicalClustering(1)])
def test_one_object(model):
    assert str(hml.explain(model.fit([[5, 5]]))).endswith("C₁ = {1}.")


@pytest.mark.parametrize(
    ("model", "note"),
    [
        (KMeans(20, n_init=1), "Showing 30 of 500 rows"),
        (KMedoids(), "Showing 30 of 497 rows"),
        (KMedoids(method="alternate"), "Showing 30 of 500 rows"),
        (HierarchicalClustering(max_merges=100), "Showing 30 of 100 merges"),
    ],
)
def test_a_long_working_is_abridged(model, note):
    text = str(hml.explain(model.fit(np.random.default_rng(0).normal(size=(500, 20)))))
    assert note in text and len(text) < 50_000


@pytest.mark.parametrize("model", [KMeans, KMedoids, HierarchicalClustering])
def test_names_are_shown_as_typed(model):
    names = ["$$$", "<b>", "a|b", "{x_1}"]
    working = hml.explain(model(2).fit(pd.DataFrame({"a": [0, 1, 5, 7]}, names)))
    assert all(name in str(working) for name in names)
    assert "<b>" not in working.to_html()
