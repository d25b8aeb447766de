"""W4M files in and out."""
