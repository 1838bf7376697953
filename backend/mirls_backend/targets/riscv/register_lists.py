"""The registers that one push, pop or call to the library saves or restores."""

SAVED = ("x1", "x8", "x9", *(f"x{number}" for number in range(18, 28)))
"""In the order in which `cm.push` and the library's routines take more of them."""
FIRST_LIST, LAST_LIST = 4, 15


def listed_by(code: int) -> tuple[str, ...]:
    """For the operand of `cm.push` or `cm.pop`. No list ends at `s10`."""
    return SAVED if code == LAST_LIST else SAVED[: code - FIRST_LIST + 1]
