"""Undo and redo, over whole Scenes."""

from collections import deque

from regviz.scene.scene import Scene

DEPTH = 200


class History:
    """Between `hold(True)` and `hold(False)`, as in a drag, all edits count as one."""

    def __init__(self) -> None:
        self.past: deque[Scene] = deque(maxlen=DEPTH)
        self.future: list[Scene] = []
        self._held = False
        self._recorded = False

    def hold(self, held: bool) -> None:
        self._held, self._recorded = held, False

    def clear(self) -> None:
        self.past.clear()
        self.future.clear()

    def record(self, before: Scene) -> None:
        if not self._recorded:
            self.past.append(before)
            self.future.clear()
        self._recorded = self._held

    def at(self, steps: int) -> Scene | None:
        """The Scene that many redos ahead, or undos back if `steps` is negative."""
        stack = self.future if steps > 0 else self.past
        return stack[-abs(steps)] if 0 < abs(steps) <= len(stack) else None

    def went(self, steps: int, before: Scene) -> None:
        source, store = (self.future, self.past) if steps > 0 else (self.past, self.future)
        for _ in range(abs(steps)):
            store.append(before)
            before = source.pop()
        self._recorded = False
