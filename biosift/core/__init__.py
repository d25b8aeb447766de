"""Errors, options, arrays, random streams, kernels and threads."""
