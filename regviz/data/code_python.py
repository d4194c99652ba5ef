"""The Python scripts of “Copy as code”. `regviz.data.code` explains how λ converts."""

import textwrap
from collections.abc import Sequence

_READ = """\
table = np.loadtxt({path!r}, delimiter=",", skiprows=1, ndmin=2, encoding="utf-8")
X, y = table[:, :-1], table[:, -1]
target = {target!r}
names = [
{names}
]
"""

_FIT = """\
# Minimises {loss} + lam * sum(mix * |w| + (1 - mix) * w**2), as regviz does.
# Needs scikit-learn 1.8 or later.
import numpy as np
from sklearn.linear_model import {model}

{read}lam, mix = {lam!r}, {mix!r}

# {scaling}
n = len(y)
constant = X.std(axis=0) <= 1e-15 * np.abs(X.mean(axis=0))
x_scale = {x_scale}
y_scale = {y_scale}
Z = np.where(constant, 0.0, (X - X.mean(axis=0)) / x_scale)

{fit}

coef = np.where(constant, 0.0, model.coef_.ravel() * y_scale / x_scale)
intercept = np.ravel(model.intercept_)[0] * y_scale - coef @ X.mean(axis=0)
{show}"""

_SHOW = """\
for name, value in zip(["(intercept)", *names], [intercept, *coef]):
    print(f"{value + 0.0:20.12g}  {name}")
"""

_REWEIGHTED = """\
# LogisticRegression's L1 solver stalls on features of unlike scales, so take Newton steps, each a weighted elastic net.
l1, l2 = lam * mix, 2 * lam * (1 - mix)
model = ElasticNet(l1_ratio=l1 / (l1 + l2), tol=1e-13, max_iter=10**7, warm_start=True)
score = np.zeros(n)
for _ in range(200):
    chance = (1 + np.tanh(score / 2)) / 2
    weight = np.maximum(chance * (1 - chance), 1e-9)
    model.set_params(alpha=(l1 + l2) / weight.mean())
    model.fit(Z, score + (y - chance) / weight, sample_weight=weight)
    previous, score = score, model.predict(Z)
    if np.allclose(score, previous, rtol=1e-9, atol=1e-9):
        break
else:
    raise RuntimeError("The fit did not converge.")"""

_NULL_INTERCEPT = """
if not model.coef_.any():  # saga then stops before the intercept has settled
    model.intercept_[0] = np.log(y.mean() / (1 - y.mean()))"""


def python_script(
    path: str, names: Sequence[str], target: str, logistic: bool, lam: float, mix: float, standardize: bool
) -> str:
    model, fit = _classifier(lam, mix, standardize, len(names)) if logistic else _regressor(lam, mix)
    return _FIT.format(
        loss="the mean log-loss" if logistic else "the mean squared error",
        model=model,
        read=_read(path, names, target),
        lam=lam,
        mix=mix,
        scaling="Standardise, with the divisor n." if standardize else "Centre only.",
        x_scale="np.where(constant, 1.0, X.std(axis=0))" if standardize else "1.0",
        y_scale="y.std() or 1.0" if standardize and not logistic else "1.0",
        fit=fit,
        show=_SHOW,
    )


def regviz_script(
    path: str, names: Sequence[str], target: str, loss: str, p: float, lam: float, standardize: bool
) -> str:
    return (
        f"# scikit-learn and glmnet have no |w|**p penalty for p = {p:g}, so this Python script uses regviz.\n"
        f"import numpy as np\nimport regviz\n\n{_read(path, names, target)}\n"
        f"path = regviz.fit_path(X, y, p={p!r}, loss={loss!r}, standardize={bool(standardize)})\n"
        f"fit = path.at({lam!r})\n"
        f"intercept, coef = fit.intercept, fit.coef\n{_SHOW}"
    )


def _read(path: str, names: Sequence[str], target: str) -> str:
    listing = textwrap.indent("\n".join(f"{str(name)!r}," for name in names), "    ")
    return _READ.format(path=path, target=str(target), names=listing)


def _regressor(lam: float, mix: float) -> tuple[str, str]:
    if lam == 0:
        model, settings = "LinearRegression", "tol=1e-14"
    elif mix == 0:
        model, settings = "Ridge", 'alpha=n * lam, solver="svd"'
    elif mix == 1:
        model, settings = "Lasso", "alpha=lam / 2, tol=1e-13, max_iter=10**7"
    else:
        model, settings = "ElasticNet", "alpha=lam * (1 - mix / 2), l1_ratio=mix / (2 - mix), tol=1e-13, max_iter=10**7"
    return model, f"model = {model}({settings})\nmodel.fit(Z, y / y_scale)"


def _classifier(lam: float, mix: float, standardize: bool, features: int) -> tuple[str, str]:
    newton = f'solver="{"newton-cholesky" if features <= 1000 else "newton-cg"}", tol=1e-12, max_iter=1000'
    if lam == 0:
        settings = f"C=np.inf, {newton}"
    elif mix == 0:
        settings = f"C=1 / (2 * n * lam), {newton}"
    elif standardize:
        settings = (
            "\n    C=1 / (n * lam * (2 - mix)), l1_ratio=mix / (2 - mix),"
            '\n    solver="saga", tol=1e-11, max_iter=10**6, random_state=0,\n'
        )
    else:
        return "ElasticNet", _REWEIGHTED
    fit = f"model = LogisticRegression({settings})\nmodel.fit(Z, y)"
    if lam > 0 and mix > 0:
        fit += _NULL_INTERCEPT
    return "LogisticRegression", fit
