"""Preparation, the recipe, and the saved model."""
