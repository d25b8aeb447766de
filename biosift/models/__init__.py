"""Classifiers that fit many resamples at once."""
