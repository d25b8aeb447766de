# Remakes frozen.json: simulated data, and what R's programs make of it.
# Run from this folder: Rscript freeze.R
suppressMessages({
  library(glmnet); library(jsonlite); library(pamr); library(randomForest); library(ropls)
  library(spls)
})
set.seed(1)
quiet <- function(value) { capture.output(suppressWarnings(value)); value }
by_row <- function(x, f) suppressWarnings(apply(x, 1, f))

# Features in rows. Two factors correlate the features; the first eight differ by class.
simulate <- function(features, controls, cases) {
  n <- controls + cases
  y <- sample(rep(0:1, c(controls, cases)))
  x <- matrix(rnorm(features * n), features) + matrix(rnorm(features * 2), features) %*% matrix(rnorm(2 * n, sd = 0.7), 2)
  x[1:8, ] <- x[1:8, ] + outer(seq(2, 0.6, length = 8) * c(1, -1), y)
  x <- round(x * exp(rnorm(features, sd = 0.5)) + 5, 3)
  dimnames(x) <- list(paste0("f", 1:features), paste0("s", 1:n))
  folds <- integer(n)
  for (class in 0:1) folds[y == class] <- sample(rep_len(1:10, sum(y == class)))
  list(x = x, y = y, folds = folds)
}

plsda <- function(d) lapply(1:4, function(resample) {
  n <- length(d$y)
  counts <- if (resample == 1) rep(1, n) else tabulate(sample(n, replace = TRUE), n)
  rows <- rep(1:n, counts)
  train <- t(d$x)[rows, ]
  rownames(train) <- seq_along(rows)
  fit <- opls(train, d$y[rows], permI = 0, fig.pdfC = "none", info.txtC = "none")
  summary <- getSummaryDF(fit)
  list(counts = counts, components = summary$pre, r2 = summary$`R2Y(cum)`, q2 = summary$`Q2(cum)`,
       vip = getVipVn(fit), scores = c(predict(fit, t(d$x))))
})

forest <- function(d) {
  fit <- randomForest(t(d$x), factor(d$y), ntree = 20000, importance = TRUE)
  list(importance = importance(fit, type = 1, scale = FALSE)[, 1])
}

penalised <- function(d) lapply(c(0, 0.5, 1), function(mixing) {
  fit <- cv.glmnet(t(d$x), d$y, family = "binomial", alpha = mixing, foldid = d$folds, thresh = 1e-13, maxit = 1e7)
  list(mixing = mixing, penalties = fit$lambda, deviance = fit$cvm, error = fit$cvsd,
       min = fit$index[1] - 1, se = fit$index[2] - 1, coefficients = as.vector(coef(fit, "lambda.min")))
})

pam <- function(d) lapply(c(FALSE, TRUE), function(equal) {
  data <- list(x = d$x, y = factor(d$y))
  fit <- quiet(pamr.train(data, prior = if (equal) c(0.5, 0.5) else NULL))
  held <- quiet(pamr.cv(fit, data, folds = split(seq_along(d$y), d$folds)))
  wrong <- sapply(held$yhat, function(said) as.character(said) != d$y)
  errors <- if (equal) (colMeans(wrong[d$y == 0, ]) + colMeans(wrong[d$y == 1, ])) / 2 else held$error
  threshold <- fit$threshold[max(which(errors[-30] <= min(errors[-30]) + 1e-12))]
  list(balanced = equal, thresholds = fit$threshold, errors = errors,
       kept = I(pamr.predict(fit, d$x, threshold, type = "nonzero") - 1),
       scores = pamr.predict(fit, d$x, threshold, type = "posterior")[, 2])
})

sparse <- function(d) {
  fit <- function(rows, eta, k) splsda(t(d$x)[rows, ], d$y[rows], K = k, eta = eta, classifier = "lda")
  lapply(c(0.3, 0.6, 0.8), function(eta) list(sparsity = eta, steps = lapply(1:3, function(k) {
    whole <- fit(TRUE, eta, k)
    wrong <- sapply(1:10, function(fold) {
      out <- d$folds == fold
      sum(as.character(predict(fit(!out, eta, k), t(d$x)[out, , drop = FALSE])) != d$y[out])
    })
    list(active = I(whole$A - 1), error = sum(wrong) / length(d$y),
         scores = predict(whole$class.fit, data.frame(whole$T))$posterior[, 2])
  })))
}

# 14 subjects in both classes, then 12 in one; some values missing, some tied.
univariate <- function() {
  subject <- c(rep(1:14, each = 2), 15:26)
  y <- rep(0:1, 20)
  three <- sample(rep_len(0:2, 40))
  age <- round(rnorm(40, 50, 10) + 5 * y)
  site <- sample(c("a", "b", "c"), 40, replace = TRUE)
  x <- round(matrix(rnorm(24 * 40), 24) + outer(seq(0, 1.5, length = 24), y) + matrix(rnorm(24 * 26), 24)[, subject], 4)
  x[9:16, ] <- round(x[9:16, ])
  x[13:24, ][sample(12 * 40, 45)] <- NA
  block <- factor(ifelse(subject <= 14, subject, 0))
  paired <- subject <= 14
  last_term <- function(formula) by_row(x, function(v) {
    environment(formula) <- environment()
    fit <- lm(formula)
    c(tail(na.omit(anova(fit)$`Pr(>F)`), 1), tail(coef(fit), 1))
  })
  plain <- last_term(v ~ y)
  list(
    x = x, y = y, three = three, subject = subject, age = age, site = site, plain = plain,
    adjusted = last_term(v ~ age + site + y), blocked = last_term(v ~ block + age + y),
    classes = last_term(v ~ age + factor(three))[1, ],
    welch = by_row(x, function(v) t.test(v ~ y)$p.value),
    welch_classes = by_row(x, function(v) oneway.test(v ~ three)$p.value),
    mann_whitney = by_row(x, function(v) wilcox.test(v ~ y)$p.value),
    kruskal = by_row(x, function(v) kruskal.test(v, three)$p.value),
    paired_t = by_row(x, function(v) t.test(v[paired & y], v[paired & !y], paired = TRUE)$p.value),
    wilcoxon = by_row(x, function(v) wilcox.test(v[paired & y], v[paired & !y], paired = TRUE)$p.value),
    adjustments = sapply(c("BH", "BY", "holm", "hochberg", "bonferroni", "none"),
                         function(method) p.adjust(c(plain[1, ], NA), method), simplify = FALSE)
  )
}

studies <- lapply(list(wide = simulate(80, 26, 18), tall = simulate(20, 70, 50)), function(d) c(d, list(
  plsda = plsda(d), forest = forest(d), penalised = penalised(d), pam = pam(d), splsda = sparse(d),
  mann_whitney = by_row(d$x, function(v) wilcox.test(v ~ d$y)$p.value)
)))
packages <- c("base", "glmnet", "pamr", "randomForest", "ropls", "spls")
versions <- sapply(packages, function(name) as.character(packageVersion(name)), simplify = FALSE)
write_json(c(list(versions = versions, univariate = univariate()), studies), "frozen.json",
           digits = I(10), auto_unbox = TRUE, na = "null")
