"""Gathers each virtual register's class, type, definitions and uses from its mentions."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from itertools import chain

from mirls_backend.facets.generic_types import GenericTypes
from mirls_backend.model import (
    Annotation,
    Block,
    Damage,
    Graph,
    Instruction,
    LowLevelType,
    RegisterOperand,
    Site,
    Target,
    UnknownClass,
    VirtualRegister,
    analysis,
)
from mirls_backend.model.findings import Related, Report
from mirls_backend.model.place import Place, at_declaration, at_register, line_of
from mirls_backend.readers.body.rules import CONFLICTING_REGISTER_CLASS, MISSING_REGISTER_CLASS
from mirls_backend.tables import RegisterBank, RegisterClass
from mirls_grammar.named_tuple import NamedTuple


def annotate(virtual: VirtualRegister, annotation: Annotation) -> None:
    if type(annotation) is RegisterClass:
        virtual.register_class = annotation
    elif type(annotation) is UnknownClass:
        virtual.unknown_class = annotation
    else:
        virtual.is_generic = True
        virtual.bank = annotation if type(annotation) is RegisterBank else None


@analysis
def virtuals_in(block: Block) -> Mapping[str, None]:
    """In the order of their first mention."""
    return {operand.text: None for each in block.instructions for _, operand in each.operation.virtuals}


class Gathered(NamedTuple):
    virtuals: Mapping[str, VirtualRegister]
    fresh: Mapping[str, VirtualRegister]
    """Those that are not taken over from an earlier version."""


class VirtualsReader:
    def __init__(
        self,
        target: Target,
        declared: Mapping[str, Annotation | None],
        positions: Mapping[Block, int],
        damage: Damage,
        report: Report,
    ) -> None:
        self._target = target
        self._declared = declared
        self._positions = positions
        self._damage = damage
        self._report = report
        self._broken = set(damage.virtuals)

    def read(self, graph: Graph) -> Gathered:
        virtuals = self._declare(self._declared)
        for block in graph.blocks:
            self.record(block.instructions, virtuals)
        self._conclude(virtuals, virtuals)
        return Gathered(virtuals, virtuals)

    def reread(
        self, graph: Graph, earlier: Mapping[str, VirtualRegister], names: Set[str], new: Iterable[Block]
    ) -> Gathered:
        """Only `names` may have changed, and only the `new` blocks were not there for `earlier`."""
        sites = chain.from_iterable(
            earlier[name].definitions + earlier[name].uses for name in names & earlier.keys()
        )
        mentioning = {instruction for instruction, _ in sites if instruction.block in self._positions}
        mentioning.update(instruction for block in new for instruction in block.instructions)
        fresh = self._declare(names & self._declared.keys())
        self.record(sorted(mentioning, key=self._order), fresh, names)
        virtuals = {**earlier, **fresh}
        if not names <= self._declared.keys():
            # Findings come in the order of this table, so it must be that of a first reading.
            order = dict.fromkeys(chain(self._declared, *map(virtuals_in, graph.blocks)))
            virtuals = dict(zip(order, map(virtuals.__getitem__, order), strict=True))
        self._conclude(fresh, virtuals)
        return Gathered(virtuals, fresh)

    def _order(self, instruction: Instruction) -> tuple[int, int]:
        return self._positions[instruction.block], instruction.index

    def _declare(self, names: Iterable[str]) -> dict[str, VirtualRegister]:
        virtuals, declared = {}, self._declared
        for name in names:
            virtual = virtuals[name] = VirtualRegister(name)
            annotation = declared[name]
            if type(annotation) is RegisterClass:
                virtual.register_class = annotation
            elif annotation:
                self._annotate(virtual, annotation)
        return virtuals

    def _annotate(self, virtual: VirtualRegister, annotation: Annotation) -> None:
        annotate(virtual, annotation)
        if type(annotation) is UnknownClass:
            self._broken.add(virtual.name)

    def record(
        self,
        instructions: Sequence[Instruction],
        virtuals: dict[str, VirtualRegister],
        only: Set[str] | None = None,
    ) -> None:
        damaged = self._damage.instructions
        for instruction in instructions:
            for index, operand in instruction.operation.virtuals:
                name = operand.text
                if name in virtuals:
                    virtual = virtuals[name]
                elif only is None or name in only:
                    virtual = virtuals[name] = VirtualRegister(name)
                else:
                    continue
                site = instruction, index
                if operand.is_def:
                    virtual.definitions.append(site)
                else:
                    virtual.uses.append(site)
                if operand.annotation is not None and operand.annotation is not virtual.register_class:
                    self._note_annotation(virtual, site, operand.annotation)
                if operand.type is None:
                    if operand.is_def and (virtual.is_generic or instruction in damaged):
                        self._note_untyped_definition(virtual, site)
                elif virtual.type is None:
                    virtual.type = operand.type
                elif operand.type != virtual.type:
                    self._note_type(virtual, site, virtual.type, operand.type)

    def _note_annotation(self, virtual: VirtualRegister, site: Site, annotation: Annotation) -> None:
        """Two unknown names conflict in any LLVM. One beside a known name is most likely a slip."""
        if type(annotation) is UnknownClass:
            if virtual.unknown_class and virtual.unknown_class.name != annotation.name:
                self._report_conflict(virtual, site, virtual.unknown_class.name, annotation.name)
            elif virtual.name not in self._broken:
                self._annotate(virtual, annotation)
        elif not (virtual.register_class or virtual.is_generic):
            annotate(virtual, annotation)
        elif (known := virtual.annotation) and known is not annotation and virtual.name not in self._broken:
            self._report_conflict(virtual, site, known.name, annotation.name)

    def _note_type(
        self, virtual: VirtualRegister, site: Site, known: LowLevelType, written: LowLevelType
    ) -> None:
        if GenericTypes.of(self._target).agree(known, written):
            # Of types that agree, llc keeps the last that is written.
            virtual.type = written
        else:
            self._report_conflict(virtual, site, str(known), str(written))

    def _is_garbled(self, instruction: Instruction) -> bool:
        return instruction in self._damage.instructions and not instruction.operation.is_opaque

    def _note_untyped_definition(self, virtual: VirtualRegister, site: Site) -> None:
        instruction, index = site
        if self._is_garbled(instruction):
            if virtual.register_class is None:
                self._broken.add(virtual.name)
        elif virtual.is_generic and virtual.name not in self._broken:
            self._broken.add(virtual.name)
            example = f"{instruction.operands[index]}({virtual.type or 's32'})".removeprefix("def ")
            message = f"`{virtual}` is generic, so its definition needs a type, as in `{example}`"
            self._report.add(MISSING_REGISTER_CLASS, site, message)

    def _first_mention(
        self, virtual: VirtualRegister, says_it: Callable[[RegisterOperand], object]
    ) -> Site | None:
        sites = sorted(virtual.definitions + virtual.uses, key=lambda site: (self._order(site[0]), site[1]))
        return next(
            (site for site in sites if (operand := site[0].register(site[1])) and says_it(operand)), None
        )

    def _report_conflict(self, virtual: VirtualRegister, site: Site, known: str, written: str) -> None:
        if virtual.name in self._broken and not virtual.unknown_class:
            return
        self._broken.add(virtual.name)
        virtual.unknown_class = None
        if known == str(virtual.type):
            mention = self._first_mention(virtual, lambda operand: operand.type)
        else:
            mention = self._first_mention(
                virtual, lambda each: each.annotation and each.annotation.name == known
            )
        first: Place = mention or (
            at_declaration(virtual.name) if virtual.name in self._declared else site[0]
        )
        self._report.add(
            CONFLICTING_REGISTER_CLASS,
            site,
            f"`{virtual}` is `{written}` here, but `{known}` on {line_of(first)}",
            related=[Related(first, f"`{virtual}` is `{known}` here")],
        )

    def _conclude(
        self, fresh: Mapping[str, VirtualRegister], virtuals: Mapping[str, VirtualRegister]
    ) -> None:
        for virtual in fresh.values():
            own = virtual.register_class
            if not ((own and own.is_allocatable) or virtual.is_generic or virtual.name in self._broken):
                self._broken.add(virtual.name)
                self._report_unusable(virtual, virtuals)
        if self._broken:
            self._report.distrust(Damage(virtuals=self._broken))

    def _report_unusable(self, virtual: VirtualRegister, virtuals: Mapping[str, VirtualRegister]) -> None:
        report, sites = self._report, virtual.definitions + virtual.uses
        place: Place = sites[0] if sites else at_declaration(virtual.name)
        if virtual.register_class is not None:
            message = f"`{virtual}` cannot be `{virtual.register_class.name}`: that class is not allocatable"
            report.add(MISSING_REGISTER_CLASS, place, message, novelty=virtual.register_class.name)
        elif self._damage.header or any(self._is_garbled(instruction) for instruction, _ in sites):
            return
        elif virtual.definitions:
            instruction, index = sites[0]
            described = instruction.opcode.operands
            fitting = described[index].register_class if index < len(described) else None
            name = fitting.name if fitting else "_" if virtual.type else "class"
            help = f"write `{virtual}:{name}` here, or list it under `registers:`"
            report.add(MISSING_REGISTER_CLASS, place, f"`{virtual}` has no register class", help=help)
        else:
            named = (name for name, other in virtuals.items() if other.definitions and not name[1].isdigit())
            report.add_unknown_name(
                MISSING_REGISTER_CLASS,
                at_register(sites[0]) if sites else place,
                f"`{virtual}` is never defined, and has no register class",
                virtual.name,
                named if sites and not virtual.name[1].isdigit() else (),
            )
