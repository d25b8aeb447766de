"""What is predicted. Each kind owns everything that depends on it."""
