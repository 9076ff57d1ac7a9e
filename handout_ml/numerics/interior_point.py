"""The quadratic-programming solver of the maximum-margin classifier.

It finds the weights v that minimise ½ Σⱼ penaltyⱼ vⱼ² + Σᵢ max(0, 1 − rowᵢ·v). At the minimum each
row has a dual variable a, with penalty × v = Σ a × row, and its constraint is one of:

    inactive   row·v ≥ 1   a = 0
    active     row·v = 1   0 ≤ a ≤ 1
    violated   row·v ≤ 1   a = 1

Mehrotra's predictor-corrector method approaches the minimum from 0 < a < 1. An iteration solves one
equation for each weight, so its cost is linear in the row count. Once the active set is known,
these conditions are linear equations, and give the minimum to machine precision.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs
from scipy.optimize import nnls

from handout_ml.arrays import BoolArray, FloatArray

MAX_ITERATIONS = 300
POLISH_GAP = 1e-4  # the relative duality gap below which the active set is tried
MIN_GAP = 1e-14
ACTIVE_TOLERANCE = 1e-7
RESIDUAL_TOLERANCE = 1e-10
MAX_CORRECTIONS = 4  # of the active set


class Iterate(NamedTuple):
    """The solver's variables after one iteration."""

    weights: FloatArray
    # Four positive variables for each row: a, 1 − a, the constraint's surplus, and its slack.
    # At the minimum, a × surplus and (1 − a) × slack are both 0.
    variables: FloatArray
    relative_gap: float

    @property
    def duals(self) -> FloatArray:
        return self.variables[0]

    def estimate_active_set(self) -> tuple[BoolArray, BoolArray]:
        """Return masks of the constraints that appear to be active, and to be violated."""
        duals, complements, surpluses, slacks = self.variables
        is_violated = slacks > complements
        return ~is_violated & (duals > surpluses * duals.max()), is_violated


def solve_margin_program(
    points: FloatArray, signs: FloatArray, C: float
) -> tuple[FloatArray, FloatArray]:
    """Return the w that minimises ½ ‖w‖² + C Σ ξ, and the multipliers α in w = Σ α y x.

    The program is solved along the principal axes of `points`, each scaled to unit variance. The
    solution is the same, but its conditioning does not depend on the columns' units.
    """
    centered = points - points[0]
    centered -= centered.mean(axis=0)
    coordinates, singular_values, axes = np.linalg.svd(centered, full_matrices=False)
    is_kept = singular_values > 1e-14 * singular_values[0]
    scale = math.sqrt(len(centered))
    deviations = singular_values[is_kept] / scale
    rows = signs[:, np.newaxis] * np.column_stack([scale * coordinates[:, is_kept], abs(signs)])
    C = min(C, 1e60 / float(deviations.max(initial=1)) ** 2)  # a higher C changes no digit of w
    penalties = np.append(np.minimum(1 / math.sqrt(C) / deviations, 1e40) ** 2, 0)  # b has none
    weights, duals = minimize_hinge_loss(rows, penalties)
    w = (weights[:-1] / deviations) @ axes[is_kept]
    ranges = np.abs(centered).max(axis=0)
    w[np.abs(w) * ranges < estimate_score_error(points, C)] = 0
    return w, C * duals


def find_basic_multipliers(points: FloatArray, signs: FloatArray, alphas: FloatArray) -> FloatArray:
    """Return multipliers with the same Σ α y x and Σ α y, on affinely independent rows only."""
    support = np.flatnonzero(alphas)
    offsets = points[support] - points[support[0]]
    scales = np.abs(offsets).max(axis=0)
    system = np.vstack([(offsets / np.where(scales, scales, 1)).T, np.ones(len(support))])
    system *= signs[support]
    basic_alphas = np.zeros(len(alphas))
    basic_alphas[support] = nnls(system, system @ alphas[support])[0]
    return np.where(basic_alphas > RESIDUAL_TOLERANCE * basic_alphas.max(), basic_alphas, 0.0)


def estimate_score_error(points: FloatArray, C: float) -> float:
    """Bound the solver's rounding error in w·x + b."""
    return 1e-12 * min(1, math.sqrt(C) * float(np.ptp(points, axis=0).max()) / 2) ** 2


