"""The part of an IR function that machine passes read.

Alias checked follows the pointers of memory operands back to where they come from, and asks whether a local
object's address escapes. Other passes look at the IR's control flow, and at the metadata on its branches.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from mirls_backend.simplify.ir_debug import without_debug_attachments
from mirls_grammar.ir.body import TERMINATORS, Item, items_of, parameters_of
from mirls_grammar.ir.outline import Entity
from mirls_grammar.ir.words import NAME, STRING, symbol_of, symbols_in

_PLAIN_TERMINATORS = ("br", "switch", "ret", "unreachable")
_PADS = ("landingpad", "catchpad", "cleanuppad")
_DERIVING = ("getelementptr", "bitcast", "addrspacecast", "phi", "select")
_MOST_USES_FOLLOWED = 100
"""LLVM takes a pointer with more uses than this to escape."""
_LOCAL = re.compile(rf"(%{NAME})|{STRING}")
_TIES_INSTRUCTIONS = re.compile(r"\b(?:token|musttail|swifterror|experimental\.deoptimize)\b")
_CALLEE = re.compile(rf"(@{NAME})\s*\(")
_OWN_OBJECT = re.compile(r"\b(?:noalias|byval)\b")
_GIVES_POINTER = re.compile(r"[^(]*?\bcall\b[^@%]*?\bptr\b")


class Slice(NamedTuple):
    text: str
    has_blocks: bool = True
    numbers: dict[int, int] = {}  # noqa: RUF012
    """From the number that MIR used for a value or block to the one that it must use now."""


class Others(NamedTuple):
    """The module's functions."""

    defined: Collection[str]
    watched: Collection[str]
    """Those whose code depends on whether their address, or that of a block, is taken."""


