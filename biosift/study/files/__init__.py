"""From files to a study. A sheet is split into values, sample facts and feature facts."""
