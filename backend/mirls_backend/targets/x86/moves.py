"""How registers are spilled and copied."""

from collections.abc import Sequence

from mirls_backend.facets.moves import Moves, Spill, Step, ends_of
from mirls_backend.model import (
    FrameIndex,
    Function,
    Immediate,
    Instruction,
    Operand,
    RegisterOperand,
    analysis,
)
from mirls_backend.model.compilation import is_processor_known, surely_has
from mirls_backend.rewrites.operations import NO_REGISTER, define, use
from mirls_backend.tables import Opcode, Register, RegisterClass


def _spill(stem: str, size: int, load_suffix: str = "") -> Spill:
    return Spill(f"{stem}rm{load_suffix}", f"{stem}mr", size)


# The first class that holds a register counts, so a physical vector register is spilled whole.
_SPILLS = {
    "gr8_abcd_h": Spill("MOV8rm_NOREX", "MOV8mr_NOREX", 1),
    **{f"gr{8 * size}": _spill(f"MOV{8 * size}", size) for size in (1, 2, 4, 8)},
    "vr128": _spill("MOVUPS", 16),
    "vr128x": _spill("VMOVUPSZ128", 16),
    "vr256": _spill("VMOVUPSY", 32),
    "vr256x": _spill("VMOVUPSZ256", 32),
    "vr512": _spill("VMOVUPSZ", 64),
    "fr32": _spill("MOVSS", 4, "_alt"),
    "fr32x": _spill("VMOVSSZ", 4, "_alt"),
    "fr64": _spill("MOVSD", 8, "_alt"),
    "fr64x": _spill("VMOVSDZ", 8, "_alt"),
    "vk16": Spill("KMOVWkm", "KMOVWmk", 2),
    "vk32": Spill("KMOVDkm", "KMOVDmk", 4),
    "vk64": Spill("KMOVQkm", "KMOVQmk", 8),
    "vk16pair": Spill("MASKPAIR16LOAD", "MASKPAIR16STORE", 4),
    "vr64": _spill("MMX_MOVQ64", 8),
}
_SSE_CLASSES = ("vr128", "fr32", "fr64")
_UNKNOWN_MASK_WIDTH = "the width of a mask register depends on the CPU, which is not known"

# By the classes of destination and source; the first entry that holds both counts.
_COPIES = {
    **{(f"gr{bits}", f"gr{bits}"): f"MOV{bits}rr" for bits in (8, 16, 32, 64)},
    ("vr128", "vr128"): "MOVAPSrr",
    ("vr128x", "vr128x"): "VMOVAPSZ128rr",
    ("vr256", "vr256"): "VMOVAPSYrr",
    ("vr256x", "vr256x"): "VMOVAPSZ256rr",
    ("vr512", "vr512"): "VMOVAPSZrr",
    ("gr64", "vr128"): "MOVPQIto64rr",
    ("gr64", "vr128x"): "VMOVPQIto64Zrr",
    ("vr128", "gr64"): "MOV64toPQIrr",
    ("vr128x", "gr64"): "VMOV64toPQIZrr",
    ("gr32", "vr128"): "MOVPDI2DIrr",
    ("gr32", "vr128x"): "VMOVPDI2DIZrr",
    ("vr128", "gr32"): "MOVDI2PDIrr",
    ("vr128x", "gr32"): "VMOVDI2PDIZrr",
    ("vr64", "vr64"): "MMX_MOVQ64rr",
    ("gr64", "vr64"): "MMX_MOVD64from64rr",
    ("vr64", "gr64"): "MMX_MOVD64to64rr",
    ("vk64", "vk64"): "KMOVQkk",
    ("gr64", "vk64"): "KMOVQrk",
    ("vk64", "gr64"): "KMOVQkr",
    ("gr32", "vk64"): "KMOVDrk",
    ("vk64", "gr32"): "KMOVDkr",
}
_WITHOUT_WIDE_MASKS = {"KMOVQkk": "KMOVWkk", "KMOVDrk": "KMOVWrk", "KMOVDkr": "KMOVWkr"}


class X86Moves(Moves):
    is_described = True
    spills_wider_results = True

    def spill(self, function: Function, held: RegisterClass | Register) -> Spill | str | None:
        name = next((name for name in _SPILLS if self.holds(name, held)), None)
        if name == "vk16" and isinstance(held, Register):
            if not is_processor_known(function):
                return _UNKNOWN_MASK_WIDTH
            name = "vk64" if surely_has(function, "avx512bw") else name
        if name is None:
            is_half = self.holds("fr16x", held) and surely_has(function, "avx512fp16")
            return _spill("VMOVSHZ", 2, "_alt") if is_half else None
        spill = _SPILLS[name]
        if name in _SSE_CLASSES and _uses_vex(function):
            return spill._replace(load=f"V{spill.load}", store=f"V{spill.store}")
        if name in ("vr128x", "vr256x") and not surely_has(function, "avx512vl"):
            return spill._replace(load=f"{spill.load}_NOVLX", store=f"{spill.store}_NOVLX")
        return spill

    def slot_operands(self, opcode: Opcode, register: RegisterOperand, slot: FrameIndex) -> list[Operand]:
        address = [slot, Immediate(1), NO_REGISTER, Immediate(0), NO_REGISTER]
        return [register, *address] if opcode.num_defs else [*address, register]

    def copy_steps(self, function: Function, copy: Instruction) -> Sequence[Step] | str | None:
        result, to, source, origin = ends_of(copy)
        classes = next((c for c in _COPIES if self.holds(c[0], to) and self.holds(c[1], origin)), None)
        if classes is None:
            return None
        name: str | None = _COPIES[classes]
        if "vk64" in classes:
            if not is_processor_known(function):
                return _UNKNOWN_MASK_WIDTH
            name = _mask_move(function, _COPIES[classes])
        elif "vr128" in classes and _uses_vex(function):
            name = f"V{name}"
        elif self.holds("gr8_abcd_h", to) or self.holds("gr8_abcd_h", origin):
            is_encodable = self.holds("gr8_norex", to) and self.holds("gr8_norex", origin)
            name = "MOV8rr_NOREX" if is_encodable else None
        elif name in ("VMOVAPSZ128rr", "VMOVAPSZ256rr") and not surely_has(function, "avx512vl"):
            wide_to, wide_origin = (self.tables.register(f"z{each.name[1:]}") for each in (to, origin))
            read = use(origin, *source.flags & {"killed"}, is_implicit=True)
            return [("VMOVAPSZrr", [define(wide_to), use(wide_origin, "undef"), read])]
        return [(name, [result, source])] if name else None


def _mask_move(function: Function, wide: str) -> str | None:
    name = wide if surely_has(function, "avx512bw") else _WITHOUT_WIDE_MASKS.get(wide)
    # Only EVEX can name the registers from `$r16` on.
    return f"{name}_EVEX" if name and surely_has(function, "egpr") else name


@analysis
def _uses_vex(function: Function) -> bool:
    """Such a move clears the rest of its register, which AVX code may count on, and an SSE move does not."""
    return surely_has(function, "avx") or any(
        each.opcode.name.startswith("V") and not each.opcode.is_pseudo and _has_vector(each.opcode)
        for each in function.instructions()
    )


def _has_vector(opcode: Opcode) -> bool:
    classes = (operand.register_class for operand in opcode.operands)
    return any(each and each.name.startswith(("vr", "fr")) for each in classes)
