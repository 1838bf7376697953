"""AArch64's kinds of operand. The tables know the plain ranges; what is encoded is in `fields/`."""

from mirls_backend.facets.arm_family import scaled
from mirls_backend.facets.layouts import (
    BASE,
    INDEX,
    Address,
    Field,
    Layout,
    Layouts,
    by_name,
    immediate_positions,
    in_order,
    names,
)
from mirls_backend.tables import Opcode
from mirls_backend.targets.aarch64.addresses import Transfer, base_position, transfer
from mirls_backend.targets.aarch64.fields import scalar

_SCALABLE_SPILLS = frozenset({"LDR_ZXI", "STR_ZXI", "LDR_PXI", "STR_PXI"})
_SYSTEM = (
    "HINT",
    "BRK",
    "DMB",
    "DSB",
    "ISB",
    "TSB",
    "MR",
    "MSR",
    "PRF",
    "RPRF",
    "STSHH",
    "SYS",
    "AUT",
    "PAC",
)
_SIGNED = ("BRA", "BLRA", "LOADgotPAC", "LOADauth", "MOVaddrPAC")
_VECTOR_CLASSES = ("fpr", "dd", "qq", "zpr", "ppr", "pnr", "mpr", "ztr", "matrix")
_VECTOR_ONLY = ("_XXI", "_XI", "PiI", "PiWdI", "ZERO_M", "ZERO_M_PSEUDO")
"""How the names end of those that have no vector register."""
_UNITS = ((r"(LD|ST)TN?PQ\w+|LDG|STZ?2?G\w+", 16), (r"PRFMui|LDRA[AB]\w+|(LD|ST)TN?P\w+", 8))
_EXTENSIONS = {
    "W": names("`uxtw`: zero-extend the 32-bit index", "`sxtw`: sign-extend the 32-bit index"),
    "X": names("`lsl`: take the 64-bit index as it is", "`sxtx`: take the 64-bit index as it is, as signed"),
}


def _index_fields(opcode: Opcode, size: int) -> tuple[Field, ...]:
    distance = size.bit_length() - 1
    scalings = names(
        "`unscaled`: the index counts bytes",
        f"`#{distance}`: shift the index left by {distance}, so that it counts {size}-byte units",
    )
    return (
        INDEX,
        Field("extension", meanings=_EXTENSIONS[opcode.name[-1]]),
        Field("scaling", meanings=scalings),
    )


def _is_vector(opcode: Opcode) -> bool:
    return opcode.name.endswith(_VECTOR_ONLY) or any(
        operand.register_class and operand.register_class.name.startswith(_VECTOR_CLASSES)
        for operand in opcode.operands
    )


def _displacement(opcode: Opcode, moved: Transfer | None) -> Field:
    if "_" in opcode.name and _is_vector(opcode):
        from mirls_backend.targets.aarch64.fields.vector import scalable_displacement

        return scalable_displacement(opcode.name)
    return scaled(moved.unit if moved else by_name(opcode, _UNITS) or 1)


def _address_fields(opcode: Opcode, base: int, moved: Transfer | None) -> dict[int, Field]:
    fields = {base: BASE}
    if opcode.name.endswith(("roW", "roX")):
        fields.update(enumerate(_index_fields(opcode, moved.size if moved else 8), base + 1))
    elif base + 1 in immediate_positions(opcode):
        fields[base + 1] = _displacement(opcode, moved)
    return fields


class AArch64Layouts(Layouts):
    def find(self, opcode: Opcode) -> Layout:
        base, moved = base_position(opcode), transfer(opcode.name)
        if opcode.name.startswith(("GLD", "SST", "PRF")) and opcode.name.endswith(("_IMM", "_PZI")):
            base = 2  # A vector of addresses.
        fields = {} if base is None else _address_fields(opcode, base, moved)
        if base is None or moved is None:
            is_spill = base is not None and opcode.name in _SCALABLE_SPILLS
            addresses = (Address(base or 0, None, None, data=0),) if is_spill else ()
            return Layout(self._with_immediates(opcode, fields), addresses)
        displacement = base + 1 if moved.mode in ("ui", "i", "pre") else None
        data = 0 if moved.is_whole_register else None
        return Layout(fields, (Address(base, displacement, moved.size, data, moved.unit),))

    def _with_immediates(self, opcode: Opcode, address: dict[int, Field]) -> dict[int, Field]:
        if not immediate_positions(opcode):
            return address
        if opcode.name.startswith((*_SYSTEM, *_SIGNED)):
            from mirls_backend.targets.aarch64.fields import system

            return in_order(opcode, by_name(opcode, system.ROWS)) | address
        if (row := by_name(opcode, scalar.ROWS)) or not _is_vector(opcode):
            return in_order(opcode, row) | address
        from mirls_backend.targets.aarch64.fields.vector import vector_fields

        return vector_fields(self.tables, opcode, address)
