"""Compute frames in advance, so that the browser can show them without a round trip."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from handout_ml.widgets.controls import is_discrete, list_nearby_values
from handout_ml.widgets.frames import Event, Frame, FrameRenderer

BATCH_SECONDS = 0.015  # a batch delays the learner's next move, so it is kept short
SLOW_FRAME_SECONDS = 0.25  # a control or handle whose frame takes longer is no longer prefetched
MAX_DRAG_ROWS = 1_000  # with more, a prefetched drag would delay the real one


@dataclass(frozen=True)
class FramePrefetcher:
    """Computes the frames of one move of a control or a handle, except for `excluded_names`."""

    renderer: FrameRenderer
    excluded_names: set[str]

    def compute_batch(
        self, frame: Frame, known_keys: set[str], active_name: str | None, max_steps: int
    ) -> dict[str, dict[str, Any]]:
        """Return, by cache key, the nearest frames that are not among `known_keys`."""
        renderer, frames = self.renderer, {}
        for name, value in self._iterate_batch(self._list_moves(active_name, max_steps)):
            key = renderer.get_key(frame.state | {name: value})
            if known_keys & {key, f"{name}:{key}"}:
                continue
            data = renderer.serialize_frame(renderer.apply_values(frame, {name: value}))
            # A move that also changes other controls is valid only for the control that made it.
            frames[key if data["key"] == key else f"{name}:{key}"] = data
        return frames

    def compute_drag_batch(self, frame: Frame, drags: list[Event]) -> list[dict[str, Any]]:
        """Return the frames of the first few `drags`, or none if they would take too long."""
        if len(frame.state.data.X) > MAX_DRAG_ROWS:
            return []
        moves = [(drag.get("name", "data"), drag) for drag in drags]
        return [
            self.renderer.serialize_frame(self.renderer.apply_event(frame, drag)) | {"drag": drag}
            for _, drag in self._iterate_batch(moves)
        ]

    def _iterate_batch(self, moves: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
        """Yield each name and move, and time the caller's work on it, for `BATCH_SECONDS`."""
        elapsed_seconds = 0.0
        for name, move in moves:
            if name not in self.excluded_names and elapsed_seconds < BATCH_SECONDS:
                start_time = time.thread_time()
                yield name, move
                seconds = time.thread_time() - start_time
                elapsed_seconds += seconds
                if seconds > SLOW_FRAME_SECONDS:
                    self.excluded_names.add(name)

    def _list_moves(self, active_name: str | None, max_steps: int) -> list[tuple[str, Any]]:
        """Return each move's control and value, nearest first.

        The moves are those of `active_name`, or if that is None, of every discrete control.
        """
        controls = self.renderer.controls
        names = [active_name] if active_name else [n for n, c in controls.items() if is_discrete(c)]
        moves = [
            (steps, name, value)
            for name in names
            if not controls[name].disabled and getattr(controls[name], "is_prefetched", True)
            for steps, value in list_nearby_values(controls[name], max_steps)
        ]
        return [(name, value) for _, name, value in sorted(moves, key=lambda move: move[0])]
