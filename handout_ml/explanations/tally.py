"""The working of one weighted vote."""

import math
from typing import Any

import numpy as np
import pandas as pd

from handout_ml.arrays import FloatArray
from handout_ml.explanations.dispatch import check_no_query, write_working
from handout_ml.explanations.numbers import format_count, format_subscript
from handout_ml.explanations.page import MAX_TERMS, Working
from handout_ml.models.tally import Tally
from handout_ml.numerics.ties import is_maximum

PROBABILITY_SUM_TOLERANCE = 0.015  # probabilities with 2 decimals may not sum to exactly 1


@write_working.register
def write_tally(result: Tally, page: Working, query: Any) -> None:
    check_no_query(query, "A table of votes")
    page.add_heading(f"A vote among {format_count(len(result.voters), 'voter')}", 1)
    if result.kind == "numbers" and np.isin(result.votes, range(10)).all():
        page.add_paragraph(
            'The votes are read as numbers to average. For classes, use kind="labels".'
        )
    write_weights(page, result.given_weights)
    write_vote(page, result)


def write_weights(page: Working, weights: FloatArray) -> None:
    """Write how the given `weights` are scaled to sum to 1."""
    total = page.format_number(weights.sum())
    if not np.ptp(weights):
        page.add_paragraph("Every voter has the same weight, and the weights must sum to 1.")
        page.add_formula("wⱼ", f"1 / {len(weights)}", 1 / len(weights))
    elif math.isclose(weights.sum(), 1):
        page.add_paragraph("The weights already sum to 1.")
        page.add_formula("Σ wⱼ", page.format_terms(weights), "1")
    else:
        page.add_paragraph("The weights must sum to 1, so divide each by their sum.")
        page.add_formula("sum", page.format_terms(weights), total)
        if page.brief:
            return
        for j, weight in enumerate(weights[:MAX_TERMS], start=1):
            fraction = f"{page.format_number(weight)} / {total}"
            page.add_formula(f"w{format_subscript(j)}", fraction, weight / weights.sum())
        page.add_abridged_note(MAX_TERMS, len(weights), "weight")


def write_vote(page: Working, result: Tally) -> None:
    """Write the table of votes, the weighted sums and the answer."""
    names = [page.format_cell(label) for label in result.classes]
    if result.kind == "numbers":
        page.add_heading("Take the weighted mean")
        _write_table(page, result, ["dⱼ"], result.votes[:, np.newaxis].tolist())
    elif result.kind == "probabilities":
        page.add_heading("Add up the votes for each class")
        page.add_paragraph("The vote is soft: dⱼᵢ is voter j's probability for class i.")
        _write_table(page, result, names, result.votes.tolist())
        _check_probability_sums(page, result.voters, result.votes)
    else:
        page.add_heading("Add up the votes for each class")
        page.add_paragraph("The vote is hard: dⱼᵢ is 1 if voter j votes for class i, and 0 if not.")
        _write_hard_votes(page, result, names)
    write_sums(page, result)


def _write_hard_votes(page: Working, result: Tally, names: list[str]) -> None:
    labels = [[names[i]] for i in result.votes.argmax(axis=1)]
    if (probabilities := result.probabilities) is None:
        _write_table(page, result, ["vote"], labels)
        return
    page.add_paragraph("Each voter votes for the class to which it gives the highest probability.")
    rows = [[*label, *row] for label, row in zip(labels, probabilities, strict=True)]
    _write_table(page, result, ["vote", *(f"P({name})" for name in names)], rows)
    _check_probability_sums(page, result.voters, probabilities)
    if len(tied_voters := np.flatnonzero(is_maximum(probabilities).sum(axis=1) > 1)):
        voters = page.format_list(tied_voters, result.voters.__getitem__)
        page.add_tie_note(
            f"For {voters}, the highest probability is shared. The label that sorts first is used."
        )


def write_sums(page: Working, result: Tally) -> None:
    """Write the weighted sums and the answer."""
    prediction, totals = page.format_cell(result.prediction), result.totals
    if result.kind == "numbers":
        products = _format_products(page, result, result.votes)
        terms = page.format_terms(result.weights * result.votes)
        page.add_formula("y", "Σ wⱼdⱼ", products, terms, prediction)
        page.add_answer(f"The prediction is {prediction}.")
        return
    page.add_lines(["yᵢ = Σ wⱼdⱼᵢ"])
    is_plain_count = result.kind == "labels" and not np.ptp(result.given_weights)
    for i in np.sort(np.argsort(-totals, kind="stable")[:MAX_TERMS]):
        votes = result.votes[:, i]
        if is_plain_count:
            terms = f"{format_count(int(votes.sum()), 'vote')} × 1/{len(votes)}"
        else:
            terms = _format_products(page, result, votes)
        name = f"y({page.format_cell(result.classes[i])})"
        page.add_formula(name, terms, totals[i])
    page.add_abridged_note(MAX_TERMS, len(totals), "class", "classes")
    if result.tied:
        classes = page.format_terms(result.tied, page.format_cell, " and ")
        page.add_tie_note(f"{classes} have the same total. The label that sorts first wins.")
    page.add_answer(
        f"The class is {prediction}, with the largest total, {page.format_number(totals.max())}."
    )


def _write_table(page: Working, result: Tally, header: list[str], rows: list[list[Any]]) -> None:
    cells = [[weight, *row] for weight, row in zip(result.weights, rows, strict=True)]
    page.add_table(pd.DataFrame(cells, pd.Index(result.voters, name="voter"), ["wⱼ", *header]))


def _format_products(page: Working, result: Tally, votes: FloatArray) -> str:
    """Format w₁ × d₁ + …, with the weights as fractions unless their decimals are exact."""
    weights, total = result.weights, page.format_number(result.given_weights.sum())
    is_exact = np.allclose(weights, weights.round(page.decimals), rtol=0, atol=1e-12)

    def format_product(j: int) -> str:
        fraction = f"{page.format_number(result.given_weights[j])}/{total}"
        weight = page.format_number(weights[j]) if is_exact else fraction
        return f"{weight} × {page.format_operand(votes[j])}"

    return page.format_terms(range(len(weights)), format_product)


def _check_probability_sums(page: Working, voters: list[str], probabilities: FloatArray) -> None:
    sums = probabilities.sum(axis=1)
    for j in np.flatnonzero(np.abs(sums - 1) > PROBABILITY_SUM_TOLERANCE)[:1]:
        page.add_paragraph(
            f"The row of {voters[j]} sums to {page.format_number(sums[j])}, not 1. It is used "
            "unchanged. The table should have a row for each voter and a column for each class.",
            lead="Check.",
        )
