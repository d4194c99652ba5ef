"""Progress of a job that is made of parts."""

from regviz.errors import Progress


def portion(progress: Progress, start: float, end: float) -> Progress:
    """The `Progress` of a step that takes the whole job from `start` to `end`."""
    return lambda share: progress(start + (end - start) * share)


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """The `Progress` of one of `count` equal parts."""
    return lambda share: progress((index + share) / count)


def held_at(progress: Progress, share: float) -> Progress:
    """The `Progress` of a step that doesn't move the bar, but can be cancelled."""
    return lambda _: progress(share)
