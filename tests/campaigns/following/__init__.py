"""Changes tests that pass, and has lit say whether they still do."""
