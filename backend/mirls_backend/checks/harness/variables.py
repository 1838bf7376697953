"""FileCheck variables that are undefined, or defined in two ways."""

from collections.abc import Iterator, Sequence

from mirls_backend.checks.harness.rules import FILE_CHECK_SYNTAX, UNDEFINED_VARIABLE
from mirls_backend.checks.harness.subject import spelling_fixes
from mirls_backend.model.spelling import one_of, similar_names
from mirls_backend.source.diagnostics import Diagnostic
from mirls_grammar.harness.file_check.commands import FileCheckCommand
from mirls_grammar.harness.file_check.directives import Directive
from mirls_grammar.harness.file_check.finding import DirectiveList
from mirls_grammar.harness.file_check.patterns import Piece, definition_block, distinct_blocks
from mirls_grammar.harness.file_check.variables import Variable

_MOST_SUGGESTIONS = 20


def variable_problems(checks: Sequence[FileCheckCommand], found: DirectiveList) -> Iterator[Diagnostic]:
    """Under each of these commands."""
    is_plain = _is_plainly_right(found)
    settings = {
        (tuple(each.text for each in check.values("D")), check.has("enable-var-scope")) for check in checks
    }
    for given, is_scoped in sorted(settings):
        if given or is_scoped or not is_plain:
            yield from _Walk(given, is_scoped=is_scoped).problems(found.directives)


def _is_plainly_right(found: DirectiveList) -> bool:
    """Most tests have only string variables, each defined by a match before its first use."""
    defined = set()
    for block in found.blocks:
        if block.problem:
            return False
        for name, _, is_definition, is_numeric, _ in block.variables:
            if is_numeric or not (is_definition or name in defined):
                return False
            defined.add(name)
    idle_heads = {head for head in found.heads if head.kind == "NOT" or head.is_literal}
    idle = (
        [line for _, line, head in found.directives if head in idle_heads] if defined and idle_heads else []
    )
    return not any(block.kind == "definition" for block in distinct_blocks("\n".join(idle)))


class _Walk:
    def __init__(self, given: Sequence[str], *, is_scoped: bool) -> None:
        self._is_scoped = is_scoped
        self._with_value: dict[str, bool] = {}
        """Whether each is numeric."""
        self._formats: dict[str, str] = {}
        """Of each numeric variable that has been named."""
        self._strings: set[str] = set()
        self._reported: set[str] = set()
        for text in given:
            for _ in self._take(definition_block(text), set(), is_matched=True):
                pass

    def problems(self, directives: Sequence[Directive]) -> Iterator[Diagnostic]:
        # A `-NOT` is tried only when the match after it is known, so it may use what that defines.
        waiting: list[Variable] = []
        for directive in directives:
            is_negative = directive.kind == "NOT"
            own: set[str] = set()
            for piece in directive.pieces if "[[" in directive.line else ():
                uses = [each for each in piece.variables if not (each.is_definition or piece.problem)]
                if is_negative:
                    waiting += (each for each in uses if each.name not in own)
                elif directive.kind != "LABEL":
                    yield from self._undefined(uses)
                yield from self._take(piece, own, is_matched=not is_negative)
            if directive.kind not in ("NOT", "DAG"):
                yield from self._undefined(waiting)
                waiting = []
            if directive.kind == "LABEL" and self._is_scoped:
                self._with_value = {
                    name: kind for name, kind in self._with_value.items() if name.startswith("$")
                }
        yield from self._undefined(waiting)

    def _take(self, piece: Piece, own: set[str], *, is_matched: bool) -> Iterator[Diagnostic]:
        """`own` are the names that the line has brought in so far."""
        stated = next((each.format for each in piece.variables if each.format.strip("%")), "")
        inherited = ""
        for variable in piece.variables:
            name, message = variable.name, ""
            if variable.is_numeric and not variable.is_definition:
                if name in own:
                    message = f"`{name}` is a number, and cannot be used in the line that defines it"
                inherited = inherited or self._formats.get(name, "")
                self._formats.setdefault(name, "%u")
            elif variable.is_definition:
                if not (variable.is_numeric and name in self._formats):
                    own.add(name)
                message = self._clash(variable, stated or inherited or "%u")
                if is_matched:
                    self._with_value[name] = variable.is_numeric
            if message and not piece.problem:
                yield Diagnostic(FILE_CHECK_SYNTAX, variable.span, message)

    def _clash(self, variable: Variable, number_format: str) -> str:
        name = variable.name
        if not variable.is_numeric:
            self._strings.add(name)
            return f"`{name}` is already a numeric variable" if name in self._formats else ""
        if name in self._strings:
            return f"`{name}` is already a string variable"
        earlier = self._formats.setdefault(name, number_format)
        return f"`{name}` already has the format `{earlier}`" if earlier != number_format else ""

    def _undefined(self, uses: Sequence[Variable]) -> Iterator[Diagnostic]:
        for name, span, _, is_numeric, _ in uses:
            if self._with_value.get(name) == is_numeric or name in self._reported:
                continue
            self._reported.add(name)
            if name in self._with_value:
                right = f"[[{name}]]" if is_numeric else f"[[#{name}]]"
                message = f"`{name}` is a {'string' if is_numeric else 'numeric'} variable; write `{right}`"
                yield Diagnostic(UNDEFINED_VARIABLE, span, message)
                continue
            known = [each for each, kind in self._with_value.items() if kind == is_numeric]
            meant = similar_names(name, known) if len(self._reported) <= _MOST_SUGGESTIONS else []
            message = f"nothing defines `{name}` before this" + (
                f"; did you mean {one_of(meant)}?" if meant else ""
            )
            advice = ""
            if name in self._strings:
                advice = "a label has ended it" if self._is_scoped else "a `-NOT` defines nothing"
            yield Diagnostic(UNDEFINED_VARIABLE, span, message, advice, fixes=spelling_fixes(span, meant))
