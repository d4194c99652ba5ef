"""`regviz fit`: one fit, printed, and whatever else is asked for written to files."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from regviz.cli.options import add_penalty_options, add_table_options, number_between, scene_of
from regviz.data.code import script_language
from regviz.data.exports import write_csv
from regviz.data.files import write_whole
from regviz.data.source import Source
from regviz.errors import InputError, ignore_progress
from regviz.scene.document import is_document
from regviz.scene.model import build_model
from regviz.scene.new_rows import read_new_rows
from regviz.scene.report import format_report, report
from regviz.scene.results import SHEETS, new_prediction_sheet, script_for, write_training_table
from regviz.scene.scene import MAX_LAMBDA, Scene
from regviz.scene.sources import TableData
from regviz.scene.state import State
from regviz.scene.validation import finished_validation
from regviz.scene.words import number

RULES = {"min": "has the least cross-validated error", "1se": "is the largest within one standard error of the least"}
LANGUAGES = {".py": "python", ".r": "r"}
OUTPUTS = {
    "coefficients": "the coefficients, as CSV",
    "path": "the coefficients at every λ, as CSV",
    "cv-curve": "the cross-validated error at every λ, as CSV",
    "predictions": "predictions for the training and test rows, or for the file given to --predict, as CSV",
    "clean-table": "the training rows as numbers, with gaps filled, as CSV",
    "script": "a .py (scikit-learn) or .R (glmnet) script that repeats the fit from --clean-table",
}


def _lambda(text: str) -> float | str:
    try:
        return text if text in RULES else number_between(0, MAX_LAMBDA)(text)
    except argparse.ArgumentTypeError:
        raise argparse.ArgumentTypeError(f"must be min, 1se or a number from 0 to 1e100, not {text!r}") from None


def _whole_between(low: int, high: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isdecimal() and len(text) < 20 and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(f"must be a whole number from {low} to {high}, not {text!r}")
        return int(text)

    return read


def add_arguments(parser: argparse.ArgumentParser) -> None:
    seed = _whole_between(0, 2**32 - 1)
    parser.add_argument("file", metavar="FILE", help="a table or a .regviz file")
    parser.add_argument("--step", type=int, metavar="N", help="which step of a .regviz file, from 1")
    parser.add_argument(
        "--lambda", dest="lam", type=_lambda, metavar="X|min|1se", help="min by default; a .regviz file has its own"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_penalty_options(parser)
    add_table_options(parser)
    splits = parser.add_argument_group("cross-validation and the test set")
    splits.add_argument("--folds", type=_whole_between(2, 1000), metavar="K", help="10 by default")
    kind = splits.add_mutually_exclusive_group()
    kind.add_argument("--blocks", action="store_true", help="make folds of consecutive rows")
    kind.add_argument("--groups", metavar="NAME", help="keep rows with the same value in this column together")
    splits.add_argument("--seed", type=seed, help="for random folds and a random test set; 0 by default")
    test = splits.add_mutually_exclusive_group()
    test.add_argument("--test-share", type=number_between(0, 0.9), metavar="S", help="hold out this share of the rows")
    test.add_argument("--test-column", metavar="NAME", help="hold out the rows that have --test-value here")
    splits.add_argument("--test-value", metavar="VALUE")
    files = parser.add_argument_group("files to write")
    for name, text in OUTPUTS.items():
        files.add_argument(f"--{name}", dest=name, type=Path, metavar="OUT", help=text)
    files.add_argument("--predict", metavar="NEW", help="another file with the same columns, for --predictions")
    files.add_argument("--predict-sheet", metavar="NAME", help="the sheet of NEW, if several have those columns")


def run(arguments: argparse.Namespace) -> None:
    outputs = _outputs(arguments)
    scene = _with_splits(scene_of(arguments, arguments.step), arguments)
    model, choice, validation, notes = build_model(scene), arguments.lam, None, []
    if choice is None and not is_document(arguments.file):
        choice = "min"
        notes.append("No --lambda was given, so min was used.")
    if choice in RULES:
        if model.rows is None:
            raise InputError("A sandbox has no rows to cross-validate; give --lambda a number.")
        validation = finished_validation(model, scene.penalty, scene.folding)
        scene = scene.but(lam=validation.choices[choice])
        notes.append(f"λ = {number(scene.get('lam'))} {RULES[choice]}, over {validation.count} folds.")
    elif choice is not None:
        scene = scene.but(lam=choice)
    state = State(scene, model)
    notes += _write(state, outputs, arguments)
    found = report(state, validation, notes)
    print(json.dumps(found, indent=2) if arguments.json else format_report(found))


def _outputs(arguments: argparse.Namespace) -> dict[str, Path]:
    outputs = {name: path for name in OUTPUTS if (path := getattr(arguments, name)) is not None}
    if len({path.resolve() for path in outputs.values()}) < len(outputs):
        raise InputError("Each file to write needs a name of its own.")
    if arguments.predict and "predictions" not in outputs:
        raise InputError("--predict needs --predictions, the file to write to.")
    if arguments.predict_sheet is not None and not arguments.predict:
        raise InputError("--predict-sheet needs --predict, the workbook to predict for.")
    if "script" in outputs and "clean-table" not in outputs:
        raise InputError("--script needs --clean-table, the file that the script will read.")
    if "script" in outputs and outputs["script"].suffix.lower() not in LANGUAGES:
        raise InputError("The script’s name must end in .py or .R.")
    return outputs


def _with_splits(scene: Scene, arguments: argparse.Namespace) -> Scene:
    if (arguments.test_column is None) != (arguments.test_value is None):
        raise InputError("--test-column and --test-value go together.")
    folding = {"count": arguments.folds, "seed": arguments.seed, "kind": "blocks" if arguments.blocks else None}
    scene = scene.but(folding=scene.folding.but(**{key: value for key, value in folding.items() if value is not None}))
    split: dict[str, Any] = {}
    if arguments.groups is not None:
        split["group_column"] = arguments.groups
    if arguments.test_column is not None:
        split |= {"test_column": arguments.test_column, "test_value": arguments.test_value}
    if arguments.test_share is not None:
        split |= {"test_column": None, "test_share": arguments.test_share, "seed": arguments.seed or 0}
    if not isinstance(scene.data, TableData):
        if split:
            raise InputError("The options for groups and for a test set need a table.")
        return scene
    if arguments.blocks:
        split["group_column"] = None
    return scene.put("data.split", scene.data.split.but(**split))


def _write(state: State, outputs: dict[str, Path], arguments: argparse.Namespace) -> list[str]:
    """Everything is worked out before anything is written. Returns the notes on the file to predict for."""
    data, notes = state.scene.data, []
    inputs = [arguments.file, arguments.predict, data.source.path if isinstance(data, TableData) else None]
    makers = dict(SHEETS)
    if arguments.predict:
        new = read_new_rows(state.model, Source.from_path(arguments.predict), sheet=arguments.predict_sheet)
        makers["predictions"] = lambda fitted, progress: new_prediction_sheet(fitted, new)
        notes += [f"{new.table.name}: {note}" for note in new.notes]
    sheets = {path: makers[name](state, ignore_progress) for name, path in outputs.items() if name in makers}
    if script := outputs.get("script"):
        language = LANGUAGES[script.suffix.lower()]
        if script_language(language, state.penalty, state.lam) != language:
            raise InputError("glmnet has no such penalty; name a .py file for a script that uses regviz.")
        with write_whole(script, inputs) as temporary:
            temporary.write_text(script_for(state, language, outputs["clean-table"]), encoding="utf-8")
            write_training_table(state, outputs["clean-table"], inputs)
    elif "clean-table" in outputs:
        write_training_table(state, outputs["clean-table"], inputs)
    for path, sheet in sheets.items():
        write_csv(path, sheet, inputs)
    return notes
