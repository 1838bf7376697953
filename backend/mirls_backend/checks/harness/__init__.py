"""Checks of a test's `RUN:` and FileCheck lines. `engine/harness.py` runs those that a file has work for."""
