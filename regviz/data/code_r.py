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
  path <- exp(seq(log(max(1, 100 * (l1 + l2))), log(l1 + l2), length.out = 30))
  fit <- glmnet::glmnet(cbind(Z, 0), y / y_scale, family = "{family}", alpha = l1 / (l1 + l2),
                        lambda = path, standardize = FALSE, {budget})
  w <- unname(c(tail(fit$a0, 1), fit$beta[seq_len(ncol(Z)), length(fit$a0)]))
{finish}{rotate_back}}}"""

_FINISH = """
  # That is only near the fit, and glmnet may warn so: on these data, at this lam, it could need hours for the rest.
  # Newton steps on the nonzero weights finish it, and check that it is the minimum.
  A <- cbind(1, Z)
  l1 <- c(0, rep(l1, ncol(Z)))
  l2 <- c(0, rep(l2, ncol(Z)))
  losses <- function(score) {{  # each row's loss, with its first and second derivatives
{losses}
  }}
  objective <- function(w) mean(losses(drop(A %*% w))$loss) + sum(l1 * abs(w) + l2 * w^2 / 2)
  for (round in 1:2000) {{
    at <- losses(drop(A %*% w))
    gradient <- drop(at$slope %*% A) / nrow(A) + l2 * w
    signs <- ifelse(w == 0, -sign(gradient), sign(w))
    noise <- 1e-14 * drop((abs(at$slope) + at$curve * drop(abs(A) %*% abs(w))) %*% abs(A)) / nrow(A) + 1e-10 * l1
    excess <- ifelse(w == 0, abs(gradient) - l1, abs(gradient + l1 * signs)) - noise
    if (max(excess) <= 0) break
    free <- w != 0 | l1 == 0
    if (max(excess[free]) <= 0) free[which.max(excess)] <- TRUE
    hessian <- crossprod(A[, free, drop = FALSE] * sqrt(at$curve)) / nrow(A)
    diag(hessian) <- (diag(hessian) + l2[free]) * (1 + 1e-13)
    step <- replace(0 * w, free, -solve(hessian, (gradient + l1 * signs)[free], tol = 0))
    to_zero <- ifelse(l1 > 0 & w * step < 0, -w / step, Inf)
    size <- min(1, to_zero)
    while (objective(w + size * step) > objective(w) * (1 + 1e-10)) size <- size / 2
    w <- ifelse(to_zero <= size, 0, w + size * step)
  }}
  if (max(excess) > 0) warning("The fit has not fully converged.")
"""

_SQUARED_LOSSES = "    list(loss = (score - y / y_scale)^2 / 2, slope = score - y / y_scale, curve = 1)"
_LOG_LOSSES = """\
    side <- 2 * y - 1
    list(loss = -plogis(side * score, log.p = TRUE), slope = -side * plogis(-side * score),
         curve = dlogis(score) + 1e-30)"""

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
    path: str,
    names: Sequence[str],
    target: str,
    logistic: bool,
    lam: float,
    mix: float,
    standardize: bool,
    stubborn: bool,
) -> str:
    family = "binomial" if logistic else "gaussian"
    if logistic:
        strengths = "l1 <- lam * mix\nl2 <- 2 * lam * (1 - mix)"
    else:
        # glmnet always scales y to sd 1, so the script does so first; without standardising, l1 must then follow.
        strengths = f"l1 <- lam * mix / 2{'' if standardize else ' / y_scale'}\nl2 <- lam * (1 - mix)"
    null = "qlogis(mean(y))" if logistic else "mean(y) / y_scale"
    rotate = _ROTATE if mix == 0 else ""
    rotate_back = "  w <- c(w[1], basis %*% w[-1])\n" if rotate else ""
    finish = _FINISH.format(losses=_LOG_LOSSES if logistic else _SQUARED_LOSSES) if stubborn else ""
    budget = "thresh = 1e-12, maxit = 1e5" if stubborn else "thresh = 1e-20, maxit = 1e8"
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
        fit=fit.format(
            strengths=strengths,
            family=family,
            null=null,
            rotate=rotate,
            budget=budget,
            finish=finish,
            rotate_back=rotate_back,
        ),
    )


def _literal(text: str) -> str:
    """R has no way to write NUL in a string."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\0", "")
    return '"' + "".join(letter if letter.isprintable() else f"\\U{{{ord(letter):x}}}" for letter in escaped) + '"'
