"""From files to a cohort."""
