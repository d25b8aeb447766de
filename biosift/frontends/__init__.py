"""The command line, Galaxy and scikit-learn."""
