"""Holds one instruction against a pattern."""

import re
from collections.abc import Sequence

from mirls_backend.following.spelt import Part, plain
from mirls_backend.replace.forms import PLACEHOLDER, Form, is_rest, name_of, regex_of
from mirls_backend.replace.statements import Statement
from mirls_grammar.harness.file_check.patterns import pieces_of
from mirls_grammar.text import Span

UNSPELT = "{{[^,]+}}"
"""Stands for an operand that a FileCheck line stops short of."""
BEGUN = "{{[^,]*}}"
"""Likewise, if the line ends with the comma before it."""
UNSPELT_LIST = "{{.+}}"
"""Likewise for all its operands, where their number is not known."""


class Differs(Exception):
    """The instruction is not of the pattern's form."""


class Unsure(Exception):
    """A FileCheck line leaves open what the pattern asks about, or what the template changes."""


class Match:
    """Raises one of the two above. `least` is how many explicit operands the file's code gives the opcode."""

    def __init__(self, text: str, pattern: Form, statement: Statement, least: int | None = None) -> None:
        self.statement = statement
        self.values: dict[str, list[str]] = {}
        """What is written for each name, and for each operand that the pattern spells outright."""
        self.repeats: dict[str, list[list[str]]] = {}
        """The further spellings of those that the pattern has more than once."""
        self.results: set[str] = set()
        """The keys of those that are results."""
        self._text = text
        self._is_unsure = False
        self._bind_groups(re.fullmatch(pattern.opcode_regex, statement.opcode.text), statement.opcode)
        self.has_results = pattern.results is None or self._bind_results(pattern.results)
        self.results.update(
            self.values.keys() - {found["name"] for found in PLACEHOLDER.finditer(pattern.opcode)}
        )
        self.has_operands = self._bind_operands(pattern.operands, least)
        """False if there is no telling which is which; likewise `has_results`."""
        self.implicit = [self._implicit(wanted) for wanted in pattern.implicit]
        if not {flag.text for flag in statement.flags}.issuperset(pattern.flags):
            self._refuse(is_sure=statement.results is not None)
        if self._is_unsure:
            raise Unsure

    def _refuse(self, *, is_sure: bool) -> None:
        """A doubt waits, since a later operand may settle that the line is of another form."""
        if is_sure:
            raise Differs
        self._is_unsure = True

    def _bind_results(self, wanted: Sequence[Part]) -> bool:
        results = self.statement.results
        if results is None or (len(results) < len(wanted) and self.statement.check):
            return self._bind_loosely(wanted)
        self._bind(wanted, results)
        return True

    def _bind_operands(self, wanted: Sequence[Part], least: int | None) -> bool:
        statement, parts = self.statement, [*self.statement.operands]
        has_rest = any(map(is_rest, wanted))
        count = max(len(wanted) - has_rest, (least or 0) * has_rest)
        written = [each.span.of(self._text) for each in parts if statement.check]
        is_open = [each != UNSPELT_LIST and bool(re.search(r"\.[*+]", each)) for each in written]
        is_glued = bool(parts) and parts[0].span.start == statement.opcode.span.end
        is_short = len(parts) < count or has_rest
        if is_glued or (is_short and any(is_open[: -1 if statement.is_open_ended else None])):
            return self._bind_loosely(wanted)
        if statement.is_open_ended and has_rest and least is None and not (parts or count):
            parts.append(Part(Span(0, 0), UNSPELT_LIST))
        for place in range(count - len(parts)) if statement.is_open_ended else ():
            parts.append(Part(Span(0, 0), BEGUN if statement.comma and not place else UNSPELT))
        self._bind(wanted, parts)
        return True

    def _bind_loosely(self, wanted: Sequence[Part]) -> bool:
        names = [*map(name_of, wanted)]
        if None in names or any(name in self.values or names.count(name) > 1 for name in filter(None, names)):
            self._refuse(is_sure=False)
        return False

    def _bind(self, wanted: Sequence[Part], parts: Sequence[Part]) -> None:
        surplus, has_rest = len(parts) - len(wanted), any(map(is_rest, wanted))
        if surplus < -1 or (surplus and not has_rest):
            raise Differs
        place = 0
        for each in wanted:
            taken = parts[place : place + 1 + surplus * is_rest(each)]
            place += len(taken)
            if (name := name_of(each)) is None:
                self._hold_to(each, taken[0])
            elif name:
                self._keep(name, [part.span.of(self._text) or part.text for part in taken])

    def _keep(self, name: str, written: list[str]) -> None:
        if self.values.setdefault(name, written) is written:
            return
        self.repeats.setdefault(name, []).append(written)
        first, second = ([*map(_identity, each)] for each in (self.values[name], written))
        has_regex = "{{" in "".join(first + second)
        if first != second or has_regex:
            self._refuse(is_sure=not has_regex)

    def _hold_to(self, wanted: Part, part: Part) -> None:
        """Flags that the pattern leaves out do not count."""
        is_spelt = "\ue000" not in part.text and part.span.end > 0
        if "{" in wanted.text:
            found = re.fullmatch(rf"(?:[a-z-]+\s+)*?{regex_of(wanted.text, '.+?')}", part.text)
            if found and part.span.end:
                self._bind_groups(found, part)
            else:
                self._refuse(is_sure=is_spelt)
        elif is_spelt and _holds(wanted, part):
            self._keep(wanted.text, [part.text])
        else:
            # A variable is the name of a register, and neither a number nor a physical register.
            is_virtual = bool(re.match(r"([a-z-]+ )*(%|\[\[\w+:%)", part.span.of(self._text)))
            self._refuse(is_sure=is_spelt or (is_virtual and not wanted.text.startswith("%")))

    def _bind_groups(self, found: re.Match[str] | None, part: Part) -> None:
        if found is None:
            raise Differs
        for group in found.groupdict():
            self._keep(group[1:], [Span(*found.span(group)).shifted(part.span.start).of(self._text)])

    def _implicit(self, wanted: Part) -> Part | None:
        found = next((each for each in self.statement.others if _holds(wanted, each)), None)
        if found is None:
            self._refuse(is_sure=self.statement.check is None)
        return found


def _holds(wanted: Part, part: Part) -> bool:
    if not (wanted.register and part.register):
        return plain(wanted) == plain(part)
    (flags, _, rest), (own_flags, _, own_rest) = (
        each.text.rpartition(each.register) for each in (wanted, part)
    )
    is_same_part = re.findall(r"^\.\w+", rest) == re.findall(r"^\.\w+", own_rest)
    is_same = wanted.register == part.register and is_same_part and own_rest.startswith(rest)
    return is_same and set(flags.split()) <= set(own_flags.split())


def as_use(written: str) -> str:
    """With each variable that it defines only named."""
    return "".join(
        f"[[{piece.variables[0].name}]]" if piece.kind == "definition" and piece.variables else piece.text
        for piece in pieces_of(written)
    )


def _identity(written: str) -> str:
    """What two mentions of one register have in common."""
    return re.sub(
        r"^([a-z-]+\s+)+(?=[%$\[{])|(?<=[\w\]]):\w+(\(.*\))?$|(?<=[\d\]])\(.*\)$", "", as_use(written)
    )
