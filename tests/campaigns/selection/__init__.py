"""Runs seeded C through `mirls select`, and compares the results with those of clang's own build."""
