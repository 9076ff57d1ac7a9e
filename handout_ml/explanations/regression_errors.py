"""The working of MAE, MSE, RMSE, RAE, RRSE and R²."""

import math
from typing import Any

import numpy as np
import pandas as pd

from handout_ml.explanations.dispatch import check_no_query, write_working
from handout_ml.explanations.page import Working
from handout_ml.metrics import Errors
from handout_ml.validation import get_row_names, to_float_vector


@write_working.register
def write_regression_errors(errors: Errors, page: Working, query: Any) -> None:
    """Write every metric of numeric predictions."""
    check_no_query(query, "metrics.errors")
    page.add_heading("Errors of numeric predictions", 1)
    write_errors(errors, page)
    page.add_answer(f"{format_error_metrics(errors, page)}.")


def write_errors(errors: Errors, page: Working) -> None:
    """Write the table of residuals and the metrics, with no heading and no answer line."""
    row_count, actual = len(errors.residuals), to_float_vector(errors.actual)
    page.add_paragraph(
        "θ is an actual value, θ̂ is its prediction, and θ̄ is the mean of the actual values."
    )
    page.add_ratio("θ̄", "Σθ / N", actual.sum(), row_count)
    summands = {
        "|θ̂ − θ|": np.abs(errors.residuals),
        "(θ̂ − θ)²": errors.residuals**2,
        "|θ̄ − θ|": np.abs(errors.deviations),
        "(θ̄ − θ)²": errors.deviations**2,
    }
    if not page.brief:
        columns = {"θ": actual, "θ̂": actual + errors.residuals, "θ̂ − θ": errors.residuals}
        page.add_table(pd.DataFrame(columns | summands, get_row_names(errors.actual)))
        page.add_paragraph("Add up the last five columns, and put the sums into the formulas.")
        page.add_ratio("mean error", "Σ(θ̂ − θ) / N", errors.residuals.sum(), row_count)
    absolute, squared, baseline_absolute, baseline_squared = map(np.sum, summands.values())
    mse = f"{page.format_number(squared)} / {row_count}"
    page.add_ratio("MAE", "Σ|θ̂ − θ| / N", absolute, row_count)
    page.add_formula("MSE", "Σ(θ̂ − θ)² / N", mse, page.format_exact(errors.mse), errors.mse)
    page.add_formula("RMSE", "√(Σ(θ̂ − θ)² / N)", f"√({mse})", errors.rmse)
    if math.isnan(errors.rae):
        page.add_paragraph("Every actual value is the same, so RAE, RRSE and R² would divide by 0.")
        return
    ratio = f"{page.format_number(squared)} / {page.format_number(baseline_squared)}"
    page.add_ratio("RAE", "Σ|θ̂ − θ| / Σ|θ̄ − θ|", absolute, baseline_absolute)
    page.add_formula("RRSE", "√(Σ(θ̂ − θ)² / Σ(θ̄ − θ)²)", f"√({ratio})", errors.rrse)
    page.add_formula("R²", "1 − Σ(θ̂ − θ)² / Σ(θ̄ − θ)²", f"1 − {ratio}", errors.r2)


def format_error_metrics(errors: Errors, page: Working) -> str:
    """Format the metrics as: MAE = 0.25, MSE = 0.25, and so on."""
    names = ["MAE", "MSE", "RMSE", "RAE", "RRSE", "R²"]
    values = [errors.mae, errors.mse, errors.rmse, errors.rae, errors.rrse, errors.r2]
    return ", ".join(f"{n} = {page.format_number(v)}" for n, v in zip(names, values, strict=True))