class IrDefinition:
    def __init__(self, code: str, entity: Entity) -> None:
        assert entity.body is not None
        self._code = code
        self._header = without_debug_attachments(code[entity.span.start : entity.body.start - 1]).rstrip()
        parameters = parameters_of(code, entity.symbol_span.end, entity.body.start)
        self._items = [
            item
            for item in items_of(code, parameters, entity.body)
            if item.opcode != "record" and not (item.opcode == "call" and "@llvm.dbg." in item.span.of(code))
        ]
        self._values = {item.symbol: item for item in self._items if item.symbol}
        self._numbered = [item for item in self._items if item.is_numbered]

    def can_be_cut(self, types: Collection[str]) -> bool:
        """A value can have a type's name, and some instructions are valid only beside others."""
        is_tied = any(_TIES_INSTRUCTIONS.search(self._text(item)) for item in self._items)
        return not is_tied and not any(symbol in types for symbol in self._values)

    def whole(self) -> Slice:
        return Slice(self._written(self._items, {}))

    def cut(self, named: Iterable[str], others: Others, *, needs_blocks: bool) -> Slice:
        """`named` are the values that MIR mentions."""
        # MIR counts the values that have no name, whatever numbers the IR gives them.
        in_mir = self._values | {f"%{slot}": item for slot, item in enumerate(self._numbered)}
        needed = self._with_operands([in_mir[name] for name in named if name in in_mir], set())
        escapes = list(self._escapes(needed))
        wanted = [item for item in self._items if self._matters(item, others.watched)]
        # An intrinsic may not take `poison` for its other operands.
        wanted += (user if "@llvm." in self._text(user) else pointer for pointer, user in escapes)
        needed = self._with_operands(wanted, needed)
        needed.update((user for _, user in escapes), self._first_calls(others.defined))
        labels = [item for item in self._items if item.opcode == "label"]
        is_lone_name = len(labels) == 1 and not labels[0].is_numbered
        has_blocks = needs_blocks or is_lone_name or self._reaches_beyond_entry(needed, labels)
        frame = {"argument", "label", *TERMINATORS} if has_blocks else {"argument"}
        items = [item for item in self._items if item in needed or item.opcode in frame or item is labels[0]]
        if not has_blocks:
            items = [item for item in items if item.opcode not in TERMINATORS]
        numbers = {item.symbol: new for new, item in enumerate(each for each in items if each.is_numbered)}
        spellings = dict.fromkeys(self._values.keys() - {item.symbol for item in items}, "poison")
        spellings |= {symbol: f"%{new}" for symbol, new in numbers.items()}
        slots = {
            old: numbers[item.symbol] for old, item in enumerate(self._numbered) if item.symbol in numbers
        }
        return Slice(self._written(items, spellings), has_blocks, slots)

    def _text(self, item: Item) -> str:
        return item.span.of(self._code)

    def _operands(self, item: Item) -> list[Item]:
        if item.opcode in ("argument", "label"):
            return []
        return [self._values[symbol] for symbol in symbols_in(self._text(item)) if symbol in self._values]

    def _with_operands(self, wanted: list[Item], known: set[Item]) -> set[Item]:
        while wanted:
            if (item := wanted.pop()) not in known:
                known.add(item)
                wanted += self._operands(item)
        return known

    def _matters(self, item: Item, watched: Collection[str]) -> bool:
        if item.opcode in _PADS or (item.opcode in TERMINATORS and item.opcode not in _PLAIN_TERMINATORS):
            return True
        text = self._text(item)
        if "@" not in text:
            return False
        not_called = re.findall(rf"(@{NAME})(?!\s*\()", text)
        return "@llvm.assume" in text or any(symbol_of(each) in watched for each in not_called)

    def _first_calls(self, defined: Collection[str]) -> Iterable[Item]:
        """Some targets compile callees first, and use what they learn."""
        calls: dict[str, Item] = {}
        for item in self._items:
            if item.opcode == "call" and (callee := _CALLEE.search(self._text(item))):
                calls.setdefault(symbol_of(callee[1]), item)
        return [call for callee, call in calls.items() if callee in defined]

    def _escapes(self, needed: set[Item]) -> Iterator[tuple[Item, Item]]:
        """Each pointer to an object of the function's own, with an instruction that may let it out."""
        pointers = [item for item in needed if self._is_own_object(item)]
        users: dict[Item, list[Item]] = defaultdict(list)
        for item in self._items if pointers else ():
            for operand in self._operands(item):
                if operand is not item:
                    users[operand].append(item)
        seen, harmless = set(pointers), []
        for pointer in pointers:
            for user in users[pointer]:
                if user.opcode in _DERIVING and user not in seen:
                    seen.add(user)
                    pointers.append(user)
                if user.opcode in _DERIVING or self._only_accesses(user, pointer):
                    harmless.append((pointer, user))
                else:
                    yield pointer, user
        if len(harmless) >= _MOST_USES_FOLLOWED:
            yield from harmless

    def _is_own_object(self, item: Item) -> bool:
        pattern = _OWN_OBJECT.search if item.opcode == "argument" else _GIVES_POINTER.match
        return item.opcode == "alloca" or pattern(self._text(item)) is not None

    def _only_accesses(self, user: Item, pointer: Item) -> bool:
        text = self._text(user)
        if user.opcode not in ("load", "store"):
            return "@llvm.lifetime." in text
        before_address = text.partition(",")[0]
        return " volatile " not in before_address and pointer.symbol not in symbols_in(before_address)

    def _reaches_beyond_entry(self, needed: set[Item], labels: list[Item]) -> bool:
        entry_end = labels[1].span.start if len(labels) > 1 else len(self._code)
        branches = (without_debug_attachments(self._text(i)) for i in self._items if i.opcode in TERMINATORS)
        return any(item.span.start >= entry_end for item in needed) or any("!" in text for text in branches)

    def _written(self, items: list[Item], spellings: dict[str, str]) -> str:
        def respelt(text: str) -> str:
            return _LOCAL.sub(
                lambda found: spellings.get(symbol_of(found[1]), found[1]) if found[1] else found[0], text
            )

        lines = []
        for item in items:
            if item.opcode == "label" and item.symbol_span:
                lines.append(f"{respelt('%' + item.symbol_span.of(self._code))[1:]}:")
            elif item.opcode not in ("label", "argument"):
                lines.append(f"  {respelt(without_debug_attachments(self._text(item)))}")
        if items[-1].opcode not in TERMINATORS:
            lines.append("  unreachable")
        if len(lines) == 1:
            return f"{respelt(self._header)} {{ {lines[0].strip()} }}"
        return "\n".join([f"{respelt(self._header)} {{", *lines, "}"])
