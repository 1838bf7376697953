"""Takes apart the values that no register can hold: vectors, and wide integers."""
