"""Progress of a job that is made of parts."""

from regviz.errors import Progress


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """The `Progress` of one of `count` equal parts."""
    return lambda share: progress((index + share) / count)
