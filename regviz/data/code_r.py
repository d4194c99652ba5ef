"""The R script of “Copy as code”. `regviz.data.code` explains how λ converts."""

from collections.abc import Sequence

_SCRIPT = """\
# Minimises {loss} + lam * sum(mix * abs(w) + (1 - mix) * w^2), as regviz does.
table <- as.matrix(read.csv({path}, header = FALSE, skip = 1, colClasses = "numeric"))
X <- table[, -ncol(table), drop = FALSE]
y <- table[, ncol(table)]
target <- {target}
features <- c(
{names}
)
lam <- {lam!r}
mix <- {mix!r}

# {scaling}
spread <- function(v) sqrt(mean((v - mean(v))^2))
x_sd <- apply(X, 2, spread)
constant <- x_sd <= 1e-15 * abs(colMeans(X))
x_scale <- {x_scale}
Z <- scale(X, center = TRUE, scale = x_scale)
Z[, constant] <- 0
y_scale <- {y_scale}

{fit}

coefs <- ifelse(constant, 0, w[-1] * y_scale / x_scale)
intercept <- w[1] * y_scale - sum(coefs * colMeans(X))
cat(sprintf("%20.12g  %s\\n", c(intercept, coefs), c("(intercept)", features)), sep = "")
"""

_GLMNET = """\
{strengths}
if (all(constant) || spread(y) == 0) {{
  w <- c({null}, rep(0, ncol(Z)))
}} else {{
{rotate}  # glmnet needs two columns, hence the one of zeros, and converges best along a path down to lambda.
  fit <- glmnet::glmnet(cbind(Z, 0), y / y_scale, family = "{family}", alpha = l1 / (l1 + l2),
                        lambda = (l1 + l2) * 4^(5:0), standardize = FALSE, thresh = 1e-20, maxit = 1e8)
  w <- c(fit$a0[[6]], {weights})
}}"""

_ROTATE = """\
  # A rotation leaves the ridge penalty unchanged, and spares glmnet the slow work of collinear columns.
  basis <- svd(Z)$v
  Z <- Z %*% basis
"""

_UNPENALISED = """\
# There is no penalty at lambda = 0. Fitting on the singular vectors gives the shortest w where it isn't unique.
parts <- svd(Z)
basis <- parts$v[, parts$d > 1e-14 * parts$d[1], drop = FALSE]
fit <- glm.fit(cbind(1, Z %*% basis), y / y_scale, family = {family}(), control = list(epsilon = 1e-12, maxit = 100))
w <- c(fit$coefficients[[1]], basis %*% fit$coefficients[-1])"""


def r_script(
    path: str, names: Sequence[str], target: str, logistic: bool, lam: float, mix: float, standardize: bool
) -> str:
    family = "binomial" if logistic else "gaussian"
    if logistic:
        strengths = "l1 <- lam * mix\nl2 <- 2 * lam * (1 - mix)"
    else:
        # glmnet always scales y to sd 1, so the script does so first; without standardising, l1 must then follow.
        strengths = f"l1 <- lam * mix / 2{'' if standardize else ' / y_scale'}\nl2 <- lam * (1 - mix)"
    null = "qlogis(mean(y))" if logistic else "mean(y) / y_scale"
    rotate = _ROTATE if mix == 0 else ""
    weights = f"{'basis %*% ' if rotate else ''}fit$beta[seq_len(ncol(Z)), 6]"
    fit = _GLMNET if lam else _UNPENALISED
    return _SCRIPT.format(
        loss="the mean log-loss" if logistic else "the mean squared error",
        path=_literal(path),
        target=_literal(target),
        names=",\n".join(f"  {_literal(name)}" for name in names),
        lam=lam,
        mix=mix,
        scaling="Standardise, with the divisor n." if standardize else "Centre the features only.",
        x_scale="ifelse(constant, 1, x_sd)" if standardize else "rep(1, ncol(X))",
        y_scale="1" if logistic else "if (spread(y) > 0) spread(y) else 1",
        fit=fit.format(strengths=strengths, family=family, null=null, rotate=rotate, weights=weights),
    )


def _literal(text: str) -> str:
    """R has no way to write NUL in a string."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\0", "")
    return '"' + "".join(letter if letter.isprintable() else f"\\U{{{ord(letter):x}}}" for letter in escaped) + '"'
