"""Small tables for the tests of analysis, and scikit-learn's fit to them."""

import csv
from importlib.resources import files

import numpy as np
import xlsxwriter
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

HOSTILE = ["<b>x</b>", "R&D", "{0}", "=1+1", 'a"); quit("']


def example(name):
    return str(files("regviz.resources") / f"examples/{name}.csv")


def numbers_of(name):
    """X and y of an example that holds only numbers, with its target last."""
    table = np.loadtxt(example(name), delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1]


def write_workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for title, columns in sheets.items():
            sheet = book.add_worksheet(title)
            for index, (name, cells) in enumerate(columns.items()):
                sheet.write_column(0, index, [name, *cells])
    return path


def write_table(path, columns, **dialect):
    with path.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.writer(stream, **dialect)
        writer.writerow(columns)
        writer.writerows(["" if cell != cell else cell for cell in row] for row in zip(*columns.values(), strict=True))
    return path


def read_csv(path):
    with path.open(newline="", encoding="utf-8-sig") as stream:
        names, *rows = csv.reader(stream)
    return dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))


def floats(cells):
    return np.array([float(cell or "nan") for cell in cells])


def survey_columns(count=60):
    """y follows a and b. twin is nearly a, b has gaps, and the last rows are marked as a test set."""
    rng = np.random.default_rng(3)
    a, b, noise = rng.normal(size=(3, count)).round(4)
    y = (10 + 3 * a - 2 * b + rng.normal(size=count)).round(4)
    b[::7] = np.nan
    return {
        "name": [f"person number {k}" for k in range(count)],
        "a": a,
        "twin": (a + 0.3 * rng.normal(size=count)).round(4),
        "b": b,
        "noise": noise,
        "site": ["north", "south", "east"] * (count // 3),
        "part": ["train"] * (count - 15) + ["test"] * 15,
        "y": y,
    }


def matrix(columns, names=("a", "twin", "b", "noise")):
    return np.column_stack([columns[name] for name in names])


def hostile_columns():
    rng = np.random.default_rng(1)
    X = rng.normal(size=(40, len(HOSTILE))).round(4)
    return dict(zip(HOSTILE, X.T, strict=True)) | {"<i>y</i>": (X.sum(axis=1) + rng.normal(size=40)).round(4)}


def sklearn_lasso(X, y, lam):
    """Scaling y by its sd is the same as scaling alpha by it."""
    return make_pipeline(SimpleImputer(), StandardScaler(), Lasso(lam / 2 * y.std(), tol=1e-12)).fit(X, y)


def original_units(pipeline):
    coef = pipeline[-1].coef_ / pipeline[-2].scale_
    return pipeline[-1].intercept_ - coef @ pipeline[-2].mean_, coef
