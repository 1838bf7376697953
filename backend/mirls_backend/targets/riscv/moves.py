"""How registers are spilled and copied."""

from collections.abc import Sequence

from mirls_backend.analyses.stages import has_run
from mirls_backend.facets.moves import Moves, Spill, Step, ends_of, in_safe_order
from mirls_backend.model import Function, Immediate, Instruction, RegisterOperand
from mirls_backend.model.compilation import surely_has
from mirls_backend.rewrites.operations import define, implicit_operands, use
from mirls_backend.tables import Register, RegisterClass
from mirls_backend.tables.versions import RISCV_MOVES_NEED_A_TYPE_SINCE
from mirls_backend.targets.riscv.word_size import word_bits

_GROUPS = {"vr": 1, "vrm2": 2, "vrm4": 4, "vrm8": 8}
_SEGMENTS = {f"vrn{n}m{group}": (n, group) for group in (1, 2, 4) for n in range(2, 8 // group + 1)}
_SPILLS = {
    "gprf16": Spill("LH_INX", "SH_INX", 2),
    "gprf32": Spill("LW_INX", "SW_INX", 4),
    **{
        f"fpr{8 * size}": Spill(f"FL{c}", f"FS{c}", size)
        for c, size in zip("HWDQ", (2, 4, 8, 16), strict=True)
    },
    **{name: Spill(f"VL{n}RE8_V", f"VS{n}R_V", 8 * n, is_scalable=True) for name, n in _GROUPS.items()},
    **{
        name: Spill(
            f"PseudoVRELOAD{n}_M{group}", f"PseudoVSPILL{n}_M{group}", 8 * n * group, is_scalable=True
        )
        for name, (n, group) in _SEGMENTS.items()
    },
}
# By the classes of destination and source, the opcodes that take just those two.
_PLAIN_COPIES = {
    ("fpr32", "gpr"): "FMV_W_X",
    ("gpr", "fpr32"): "FMV_X_W",
    ("fpr64", "gpr"): "FMV_D_X",
    ("gpr", "fpr64"): "FMV_X_D",
    ("gprf16", "gprf16"): "PseudoMV_FPR16INX",
    ("gprf32", "gprf32"): "PseudoMV_FPR32INX",
    **{(name, name): f"VMV{n}R_V" for name, n in _GROUPS.items()},
}
_CSRS = {"vl": 0xC20, "vtype": 0xC21, "vlenb": 0xC22}
_SIGN_INJECTIONS = {"fpr16": "FSGNJ_H", "fpr32": "FSGNJ_S", "fpr64": "FSGNJ_D", "fpr128": "FSGNJ_Q"}
_TUPLES = {
    "gprpair": ["sub_gpr_even", "sub_gpr_odd"],
    **{name: [f"sub_vrm{group}_{n}" for n in range(count)] for name, (count, group) in _SEGMENTS.items()},
}


class RiscvMoves(Moves):
    is_described = True
    spills_wider_results = True

    def spill(self, function: Function, held: RegisterClass | Register) -> Spill | str | None:
        if not self.holds("gpr", held):
            return next((spill for name, spill in _SPILLS.items() if self.holds(name, held)), None)
        bits = word_bits(function)
        if bits is None:
            return "it is not known whether the register has 32 bits or 64"
        return Spill("LD", "SD", 8) if bits == 64 else Spill("LW", "SW", 4)

    def copy_steps(self, function: Function, copy: Instruction) -> Sequence[Step] | str | None:
        result, to, source, origin = ends_of(copy)
        if to.name[0] == "v" and to.name[1].isdecimal() and not self._has_vector_type(function, copy):
            return "a vector move traps unless `vtype` is valid, and only a `COPY` is still given a `vsetvli`"
        indices = next((_TUPLES[c] for c in _TUPLES if self.holds(c, to) and self.holds(c, origin)), None)
        if indices is None:
            step = self._move(function, result, source)
            return [step] if step else None
        # A part may be undefined, which a use of the whole excuses.
        whole = use(origin, is_implicit=True)
        parts = in_safe_order([(to.subregisters[index], origin.subregisters[index]) for index in indices])
        steps = [self._move(function, define(part), use(its_source)) for part, its_source in parts]
        return [(name, [*operands, whole]) for name, operands in filter(None, steps)] if all(steps) else None

    def _has_vector_type(self, function: Function, copy: Instruction) -> bool:
        return (
            self.tables.llvm_version < RISCV_MOVES_NEED_A_TYPE_SINCE
            or any(operand.text == "$vtype" for operand in implicit_operands(copy))
            or has_run(function, "riscv-insert-vsetvli") is True
        )

    def _move(self, function: Function, result: RegisterOperand, source: RegisterOperand) -> Step | None:
        to, origin = result.physical, source.physical
        assert to and origin
        if self.holds("gpr", to) and self.holds("gpr", origin):
            return "ADDI", [result, source, Immediate(0)]
        if origin.name in _CSRS and self.holds("gpr", to):
            zero = use(self.tables.register("x0"))
            return "CSRRS", [result, Immediate(_CSRS[origin.name]), zero, use(origin, is_implicit=True)]
        for (to_class, origin_class), name in _PLAIN_COPIES.items():
            if self.holds(to_class, to) and self.holds(origin_class, origin):
                return name, [result, source]
        kind = next((c for c in _SIGN_INJECTIONS if self.holds(c, to) and self.holds(c, origin)), None)
        if kind == "fpr16" and not surely_has(function, "zfh"):
            # A half is boxed in a single, which is moved instead.
            wide_to, wide_origin = (self.tables.register(f"{each.name[:-1]}f") for each in (to, origin))
            read = use(origin, *source.flags & {"killed"}, is_implicit=True)
            return "FSGNJ_S", [define(wide_to), *[use(wide_origin, "undef")] * 2, read]
        again = source.with_flags(remove=("killed",))
        return (_SIGN_INJECTIONS[kind], [result, again, source]) if kind else None
