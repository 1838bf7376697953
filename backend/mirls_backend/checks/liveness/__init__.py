"""Whether registers hold a value where they are read, and whether lists and flags tell the truth about it."""
