"""Independent jobs on several cores. The kernels and NumPy let go of the interpreter while they work."""

import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import partial
from typing import TypeVar

from regviz.engine.progress import part_of
from regviz.errors import Cancelled, Progress, ignore_progress

CORES = os.cpu_count() or 1
POLL_SECONDS = 0.02
Result = TypeVar("Result")


def side_by_side(
    jobs: Sequence[Callable[[Progress], Result]], worthwhile: bool, progress: Progress = ignore_progress
) -> list[Result]:
    """Each job's result. Small jobs aren't `worthwhile` a thread. Only the calling thread calls `progress`."""
    if not worthwhile or CORES == 1:
        return [job(part_of(progress, k, len(jobs))) for k, job in enumerate(jobs)]
    shares, abandoned = [0.0] * len(jobs), False

    def report(k: int, share: float) -> None:
        if abandoned:
            raise Cancelled
        shares[k] = share
        time.sleep(1e-5)  # Lets a thread that waits for the interpreter have it.

    with ThreadPoolExecutor(CORES) as pool:
        try:
            futures = [pool.submit(copy_context().run, job, partial(report, k)) for k, job in enumerate(jobs)]
            while True:
                progress(sum(shares) / len(jobs))
                done, running = wait(futures, POLL_SECONDS, FIRST_EXCEPTION)
                results = [future.result() for future in futures if future in done]
                if not running:
                    return results
        finally:
            abandoned = True
