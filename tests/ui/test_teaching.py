"""Lessons by keyboard, presenting, and a lecturer's own files."""

import pytest
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QTextBrowser

from regviz.data import source
from regviz.scene.document import Document, Step, load, save
from regviz.scene.frame import Unavailable
from regviz.scene.lessons import built_in_lessons, neighbour
from regviz.scene.scene import Scene
from regviz.ui.teaching.step_dialog import StepDialog
from tests.ui.driving import change, choose, layout_faults, press

BUTTON = QMessageBox.StandardButton
QUIZ = Document(
    (Step(Scene(lam=1), "Guess", "Is $w_2$ zero at λ = 3?", "Yes.", Scene(lam=3)), Step(Scene(p=2), "Ridge"))
)


def present(window):
    press(window, "F5")
    window.showNormal()
    window.resize(1280, 720)
    window.wait_idle()


@pytest.fixture
def answers(monkeypatch):
    """What the user will say to the coming questions. An unexpected question fails the test."""
    queue = []
    monkeypatch.setattr(QMessageBox, "exec", lambda box: queue.pop(0))
    yield queue
    assert not queue


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *arguments: (str(tmp_path / "mine"), ""))
    return tmp_path / "mine.regviz"


def add_step(window, monkeypatch, text):
    def write(dialog):
        dialog.text.setPlainText(text)
        return QDialog.DialogCode.Accepted

    monkeypatch.setattr(StepDialog, "exec", write)
    press(window, "Ctrl+N")


def test_the_course_has_ten_lessons_in_the_menu(window):
    menu = window.toolbar.lessons.menu()
    menu.aboutToShow.emit()
    assert len(built_in_lessons()) == 10
    menu.actions()[9].trigger()
    assert window.lesson.document.title == "Surprises"


@pytest.mark.parametrize("presenting", [False, True], ids=["windowed", "presenting"])
@pytest.mark.parametrize("name", built_in_lessons())
def test_every_step_of_every_lesson_by_keyboard(window, name, presenting):
    lesson = built_in_lessons()[name]
    window.lesson.open(lesson)
    window.wait_idle()
    if presenting:
        present(window)
    for number, step in enumerate(lesson.steps, 1):
        for scene in [step.scene, step.answer_scene or step.scene][: 2 if step.answer else 1]:
            frame = window.session.frame
            assert (window.lesson.step, frame.scene) == (step, scene)
            assert not any(isinstance(part, Unavailable) for part in frame.parts.values())
            assert (number, layout_faults(window)) == (number, [])
            assert not [piece.text for piece in window.lesson_bar.prose.pieces if "$" in piece.text]
            press(window, "PgDown")
    assert not window.banner.isVisible()
    assert window.lesson.document is (neighbour(lesson, 1) or lesson)


def test_an_answer_is_hidden_until_the_next_key_and_one_key_resets(window):
    window.lesson.open(QUIZ)
    window.wait_idle()
    prose = window.lesson_bar.prose
    assert "Yes." not in prose.accessibleName()
    assert [piece.text for piece in prose.pieces if piece.is_formula] == ["w_2"]
    press(window, "PgDown")
    assert ("Yes." in prose.accessibleName(), window.session.frame.lam) == (True, 3)
    press(window, "PgDown", "Up", "R")
    assert window.session.frame.scene == Scene(p=2)
    press(window, "PgUp")
    assert (window.lesson.index, window.lesson.revealed) == (0, False)


def test_alpha_replaces_the_symbol_and_nothing_else(window):
    before = change(window, lam=1.0).solution.w
    change(window, symbol="α")
    window.lesson.open(QUIZ)
    window.wait_idle()
    shown = [text for panel in window.board.panels for text, _ in panel.texts]
    assert "λ" not in " ".join([*shown, window.lesson_bar.prose.accessibleName(), window.session.frame.summary.formula])
    assert window.session.frame.solution.w.tolist() == before.tolist()


def test_money_and_markup_in_a_step_stay_text(window):
    window.lesson.open(Document((Step(text="From $5 to $10, <b>R&D</b> $\\frac{$"),)))
    assert "".join(piece.text for piece in window.lesson_bar.prose.pieces) == "From$5to$10,<b>R&D</b>$\\frac{$"


def test_presenting_is_full_screen_with_larger_type(window):
    ordinary = window.theme
    press(window, "F5")
    assert window.isFullScreen()
    assert not window.toolbar.isVisible()
    window.showNormal()
    window.resize(1280, 720)
    window.wait_idle()
    assert window.theme.size >= 1.3 * ordinary.size
    assert window.theme.weight >= 1.5 * ordinary.weight
    assert layout_faults(window) == []
    press(window, "Esc")
    assert window.toolbar.isVisible()


def test_space_plays_a_sweep_that_is_one_undo_step(window, qtbot):
    start = window.session.scene
    press(window, "Space")
    first = window.session.scene.lam
    qtbot.waitUntil(lambda: window.session.frame.lam > 1.1 * first and window.session.frame.scene != start)
    press(window, "Space")
    assert not window.player.playing
    press(window, "Ctrl+Z")
    assert window.session.scene == start


