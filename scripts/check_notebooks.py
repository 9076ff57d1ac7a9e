"""Re-run notebooks under strict nbval: `check_notebooks.py NOTEBOOK...`.

Occasionally a kernel stays idle and never replies. nbval then skips the rest of that notebook, and
may even report success. Such a notebook is run again from the start. One with an error or a changed
output is not: it fails at once.
"""

import sys

import pytest

CELL_TIMEOUT = 60  # seconds
MAX_ATTEMPTS = 3


class StallDetector:
    """A pytest plugin that distinguishes a stalled kernel from a failed cell."""

    def __init__(self) -> None:
        self.stalled: set[str] = set()
        self.has_failure = False

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if str(item.path) in self.stalled:
            pytest.xfail("the kernel stalled in an earlier cell")

    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo) -> None:
        never_started = call.excinfo and item.parent.kernel is None
        if never_started or item.parent.timed_out:
            self.stalled.add(str(item.path))
        elif call.excinfo:
            self.has_failure = True

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self.has_failure |= report.failed


def check_notebooks(notebooks: list[str], cell_timeout: float = CELL_TIMEOUT) -> bool:
    """Whether every cell of every notebook ran and gave its stored output."""
    flags = ["--nbval", "--nbval-current-env", f"--nbval-cell-timeout={cell_timeout}"]
    for _ in range(MAX_ATTEMPTS):
        detector = StallDetector()
        status = pytest.main([*flags, "-p", "no:cacheprovider", *notebooks], plugins=[detector])
        if detector.has_failure or not detector.stalled:
            return status == pytest.ExitCode.OK and not detector.has_failure
        notebooks = sorted(detector.stalled)
        print("The kernel stalled in:", *notebooks, flush=True)
    return False


if __name__ == "__main__":
    sys.exit(not check_notebooks(sys.argv[1:]) if sys.argv[1:] else __doc__)
