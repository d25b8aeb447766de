"""Result objects, their tables and their sentences. They compute no statistic."""
