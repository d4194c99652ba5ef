# Times glmnet. It takes the same arguments as solver_peers.py, and answers in the same way.
suppressMessages(library(glmnet))
arguments <- commandArgs(trailingOnly = TRUE)
task <- arguments[2]
path <- function(name) file.path(arguments[3], name)
numbers <- function(name) readBin(path(name), "double", file.size(path(name)) / 8)
X <- matrix(numbers("X"), nrow = as.integer(arguments[4]), byrow = TRUE)
y <- numbers("y")
lambdas <- numbers("lambdas")
spread <- function(values) sqrt(mean((values - mean(values))^2))
if (task == "lasso") y <- (y - mean(y)) / spread(y)

solve <- function(tolerance) {
  if (task == "cv") return(cv.glmnet(X, y, nfolds = 10))
  options <- if (task == "lasso") list(lambda = lambdas / 2) else list(lambda = lambdas, family = "binomial")
  if (tolerance > 0) options <- c(options, thresh = tolerance, maxit = 1e7)
  suppressWarnings(do.call(glmnet, c(list(quote(X), quote(y)), options)))
}

replies <- file("stdin", "r")
for (tolerance in as.numeric(arguments[-(1:4)])) {
  times <- c()
  while (sum(times) < 0.5 && length(times) < 200) {
    start <- Sys.time()
    fit <- solve(tolerance)
    times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
  }
  if (task != "cv") {
    beta <- as.matrix(fit$beta)
    writeBin(as.vector(rbind(fit$a0 + colMeans(X) %*% beta, beta * apply(X, 2, spread))), path("fits"))
  }
  cat(min(times), "\n")
  flush(stdout())
  readLines(replies, 1)
}
