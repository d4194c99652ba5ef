import runpy
import shutil
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QInputDialog, QLabel

import regviz
from regviz.ui.drawing.lambda_line import log_span, position_of
from regviz.ui.widgets.plain import NameBox
from tests.tables import (
    HOSTILE,
    example,
    floats,
    hostile_columns,
    matrix,
    numbers_of,
    original_units,
    read_csv,
    sklearn_lasso,
    survey_columns,
    write_table,
    write_workbook,
)
from tests.ui.driving import LEFT, change, choose, drag_on_plot, layout_faults, press


def click(widget, position=None, wait=True):
    QTest.mouseClick(widget, LEFT, pos=position or widget.rect().center())
    if wait:
        widget.window().wait_idle()


def open_tab(window, name):
    if window.session.scene.side is None:
        click(window.toolbar.analyse)
    tabs = window.side.tabs
    click(tabs, tabs.tabRect(["columns", "coefficients", "choosing"].index(name)).center())
    return window.side.pages[name]


def texts(table, column, role=Qt.ItemDataRole.DisplayRole):
    model = table.model()
    return [model.index(row, column).data(role) for row in range(model.rowCount())]


def click_row(table, name, wait=True):
    """At its left end, where a check box is."""
    cell = table.visualRect(table.model().index(texts(table, 0).index(name), 0))
    click(table.viewport(), QPoint(cell.left() + 9, cell.center().y()), wait)


def pick(box, text):
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    box.window().wait_idle()


def enter(box, text):
    box.selectAll()
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return)
    box.window().wait_idle()


@pytest.fixture
def survey(open_window, tmp_path):
    return open_window(write_table(tmp_path / "survey.csv", survey_columns()))


@pytest.fixture
def export(monkeypatch):
    def run(window, title, path, new_file=""):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(new_file), ""))
        window.commands.actions[title].trigger()
        window.wait_idle()
        return path

    return run


