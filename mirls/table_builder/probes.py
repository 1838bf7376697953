"""Runs the probes that work on a target, and stores one row of each for every opcode."""

from typing import Any

from mirls_backend.tables.storage import TableWriter

from .corrections import MISPRINTED, correct_encoder_range, correct_requirements
from .hidden import HiddenFunctions
from .operand_names import name_operands
from .sampling import Request, Samples
from .syntax import Syntax, numbers_to_try
from .toolchain import Dumper, Facts
from .value_names import add_value_names

# Their MIR is nearly all pseudos, or their MC layer wants more than a plain instruction.
_NO_SYNTAX = {"AMDGPU", "Hexagon", "R600", "SPIRV"}
# Where mirls prints each operand as the examples show.
_SYNTAX_EXAMPLES = {"AArch64"}
# Where the decoder checks features as the code generator does.
_DECODER_REQUIREMENTS = {"AArch64", "ARM", "LoongArch", "Mips", "RISCV", "Sparc", "SystemZ"}
# Where an immediate in MIR is the number that the encoder takes and the decoder gives back.
_ENCODER_RANGES = {"AArch64", "LoongArch", "Mips", "PowerPC", "RISCV", "Sparc", "SystemZ"}
# What their verifiers accept depends on much besides the value.
_NO_VERIFIER_RANGES = {"AMDGPU", "R600"}


def add_by_opcode(writer: TableWriter, name: str, by_opcode: Facts, opcode_count: int) -> None:
    if any(by_opcode.values()):
        writer.add_rows(name, [by_opcode.get(number) for number in range(opcode_count)])


class Prober:
    def __init__(
        self,
        writer: TableWriter,
        dumper: Dumper,
        hidden: HiddenFunctions,
        target: str,
        facts: Facts,
        samples: Samples,
    ) -> None:
        self._writer = writer
        self._dumper = dumper
        self._hidden = hidden
        self._target = target
        self._facts = facts
        self._request = samples.first
        self._triple = samples.by_request[samples.first].triple.text
        real = [s for r, s in samples.by_request.items() if r == Request(r.subarch, cpu=r.cpu)]
        self._feature_sets = list(dict.fromkeys(f"{sample.feature_bits:x}" for sample in real))
        self._plain = [sample for sample in real if sample.request == Request(sample.triple.arch)]

    def add_all(self) -> None:
        for name, twins in self._hidden.relations(self._target, self._triple).items():
            self._add(f"relation:{name}", {own: twin - own for own, twin in twins.items()})
        positions = self._hidden.operand_positions(self._target, self._triple)
        self._add("operand_names", name_operands(self._target, self._facts, positions))
        syntax = self._add_syntax()
        self._add("required_features", self._requirements())
        self._add_ranges(self._encoder_ranges(syntax))
        requests = {sample.triple.arch: sample.request.line for sample in self._plain}
        names = [opcode[0] for opcode in self._facts["opcodes"]]
        add_value_names(self._writer, self._dumper, self._target, names, requests)

    def _add(self, name: str, by_opcode: dict[int, Any]) -> None:
        add_by_opcode(self._writer, name, by_opcode, len(self._facts["opcodes"]))

    def _add_syntax(self) -> Facts:
        if self._target in _NO_SYNTAX:
            return {}
        found = {}
        for number, printed in self._dumper.run(
            "syntax", [self._request.line, numbers_to_try(self._target)]
        ).items():
            name, _, operands, *_, mnemonic = self._facts["opcodes"][number]
            if (self._target, name) not in MISPRINTED:
                found[number] = Syntax(printed, mnemonic, [tied_to for _, _, _, tied_to, _ in operands])
        templates = {number: syntax.template() for number, syntax in found.items()}
        self._add("syntax", templates)
        if self._target in _SYNTAX_EXAMPLES:
            self._add("syntax_examples", {n: found[n].examples() for n in found if templates[n]})
        return templates

    def _requirements(self) -> Facts:
        found = self._hidden.requirements(self._target, self._triple, self._feature_sets)
        if not found and self._target in _DECODER_REQUIREMENTS:
            found = self._dumper.run("decoder-requirements", [self._request.line, *self._feature_sets])
        return {number: correct_requirements(self._target, needs) or None for number, needs in found.items()}

    def _encoder_ranges(self, syntax: Facts) -> Facts:
        if self._target not in _ENCODER_RANGES:
            return {}
        rows: Facts = {}
        for number, ranges in self._dumper.run(
            "encoder-ranges", [self._request.line, *self._feature_sets]
        ).items():
            for position, limits in ranges.items():
                is_displacement = f"{{{position}}}(" in (syntax.get(number) or "")
                if corrected := correct_encoder_range(self._target, limits, is_displacement):
                    rows.setdefault(number, {})[position] = corrected
        return rows

    def _add_ranges(self, encoded: Facts) -> None:
        verified_by_shape: dict[tuple[str, ...], Facts] = {}
        for sample in self._plain:
            if self._target not in _NO_VERIFIER_RANGES and sample.shape() not in verified_by_shape:
                verified_by_shape[sample.shape()] = self._dumper.run("verifier-ranges", [sample.request.line])
            rows: Facts = {}
            for found, is_verified in (encoded, False), (verified_by_shape.get(sample.shape(), {}), True):
                for number, ranges in found.items():
                    for position, limits in ranges.items():
                        rows.setdefault(number, {})[position] = [*limits, is_verified]
            self._add(f"immediate_ranges:{sample.triple.arch}", rows)
