"""Cuts a module into statements. Each is parsed only when it is asked for."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mirls_grammar.ir.words import unquote
from mirls_grammar.llvm_ir.parser import parse_header, parse_instruction, parse_type
from mirls_grammar.llvm_ir.syntax import IrBlock, IrError, IrHeader, IrType, Statement

NAME = r'(?:[-\w$.]+|"[^"]*")'
_COMMENT = re.compile(r'("[^"]*")|;.*|/\*(?s:.*?)\*/')
_STRUCTURE = re.compile(r'"[^"]*"|[][(){}\n]')
_ATTACHMENT = re.compile(r'("[^"]*")|,?\s*![A-Za-z_][\w.]*\s+!(?:\d+|\{[^{}]*\})')
_WORD = re.compile(
    rf'[@%$]{NAME}|("[^"]*"(?:\s*=\s*"[^"]*")?|#\d+|\w+(?:\((?:[^()]|\([^()]*\))*\)|\s*=\s*\d+)?)'
)
_ALIAS = re.compile(rf"\salias\s[^@]*@({NAME})")
_LABEL = re.compile(rf"({NAME}):\s*")
_ONLY_INFORMS = re.compile(
    r"#dbg_|uselistorder|[a-z ]*call void @llvm\.(dbg\.|assume\b|experimental\.noalias\.scope\.decl\b)"
)
_BARRIER = re.compile(r'(?:tail )?call void asm sideeffect "", "(?:~\{(?:memory|cc)\},?)*"\(\)(?: #\d+)?')
"""Empty assembly, which only keeps the compiler from moving accesses across it."""
_TOP_LEVEL = re.compile(
    rf"""(?P<function>define|declare)\b[^@]*@(?P<function_name>{NAME})
    | @(?P<variable>{NAME})\s*=
    | %(?P<type>{NAME})\s*=\s*type\b\s*
    | attributes\s*(?P<group>\#\d+)\s*=
    | target\s+triple\s*=\s*"(?P<triple>[^"]*)"
    | (?P<other>\${NAME}\s*=|module\s+asm\b)
    | target\s+datalayout\b | source_filename\b | uselistorder | [!^]""",
    re.VERBOSE,
)


class Entity(NamedTuple):
    kind: str
    """`define`, `declare`, `variable` (aliases too), `type`, or `other` for a comdat or assembly."""
    name: str
    statement: Statement
    """Without comments or metadata. For a definition, its header alone."""
    body: Statement | None = None

    def header(self) -> IrHeader:
        return parse_header(self.statement)


class Module:
    def __init__(self, text: str, first_line: int = 1) -> None:
        self.triple = ""
        self.is_position_independent = False
        self.entities: list[Entity] = []
        self.globals: dict[str, Entity] = {}
        self.attribute_groups: dict[str, list[str]] = {}
        """By `#0`."""
        self._types: dict[str, Statement] = {}
        self._parsed_types: dict[str, IrType] = {}
        self._blocks: dict[str, list[IrBlock]] = {}
        self._function_words: dict[str, list[str]] = {}
        self._parameter_attributes: dict[str, list[tuple[str, ...]]] = {}
        code = _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text.replace("\r\n", "\n"))
        statements = _statements(Statement(first_line, code))
        for line, written in statements:
            while written.startswith("define") and not written.endswith("}"):
                following = next(statements, None)
                if following is None or _TOP_LEVEL.match(following.text):
                    raise IrError("this function has no body", line)
                written += "\n" * (following.line - line - written.count("\n")) + following.text
            self._add(line, written)

    def _add(self, line: int, text: str) -> None:
        found = _TOP_LEVEL.match(text)
        if found is None:
            raise IrError(f"cannot read the IR from `{text.splitlines()[0][:40]}` on", line)
        if found["triple"]:
            self.triple = found["triple"]
        elif text.startswith("!"):
            self.is_position_independent |= re.search(r'!"PIC Level",\s*i32 [12]', text) is not None
        elif found["group"]:
            self.attribute_groups[found["group"]] = _words_in(text[found.end() :])
        elif found["type"]:
            name = unquote(found["type"])
            self._types[f"%{name}"] = Statement(line, text[found.end() :])
            self.entities.append(Entity("type", name, Statement(line, text)))
        elif found["other"]:
            self.entities.append(Entity("other", "", Statement(line, text)))
        elif written := found["function_name"] or found["variable"]:
            name, kind, body = unquote(written), found["function"] or "variable", None
            if name in self.globals:
                raise IrError(f"`@{written}` is already on line {self.globals[name].statement.line}", line)
            if kind == "define":
                start = _body_start(Statement(line, text))
                text, body = text[:start], Statement(line + text.count("\n", 0, start), text[start + 1 : -1])
            self.globals[name] = Entity(kind, name, Statement(line, _bare(text)), body)
            self.entities.append(self.globals[name])

    def blocks(self, function: str) -> list[IrBlock]:
        if function not in self._blocks:
            body = self.globals[function].body
            assert body is not None
            self._blocks[function] = _blocks_of(body)
        return self._blocks[function]

    def expanded(self, words: Iterable[str]) -> list[str]:
        """With each `#0` replaced by its attributes. To LLVM, one that is not defined has none."""
        groups = self.attribute_groups
        return [each for word in words for each in (groups.get(word, ()) if word.startswith("#") else [word])]

    def function_words(self, name: str) -> list[str]:
        """The words of a function's header, even if it cannot be parsed; for an alias, its function's."""
        if name not in self._function_words:
            self._function_words[name] = []
            kind, _, (_, text), _ = self.globals[name]
            if kind != "variable":
                self._function_words[name] = self.expanded(_words_in(text))
            elif (alias := _ALIAS.search(text)) and unquote(alias[1]) in self.globals:
                self._function_words[name] = self.function_words(unquote(alias[1]))
        return self._function_words[name]

    def parameter_attributes(self, name: str) -> list[tuple[str, ...]]:
        """Empty unless `name` is a function whose header can be read."""
        if name not in self._parameter_attributes:
            line, text = self.globals[name].statement
            try:
                parameters = parse_header(Statement(line, re.sub("^declare", "define", text))).parameters
            except IrError:
                parameters = ()
            self._parameter_attributes[name] = [each.attributes for each in parameters]
        return list(self._parameter_attributes[name])

    def resolved(self, type: IrType) -> IrType:
        """What a named type stands for."""
        if not type.kind.startswith("%"):
            return type
        if type.kind not in self._parsed_types:
            definition = self._types.get(type.kind)
            if definition is None or definition.text == "opaque":
                raise IrError(f"the type `{type}` is {'opaque' if definition else 'not defined'}")
            self._parsed_types[type.kind] = parse_type(definition)
        return self._parsed_types[type.kind]


def _blocks_of(body: Statement) -> list[IrBlock]:
    blocks: list[IrBlock] = []
    for line, text in _statements(body):
        while label := _LABEL.match(text):
            blocks.append(IrBlock(unquote(label[1]), line, []))
            text = text[label.end() :]
        if text and not _ONLY_INFORMS.match(text):
            blocks = blocks or [IrBlock(None, line, [])]
            text = _bare(text)
            text = 'fence syncscope("singlethread") seq_cst' if _BARRIER.fullmatch(text) else text
            blocks[-1].instructions.append(parse_instruction(Statement(line, text)))
    return blocks


def _words_in(text: str) -> list[str]:
    """Spelt as in a header: a group has `alignstack=8` for `alignstack(8)`."""
    return [re.sub(r"^(alignstack)\s*=\s*(\d+)", r"\1(\2)", word) for word in _WORD.findall(text) if word]


def _bare(text: str) -> str:
    return _ATTACHMENT.sub(lambda found: found[1] or "", text).strip() if "!" in text else text.strip()


def _body_start(definition: Statement) -> int:
    depth = start = 0
    for found in _STRUCTURE.finditer(definition.text):
        if found[0] in "([{":
            start = start if depth else found.start()
            depth += 1
        depth -= found[0] in ")]}"
    if definition.text[start] != "{" or definition.text[-1] != "}":
        raise IrError("a function must end with its body's `}`", definition.line)
    return start


def _statements(whole: Statement) -> Iterator[Statement]:
    """A statement ends with its line, unless a bracket is open or the line ends in a comma or `=`."""
    line, text = whole.line, whole.text + "\n"
    start, first_line = 0, line
    opened: list[tuple[str, int]] = []
    for found in _STRUCTURE.finditer(text):
        mark = found[0]
        if mark in "([{":
            opened.append((mark, line))
        elif mark in ")]}":
            bracket, where = opened.pop() if opened else ("", line)
            if bracket + mark not in ("()", "[]", "{}"):
                is_stray = not bracket or (bracket == "{" and not opened)
                problem = f"`{mark}` closes nothing" if is_stray else f"`{bracket}` is not closed"
                raise IrError(problem, line if is_stray else where)
        line += mark.count("\n")
        if mark == "\n" and not opened:
            written = text[start : found.start()].strip()
            if written.endswith((",", "=")) and found.end() < len(text):
                continue
            if written:
                yield Statement(first_line, written)
            start, first_line = found.end(), line
    if opened:
        raise IrError(f"`{opened[-1][0]}` is not closed", opened[-1][1])