def test_quick_ticks_all_count_and_end_a_refit_on_a_pair(survey):
    change(survey, data__only=("a", "twin"), selected="twin", pair=("a", "twin"))
    page = open_tab(survey, "columns")
    assert texts(page.table, 3) == ["free text", "", "", "", "", "", "marks training rows", "target"]
    assert texts(page.table, 2)[3] == "9" and "Filled 9 missing cells" in page.notes.toPlainText()
    for name in ("twin", "site", "noise", "y", "noise"):
        click_row(page.table, name, wait=False)
    click(page.drop, QPoint(8, page.drop.height() // 2))
    model = survey.session.frame.model
    assert (model.names, len(model.rows.y)) == (("a", "b", "noise"), 51)
    assert not survey.banner.isVisible()


def test_after_a_change_of_tab_the_arrows_move_lambda(survey):
    click_row(open_tab(survey, "columns").table, "b")
    open_tab(survey, "choosing")
    before = survey.session.frame.lam
    press(survey, "Right")
    assert survey.session.frame.lam > before and survey.session.scene.folding.kind == "random"


def test_filter_none_and_all(survey):
    page = open_tab(survey, "columns")
    before = survey.session.frame.model.names
    click(page.none)
    assert page.hint.isVisible() and survey.session.frame.model.names == before
    click_row(page.table, "b")
    QTest.keyClicks(page.filter, "N")
    assert texts(page.table, 0) == ["name", "twin", "noise"]
    click(page.all)
    assert survey.session.frame.model.names == ("twin", "b", "noise") and not page.hint.isVisible()


def test_one_class_against_the_rest(survey):
    page = open_tab(survey, "columns")
    assert not page.positive.isVisible()
    pick(page.target, "site")
    pick(page.positive, "east")
    assert survey.session.frame.model.rows.y.tolist() == [0, 0, 1] * 20


def test_an_edit_that_fails_puts_the_controls_back(open_window, tmp_path):
    gaps = [np.nan] * 3
    columns = {"a": [1.5, 2.5, 0.5, *gaps], "b": [*gaps, 1.5, 0.25, 2.5], "y": [1.5, 2, 3, 4, 7, 5]}
    window = open_window(write_table(tmp_path / "gaps.csv", columns))
    page = open_tab(window, "columns")
    click(page.drop, QPoint(8, page.drop.height() // 2))
    assert window.banner.isVisible() and not page.drop.isChecked()


def test_the_table_sorts_and_shares_its_selection(survey):
    change(survey, lam=0.5, views=("coefficient", "path"))
    page = open_tab(survey, "coefficients")
    table, header, columns = page.table, page.table.horizontalHeader(), survey_columns()
    intercept, coef = original_units(sklearn_lasso(matrix(columns), columns["y"], 0.5))
    assert texts(table, 0)[:3] == ["(intercept)", "a", "b"] and texts(table, 3)[3:] == ["exactly 0"] * 4
    shown = floats(text.replace("−", "-") for text in texts(table, 3)[:3])
    assert_allclose(shown, [intercept, coef[0], coef[2]], rtol=1e-3)
    assert page.equation.toPlainText() == f"y = {intercept:#.5g} + {coef[0]:#.5g} × a − {-coef[2]:#.5g} × b"
    click(header.viewport(), QPoint(header.sectionPosition(3) + 30, 8))
    assert (texts(table, 0)[1], texts(table, 0)[-1]) == ("b", "a")
    click_row(table, "twin")
    assert survey.session.scene.selected == "twin" and "twin" in survey.board.panel("coefficient").caption
    click(page.see_pair)
    assert survey.session.scene.pair == ("a", "twin") and "geometry" in survey.session.scene.views
    change(survey, selected="b")
    assert table.currentIndex().row() == 1
    QTest.keyClick(table, Qt.Key.Key_Down)
    assert survey.session.scene.selected == texts(table, 0)[2]
    change(survey, p=1.001, lam=1.0)
    assert "tiny" in texts(table, 2) and "exactly 0" not in texts(table, 2)


def test_every_way_to_choose_lambda_agrees_with_cross_validate(open_window):
    window = open_window(example("diabetes"))
    page = open_tab(window, "choosing")
    enter(page.form.count, "5")
    enter(page.form.seed, "4")
    cv, panel = regviz.cross_validate(*numbers_of("diabetes"), folds=5, seed=4), window.board.panel("validation")
    assert panel.isVisible() and not layout_faults(window)
    assert texts(page.table, 0) == ["the mean", "least squares", "ridge", "lasso"]
    studies = []
    window.session.studying.busy_changed.connect(lambda: studies.append(1))
    for rule, lam in (("min", cv.lambda_min), ("1se", cv.lambda_1se)):
        x = position_of(lam, log_span(window.session.frame))
        for select in (
            lambda rule=rule: click(page.choices.buttons[rule]),
            lambda rule=rule: QTest.keyClick(panel.choices.buttons[rule], Qt.Key.Key_Space),
            lambda x=x: drag_on_plot(panel, (x + 0.04, panel.part.curves.mean_at(x))),
        ):
            drag_on_plot(panel, (0.5, 4000), (1, 4000))
            assert window.session.frame.lam == pytest.approx(10, rel=0.05)
            select()
            window.wait_idle()
            assert window.session.frame.lam == pytest.approx(lam, rel=1e-9)
    assert not studies


def test_folds_test_set_and_plots(survey):
    page = open_tab(survey, "choosing")
    pick(page.form.test, "Random rows")
    enter(page.form.share, "50")
    assert len(survey.session.frame.model.rows.test_y) == 30
    pick(page.form.test, "Marked by part")
    pick(page.form.folds, "Grouped by site")
    rows = survey.session.frame.model.rows
    assert page.form.value.currentText() == "test" and rows.names == ("a", "twin", "b", "noise")
    assert float(texts(page.table, 4)[0]) == pytest.approx(np.mean((rows.test_y - rows.y.mean()) ** 2), rel=0.01)
    pick(page.form.folds, "Consecutive blocks")
    assert survey.session.scene.folding.kind == "blocks" and survey.session.frame.model.rows.groups is None
    for view in ("predictions", "stability"):
        click(page.plots[view])
        assert survey.session.scene.views == ("geometry", view, "path") and not layout_faults(survey)
    panel = survey.board.panel("stability")
    drag_on_plot(panel, (0.5, 0.97))
    assert survey.session.scene.selected == panel.part.bars[0].name


def test_exports_hold_the_fit_on_screen(survey, export, tmp_path):
    columns, names = survey_columns(), ("a", "b")
    change(survey, lam=0.25, data__only=names)
    witness = sklearn_lasso(matrix(columns, names), columns["y"], 0.25)
    out = read_csv(export(survey, "Coefficients as CSV…", tmp_path / "out.csv"))
    assert_allclose(floats(out["coefficient"]), np.append(*original_units(witness)))
    assert list(read_csv(export(survey, "Path as CSV…", tmp_path / "out.csv"))) == ["lambda", "(intercept)", *names]
    assert "min" in read_csv(export(survey, "Cross-validation curve as CSV…", tmp_path / "out.csv"))["choice"]
    new = write_table(tmp_path / "new.csv", {"b": [np.nan, 2.5], "a": [1.5, 0.5]})
    out = read_csv(export(survey, "Predict for a new file…", tmp_path / "out.csv", new))
    assert_allclose(floats(out["predicted"]), witness.predict([[1.5, np.nan], [0.5, 2.5]]))
    for title in ("Predict for a new file…", "Predictions as CSV…", "R, with glmnet…"):
        for path in (new, tmp_path / "survey.csv"):
            survey.banner.dismiss()
            before = path.read_bytes()
            assert export(survey, title, path, new).read_bytes() == before
            assert "the data came from" in survey.banner.message.text()


@pytest.mark.parametrize("accepted", [True, False])
def test_the_sheet_to_predict_for_is_asked_about(survey, export, tmp_path, monkeypatch, accepted):
    change(survey, lam=0.25, data__only=("a", "b"))
    new = write_workbook(tmp_path / "new.xlsx", May={"a": [1], "b": [2]}, Notes={"a": [1]}, June={"a": [3], "b": [4]})
    offered = []

    def choose_june(parent, title, prompt, sheets, editable):
        offered.append(sheets)
        return "June", accepted

    monkeypatch.setattr(QInputDialog, "getItem", choose_june)
    out = export(survey, "Predict for a new file…", tmp_path / "out.csv", new)
    assert (offered, out.exists()) == ([["May", "June"]], accepted)
    if accepted:
        witness = sklearn_lasso(matrix(survey_columns(), ("a", "b")), survey_columns()["y"], 0.25)
        assert_allclose(floats(read_csv(out)["predicted"]), witness.predict([[3, 4]]))


@pytest.fixture
def hostile(open_window, tmp_path):
    return open_window(write_table(tmp_path / "odd.csv", hostile_columns()))


def test_names_stay_plain_text(hostile):
    change(hostile, selected=HOSTILE[0], views=("predictions", "stability"))
    for name in ("columns", "coefficients"):
        table = open_tab(hostile, name).table
        tips = texts(table, 0, Qt.ItemDataRole.ToolTipRole)
        assert set(HOSTILE) <= set(texts(table, 0))
        assert [QTextDocumentFragment.fromHtml(tip).toPlainText() for tip in tips] == texts(table, 0)
    page = hostile.side.pages["coefficients"]
    assert all(name in page.equation.toPlainText() for name in [*HOSTILE, "<i>y</i>"])
    assert HOSTILE[0] in page.answer.toPlainText()
    assert set(HOSTILE) <= {text for text, _ in hostile.board.panel("stability").texts}
    assert open_tab(hostile, "choosing").form.folds.itemText(3) == "Grouped by R&D"
    assert {label.textFormat() for label in hostile.side.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


@pytest.mark.parametrize("language", ["Python, with scikit-learn…", "R, with glmnet…"])
def test_copied_code_repeats_the_fit(hostile, export, tmp_path, capsys, language):
    has_glmnet = ["Rscript", "-e", 'quit(status = system.file(package = "glmnet") == "")']
    if language.startswith("R") and (not shutil.which("Rscript") or subprocess.run(has_glmnet).returncode):
        pytest.skip("glmnet is not installed")
    frame = change(hostile, lam=0.3)
    export(hostile, language, tmp_path / "clean.csv")
    script = tmp_path / "script"
    script.write_text(QGuiApplication.clipboard().text(), encoding="utf-8")
    if language.startswith("R"):
        printed = subprocess.run(["Rscript", script], capture_output=True, encoding="utf-8", check=True).stdout
    else:
        runpy.run_path(str(script))
        printed = capsys.readouterr().out
    values, names = zip(*(line.split(maxsplit=1) for line in printed.splitlines()), strict=True)
    coef, intercept = frame.model.problem.scaling.original(frame.solution.w, frame.solution.b)
    assert list(names[1:]) == HOSTILE
    assert_allclose(floats(values), [intercept, *coef], atol=1e-6)


def test_a_list_of_thousands_of_names_fills_when_it_is_used(qtbot):
    box, names = NameBox("Target"), [f"x{j}" for j in range(5000)]
    qtbot.addWidget(box)
    for use in (lambda: qtbot.keyClick(box, Qt.Key.Key_Down), box.showPopup):
        names = [name + "′" for name in names]
        box.offer(names, names[70])
        assert box.currentText() == names[70]
        use()
        assert box.count() == 5000
        assert box.currentText() == names[70 if use == box.showPopup else 71]
    box.hidePopup()


def reread(window, qtbot, monkeypatch, **options):
    def answer(dialog):
        dialog.form.changed.emit(options)
        qtbot.waitUntil(lambda: not dialog.busy)
        dialog.accept()
        return dialog.result()

    monkeypatch.setattr("regviz.ui.files.import_dialog.ImportDialog.exec", answer)
    click(open_tab(window, "columns").options)
    assert not window.banner.isVisible()
    return window.session.frame.model.rows


def test_import_options_keep_the_target_and_what_they_can_of_the_split(window, qtbot, monkeypatch, tmp_path):
    rng = np.random.default_rng(0)
    columns = {"dose": rng.normal(size=60), "wave": ["01", "02", "03"] * 20, "site": rng.choice([*"ABCD"], 60)}
    window.opener.open_path(write_table(tmp_path / "a.csv", columns | {"grade": rng.integers(1, 5, 60)}))
    window.wait_idle()
    rows = reread(window, qtbot, monkeypatch, kinds=(("grade", "category"),))
    assert (rows.target, rows.loss) == ("grade", "logistic")
    change(window, data__split__test_column="wave", data__split__test_value="2", data__split__group_column="site")
    rows = reread(window, qtbot, monkeypatch, kinds=(("wave", "category"),))
    assert rows.origin.is_test.tolist() == [False, True, False] * 20
    assert window.session.scene.data.split.test_value == "02"
    rows = reread(window, qtbot, monkeypatch, header_row=0)
    assert (len(rows.test_y), rows.groups) == (0, None)


def test_geometrys_keys_keep_apart_when_a_marker_is_at_the_top(window):
    choose(window, "Credit (simulated)")
    change(window, side="columns", lam=0.001, pair=("Education", "Gender=Male"))
    assert layout_faults(window) == []
