"""A listing's blocks as those of MIR. Most of a line is the same in both, and is copied."""

import re

from mirls_backend.facets.spelling import Spelling
from mirls_backend.model import Target
from mirls_backend.readers.listing.inline_asm import flag_word, properties_word
from mirls_backend.readers.listing.masks import mask_of
from mirls_backend.readers.listing.metadata import MadeUpMetadata
from mirls_backend.readers.listing.offsets import MappedText
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.listing.lines import ESCAPE, LABEL, Line
from mirls_grammar.listing.parts import ListedBlock

NAME = r'(?:"[^"\n]*"|[-a-zA-Z0-9_$.]+)'
PLAIN_NAME = lazy_pattern(r"[-a-zA-Z_$.][-a-zA-Z0-9_$.]*")
OPCODE = lazy_pattern(r"(?:[^=\"]* = )?(?:[a-z-]+ )*(\w+)")

_NODE = r"(?:!\d+|<0x\w+>|<badref>|!\{[^{}]*\})"
_PARENTHESES = r"\((?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*\)"
_TOKENS = {
    "comment": r"\s*;.*",
    "colour": ESCAPE,
    "nomerge": r"(?<![^ ])nomerge ",
    "mask": r"<regmask[^>]*>",
    "properties": r"(?: \[[a-z]+\])+",
    "group": r"\$\d+:\[[^\]]*\]",
    "location": rf",? debug-location (?:{_NODE}|(?:distinct )?!DILocation{_PARENTHESES})",
    "attachment": rf", !(?:tbaa|alias\.scope|noalias\.addrspace|noalias|range|mem\.cache_hint) {_NODE}",
    "marker": rf",? (?:pcsections|heap-alloc-marker|mmra) {_NODE}",
    "node": rf'(?:, )?(?:{_NODE}|!"[^"]*")',
    "pointer": rf" (?:from|into|on) (?:%ir\.(?:<badref>|{NAME})|`[^`]*`|<unknown>)(?: [-+] \d+)?",
    "address": rf"blockaddress\(@{NAME}, %ir-block\.{NAME}\)",
    "kept": r"intrinsic\([^)]*\)|<mcsymbol [^>]*>",
    "symbol": rf"(?:addrspace\(\d+\) )?@{NAME}",
    "slot": r"%stack\.\d+\.[^\s,);]+",
    "text": r'"[^"]*"',
}
_TIDIED = {
    "tie": r"\(tied-def \d+\)",
    "virtual": r"%[\w.-]+:\w+",
    "implicit": r"implicit(?:-def)? (?:[a-z]+ )*\$\w+",
}
_SPECIAL = lazy_pattern(r'[;<\[!@"`\x1b]|%ir|%stack|nomerge ')
_TOKEN = lazy_pattern("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _TOKENS.items()))
_TIDIED_TOKEN = lazy_pattern("|".join(f"(?P<{kind}>{each})" for kind, each in (_TOKENS | _TIDIED).items()))
_DEFINED = lazy_pattern(r"\b(?<!un)def (?:[a-z-]+ )*%(\d+)")
_PLACE = lazy_pattern(r"; [^@]*?:(\d{1,9})(?::(\d{1,4}))?(?: |$)")
_IR_BLOCK = lazy_pattern(rf"%ir-block\.({NAME})")
_GLOBAL = lazy_pattern(rf"(?:addrspace\((\d+)\) )?@({NAME})")


def quoted(name: str) -> str:
    """As IR spells it after its sigil."""
    if PLAIN_NAME.fullmatch(name):
        return name
    escaped = (
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:02X}" for byte in name.encode()
    )
    return f'"{"".join(escaped)}"'


def without_metadata(listing: str) -> str:
    """Its lines stay where they are. A node that is an operand stays too, but all are made alike."""
    kept = re.sub("|".join(_TOKENS[kind] for kind in ("location", "attachment", "marker")), "", listing)
    return re.sub(_NODE, "!0", kept)


class Mentions:
    """What a function's text needs of the IR. Names are spelt as there, without their sigils."""

    def __init__(self) -> None:
        self.blocks: dict[str, None] = {}
        self.entry = ""
        self.values: dict[str, None] = {}
        self.allocas: dict[str, str] = {}
        """By `%stack.0`."""
        self.globals: dict[str, str] = {}
        """Each with its address space, where that shows."""
        self.callees: set[str] = set()
        self.taken_blocks: list[tuple[str, str]] = []
        """A function and a block of it."""

    def add_globals(self, text: str) -> None:
        for space, name in _GLOBAL.findall(text):
            self.globals[name] = space or self.globals.get(name, "")


