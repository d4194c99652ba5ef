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
{imports}

{read}lam, mix = {lam!r}, {mix!r}

# {scaling}
n = len(y)
constant = X.std(axis=0) <= 1e-15 * np.abs(X.mean(axis=0))
x_scale = {x_scale}
y_scale = {y_scale}
Z = np.where(constant, 0.0, (X - X.mean(axis=0)) / x_scale)

{fit}
w = np.append(model.intercept_, model.coef_)
{finish}
coef = np.where(constant, 0.0, w[1:] * y_scale / x_scale)
intercept = w[0] * y_scale - coef @ X.mean(axis=0)
{show}"""

_SHOW = """\
for name, value in zip(["(intercept)", *names], [intercept, *coef]):
    print(f"{value + 0.0:20.12g}  {name}")
"""

_REWEIGHTED = """\
# LogisticRegression's L1 solver stalls on features like these, so fit a series of weighted elastic nets.
model = ElasticNet(l1_ratio=mix / (2 - mix), tol=1e-8, max_iter=1000, warm_start=True)
score = np.zeros(n)
for _ in range(12):
    chance = (1 + np.tanh(score / 2)) / 2
    weight = np.maximum(chance * (1 - chance), 1e-5)
    model.set_params(alpha=lam * (2 - mix) / weight.mean())
    score = model.fit(Z, score + (y - chance) / weight, sample_weight=weight).predict(Z)"""

_FINISH = """
# That is only near the fit: on these data, at this lam, scikit-learn could stop short or need hours.
# Newton steps on the nonzero weights finish it, and check that it is the minimum.
A = np.column_stack([np.ones(n), Z])
penalised = np.arange(len(w)) > 0
l1, l2 = {strengths}


def losses(score):  # each row's loss, with its first and second derivatives
{losses}


def objective(w):
    return losses(A @ w)[0].mean() + l1 @ abs(w) + l2 @ w**2 / 2


for _ in range(2000):
    _, slope, curve = losses(A @ w)
    gradient = slope @ A / n + l2 * w
    sign = np.where(w == 0, -np.sign(gradient), np.sign(w))
    noise = 1e-14 * (abs(slope) + curve * (abs(A) @ abs(w))) @ abs(A) / n + 1e-10 * l1
    excess = np.where(w == 0, abs(gradient) - l1, abs(gradient + l1 * sign)) - noise
    if excess.max() <= 0:
        break
    free = (w != 0) | ~penalised
    free[excess.argmax()] |= excess[free].max() <= 0
    hessian = (A[:, free].T * curve) @ A[:, free] / n + np.diag(l2[free])
    step = np.zeros(len(w))
    step[free] = -np.linalg.solve(hessian + 1e-13 * np.diag(hessian.diagonal()), (gradient + l1 * sign)[free])
    to_zero = np.divide(-w, step, out=np.full(len(w), np.inf), where=penalised & (w * step < 0))
    size = min(1, to_zero.min())
    while objective(w + size * step) > objective(w) * (1 + 1e-10):
        size /= 2
    w = np.where(to_zero <= size, 0.0, w + size * step)
else:
    warnings.warn("The fit has not fully converged.")
"""

_SQUARED_LOSSES = "    return (score - y / y_scale) ** 2 / 2, score - y / y_scale, np.ones(n)"
_LOG_LOSSES = """\
    side = 2 * y - 1
    miss = np.exp(-np.logaddexp(0, side * score))
    return np.logaddexp(0, -side * score), -side * miss, miss * (1 - miss) + 1e-30"""

_IMPORTS = "import numpy as np\nfrom sklearn.linear_model import {model}"
_QUIET_IMPORTS = """\
import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import {model}

warnings.simplefilter("ignore", ConvergenceWarning)  # convergence is checked below"""

MANY_FEATURES = 1000


def python_script(
    path: str,
    names: Sequence[str],
    target: str,
    logistic: bool,
    lam: float,
    mix: float,
    standardize: bool,
    stubborn: bool,
) -> str:
    if logistic:
        model, fit = _classifier(lam, mix, standardize, len(names), stubborn)
    else:
        model, fit = _regressor(lam, mix, stubborn)
    unfinished = lam > 0 and mix > 0 and (stubborn or fit == _REWEIGHTED)
    l1, l2 = ("lam * mix", "2 * lam * (1 - mix)") if logistic else ("lam * mix / 2", "lam * (1 - mix)")
    finish = _FINISH.format(
        strengths=f"{l1} * penalised, {l2} * penalised", losses=_LOG_LOSSES if logistic else _SQUARED_LOSSES
    )
    return _FIT.format(
        loss="the mean log-loss" if logistic else "the mean squared error",
        imports=(_QUIET_IMPORTS if unfinished else _IMPORTS).format(model=model),
        read=_read(path, names, target),
        lam=lam,
        mix=mix,
        scaling="Standardise, with the divisor n." if standardize else "Centre only.",
        x_scale="np.where(constant, 1.0, X.std(axis=0))" if standardize else "1.0",
        y_scale="y.std() or 1.0" if standardize and not logistic else "1.0",
        fit=fit,
        finish=finish if unfinished else "",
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


def _regressor(lam: float, mix: float, stubborn: bool) -> tuple[str, str]:
    budget = "tol=1e-10, max_iter=10_000" if stubborn else "tol=1e-12, max_iter=10**6"
    descent = f"{budget}, precompute=n > Z.shape[1]"
    if lam == 0:
        model, settings = "LinearRegression", "tol=1e-14"
    elif mix == 0:
        model, settings = "Ridge", 'alpha=n * lam, solver="svd"'
    elif mix == 1:
        model, settings = "Lasso", f"alpha=lam / 2, {descent}"
    else:
        model, settings = "ElasticNet", f"\n    alpha=lam * (1 - mix / 2), l1_ratio=mix / (2 - mix), {descent}\n"
    return model, f"model = {model}({settings})\nmodel.fit(Z, y / y_scale)"


def _classifier(lam: float, mix: float, standardize: bool, features: int, stubborn: bool) -> tuple[str, str]:
    newton = f'solver="{"newton-cholesky" if features <= MANY_FEATURES else "newton-cg"}", tol=1e-12, max_iter=1000'
    if lam == 0:
        settings = f"C=np.inf, {newton}"
    elif mix == 0:
        settings = f"C=1 / (2 * n * lam), {newton}"
    elif standardize and features <= MANY_FEATURES:
        budget = "tol=1e-6, max_iter=300" if stubborn else "tol=1e-11, max_iter=10**5"
        settings = (
            "\n    C=1 / (n * lam * (2 - mix)), l1_ratio=mix / (2 - mix),"
            f'\n    solver="saga", {budget}, random_state=0,\n'
        )
    else:
        return "ElasticNet", _REWEIGHTED
    return "LogisticRegression", f"model = LogisticRegression({settings})\nmodel.fit(Z, y)"
