"""The new numbers of a function's registers, blocks and slots.

llc numbers registers as it meets them, whatever is written, and passes break ties by those numbers. So it
is their order that has to survive, and only `registers:` can state one that differs from the body's.
"""

from collections.abc import Iterable, Iterator

from mirls_backend.model import Instruction, RegisterOperand
from mirls_backend.readers.body.literals import number, numbered_name
from mirls_backend.readers.body.registers import virtual_name
from mirls_backend.simplify.kept import Kept
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import TextEdit, apply_edits
from mirls_backend.source.words import Word, words_of
from mirls_grammar.yaml import Mapping, Node, Scalar, Sequence


class Names:
    def __init__(self, source: SourceMap, kept: Kept) -> None:
        function = source.function
        self._kept = kept
        entries = _register_entries(source)
        on_entry = [virtual for _, virtual in function.header.live_ins if virtual]
        staying = (instruction for instruction in function.instructions() if not kept.drops(instruction))
        in_body = list(dict.fromkeys([*on_entry, *_registers_of(staying)]))
        self.listed = _needed_entries(source, entries, in_body, keeps_order=kept.ir)
        """The registers that stay in `registers:`."""
        before = _order(entries, [*on_entry, *_registers_of(function.instructions())])
        after = _order({name: entry for name, entry in entries.items() if name in self.listed}, in_body)
        self.printed_otherwise = {f"%{old}" for name, old in before.items() if after.get(name) != old}
        """The registers, as llc printed them, that it will print with another number or not at all."""
        self._numbers = {name: new for name, new in after.items() if name[1:].isdecimal()}
        self._numbers |= {f"%bb.{block.number}": function.positions[block] for block in function.blocks}
        for is_fixed in (False, True):
            slots = (slot for slot, each in function.frame.objects.items() if each.is_fixed == is_fixed)
            self._numbers |= {slot: new for new, slot in enumerate(slots)}

    def number_of(self, name: str) -> int:
        return self._numbers[name]

    def renamed(self, line: str) -> str:
        words = words_of(line)
        spelt = ((word, self._spelling(words, index)) for index, word in enumerate(words))
        return apply_edits(line, (TextEdit(word.span, new) for word, new in spelt if new != word.text))

    def _spelling(self, words: list[Word], index: int) -> str:
        (kind, text, _), kept = words[index], self._kept
        if kind == "VIRTUAL":
            return f"%{self._numbers.get(virtual_name(text), text[1:])}"
        if kind in ("LABEL", "BLOCK", "STACK_SLOT", "FIXED_SLOT"):
            prefix, (old, name) = text.partition(".")[0], numbered_name(text)
            has_name = name and (kept.ir if kind == "STACK_SLOT" else kept.ir_blocks)
            new = self._numbers.get(f"%{prefix.lstrip('%')}.{old}", old)
            return f"{prefix}.{new}.{name}" if has_name else f"{prefix}.{new}"
        prefix, _, name = text.partition(".")
        if kind not in ("IR_VALUE", "IR_BLOCK") or not name.isdecimal():
            return text
        if not kept.ir:
            return f"{prefix}.block{name}"
        # A function in which a block's address is taken keeps its numbers.
        is_address = index >= 4 and words[index - 4].text == "blockaddress"
        return text if is_address else f"{prefix}.{kept.ir_numbers.get(number(name), name)}"


def entry_name(entry: Node) -> str:
    """The register that an entry of `registers:` is for."""
    written = entry.get("id") if isinstance(entry, Mapping) else None
    return f"%{number(written.value)}" if isinstance(written, Scalar) and written.value.isdecimal() else ""


def _register_entries(source: SourceMap) -> dict[str, Mapping]:
    listed = source.header and source.header.get("registers")
    entries = listed.items if isinstance(listed, Sequence) else []
    return {entry_name(entry): entry for entry in entries if isinstance(entry, Mapping)}


def _registers_of(instructions: Iterable[Instruction]) -> Iterator[str]:
    for instruction in instructions:
        for operand in instruction.operands:
            if isinstance(operand, RegisterOperand) and operand.virtual:
                yield operand.virtual


def _registers_in(node: Node) -> Iterator[str]:
    if isinstance(node, Mapping):
        for _, value in node.entries:
            yield from _registers_in(value)
    elif isinstance(node, Sequence):
        for item in node.items:
            yield from _registers_in(item)
    elif isinstance(node, Scalar) and node.value.startswith("%") and node.value[1:].isdecimal():
        yield virtual_name(node.value)


def _order(entries: dict[str, Mapping], in_body: list[str]) -> dict[str, int]:
    listed = (each for name, entry in entries.items() for each in (name, *_registers_in(entry)))
    return {name: place for place, name in enumerate(dict.fromkeys([*listed, *in_body]))}


def _needed_entries(
    source: SourceMap, entries: dict[str, Mapping], in_body: list[str], *, keeps_order: bool
) -> set[str]:
    function = source.function
    assert source.header is not None
    places = {name: place for place, name in enumerate(in_body)}
    in_header = set(_registers_in(source.header))
    used = {name: entry for name, entry in entries.items() if name in places or name in in_header}
    # The body states the class of any register that an instruction has.
    in_instructions = set(_registers_of(function.instructions()))
    needed = {
        name
        for name, entry in used.items()
        if name not in places or name not in in_instructions or _says_more_than_class(entry)
    }
    if not keeps_order:
        return needed
    order = list(_order(used, in_body))
    end, following = len(order), len(in_body)
    while end and order[end - 1] not in needed and places.get(order[end - 1], following) < following:
        end -= 1
        following = places[order[end]]
    return needed | used.keys() & order[:end]


def _says_more_than_class(entry: Mapping) -> bool:
    return any(
        value.value if isinstance(value, Scalar) else isinstance(value, Sequence) and value.items
        for key, value in entry.entries
        if key.value not in ("id", "class")
    )