class BodyWriter:
    """Without `metadata`, the text names nothing of the IR, as in a file that has other IR or none."""

    def __init__(self, name: str, target: Target, metadata: MadeUpMetadata | None, *, is_tidy: bool) -> None:
        self.out = MappedText()
        self.mentions = Mentions()
        self.made_up: dict[str, None] = {}
        self._name, self._tables, self._metadata, self._is_tidy = name, target.tables, metadata, is_tidy
        self._widened = {narrow: wide for wide, narrow in Spelling.of(target).narrowed_registers.items()}
        self._line = self._opcode = ""
        self._defined: set[str] = set()

    def write(self, blocks: list[ListedBlock]) -> None:
        for line in (line.text for block in blocks for line in block.lines if self._is_tidy):
            self._defined.update(
                re.findall(r"%(\d+)", line[: max(line.find(" = "), 0)]), _DEFINED.findall(line)
            )
        for block in blocks:
            self.out.add("\n" * (block is not blocks[0]))
            self.out.add_line("  ", self._label(block.label.text, block is blocks[0]), block.label)
            may_be_inferred = block is not blocks[-1] or any("%bb." in line.text for line in block.lines)
            if may_be_inferred and not any(line.text.startswith("successors:") for line in block.lines[:2]):
                self.out.add_line("    ", "successors:", block.label)
            depth = 2
            for listed in block.lines:
                depth -= listed.text == "}" and depth > 2
                if listed.text.endswith("<unserializable cfi directive>"):
                    self.made_up["a CFI directive that llc cannot print is left out"] = None
                elif self._metadata or not listed.text.startswith(
                    ("DBG_VALUE", "DBG_INSTR_REF", "DBG_LABEL")
                ):
                    depth += self._write_line("  " * depth, listed)
            if depth > 2:
                self.out.add("    }\n")

    def _label(self, text: str, is_first: bool) -> str:
        found = LABEL.match(text)
        assert found
        number, name, written = found.groups("")
        attributes = [each for each in written.split(", ") if each and "badref>" not in each]
        if self._metadata is None:
            name = ""
            attributes = [
                "machine-block-address-taken" if "taken" in each else each
                for each in attributes
                if not each.startswith("%ir-block")
            ]
        elif name and not PLAIN_NAME.fullmatch(name):
            name, attributes = "", [f"%ir-block.{quoted(name)}", *attributes]
        label = f"bb.{number}{'.' * bool(name)}{name}" + f" ({', '.join(dict.fromkeys(attributes))})" * bool(
            attributes
        )
        names = [name] * bool(name) + _IR_BLOCK.findall(label)
        self.mentions.blocks |= dict.fromkeys(names)
        if is_first and names and "ir-block-address-taken" not in label:
            self.mentions.entry = names[0]
        return f"{label}:"

    def _write_line(self, indent: str, line: Line) -> bool:
        """Tells whether it opens a bundle."""
        start, text, _ = line
        out, done = self.out, 0
        opens = text.endswith(" {")
        text = text.removesuffix(" {")
        out.add(indent)
        if self._is_tidy or _SPECIAL.search(text):
            opcode = OPCODE.match(text)
            self._line, self._opcode = text, opcode[1] if opcode else ""
            for token in (_TIDIED_TOKEN if self._is_tidy else _TOKEN).finditer(text):
                new = getattr(self, f"_{token.lastgroup}")(token)
                if new != token[0]:
                    out.add(text[done : token.start()], start + done, start + token.start())
                    out.add(new, start + token.start(), start + token.end())
                    done = token.end()
        out.add(text[done:], start + done, start + len(text))
        if opens:
            out.add(" {", start + len(text), start + len(text) + 2)
        out.add("\n")
        return opens

    # Each of these gives what MIR has for one kind of token.

    def _comment(self, token: re.Match[str]) -> str:
        return ""

    _colour = _comment

    def _nomerge(self, token: re.Match[str]) -> str:
        self.made_up["the flag `nomerge`, which llc cannot read, is left out"] = None
        return ""

    def _kept(self, token: re.Match[str]) -> str:
        """llc prints a CFI directive's label, and a symbol without quotes, and can read neither."""
        if self._opcode == "CFI_INSTRUCTION":
            return ""
        name = token[0].removeprefix("<mcsymbol ")[:-1]
        return f"<mcsymbol {quoted(name)}>" if token[0].startswith("<") and name else token[0]

    def _text(self, token: re.Match[str]) -> str:
        return (
            self._metadata.label(self._name, token[0])
            if self._metadata and self._opcode == "DBG_LABEL"
            else token[0]
        )

    def _mask(self, token: re.Match[str]) -> str:
        mask = mask_of(token[0], self._tables)
        if not mask.is_certain:
            is_named = mask.likely in self._tables.register_mask_names
            guess = (
                f"taken to be `{mask.likely}`" if is_named else "taken to preserve all that it does not show"
            )
            self.made_up[f"a register mask that is cut short is {guess}"] = None
        return mask.likely if self._is_tidy else mask.lenient

    def _properties(self, token: re.Match[str]) -> str:
        return properties_word(token[0]) if self._opcode.startswith("INLINEASM") else token[0]

    def _group(self, token: re.Match[str]) -> str:
        return flag_word(token[0], self._line[token.end() :], self._tables)

    def _location(self, token: re.Match[str]) -> str:
        if self._metadata is None:
            return ""
        self.made_up["debug information is made up around the listing's names, lines and columns"] = None
        place = _PLACE.search(self._line, token.end())
        line, column = place.groups("0") if place else ("0", "0")
        node = self._metadata.location(self._name, line, column, token[0].partition("debug-location ")[2])
        return f"{self._comma(token)} debug-location {node}"

    def _comma(self, token: re.Match[str]) -> str:
        """A listing has none between the trailers of an instruction without operands."""
        return "" if self._line.endswith(self._opcode, 0, token.start()) and token[0][0] != "," else ","

    def _attachment(self, token: re.Match[str]) -> str:
        kind, written = token[0][2:].split(" ", 1)
        self.made_up["the metadata of memory operands says that any two may overlap, and has no ranges"] = (
            None
        )
        if self._metadata is None or kind not in ("!tbaa", "!alias.scope", "!noalias"):
            return ""
        node = self._metadata.access_tag(written) if kind == "!tbaa" else self._metadata.node("!{}", written)
        return f", {kind} {node}"

    def _marker(self, token: re.Match[str]) -> str:
        kind, written = token[0].lstrip(", ").split(" ", 1)
        if self._metadata is None or (kind == "mmra" and self._tables.llvm_version < 23):
            return ""
        return f"{self._comma(token)} {kind} {self._metadata.node('!{}', written)}"

    def _node(self, token: re.Match[str]) -> str:
        if self._metadata is None:
            return ""
        written = token[0].removeprefix(", ")
        if self._opcode == "DBG_LABEL":
            node = self._metadata.label(self._name, '""')
        elif self._opcode.startswith("DBG_"):
            name = written[1:] if written.startswith('!"') else '""'
            node = self._metadata.variable(self._name, name, written)
        else:
            node = self._metadata.node("!{}", written)
        return token[0].removesuffix(written) + node

    def _pointer(self, token: re.Match[str]) -> str:
        _, preposition, value = token[0].split(" ", 2)
        name = re.match(rf"%ir\.({NAME})", value)
        if self._metadata and name:
            self.mentions.values[name[1]] = None
        elif self._metadata and value.startswith("`") and "%" not in value:
            self.mentions.add_globals(value)
        else:
            # With no pointer, an offset still bears on the alignment.
            offset = re.search(r" [-+] \d+$", value)
            return f" {preposition} unknown-address{offset[0]}" if offset else ""
        return token[0]

    def _address(self, token: re.Match[str]) -> str:
        function, block = _GLOBAL.search(token[0]), _IR_BLOCK.search(token[0])
        assert function and block
        self.mentions.taken_blocks.append((function[2], block[1]))
        return token[0]

    def _symbol(self, token: re.Match[str]) -> str:
        if self._metadata is None:
            return token[0].replace("@", "&", 1)
        self.mentions.add_globals(token[0])
        if (opcode := self._tables.opcode(self._opcode)) and opcode.is_call:
            self.mentions.callees.add(token[0].partition("@")[2])
        return token[0]

    def _slot(self, token: re.Match[str]) -> str:
        _, number, name = token[0].split(".", 2)
        if self._metadata is None or not PLAIN_NAME.fullmatch(name):
            return f"%stack.{number}"
        self.mentions.allocas[f"%stack.{number}"] = name
        return token[0]

    def _virtual(self, token: re.Match[str]) -> str:
        name = token[0].partition(":")[0]
        is_defined = name[1:].partition(".")[0] in self._defined
        return name if is_defined and self._line.find(" = ") < token.start() else token[0]

    def _implicit(self, token: re.Match[str]) -> str:
        """llc loads only the opcode's own implicit register, where it prints a narrower one."""
        flags, _, name = token[0].rpartition(" ")
        wide, opcode = self._widened.get(name), self._tables.opcode(self._opcode)
        if not wide or not opcode or re.search(rf"{flags.split()[0]} (?:[a-z]+ )*\{wide}\b", self._line):
            return token[0]
        own = opcode.implicit_defs if flags.startswith("implicit-def") else opcode.implicit_uses
        return f"{flags} {wide}" if self._tables.register(wide[1:]) in own else token[0]

    def _tie(self, token: re.Match[str]) -> str:
        """MIR spells ties only if they are not just those of the opcode."""
        opcode = self._tables.opcode(self._opcode)
        own = sum(operand.tied_to is not None for operand in opcode.operands) if opcode else 0
        return "" if own == self._line.count("(tied-def ") else token[0]
