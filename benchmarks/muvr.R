# One run of MUVR2's validated PLS selection: Rscript muvr.R STUDY RESPONSE SUBJECT
# Prints its seconds, and the R2 of its held-out predictions by the middle one of its three models.
suppressMessages({ library(MUVR2); library(foreach) })
arguments <- commandArgs(trailingOnly = TRUE)
table <- function(name) read.delim(file.path(arguments[1], name), row.names = 1, check.names = FALSE)
samples <- table("sampleMetadata.tsv")
x <- t(table("dataMatrix.tsv"))[rownames(samples), ]
x <- log10(pmax(x, min(x[x > 0]) / 2))
y <- samples[[arguments[2]]]
set.seed(1)
start <- Sys.time()
invisible(capture.output(fit <- suppressWarnings(
  MUVR2(x, y, ID = samples[[arguments[3]]], method = "PLS", parallel = FALSE)
)))
cat(as.numeric(Sys.time() - start, units = "secs"), fit$fitMetric$Q2[2], "\n")
