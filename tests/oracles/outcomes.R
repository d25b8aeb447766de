# Remakes outcomes.json: more classes, a continuous outcome and survival, and what R makes of them.
# Run from this folder: Rscript outcomes.R
suppressMessages({ library(glmnet); library(jsonlite); library(pamr); library(ropls); library(survival) })
set.seed(1)
quiet <- function(value) { capture.output(suppressWarnings(value)); value }

n <- 60
trait <- rnorm(n)
x <- matrix(rnorm(70 * n), 70) + outer(rnorm(70), rnorm(n, sd = 0.7))
class <- sample(rep(0:2, c(24, 20, 16)))
x[1:5, ] <- x[1:5, ] + outer(c(1, -0.8, 0.6, 0.5, -0.4), trait)
x[6:9, ] <- x[6:9, ] + rbind(class == 0, class == 1, class == 2, class / 2) * 1.6
x <- round(x * exp(rnorm(70, sd = 0.5)) + 5, 3)
dimnames(x) <- list(paste0("f", 1:70), paste0("s", 1:n))
y <- round(40 + 8 * trait, 1)
end <- rexp(n, 0.5)
onset <- rexp(n, exp(trait))
time <- ceiling(8 * pmin(end, onset))  # With many ties.
event <- as.integer(onset <= end)
age <- round(rnorm(n, 50, 9) + 3 * trait)
folds <- integer(n)
folds[order(class)] <- rep_len(1:10, n)

net <- function(target, family, ...) lapply(c(0, 0.5, 1), function(mixing) {
  fit <- suppressWarnings(cv.glmnet(t(x), target, family = family, alpha = mixing, foldid = folds,
                                    thresh = 1e-12, maxit = 1e7, ...))
  steps <- c(10, 25)
  weights <- lapply(fit$lambda[steps], function(s) {
    own <- coef(fit, s = s)
    if (is.list(own)) t(sapply(own, as.vector))[, -1] else tail(as.vector(own), nrow(x))
  })
  list(mixing = mixing, penalties = fit$lambda[1:30], deviance = fit$cvm[1:30],
       min = fit$index[1] - 1, steps = steps - 1, weights = weights)
})

gappy <- x[1:12, ]
gappy[cbind(c(1, 1, 2, 7), c(3, 9, 30, 41))] <- NA
tests <- function(adjusted) {
  z <- if (adjusted) age else rep(0, n)
  lines <- apply(gappy, 1, function(v) summary(lm(v ~ z + y))$coefficients["y", c(4, 1)])
  cox <- apply(gappy, 1, function(v) {
    fit <- if (adjusted) coxph(Surv(time, event) ~ z + v) else coxph(Surv(time, event) ~ v)
    c(tail(anova(fit)[, 4], 1), coef(fit)[["v"]])
  })
  list(lm = lines, cox = cox)
}

pls <- function(target) {
  fit <- opls(t(x[1:20, ]), target, permI = 0, fig.pdfC = "none", info.txtC = "none")
  summary <- getSummaryDF(fit)
  list(components = summary$pre, r2 = summary$`R2Y(cum)`, q2 = summary$`Q2(cum)`,
       vip = getVipVn(fit), scores = if (is.numeric(target)) c(predict(fit, t(x[1:20, ]))))
}

data <- list(x = x, y = factor(class))
centroids <- quiet(pamr.train(data))
errors <- quiet(pamr.cv(centroids, data, folds = split(1:n, folds)))$error
best <- centroids$threshold[max(which(errors == min(errors)))]
curve <- survfit(Surv(time, event) ~ 1)
packages <- c("base", "glmnet", "pamr", "ropls", "survival")

write_json(list(
  versions = sapply(packages, function(name) as.character(packageVersion(name)), simplify = FALSE),
  x = x, gappy = gappy, class = class, y = y, time = time, event = event, age = age, folds = folds,
  multinomial = net(factor(class), "multinomial", type.multinomial = "grouped"),
  gaussian = net(y, "gaussian"), cox = net(Surv(time, event), "cox"),
  plain = tests(FALSE), adjusted = tests(TRUE),
  pls = list(gaussian = pls(y), multinomial = pls(factor(class))),
  pam = list(errors = errors, probabilities = pamr.predict(centroids, x, best, type = "posterior")),
  survfit = list(time = curve$time, share = curve$surv),
  concordance = concordance(Surv(time, event) ~ round(x[1, ]), reverse = TRUE)$concordance
), "outcomes.json", digits = I(9), auto_unbox = TRUE, na = "null")
