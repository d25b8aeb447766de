"""Charts, boxplots and the PDF, from plain data."""