def minimize_hinge_loss(rows: FloatArray, penalties: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the optimal weights, and each row's dual variable."""
    for iterate in _iterate_interior_points(rows, penalties):
        if iterate.relative_gap < POLISH_GAP and (
            solution := _polish_solution(rows, penalties, iterate)
        ):
            return solution
    is_active, is_violated = iterate.estimate_active_set()
    return iterate.weights, np.where(is_violated, 1.0, iterate.duals * is_active)


def _iterate_interior_points(rows: FloatArray, penalties: FloatArray) -> Iterator[Iterate]:
    """Yield iterates until the duality gap reaches MIN_GAP or the factorisation fails."""
    columns, diagonal = np.ascontiguousarray(rows.T), np.diag(penalties)
    weights = np.zeros(len(penalties))
    variables = np.repeat([[0.5], [0.5], [1.0], [2.0]], len(rows), axis=1)
    direction = np.empty_like(variables)
    for _ in range(MAX_ITERATIONS):
        duals, primals = variables[:2], variables[2:]
        gap = float(np.vdot(duals, primals))
        gradient = penalties * weights
        relative_gap = gap / (gradient.dot(weights) / 2 + np.add.reduce(variables[3]))
        yield Iterate(weights, variables, relative_gap)
        ratios = primals / duals
        scaling = 1 / (ratios[0] + ratios[1])
        system = diagonal + (columns * scaling).dot(rows)
        factor, status = dpotrf(system)
        if status:  # the smallest penalties are below rounding error
            factor, status = dpotrf(system + np.diag(1e-13 * system.diagonal()))
        if status or relative_gap < MIN_GAP:
            return
        dual_residual = columns.dot(variables[0]) - gradient
        primal_residual, complementarity = 1 - weights.dot(columns), -primals
        for is_corrector in (False, True):
            step = dpotrs(factor, dual_residual + columns.dot(scaling * primal_residual))[0]
            np.multiply(scaling, primal_residual - step.dot(columns), out=direction[0])
            np.negative(direction[0], out=direction[1])
            np.subtract(complementarity, ratios * direction[:2], out=direction[2:])
            step_size = 1 / max(1.0, -float(np.minimum.reduce(direction / variables, None)) / 0.995)
            if not is_corrector:
                products = direction[:2] * direction[2:]
                shrink = 1 - step_size + step_size**2 * float(np.add.reduce(products, None)) / gap
                targets = (shrink**3 * gap / duals.size - products) / duals
                primal_residual = primal_residual + targets[0] - targets[1]
                complementarity = complementarity + targets
        weights, variables = weights + step_size * step, variables + step_size * direction


def _polish_solution(
    rows: FloatArray, penalties: FloatArray, iterate: Iterate
) -> tuple[FloatArray, FloatArray] | None:
    """Solve the optimality conditions on the estimated active set. Return None if it is wrong."""
    is_active, is_violated = iterate.estimate_active_set()
    for _ in range(MAX_CORRECTIONS):
        inverse, null_space = _compute_pseudoinverse(rows[is_active])
        weights = iterate.weights + inverse @ (1 - rows[is_active] @ iterate.weights)
        if len(null_space):
            gradient = null_space @ (is_violated @ rows - penalties * weights)
            hessian = (null_space * penalties) @ null_space.T
            weights = weights + np.linalg.lstsq(hessian, gradient)[0] @ null_space
        surpluses = rows @ weights - 1
        if (np.abs(surpluses[is_active]) > RESIDUAL_TOLERANCE).any():
            return None
        is_blocking = ~is_active & (np.where(is_violated, -surpluses, surpluses) < ACTIVE_TOLERANCE)
        if not is_blocking.any():
            estimate = np.where(is_violated, 1.0, iterate.duals * is_active)
            duals = _correct_duals(rows, penalties * weights, estimate, is_active, inverse)
            return None if duals is None else (weights, duals)
        if len(null_space):  # keep only the first constraints that the step crosses
            distances = np.abs(rows @ iterate.weights - 1) + 1e-300
            fractions = distances / (distances + np.abs(surpluses))
            is_blocking &= fractions <= fractions[is_blocking].min() + ACTIVE_TOLERANCE
        is_active, is_violated = is_active | is_blocking, is_violated & ~is_blocking
    return None


def _correct_duals(
    rows: FloatArray,
    target: FloatArray,
    duals: FloatArray,
    is_active: BoolArray,
    inverse: FloatArray,
) -> FloatArray | None:
    """Adjust the active rows' `duals` so that Σ a × row = `target`. Return None if infeasible."""
    for _correction in range(MAX_CORRECTIONS):
        duals[is_active] += (target - duals @ rows) @ inverse
        tolerance = RESIDUAL_TOLERANCE * duals.max()
        is_feasible = duals.min() >= -tolerance and duals.max() <= 1 + RESIDUAL_TOLERANCE
        duals = np.where(duals > tolerance, np.minimum(duals, 1), 0.0)
        if is_feasible:
            residual = np.abs(duals @ rows - target).max()
            return duals if residual <= RESIDUAL_TOLERANCE * duals.sum() else None
        is_active = (duals > 0) & (duals < 1)
        inverse, _ = _compute_pseudoinverse(rows[is_active])
    return None


def _compute_pseudoinverse(matrix: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the pseudo-inverse of `matrix`, and a basis of its null space."""
    is_wide = len(matrix) < matrix.shape[1]
    left, singular_values, right = np.linalg.svd(matrix, full_matrices=is_wide)
    rank = np.count_nonzero(singular_values > 1e-11 * singular_values.max(initial=0))
    return (right[:rank].T / singular_values[:rank]) @ left[:, :rank].T, right[rank:]
