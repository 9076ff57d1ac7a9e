"""The working of the error of a majority of independent voters."""

import math
from typing import Any

from handout_ml.explanations.dispatch import check_no_query, write_working
from handout_ml.explanations.numbers import format_count
from handout_ml.explanations.page import MAX_TERMS, Working
from handout_ml.models.majority import MajorityVote

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
MAX_COEFFICIENT = 10**12  # a larger binomial coefficient is written as C(n, i)


@write_working.register
def write_majority_vote(result: MajorityVote, page: Working, query: Any) -> None:
    check_no_query(query, "The error of a majority vote")
    n, rate = result.voter_count, page.format_exact(result.error_rate)
    page.add_heading(f"A majority vote among {format_count(n, 'independent voter')}", 1)
    page.add_paragraph(
        f"There are two classes. Each of the n = {n} voters is wrong with probability p = {rate}, "
        f"independently of the others. The majority is wrong if at least {n // 2 + 1} are wrong."
    )
    if n % 2 == 0:
        page.add_tie_note(
            f"If exactly {n // 2} are wrong, the vote is tied. A random choice decides, so half of "
            "that probability counts as an error."
        )
    page.add_heading("The probability that exactly i voters are wrong")
    page.add_formula("P(i)", "C(n, i) × pⁱ × (1 − p)ⁿ⁻ⁱ")
    page.add_formula("C(n, i)", "n! / (i! × (n − i)!)")
    wrong_counts, probabilities = range((n + 1) // 2, n + 1), result.probabilities
    for i in wrong_counts[:MAX_TERMS]:
        steps = [] if page.brief else [_format_binomial_term(page, n, i, result.error_rate)]
        page.add_formula(f"P({i})", *steps, probabilities[i])
    page.add_abridged_note(MAX_TERMS, len(wrong_counts), "term")
    page.add_heading("Add them up")
    write_majority_error(result, page)


def write_majority_error(result: MajorityVote, page: Working) -> None:
    """Write the sum of the probabilities of a wrong majority, and the answer."""
    n, probabilities = result.voter_count, result.probabilities
    wrong_counts, error = range((n + 1) // 2, n + 1), page.format_number(result.error)
    symbols = [f"P({i})" + "/2" * (2 * i == n) for i in wrong_counts]
    numbers = [page.format_number(probabilities[i]) + "/2" * (2 * i == n) for i in wrong_counts]
    sums = (page.format_terms(terms, str) for terms in (symbols, numbers))
    page.add_formula("error", *sums, error)
    page.add_answer(f"The majority is wrong with probability {error}.")


def _format_binomial_term(page: Working, n: int, i: int, error_rate: float) -> str:
    coefficient = math.comb(n, i)
    factors = [str(coefficient) if coefficient <= MAX_COEFFICIENT else f"C({n}, {i})"]
    for base, exponent in ((error_rate, i), (1 - error_rate, n - i)):
        text = page.format_exact(base)
        factors.append(
            (f"({text})" if "/" in text else text) + str(exponent).translate(SUPERSCRIPTS)
        )
    return " × ".join(factors)
