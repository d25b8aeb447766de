"""Recipes put to the test: validation, comparison, simulation and new cohorts."""
