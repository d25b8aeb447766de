"""Result tables, figures and the PDF. Only this package imports matplotlib."""
