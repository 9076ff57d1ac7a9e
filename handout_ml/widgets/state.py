"""What an explorer passes to its callbacks: the state, the page of numbers and pointer events."""

from collections import OrderedDict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import Any

from handout_ml.arrays import FloatArray
from handout_ml.explanations.blocks import Table
from handout_ml.explanations.page import Working
from handout_ml.widgets.dataset import Dataset

MAX_ACTIVE_CACHES = 6
_active_caches: OrderedDict[Any, None] = OrderedDict()


class State(dict[str, Any]):
    """The value of each control and variable, by name. Assigning to a control's name moves it.

    `data` is the table, with the learner's edits. `changed` names what the learner just used: a
    control, a handle or a click target, or "data" or "reset". Replace values; never mutate them.
    """

    data: Dataset
    changed: str | None = None
    settings: dict[str, dict[str, Any]]  # the traits that each control is to have

    def create_successor(self, changed: str | None) -> State:
        """Return a copy for the next frame."""
        state = State(self)
        state.data, state.changed = self.data, changed
        state.settings = {name: dict(traits) for name, traits in self.settings.items()}
        return state

    def configure_control(self, name: str, **traits: Any) -> None:
        """Set a control's traits, such as `disabled`, `description` or a slider's `bounds`."""
        self.settings[name].update(traits)

    def limit_slider(self, name: str, maximum: int, follow_end: bool = False) -> int:
        """Set an int slider's maximum, and return its value, clamped.

        With `follow_end`, a slider that was at its maximum moves to the new maximum.
        """
        is_at_end = self.changed not in (name, None) and self[name] == self.settings[name]["max"]
        self[name] = int(maximum if follow_end and is_at_end else min(self[name], maximum))
        self.configure_control(name, max=int(maximum))
        return self[name]


@dataclass(frozen=True)
class PointerEvent:
    """The index of the handle or click target, and the pointer's data coordinates."""

    index: int
    x: float
    y: float

    def move_point(self, point: FloatArray, columns: list[int]) -> FloatArray:
        """Return a copy of `point` whose one or two `columns` are at the pointer."""
        point = point.copy()
        point[columns] = [self.x, self.y][: len(columns)]
        return point


class NumbersPage(Working):
    """The numbers beside the figure."""

    def __init__(self) -> None:
        super().__init__()
        self.linked_rows: dict[int, list[int]] = {}

    def link_rows(self, rows: Iterable[int]) -> None:
        """Give the data row of each line of the last table, to highlight it with its point."""
        table_count = sum(isinstance(block, Table) for block in self.blocks)
        self.linked_rows[table_count - 1] = [int(row) for row in rows]


def cached[**P, R](max_size: int) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Like `lru_cache`, but only the `MAX_ACTIVE_CACHES` last used functions keep their entries.

    ipywidgets keeps every widget until the kernel stops, so a plain cache would leak on each run.
    """

    def add_cache(function: Callable[P, R]) -> Callable[P, R]:
        cached_function: Any = lru_cache(max_size)(function)

        @wraps(function)
        def call_cached(*args: P.args, **kwargs: P.kwargs) -> R:
            _active_caches[cached_function] = None
            _active_caches.move_to_end(cached_function)
            if len(_active_caches) > MAX_ACTIVE_CACHES:
                _active_caches.popitem(last=False)[0].cache_clear()
            return cached_function(*args, **kwargs)

        return call_cached

    return add_cache
