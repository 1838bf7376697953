"""How often a batch looks for garbage."""

import gc


def collect_garbage_rarely() -> None:
    """Most of what a batch makes is either freed by its count or kept in a memo to the end."""
    gc.freeze()
    gc.set_threshold(2_000_000, 2_000, 100)
