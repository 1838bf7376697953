"""Which definition each use of a FileCheck variable reads. That may differ from one command to the next."""

from collections.abc import Callable, Collection, Iterable, Iterator

from mirls_grammar.harness.excerpt import Excerpt
from mirls_grammar.harness.file_check.commands import FileCheckCommand
from mirls_grammar.harness.file_check.directives import Directive
from mirls_grammar.harness.file_check.numeric import read_numeric
from mirls_grammar.harness.file_check.patterns import pieces_of
from mirls_grammar.harness.file_check.variables import NAME, Variable
from mirls_grammar.harness.reader import Harness
from mirls_grammar.text import Span

Link = tuple[Variable, Variable | None, FileCheckCommand]
"""A mention, the definition that it reads or is, and the command for which that holds."""


def variables_in(directive: Directive) -> list[Variable]:
    """In the order in which they take effect."""
    return [each for piece in directive.pieces for each in piece.variables] if "[[" in directive.line else []


def given_variables(check: FileCheckCommand) -> Iterator[Variable]:
    """Those of its `-D` flags."""
    for value in check.values("D"):
        if value.text.startswith("#"):
            yield from _placed(read_numeric(value.text.replace("=", ":", 1), 0)[0], value)
        elif name := NAME.match(value.text):
            yield from _placed([Variable(name[0], Span(*name.span()), is_definition=True)], value)


def forbidden_variables(check: FileCheckCommand) -> Iterator[Variable]:
    """Those of its `--implicit-check-not` flags."""
    for value in check.values("implicit-check-not"):
        yield from _placed((each for piece in pieces_of(value.text) for each in piece.variables), value)


def _placed(variables: Iterable[Variable], value: Excerpt) -> Iterator[Variable]:
    return (each._replace(span=value.cut(*each.span).span) for each in variables)


def variable_at(harness: Harness, offset: int) -> Variable | None:
    if directive := harness.directive_at(offset):
        found = variables_in(directive)
    else:
        checks = harness.file_checks
        found = [each for check in checks for each in (*given_variables(check), *forbidden_variables(check))]
    return next((each for each in found if each.span.touches(offset)), None)


def links(
    harness: Harness, names: Collection[str], name_of: Callable[[Variable], str] = lambda each: each.name
) -> list[Link]:
    """Of the variables that have one of those names. `name_of` lets a rename be tried out."""
    read: dict[Directive, list[Variable]] = {}

    def wanted(directive: Directive) -> list[Variable]:
        if not any(name in directive.line for name in names):
            return []
        if directive not in read:
            read[directive] = [each for each in variables_in(directive) if each.name in names]
        return read[directive]

    found: list[Link] = []
    for check in harness.file_checks:
        scope = _Scope(check, name_of)
        own = scope.read(each for each in given_variables(check) if each.name in names)
        for directive in in_matching_order(harness.directives_of(check)):
            own += scope.read(wanted(directive), directive.kind)
        # These patterns are tried between all the directives.
        definitions = [each for each, _, _ in own if each.is_definition]
        for use in (each for each in forbidden_variables(check) if each.name in names):
            alike = [each for each in definitions if scope.key(each) == scope.key(use)]
            own += [(use, each, check) for each in alike] or [(use, None, check)]
        found += own
    return found


def in_force(harness: Harness, check: FileCheckCommand, at: Directive, offset: int) -> list[Variable]:
    """The definitions that a use at `offset` could read, the latest first."""
    scope = _Scope(check, lambda each: each.name)
    scope.read(given_variables(check))
    for directive in in_matching_order(harness.directives_of(check)):
        if directive.line_start == at.line_start:
            scope.read(each for each in variables_in(directive) if each.span.end < offset)
            break
        scope.read(variables_in(directive), directive.kind)
    return sorted(scope.definitions.values(), key=lambda each: each.span, reverse=True)


def in_matching_order(directives: Iterable[Directive]) -> Iterator[Directive]:
    """A `-NOT` is tried only once the match that ends its range is known, and so reads what that defines."""
    waiting: list[Directive] = []
    is_in_group = False
    for directive in directives:
        kind = directive.kind
        if kind == "LABEL" or (is_in_group and kind != "DAG"):
            yield from waiting
            waiting = []
        is_in_group = kind == "DAG"
        if kind == "NOT":
            waiting.append(directive)
            continue
        yield directive
        if kind != "DAG":
            yield from waiting
            waiting = []
    yield from waiting


class _Scope:
    def __init__(self, check: FileCheckCommand, name_of: Callable[[Variable], str]) -> None:
        self._check = check
        self._name_of = name_of
        self._ends_at_labels = check.has("enable-var-scope")
        self.definitions: dict[tuple[str, bool], Variable] = {}

    def key(self, variable: Variable) -> tuple[str, bool]:
        return self._name_of(variable), variable.is_numeric

    def read(self, variables: Iterable[Variable], kind: str = "") -> list[Link]:
        """Of one directive of that kind."""
        found: list[Link] = []
        own: dict[tuple[str, bool], Variable] = {}
        for variable in variables:
            key = self.key(variable)
            if variable.is_definition:
                own[key] = variable
            found.append((variable, own.get(key) or self.definitions.get(key), self._check))
        # A `-NOT` must not match, so what it defines gets no value.
        if kind != "NOT":
            self.definitions |= own
        if kind == "LABEL" and self._ends_at_labels:
            self.definitions = {key: each for key, each in self.definitions.items() if key[0].startswith("$")}
        return found
