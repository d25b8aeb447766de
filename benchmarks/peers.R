# Times one R peer on one study: Rscript peers.R PEER FOLDER [THREADS]
# FOLDER holds x.tsv (features by samples) and y.txt: class codes, numbers, or times and events.
# Prints seconds, or NA if the peer is not installed. Loading R, the packages and the data is never counted.
arguments <- commandArgs(trailingOnly = TRUE)
peer <- arguments[1]
threads <- if (length(arguments) > 2) as.integer(arguments[3]) else 1
x <- as.matrix(read.delim(file.path(arguments[2], "x.tsv"), header = FALSE))
rownames(x) <- paste0("f", seq_len(nrow(x)))
y <- drop(as.matrix(read.table(file.path(arguments[2], "y.txt"))))
family <- if (is.matrix(y)) "cox" else if (all(y %in% 0:1)) "binomial" else if (all(y %in% 0:5)) "multinomial" else "gaussian"
if (family == "cox") y <- survival::Surv(y[, 1] + 1, y[, 2])  # glmnet refuses a time of 0.
samples <- t(x)
set.seed(1)

net <- function(mixing) function() {
  glmnet::cv.glmnet(samples, y, family = family, alpha = mixing, type.multinomial = "grouped")
}
pam <- function(features, train) {
  data <- list(x = x[features, train], y = factor(y[train]))
  fit <- pamr::pamr.train(data)
  errors <- pamr::pamr.cv(fit, data)$error
  pamr::pamr.predict(fit, x[features, ], fit$threshold[which.min(errors)])
}
half <- function(rows) sample(rows, ceiling(length(rows) / 2))

# package, repeats, work
peers <- list(
  biosigner = list("biosigner", 1, function() {
    biosigner::biosign(samples, factor(y), fig.pdfC = "none", info.txtC = "none")
  }),
  ranger = list("ranger", 15, function() {
    rows <- unlist(lapply(split(seq_along(y), y), function(class) {
      sample(sample(class, round(0.8 * length(class))), length(class), replace = TRUE)
    }))
    ranger::ranger(x = samples[rows, ], y = factor(y[rows]), num.trees = 500,
                   importance = "permutation", num.threads = threads, verbose = FALSE)
  }),
  `elastic-net` = list("glmnet", if (family == "binomial") 5 else 3, net(0.5)),
  `one-net` = list("glmnet", 1, net(0.5)),
  lasso = list("glmnet", 5, net(1)),
  ridge = list("glmnet", 3, net(0)),
  anova = list("limma", 25, function() limma::lmFit(x, cbind(1, y))),
  pam = list("pamr", 3, function() pam(TRUE, TRUE)),
  ppea = list("pamr", 25, function() {
    train <- unlist(lapply(split(seq_along(y), y), half))
    pam(sample(nrow(x), length(train) %/% 2), train)
  }),
  vip = list("ropls", 3, function() {
    ropls::getVipVn(ropls::opls(samples, factor(y), permI = 0, fig.pdfC = "none", info.txtC = "none"))
  }),
  splsda = list("spls", 1, function() {
    spls::cv.splsda(samples, y, K = 1:5, eta = 1:9 / 10, plot.it = FALSE, n.core = 2)
  })
)

chosen <- peers[[peer]]
seconds <- NA
if (suppressMessages(requireNamespace(chosen[[1]], quietly = TRUE))) {
  suppressMessages(library(chosen[[1]], character.only = TRUE))
  invisible(capture.output(seconds <- replicate(chosen[[2]], {
    start <- Sys.time()
    suppressWarnings(chosen[[3]]())
    as.numeric(Sys.time() - start, units = "secs")
  })))
}
cat(median(seconds), "\n")
