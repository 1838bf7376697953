"""How registers are spilled and copied."""

from collections.abc import Sequence

from mirls_backend.facets.moves import Moves, Spill, Step, ends_of, in_safe_order
from mirls_backend.model import Function, Immediate, Instruction, Operand, RegisterOperand, analysis
from mirls_backend.model.compilation import attributes_of, surely_has
from mirls_backend.model.place import line_of
from mirls_backend.rewrites.operations import define, use
from mirls_backend.tables import Register, RegisterClass

_COUNTS = {2: "Two", 3: "Three", 4: "Four"}
_SPILLS = {
    **{
        name: Spill(f"LDR{letter}ui", f"STR{letter}ui", size)
        for name, letter, size in (
            *(("gpr32all", "W", 4), ("gpr64all", "X", 8)),
            *(("fpr8", "B", 1), ("fpr16", "H", 2), ("fpr32", "S", 4), ("fpr64", "D", 8), ("fpr128", "Q", 16)),
        )
    },
    **{
        letter * count: Spill(f"LD1{word}v{lanes}d", f"ST1{word}v{lanes}d", 8 * lanes * count)
        for letter, lanes in (("d", 1), ("q", 2))
        for count, word in _COUNTS.items()
    },
    "zpr": Spill("LDR_ZXI", "STR_ZXI", 16, is_scalable=True),
    "ppr": Spill("LDR_PXI", "STR_PXI", 2, is_scalable=True),
    **{f"zpr{n}": Spill(f"LDR_{'Z' * n}XI", f"STR_{'Z' * n}XI", 16 * n, is_scalable=True) for n in _COUNTS},
}
# By the classes of destination and source, the opcodes that take just those two.
_PLAIN_COPIES = {
    ("fpr64", "fpr64"): "FMOVDr",
    ("fpr32", "fpr32"): "FMOVSr",
    ("fpr64", "gpr64"): "FMOVXDr",
    ("gpr64", "fpr64"): "FMOVDXr",
    ("fpr32", "gpr32"): "FMOVWSr",
    ("gpr32", "fpr32"): "FMOVSWr",
}
# By a class of tuples, how the indices of their parts start.
_TUPLES = {
    **{letter * count: f"{letter}sub" for letter in "dq" for count in _COUNTS},
    **{f"zpr{count}": "zsub" for count in _COUNTS},
    **{f"zpr{count}stridedorcontiguous": "zsub" for count in (2, 4)},
    "ppr2": "psub",
    "xseqpairsclass": "sub",
    "wseqpairsclass": "sub",
}
_NZCV = 0xDA10
"""Its number as a system register."""
_NO_NEON = "the function may run in streaming mode, which has no Neon"


class AArch64Moves(Moves):
    is_described = True
    spills_wider_results = True

    def spill(self, function: Function, held: RegisterClass | Register) -> Spill | str | None:
        spill = next((spill for name, spill in _SPILLS.items() if self.holds(name, held)), None)
        if exclusive := _exclusive_load(function):
            return f"a store after the exclusive load on {line_of(exclusive)} may make its loop run for ever"
        return _NO_NEON if spill and spill.load.startswith("LD1") and _may_stream(function) else spill

    def copy_steps(self, function: Function, copy: Instruction) -> Sequence[Step] | str | None:
        result, to, source, origin = ends_of(copy)
        prefix = next((_TUPLES[name] for name in _TUPLES if self._hold(name, to, name, origin)), None)
        if prefix is None:
            step = self._move(function, result, source)
            return step if step is None or isinstance(step, str) else [step]
        steps = []
        # A part may be undefined, which a use of the whole excuses.
        whole = use(origin, is_implicit=True)
        for part, its_source in in_safe_order(
            [*zip(_parts(to, prefix), _parts(origin, prefix), strict=True)]
        ):
            step = self._move(function, define(part), use(its_source))
            if step is None or isinstance(step, str):
                return step
            steps.append((step[0], [*step[1], whole]))
        return steps

    def _hold(self, to_class: str, to: Register, origin_class: str, origin: Register) -> bool:
        return self.holds(to_class, to) and self.holds(origin_class, origin)

    def _move(
        self, function: Function, result: RegisterOperand, source: RegisterOperand
    ) -> Step | str | None:
        to, origin = result.physical, source.physical
        assert to and origin
        for (to_class, origin_class), name in _PLAIN_COPIES.items():
            if self._hold(to_class, to, origin_class, origin):
                return name, [result, source]
        for letter, name in (("X", "gpr64"), ("W", "gpr32")):
            if self._hold(name, to, name, origin):
                zero = use(self.tables.register(f"{letter.lower()}zr"))
                return f"ORR{letter}rs", [result, zero, source, Immediate(0)]
            if self._hold(f"{name}sp", to, f"{name}sp", origin):
                return f"ADD{letter}ri", [result, source, Immediate(0), Immediate(0)]
        if to.name == "nzcv" and self.holds("gpr64", origin):
            return "MSR", [Immediate(_NZCV), source, define(to, is_implicit=True)]
        if origin.name == "nzcv" and self.holds("gpr64", to):
            # LLVM takes every `MRS` to write the flags, so they stay live only if that is not `dead`.
            flags = [define(origin, is_implicit=True), use(origin, is_implicit=True)]
            return "MRS", [result, Immediate(_NZCV), *flags]
        return self._vector_move(function, result, source)

    def _vector_move(
        self, function: Function, result: RegisterOperand, source: RegisterOperand
    ) -> Step | str | None:
        to, origin = result.physical, source.physical
        assert to and origin
        again = source.with_flags(remove=("killed",))
        if self._hold("zpr", to, "zpr", origin):
            return "ORR_ZZZ", [result, again, source]
        if self._hold("ppr", to, "ppr", origin):
            return "ORR_PPzPP", [result, again, again, source]
        if self._hold("fpr128", to, "fpr128", origin):
            if not _may_stream(function):
                return "ORRv16i8", [result, again, source]
            return self._widened("ORR_ZZZ", "z", to, source) if surely_has(function, "sve") else _NO_NEON
        if self._hold("fpr16", to, "fpr16", origin) or self._hold("fpr8", to, "fpr8", origin):
            return self._widened("FMOVSr", "s", to, source)
        return None

    def _widened(self, name: str, letter: str, to: Register, source: RegisterOperand) -> Step:
        """Moves the wider registers that hold the two."""
        wide_to, wide_origin = (
            self.tables.register(letter + each) for each in (to.name[1:], source.text[2:])
        )
        inputs: list[Operand] = [use(wide_origin, "undef")] * (2 if letter == "z" else 1)
        read = use(source.physical, *source.flags & {"killed"}, is_implicit=True)
        return name, [define(wide_to), *inputs, read]


def _parts(whole: Register, prefix: str) -> list[Register]:
    suffixes = ("e64", "o64") if whole.name[0] in "xfl" else ("e32", "o32")
    indices = [prefix + suffix for suffix in (suffixes if prefix == "sub" else "0123")]
    return [whole.subregisters[index] for index in indices if index in whole.subregisters]


def _may_stream(function: Function) -> bool:
    is_forced = any(argument.lstrip("-").startswith("force-streaming") for argument in function.llc_arguments)
    return is_forced or any(name.startswith("aarch64_pstate_sm_") for name in attributes_of(function))


@analysis
def _exclusive_load(function: Function) -> Instruction | None:
    names = ("LDXR", "LDXP", "LDAXR", "LDAXP", "LDTXR", "LDATXR")
    return next((each for each in function.instructions() if each.opcode.name.startswith(names)), None)
