"""Reading W4M's tables."""
