"""A short formula for each truth table of three inputs."""

from functools import cache
from itertools import permutations, product

from mirls_backend.targets.x86.meanings.context import Context

# A function's truth table is what it makes of these.
_INPUTS = {0xF0: "{0}", 0xCC: "{1}", 0xAA: "{2}"}
_ALL = 0xFF
_NAMES = {
    0x00: "all zeros",
    _ALL: "all ones",
    0x80: "the AND of all three",
    0xFE: "the OR of all three",
    0x96: "the exclusive OR (XOR) of all three",
    0xE8: "the majority of the three",
}


def _inside(formula: str, operator: str) -> str:
    """Brackets are left out only between equal operators."""
    depth = 0
    for letter in formula:
        depth += (letter == "(") - (letter == ")")
        if not depth and letter in "&|^?" and letter != operator:
            return f"({formula})"
    return formula


@cache
def _formulas() -> dict[int, str]:
    """Simplest first. Each round joins two earlier formulas whose costs add up to its own."""
    found = {0: "0", _ALL: "-1", **_INPUTS}
    by_cost = [list(_INPUTS)]
    while len(found) <= _ALL:
        known = len(found)
        for table in by_cost[-1]:
            found.setdefault(table ^ _ALL, f"~{_inside(found[table], '~')}")
        for lefts, rights in zip(reversed(by_cost), by_cost, strict=True):
            for left, right in product(lefts, rights):
                for operator, table in ("&", left & right), ("|", left | right), ("^", left ^ right):
                    if table not in found:
                        found[table] = f" {operator} ".join(
                            _inside(found[each], operator) for each in (left, right)
                        )
        if len(by_cost) == 2:
            for choice, first, second in permutations(_INPUTS):
                found[choice & first | ~choice & second] = (
                    f"{found[choice]} ? {found[first]} : {found[second]}"
                )
        by_cost.append(list(found)[known:])
    return found


def simplest_first() -> list[int]:
    return list(_formulas())


def formula(context: Context, value: int) -> str:
    text = "({0} & {1}) | ({0} & {2}) | ({1} & {2})" if value == 0xE8 else _formulas()[value]
    words = _NAMES.get(value, "a bitwise select" if "?" in text else "bit by bit")
    return f"`{text.format(*context.sources)}`: {words}"
