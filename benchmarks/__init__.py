"""Scripts that measure biosift and write their figures into docs/."""
