# metabCombiner's one-to-one matches, as its vignette makes them: Rscript combiner.R STUDY STUDY_2
suppressMessages(library(metabCombiner))
read <- function(folder) {
  table <- function(name) read.delim(file.path(folder, name), row.names = 1)
  variables <- table("variableMetadata.tsv")
  values <- table("dataMatrix.tsv")[rownames(variables), ]
  names(values) <- paste0("sample", seq_along(values))
  metabData(cbind(id = rownames(variables), variables[c("mz", "rt")], values),
            mz = "mz", rt = "rt", id = "id", samples = "sample", zero = TRUE)
}
set.seed(1)
invisible(capture.output(suppressMessages({
  runs <- lapply(commandArgs(trailingOnly = TRUE), read)
  both <- metabCombiner(runs[[1]], runs[[2]], binGap = 0.0075)
  both <- selectAnchors(both, useID = FALSE, windx = 0.03, windy = 0.02, tolmz = 0.003, tolQ = 0.3)
  both <- fit_gam(both, useID = FALSE, k = seq(12, 20, 2), iterFilter = 2, coef = 2, prop = 0.5)
  both <- calcScores(both, A = 90, B = 15, C = 0.5, fit = "gam", useAdduct = FALSE)
  pairs <- combinedTable(reduceTable(both))
})))
write.table(pairs[c("idx", "idy")], sep = "\t", quote = FALSE, row.names = FALSE, col.names = FALSE)
