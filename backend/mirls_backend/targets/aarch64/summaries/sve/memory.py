"""SVE's loads, stores and prefetches."""

import re

from mirls_backend.targets.aarch64.elements import BITS, scalable_access

_UNITS = {"B": "bytes", "H": "halfwords", "W": "words", "D": "doublewords", "Q": "quadwords"}
_NUMBERS = {"2": "two", "3": "three", "4": "four"}
_MANNERS = {
    "FF": "; only the first active element may fault (first-faulting), and FFR shows which were loaded",
    "NF": "; it never faults (non-faulting), and FFR shows which elements were loaded",
    "NT": "; it hints that the data is non-temporal",
}
_SPILL = re.compile(r"(LD|ST)R_([ZP])(\2*)XI\w*")


def _address(name: str, access: re.Match[str]) -> tuple[str, str]:
    """In words, and the names of the operands that have no role."""
    is_vector = access["scattered"] or re.search("_ZZR|_PZI|_SCALED", name)
    if not is_vector:
        if not re.search(r"_IMM|_[ZP]RI", name):
            return "the base plus a scaled index register", "index"
        return f"the base plus an offset{'' if access['repeat'] else ' that counts vectors'}", ""
    if "_ZZR" in name or access["memory"] == "Q":
        return "a vector of addresses plus a scalar offset", "bases offset:index"
    if name.endswith(("_IMM", "_PZI")):
        return "a vector of addresses plus an immediate offset", ""
    width = (
        "sign-extended 32-bit" if "SXTW" in name else "zero-extended 32-bit" if "UXTW" in name else "64-bit"
    )
    scale = f", each scaled by {BITS[access['memory']] // 8}" if "SCALED" in name else ""
    return f"the base plus a vector of {width} offsets{scale}", "offsets"


def _load(access: re.Match[str], where: str, is_gather: bool) -> str:
    units, count = _UNITS[access["memory"]], _NUMBERS.get(access["count"])
    if access["repeat"] == "R":
        return (
            f"loads one {units[:-1]} from {where}, and broadcasts it to the elements that `Pg` makes active"
        )
    if access["repeat"]:
        bits = 128 if access["repeat"] == "RQ_" else 256
        return (
            f"loads {bits} bits of {units} from {where}, under the predicate `Pg`, "
            "and replicates them across the vector"
        )
    if count:
        return (
            f"loads structures of {count} {units} from {where}, under the predicate `Pg`, "
            f"and deinterleaves them into {count} vectors"
        )
    vectors = f"{_NUMBERS[access['group']]} vectors" if access["group"] else "a scalable vector"
    verb = f"gathers (loads) {units}" if is_gather else f"loads contiguous {units}"
    return f"{verb} into {vectors} from {where}, under the predicate `Pg`"


def _store(access: re.Match[str], where: str, is_scatter: bool) -> str:
    units, count = _UNITS[access["memory"]], _NUMBERS.get(access["count"])
    if count:
        return (
            f"interleaves the {count} vectors `Zt`, and stores them as structures of {units} at {where}, "
            "under the predicate `Pg`"
        )
    vectors = f"the {_NUMBERS[access['group']]} vectors " if access["group"] else ""
    how = f"as {units} to" if is_scatter else f"as contiguous {units} at"
    return (
        f"{'scatters (stores)' if is_scatter else 'stores'} the elements of {vectors}`Zt` that the predicate "
        f"`Pg` makes active {how} {where}"
    )


def _spill(found: re.Match[str]) -> str:
    kind, count = "predicate" if found[2] == "P" else "scalable vector", _NUMBERS.get(str(len(found[3]) + 1))
    what = f"{count} whole {kind} registers" if count else f"a whole {kind} register"
    where = "the base plus an offset that counts such registers"
    return f"loads {what} from {where}" if found[1] == "LD" else f"stores {{t}}, {what}, at {where}"


def template(name: str) -> str:
    if found := _SPILL.fullmatch(name):
        return _spill(found)
    access = scalable_access(name)
    if access is None or not (access["count"] or access["verb"] == "PRF"):
        return ""
    where, operands = _address(name, access)
    is_scattered = "vector of" in where
    if access["verb"] == "PRF":
        return f"prefetches {_UNITS[access['memory']]} at {where}, under the predicate `Pg` | {operands}"
    memory = BITS[access["memory"]]
    element = BITS[access["element"]] if access["element"] else 64 if name.startswith("LD1RSW") else memory
    manner = _MANNERS.get(access["manner"], "")
    if access["verb"] == "ST":
        change = f", truncating each from {element} bits" if element > memory else ""
        return f"{_store(access, where, is_scattered)}{change}{manner} | Zt {operands}"
    change = (
        f", {'sign' if access['signed'] else 'zero'}-extending to {element} bits" if element > memory else ""
    )
    return f"{_load(access, where, is_scattered)}{change}; inactive elements are zeroed{manner} | {operands}"
