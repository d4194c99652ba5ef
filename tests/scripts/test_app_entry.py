import os
import sys

from app_entry import opens_file_from_icon


def test_a_lone_file_with_nobody_listening_comes_from_an_icon(monkeypatch, tmp_path):
    with (tmp_path / "session.log").open("w") as desktop_log:
        for stream in (None, desktop_log):
            monkeypatch.setattr(sys, "stderr", stream)
            assert opens_file_from_icon(["my data.csv"])
            assert not any(map(opens_file_from_icon, (["--self-test"], ["lessons"], ["a.csv", "--target", "y"])))


def test_a_script_that_reads_standard_error_gets_the_message(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading), os.fdopen(writing, "w") as pipe:
        monkeypatch.setattr(sys, "stderr", pipe)
        assert not opens_file_from_icon(["my data.csv"])
