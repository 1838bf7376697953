"""Which target a file and each of its functions is for."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING

from mirls_backend.engine.plugins import target_for
from mirls_backend.engine.strangers import strangers_in
from mirls_backend.facets.variants import Variants
from mirls_backend.model import Target
from mirls_backend.options import Options, TargetFlags
from mirls_backend.tables import Subtarget, TableSet
from mirls_grammar.harness.run_lines import RunLine
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.named_tuple import NamedTuple

if TYPE_CHECKING:
    from mirls_grammar.ir.function import IrFunction
    from mirls_grammar.ir.module import IrModule

_FLAGS_OF = attrgetter(*TargetFlags._fields)
_UPSTREAM_TOOLS = ("%llc", "%llc_dwarf")
_GUESS_SAMPLE = 50_000
_EVIDENCE = lazy_pattern(
    r"^[ \t]+(?:[^;#\n]*? = )?(?:[a-z-]+ )*([A-Za-z]\w+)(?![\w:.-])|(\$\w+)", re.MULTILINE
)


class TargetChoice(NamedTuple):
    flags: TargetFlags
    origin: str
    """One of `flags`, `run-line`, `ir`, `settings` and `guess`; empty when nothing names a target."""
    subtarget: Subtarget | None
    """None when the target is not one that the tables have."""

    def with_tables(self, tables: TableSet) -> "TargetChoice":
        return self._replace(subtarget=_subtarget(tables, self.flags))

    def may_vary_in(self, module: "IrModule") -> bool:
        """Whether its functions may have subtargets of their own."""
        return module.has_target_attributes or bool(self._feature_attributes)

    @property
    def _feature_attributes(self) -> Mapping[str, str]:
        return Variants.of(target_for(self.subtarget)).feature_attributes if self.subtarget else {}

    def in_module(self, module: "IrModule | None", tables: TableSet) -> "TargetChoice":
        """With the ABI that the module names, on targets that let it."""
        key = Variants.of(target_for(self.subtarget)).abi_flag if module and self.subtarget else None
        if not (module and key and key in module.flags):
            return self
        return self._replace(flags=self.flags._replace(abi=module.flags[key])).with_tables(tables)

    def target_of(
        self, function: "IrFunction | None", tables: TableSet, *, has_new_names: bool = False
    ) -> Target | None:
        flags = self._flags_of(function)
        subtarget = self.subtarget if flags is self.flags else _subtarget(tables, flags)
        if subtarget is None:
            return None
        # In a fork or a newer LLVM, an unknown feature may bring others with it.
        may_imply_more = has_new_names and any(
            not stranger.is_leftover for stranger in strangers_in(subtarget, flags)
        )
        is_named = self.origin != "guess" or bool(flags.cpu)
        return target_for(subtarget, is_cpu_known=is_named and subtarget.cpu_is_known and not may_imply_more)

    def sign_of_a_fork(self, function: "IrFunction | None" = None) -> str:
        strangers = strangers_in(self.subtarget, self._flags_of(function)) if self.subtarget else ()
        return next((f"the {each.noun} `{each.name}`" for each in strangers if each.shows_a_fork), "")

    def _flags_of(self, function: "IrFunction | None") -> TargetFlags:
        """As in llc, a function's own CPU wins, and the command line's features are added to its own."""
        if not (function and self.subtarget):
            return self.flags
        flags, attributes = self.flags, function.attributes
        switched = [feature for key, feature in self._feature_attributes.items() if key in attributes]
        if "target-cpu" not in attributes and "target-features" not in attributes and not switched:
            return flags
        features = ",".join(filter(None, (attributes.get("target-features"), flags.features, *switched)))
        return flags._replace(cpu=attributes.get("target-cpu", flags.cpu), features=features)


def sign_of_a_forks_tool(run_line: RunLine | None) -> str:
    is_foreign = run_line and run_line.tool.startswith("%") and run_line.tool not in _UPSTREAM_TOOLS
    return f"the tool `{run_line.tool}`" if run_line and is_foreign else ""


def choose_target(
    tables: TableSet,
    options: Options,
    run_line: RunLine | None,
    module: "IrModule | None",
    bodies: Iterable[str],
) -> TargetChoice:
    triple = module.triple if module else ""
    run_flags = TargetFlags(*_FLAGS_OF(run_line)) if run_line else TargetFlags()
    if run_line and run_line.tool.startswith("%") and not (run_flags.triple or run_flags.march):
        run_flags = run_flags._replace(triple=_architecture_of(run_line.tool, tables))
    choice = _choose(tables, options, run_flags, triple, "")
    guess = None if choice.origin else _guess(tables, bodies)
    if guess:
        choice = _choose(tables, options, run_flags, triple, guess.triple)
    return choice.in_module(module, tables)


def _architecture_of(tool: str, tables: TableSet) -> str:
    """`%riscv64_cheri_purecap_llc` brings a triple that the `RUN:` line does not show."""
    named = (name for name in tables.architecture_names if tool.startswith(f"%{name}_"))
    return max(named, key=len, default="")


@lru_cache(maxsize=512)
def _choose(
    tables: TableSet, options: Options, run_flags: TargetFlags, ir_triple: str, guessed_triple: str
) -> TargetChoice:
    ir_flags = TargetFlags(ir_triple)
    layers = {
        "flags": options.target,
        # A flag with `%` in it is lit's to fill in.
        "run-line": TargetFlags(*("" if "%" in flag else flag for flag in run_flags)),
        "ir": ir_flags,
        "settings": options.default_target,
    }
    origin = next((name for name, flags in layers.items() if flags.triple or flags.march), "")
    if origin:
        named = TargetFlags(layers[origin].triple or ir_flags.triple, layers[origin].march)
    elif "%" in run_flags.triple + run_flags.march:
        return TargetChoice(run_flags, "run-line", None)
    else:
        origin, named = "guess" if guessed_triple else "", TargetFlags(guessed_triple)
    subtarget = _subtarget(tables, named)
    if subtarget is None:
        return TargetChoice(named, origin, None)
    if origin == "run-line":
        # A RUN line that names no CPU means llc's default one, whatever the settings say.
        del layers["settings"]
    # A CPU or feature list counts only if it was given for this target, or for none in particular.
    fitting = [flags for flags in layers.values() if _is_for(tables, flags, subtarget)]
    flags = named._replace(
        cpu=next((flags.cpu for flags in fitting if flags.cpu), ""),
        features=next((flags.features for flags in fitting if flags.features), ""),
        abi=next((flags.abi for flags in fitting if flags.abi), ""),
    )
    return TargetChoice(flags, origin, _subtarget(tables, flags))


def _subtarget(tables: TableSet, flags: TargetFlags) -> Subtarget | None:
    if not (flags.triple or flags.march):
        return None
    return tables.subtarget(flags.triple or None, flags.march or None, flags.cpu, flags.features, flags.abi)


def _is_for(tables: TableSet, flags: TargetFlags, subtarget: Subtarget) -> bool:
    if not (flags.triple or flags.march):
        return True
    own = _subtarget(tables, TargetFlags(flags.triple, flags.march))
    return own is not None and own.name == subtarget.name


@cache
def _vocabulary(tables: TableSet, target_name: str) -> frozenset[str]:
    registers = (f"${name}" for name in tables.register_names(target_name))
    return frozenset((*tables.opcode_names(target_name), *registers))


def _guess(tables: TableSet, bodies: Iterable[str]) -> Subtarget | None:
    """The one target that knows more of the file's opcodes and registers than any other, and half of them."""
    sample = "".join(text.partition("\nbody:")[2] for text in bodies)[:_GUESS_SAMPLE]
    words = {opcode or register for opcode, register in _EVIDENCE.findall(sample)}
    if not words:
        return None
    scores = sorted((len(words & _vocabulary(tables, name)), name) for name in tables.target_names)
    shared, best = scores[0][0] * (len(scores) > 1), scores[-1][0]
    if (len(scores) > 1 and best == scores[-2][0]) or 2 * (best - shared) < len(words) - shared:
        return None
    return tables.default_subtarget(scores[-1][1])
