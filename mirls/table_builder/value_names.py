"""Has the instruction printer name each value of a few operands, such as system registers."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from mirls_backend.tables.storage import TableWriter

from .toolchain import Dumper, Facts


class _Sweep(NamedTuple):
    opcode: str
    widths: dict[int, int]  # In bits, by operand. Several operands make one value, the first on top.
    name: str = r"\w+ (\w+).*"  # Finds the name in the instruction's text.
    alike: str = ""  # Other opcodes that have the same names at the same operand.
    is_alias: bool = False


_SWEEPS = {
    "AArch64": [
        _Sweep("MRS", {1: 16}, r".*, (\w+)", "MRRS"),
        _Sweep("MSR", {0: 16}, alike="MSRR"),
        _Sweep("MSRpstateImm4", {0: 6}),
        _Sweep("MSRpstateImm1", {0: 9}),
        _Sweep("DMB", {0: 4}, alike="DSB"),
        _Sweep("DSBnXS", {0: 4}),
        _Sweep("ISB", {0: 4}),
        _Sweep("PRFMui", {0: 5}, alike="PRFMl PRFMroW PRFMroX PRFUMi"),
        _Sweep("RPRFM", {0: 6}),
        _Sweep("HINT", {0: 7}, r"(?!hint)(.*)", is_alias=True),
        _Sweep("SYSxt", {0: 3, 1: 4, 2: 4, 3: 3}, r"(?!sys)(.*)", is_alias=True),
    ],
    "RISCV": [_Sweep("CSRRC", {1: 12}, r".*, (\w+), \w+", "CSRRCI CSRRS CSRRSI CSRRW CSRRWI")],
}
_NUMBER = re.compile(r"\d+|S\d_\d_C\d+_C\d+_\d")
# All other features are turned on.
_MODE_FEATURES = "all 32bit 64bit"


def add_value_names(
    writer: TableWriter, dumper: Dumper, target: str, opcode_names: list[str], requests: dict[str, str]
) -> None:
    """`requests` has one for each architecture."""
    sweeps = {opcode_names.index(s.opcode): s for s in _SWEEPS.get(target, []) if s.opcode in opcode_names}
    if not sweeps:
        return
    lists: dict[str, str] = {}
    for sweep in sweeps.values():
        operand = f".{min(sweep.widths)}" if len(sweep.widths) == 1 else ""
        lists |= {name + operand: sweep.opcode for name in (sweep.opcode, *sweep.alike.split())}
    writer.add("value_names", lists)
    for arch, request in requests.items():
        for number, texts in _printed(dumper, request, sweeps).items():
            writer.add(f"value_names:{arch}:{sweeps[number].opcode}", list(_rows(sweeps[number], texts)))


def _printed(dumper: Dumper, request: str, sweeps: dict[int, _Sweep]) -> Facts:
    lines = [
        " ".join(map(str, (number, int(sweep.is_alias), *sum(sweep.widths.items(), ()))))
        for number, sweep in sweeps.items()
    ]
    return dumper.run("value-names", [request, _MODE_FEATURES, *lines])


def _rows(sweep: _Sweep, by_value: list[Any]) -> Iterable[list[Any]]:
    """A value, a name and the features that it needs. Of a value's names, the printer prefers the first."""
    pattern = re.compile(sweep.name)
    for value, texts in enumerate(by_value):
        for text, needs in texts:
            if (found := pattern.fullmatch(" ".join(text.split()))) and not _NUMBER.fullmatch(found[1]):
                yield [value, found[1], *needs]
