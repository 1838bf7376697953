"""What a body line can say besides an instruction: a label, successors or live-ins."""

from collections.abc import Iterable

from mirls_backend.model import Label, LiveIn, Operation, Reference, Successor, Target
from mirls_backend.model.findings import Report
from mirls_backend.readers.body import literals
from mirls_backend.readers.body.operands import check_name, check_version, references
from mirls_backend.readers.body.registers import physical_register
from mirls_grammar.body import Node, span_of
from mirls_grammar.named_tuple import NamedTuple


class Attribute(NamedTuple):
    entry: tuple[str, str]
    references: tuple[Reference, ...]

    def renamed(self, old: str, new: str) -> "Attribute | None":
        key, value = self.entry
        return Attribute((key, new), (Reference("IR_BLOCK", new),)) if value == old else None


class LabelLine(NamedTuple):
    label: Label
    references: tuple[Reference, ...] = ()
    is_broken: bool = False

    def with_attributes(self, attributes: Iterable[Attribute]) -> "LabelLine":
        (number, name, entries), named, _ = self
        for attribute in attributes:
            entries += (attribute.entry,)
            named += attribute.references
        return LabelLine(Label(number, name, entries), named)


class SuccessorItem(NamedTuple):
    successor: Successor
    reference: Reference

    def renamed(self, old: str, new: str) -> "SuccessorItem | None":
        if self.reference.text != old:
            return None
        return SuccessorItem(
            Successor(int(new.removeprefix("%bb.")), self.successor.weight), Reference("BLOCK", new)
        )


class Successors(NamedTuple):
    items: list[SuccessorItem]
    is_broken: bool = False


class LiveIns(NamedTuple):
    items: list[LiveIn | None]
    """None stands for `$noreg`."""
    is_broken: bool = False


Statement = Operation | LabelLine | Successors | LiveIns | str
"""A string is one of a bundle's braces."""


def read_label(node: Node, target: Target, report: Report) -> LabelLine:
    written = str(node.children[0])
    number, name = literals.numbered_name(written)
    label = LabelLine(Label(number, name), (Reference("LABEL", written),) if name else ())
    return label.with_attributes([read_attribute(attribute, target, report) for attribute in node.nodes])


def read_attribute(node: Node, target: Target, report: Report) -> Attribute:
    return Attribute(_key_and_value(node, target, report), references(node.tokens))


def _key_and_value(node: Node, target: Target, report: Report) -> tuple[str, str]:
    keyword, *values = node.tokens
    if keyword.type == "IR_BLOCK":
        return "ir-block", str(keyword)
    check_version(keyword, target, report)
    if keyword == "align":
        literals.alignment(values[0], report)
    elif keyword == "call-frame-size":
        return str(keyword), str(literals.unsigned(values[0], 32, "a call frame's size", report))
    elif keyword == "bbsections" and values[0].type == "WORD":
        check_name(values[0], ("Exception", "Cold"), "a section's number, `Exception` or `Cold`", report)
    return str(keyword), " ".join(values)


def read_successor(node: Node, target: Target, report: Report) -> SuccessorItem:
    block, *rest = node.tokens
    weight = literals.unsigned(rest[1], 32, "a branch weight", report) if rest else None
    return SuccessorItem(Successor(literals.numbered_name(block)[0], weight), Reference("BLOCK", str(block)))


def read_live_in(node: Node, target: Target, report: Report) -> list[LiveIn | None]:
    """One item, or none for an unknown name."""
    name, *rest = node.tokens
    register = physical_register(name, span_of(name), target.tables, report)
    lane_mask = literals.unsigned(rest[1], 64, "a lane mask", report) if rest else None
    return [LiveIn(register, lane_mask)] if register else [None] * (name == "$noreg")
