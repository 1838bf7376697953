"""Hovers on registers, and on the classes, indices, masks and types that go with them."""

import re
from collections.abc import Iterable

from mirls_backend.analyses.special_registers import callee_saved_registers, reserved_registers
from mirls_backend.analyses.virtual_liveness import crossings, summaries
from mirls_backend.facets.assembly import Assembly
from mirls_backend.facets.register_words import RegisterWords
from mirls_backend.ide.cursor import Cursor
from mirls_backend.ide.markdown import code, code_block, codes, counted, facts, paragraphs
from mirls_backend.ide.navigation import physical_at, writes_at
from mirls_backend.ide.reaching import readers
from mirls_backend.model import Block, Function, Instruction, Target, VirtualRegister
from mirls_backend.source.wording import listed
from mirls_backend.source.words import Word
from mirls_backend.tables import Register, RegisterClass, SubregisterIndex, set_bits
from mirls_backend.tables.registers import bit_set

_NO_ONE_SIZE = 65535
_MOST_TUPLES = 2
_LONGEST_PLAIN_LIST = 40


def describe_virtual(cursor: Cursor, virtual: VirtualRegister) -> str:
    register_class = virtual.register_class
    annotation = register_class or virtual.bank
    title = virtual.name + (f":{annotation.name}" if annotation else ":_" if virtual.is_generic else "")
    definitions = [instruction for instruction, _ in virtual.definitions]
    uses = [instruction for instruction, _ in virtual.uses]
    rows = [
        ("Class", f"{code(register_class.name)}, {_size(register_class)}" if register_class else ""),
        ("Defined", _lines(cursor, definitions) or "nowhere"),
        ("Used", _lines(cursor, uses) or "nowhere"),
        ("Live into", codes(_live_in_blocks(cursor.function, virtual.name))),
    ]
    shown = [*map(cursor.quote, definitions[:3])]
    return paragraphs(
        f"Virtual register {code(title + (f'({virtual.type})' if virtual.type else ''))}",
        code_block("\n".join(shown)) if shown else "",
        facts(rows),
    )


def _live_in_blocks(function: Function, name: str) -> list[Block]:
    return [
        block
        for block, summary in summaries(function).items()
        if name in summary.exposed or crossings(function).is_required(name, block)
    ]


def describe_physical(cursor: Cursor, word: Word) -> str:
    register = physical_at(cursor)
    if register is None:
        return describe_unknown_register(word)
    function, writes = cursor.function, writes_at(cursor)
    saved = callee_saved_registers(function) or ()
    traits = {
        "reserved": reserved_registers(function).surely & register.bit,
        "callee-saved": any(other.with_subregisters & register.bit for other in saved),
    }
    on_entry = "on entry" if any(write.instruction is None for write in writes) else ""
    written = _lines(cursor, [write.instruction for write in writes if write.instruction])
    read = [
        reader.instruction for write in writes for reader in readers(function, write) if reader.instruction
    ]
    rows = [
        ("This value is written", " or ".join(filter(None, (on_entry, written)))),
        ("This value is read", _lines(cursor, read)),
    ]
    return describe_register(cursor.target, register, [name for name, holds in traits.items() if holds], rows)


def describe_unknown_register(word: Word) -> str:
    return "`$noreg` stands where an operand has no register." if word.text == "$noreg" else ""


def describe_register(
    target: Target, register: Register, traits: Iterable[str] = (), uses: Iterable[tuple[str, str]] = ()
) -> str:
    """`traits` and `uses` are what a function adds to the tables."""
    tables, words = target.tables, RegisterWords.of(target)
    always = ["stack pointer"] * (register is tables.stack_pointer) + ["constant"] * register.is_constant
    nested = register.with_subregisters | register.with_superregisters
    ordinary, spelt = words.ordinary_class(register), Assembly.of(target).register(register)
    rows = [
        ("Class", f"{code(ordinary.name)}, {_size(ordinary)}" if ordinary else ""),
        ("In assembly", code(spelt) if spelt not in ("", register.name) else ""),
        ("Usual role", words.abi_role(register)),
        ("Is", ", ".join((*always, *traits))),
        ("Contains", _names(_plain(target, register.with_subregisters & ~register.bit))),
        ("Part of", _wholes(target, register)),
        ("Also overlaps", _names(_plain(target, register.aliases & ~nested))),
        *uses,
    ]
    return paragraphs(f"Physical register {code(f'${register.name}')}", facts(rows))


