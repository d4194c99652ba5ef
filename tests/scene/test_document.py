import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regviz.data.options import ReadOptions, Selection
from regviz.data.source import Source
from regviz.errors import InputError
from regviz.scene.document import Document, Step, decode, encode, load, save
from regviz.scene.frame import finished_frame
from regviz.scene.lessons import built_in_lessons, export_lessons
from regviz.scene.scene import Scene
from regviz.scene.sources import Sandbox, Split, TableData

SAVED = Path(__file__).parent / "saved"
TABLE = b"x;z;y\n-1;-1;1\n-1;1;3\n1;-1;5\n1;1;7\n"


def lesson_on(source):
    data = TableData(source, ReadOptions(separator=";"), Selection("y", ("x", "z")), Split(seed=3))
    return Document((Step(Scene(data, 3.0, standardize=False), "One", "<b>$λ$</b>"), Step(Scene(data, p=0.5))), "Mine")


def test_a_file_carries_its_table_once_and_not_its_authors_folder(tmp_path):
    (tmp_path / "t.csv").write_bytes(TABLE)
    save(lesson_on(Source.from_path(tmp_path / "t.csv")), tmp_path / "a.regviz")
    (tmp_path / "t.csv").unlink()
    text = (tmp_path / "a.regviz").read_text(encoding="utf-8")
    assert (len(json.loads(text)["tables"]), tmp_path.name in text) == (1, False)
    assert load(tmp_path / "a.regviz") == lesson_on(Source.from_bytes(TABLE, "t.csv"))


def test_format_1_opens_whole():
    lesson = load(SAVED / "format-1.regviz")
    table, sandbox = lesson.steps[:2]
    assert (lesson.title, table.title, table.text, sandbox.answer) == ("Format 1", "A table", "At $λ = 3$.", "Yes.")
    assert finished_frame(table.scene).solution.w == pytest.approx([0.5, 0])
    assert sandbox.scene == Scene(
        Sandbox((2, -0.2), 0.9, 1.5), 0.1, 1.5, compare="loss", hidden=frozenset({"trails"}), symbol="α"
    )
    assert sandbox.answer_scene.mix == 0.25
    assert contains(json.loads(encode(lesson)), json.loads((SAVED / "format-1.regviz").read_bytes()))


def contains(whole, part):
    if isinstance(part, dict):
        return all(key in whole and contains(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(contains, whole, part))
    return whole == part


def edited(change):
    content = json.loads(encode(lesson_on(Source.from_bytes(TABLE, "t.csv"))))
    change(content, content["document"]["steps"][0]["scene"])
    return json.dumps(content).encode()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (b"[" * 100_000, "damaged"),
        (encode(Document((Step(),)))[:-40], "damaged"),
        (edited(lambda file, scene: file.update(version=2, novelty=1)), "newer regviz"),
        (edited(lambda file, scene: file.update(format="other")), "not a regviz file"),
        (edited(lambda file, scene: file.update(tables={})), "no copy of t.csv"),
        (edited(lambda file, scene: file.update(tables=dict.fromkeys(file["tables"], "eCx5"))), "checksum"),
        (edited(lambda file, scene: scene.update(p=9)), "scene.p"),
        (edited(lambda file, scene: scene.update(views=["os"])), "no view 'os'"),
        (edited(lambda file, scene: scene.update(lambda_range=[1, 0.1])), "low to high"),
        (edited(lambda file, scene: scene.update(data={"type": "sandbox", "gram": [[1, 2], [2, 1]]})), "semi-definite"),
    ],
    ids=range(11),
)
def test_a_bad_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        decode(content, "bad.regviz")


def leaves(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list):
            yield from leaves(value)


VALUES = st.sampled_from(
    [None, True, -1, 0, 1, 3, 0.5, 1e6, 1e-300, 1e300, "", "x", "path", [], [0, 0], ["x", "x"], {}]
)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.data())
def test_any_edit_of_a_file_either_draws_or_is_refused_plainly(data):
    content = json.loads((SAVED / "format-1.regviz").read_bytes())
    steps = content["document"]["steps"]
    steps[:] = [data.draw(st.sampled_from(steps))]
    for _ in range(data.draw(st.integers(1, 2))):
        places = list(leaves(steps))
        node, key = places[data.draw(st.integers(0, len(places) - 1))]
        node[key] = data.draw(VALUES)
    try:
        scene = decode(json.dumps(content).encode(), "edited.regviz").steps[0].scene
        frame = finished_frame(scene)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert list(frame.parts) == list(scene.visible_views)


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    save(Document((Step(),)), tmp_path / "a.regviz")
    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(InputError, match="No space left"):
        save(Document((Step(title="new"),)), tmp_path / "a.regviz")
    assert load(tmp_path / "a.regviz") == Document((Step(),))
    assert len(list(tmp_path.iterdir())) == 1


def test_exported_lessons_are_the_built_in_ones_and_edits_are_not_overwritten(tmp_path):
    paths = export_lessons(tmp_path)
    assert [load(path) for path in paths] == list(built_in_lessons().values())
    assert export_lessons(tmp_path) == paths
    paths[0].write_text("mine")
    with pytest.raises(InputError, match="differs"):
        export_lessons(tmp_path)
    assert paths[0].read_text() == "mine"