@pytest.mark.parametrize(("key", "words"), [("?", "Next step"), ("F1", "regviz")])
def test_help_opens_offline(window, key, words):
    press(window, key)
    assert words in window.findChild(QTextBrowser).toPlainText()


def test_a_lecturer_builds_a_lesson_and_a_student_opens_it(window, open_window, monkeypatch, saved):
    change(window, lam=0.5)
    add_step(window, monkeypatch, "First")
    choose(window, "Longley")
    scene = change(window, p=2.0).scene
    add_step(window, monkeypatch, "Second")
    assert window.isWindowModified()
    press(window, "Ctrl+S")
    assert not window.isWindowModified()
    student = open_window(saved)
    assert (student.lesson.step.text, student.session.frame.lam) == ("First", 0.5)
    press(student, "PgDown")
    assert student.session.frame.scene == scene


def test_unsaved_steps_are_never_dropped_without_a_question(window, monkeypatch, saved, answers):
    add_step(window, monkeypatch, "Precious")
    answers += [BUTTON.Cancel, BUTTON.Cancel, BUTTON.Save]
    assert not window.lesson.open(QUIZ)
    assert not window.close()
    assert window.close()
    assert load(saved).steps[0].text == "Precious"


def test_a_saved_state_that_has_changed_asks_too(window, saved, answers):
    press(window, "Ctrl+S", "Right")
    answers += [BUTTON.Discard]
    choose(window, "Longley")
    assert load(saved).steps[0].scene == Scene()


def test_a_large_table_that_has_moved_can_be_located(window, open_window, tmp_path, saved, monkeypatch):
    monkeypatch.setattr(source, "MAX_EMBEDDED_BYTES", 10)
    table = tmp_path / "big.csv"
    table.write_text("x,z,y\n1,5,2\n2,3,5\n4,4,6\n7,1,9\n")
    window.opener.open_path(table)
    window.wait_idle()
    press(window, "Ctrl+S")
    moved = table.rename(tmp_path / "moved.csv")
    student = open_window(saved)
    assert "no longer at" in student.banner.message.text()
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *arguments: (str(moved), ""))
    student.banner.buttons[0].click()
    student.wait_idle()
    press(student, "Ctrl+S")
    assert student.session.frame.model.names == ("x", "z")
    assert load(saved).sources[0].path == str(moved)


def test_a_damaged_file_leaves_the_lesson_open(window, tmp_path):
    save(QUIZ, tmp_path / "a.regviz")
    window.opener.open_path(tmp_path / "a.regviz")
    (tmp_path / "b.regviz").write_text("{")
    window.opener.open_path(tmp_path / "b.regviz")
    assert "damaged" in window.banner.message.text()
    assert window.lesson.document == QUIZ


def test_reopening_the_open_file_shows_what_was_just_saved_to_it(window, monkeypatch, saved, answers):
    save(QUIZ, saved)
    window.opener.open_path(saved)
    add_step(window, monkeypatch, "Third")
    answers += [BUTTON.Save]
    window.opener.open_path(saved)
    assert len(window.lesson.document.steps) == len(load(saved).steps) == 3


def test_a_file_changed_by_another_window_is_not_replaced_unasked(open_window, monkeypatch, saved, answers):
    save(QUIZ, saved)
    first, second = open_window(saved), open_window(saved)
    first.activateWindow()
    first.wait_idle()
    add_step(first, monkeypatch, "Third")
    first.lesson.save()
    answers += [BUTTON.Cancel]
    assert not second.lesson.save()
    assert len(load(saved).steps) == 3


def test_a_saved_state_lets_go_of_its_file_when_other_data_arrives(window, saved, tmp_path):
    choose(window, "Longley")
    press(window, "Ctrl+S", "Ctrl+Z")
    assert window.lesson.path is None
    window.opener.open_path(saved)
    (tmp_path / "q.csv").write_text("x\ty\n1,234\t1\n2,500\t5\n7,125\t3\n3,375\t9\n")
    window.wait_idle()
    window.opener.open_path(tmp_path / "q.csv")
    window.wait_idle()
    window.banner.buttons[0].click()
    window.wait_idle()
    assert (window.session.scene.data.title, window.lesson.path) == ("q.csv", None)


def test_a_lesson_gives_back_the_analysis_that_it_interrupted(window):
    choose(window, "Hitters")
    analysis = change(window, lam=0.05, data__split__test_share=0.2).scene
    window.lesson.open(QUIZ)
    press(window, "PgDown", "PgDown")
    window.lesson.leave()
    window.wait_idle()
    assert window.session.frame.scene == analysis


def test_with_no_lesson_one_key_resets_the_sandbox(window):
    press(window, "Shift+Up", "Right", "R")
    assert window.session.frame.scene == Scene()