def describe_register_word(target: Target, word: Word, before: str) -> str:
    """`before` is the token that comes before the word."""
    tables = target.tables
    if word.kind == "SUBREGISTER_INDEX" or before == ".":
        index = tables.subregister_index(word.text.removeprefix("%subreg."))
        return _describe_index(index) if index else ""
    if before == ":" and (register_class := tables.register_class(word.text)):
        rows = [
            ("Size", _size(register_class)),
            ("Types", codes(register_class.value_types)),
            ("Registers", codes(f"${register.name}" for register in register_class.registers)),
        ]
        return paragraphs(f"Register class {code(word.text)}", facts(rows))
    if before == ":" and tables.register_bank(word.text):
        return f"Register bank {code(word.text)}"
    if word.kind == "WORD" and (mask := tables.register_mask(word.text)):
        kept = _plain(target, mask.preserved)
        plain = bit_set(register.number for register in kept)
        whole = [register for register in kept if register.with_superregisters & plain == register.bit]
        intro = (
            f"Register mask {code(word.text)}: the call may change every register that it does not preserve."
        )
        return paragraphs(intro, facts([("Preserves", _all_names(whole) or "nothing")]))
    return ""


def _describe_index(index: SubregisterIndex) -> str:
    is_contiguous = _NO_ONE_SIZE not in (index.size_bits, index.offset_bits)
    rows = [
        (
            "Bits",
            f"{index.offset_bits} to {index.offset_bits + index.size_bits - 1}" if is_contiguous else "",
        ),
        ("Lane mask", code(f"{index.lane_mask:#x}")),
        ("Number", str(index.number)),
    ]
    return paragraphs(f"Subregister index {code(index.name)}", facts(rows))


def _size(register_class: RegisterClass) -> str:
    return ("vscale times " if register_class.is_scalable else "") + counted(register_class.size_bits, "bit")


def _plain(target: Target, registers: int) -> list[Register]:
    """Without the tuples."""
    is_tuple = RegisterWords.of(target).is_tuple
    return [each for each in map(target.tables.register_at, set_bits(registers)) if not is_tuple(each)]


def _wholes(target: Target, register: Register) -> str:
    """Of the tuples, which may be hundreds, only the smallest are named."""
    wholes = register.with_superregisters & ~register.bit
    plain = _plain(target, wholes)
    tuples = [each for each in map(target.tables.register_at, set_bits(wholes)) if each not in plain]
    tuples.sort(key=lambda each: each.units.bit_count())
    more = len(tuples) - _MOST_TUPLES
    return _names([*plain, *tuples[:_MOST_TUPLES]]) + (
        f" and {counted(more, 'more tuple')}" if more > 0 else ""
    )


def _names(registers: Iterable[Register]) -> str:
    return codes(f"${register.name}" for register in registers)


def _all_names(registers: list[Register]) -> str:
    """In a long list, registers that are numbered in a row are given by the first and the last."""
    if len(registers) <= _LONGEST_PLAIN_LIST:
        return ", ".join(code(f"${register.name}") for register in registers)
    runs: list[list[str]] = []
    for name in (register.name for register in registers):
        if runs and name == re.sub(r"\d+", lambda number: str(int(number[0]) + 1), runs[-1][-1], count=1):
            runs[-1].append(name)
        else:
            runs.append([name])
    spelt = ([code(f"${name}") for name in run] for run in runs)
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(run) for run in spelt)


def _lines(cursor: Cursor, instructions: list[Instruction]) -> str:
    numbers = sorted(
        {cursor.line_number(cursor.source.line_start(instruction)) for instruction in instructions}
    )
    return f"on line{'s' * (len(numbers) > 1)} {listed(numbers)}" if numbers else ""
