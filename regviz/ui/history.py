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

    def went_back(self, before: Scene) -> None:
        self.past.pop()
        self.future.append(before)
        self._recorded = False

    def went_forward(self, before: Scene) -> None:
        self.future.pop()
        self.past.append(before)
        self._recorded = False
