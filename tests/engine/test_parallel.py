import threading

import pytest

from regviz.engine.parallel import side_by_side
from regviz.errors import Cancelled


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr("regviz.engine.parallel.CORES", 2)


def endless(progress):
    while True:
        progress(0.5)


def test_jobs_overlap_and_only_the_caller_hears_of_progress():
    meeting, listeners = threading.Barrier(2, timeout=30), set()

    def job(name):
        return lambda progress: (meeting.wait(), progress(1.0), name)[-1]

    assert side_by_side([job("a"), job("b")], True, lambda _: listeners.add(threading.current_thread())) == ["a", "b"]
    assert listeners == {threading.current_thread()}


def test_one_jobs_error_stops_the_others():
    with pytest.raises(ZeroDivisionError):
        side_by_side([endless, lambda progress: 1 / 0], True)


def test_cancelling_stops_every_job():
    def cancel(share):
        if share == 0.5:
            raise Cancelled

    threads = set(threading.enumerate())
    with pytest.raises(Cancelled):
        side_by_side([endless, endless], True, cancel)
    assert set(threading.enumerate()) <= threads
