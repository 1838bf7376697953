"""Names and keywords that another LLVM has."""

from itertools import pairwise

from mirls_backend.facets.history import History
from mirls_backend.following.spelt import spelt
from mirls_backend.readers.body import rules
from mirls_backend.rewrites.migration import successors
from mirls_backend.rewrites.migration.releases import Lineage
from mirls_backend.rewrites.migration.successors import NameKind, renames
from mirls_backend.source.diagnostics import Diagnostic, upgrade_by_edits
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.text import Span, line_around

# With the sign that stands before such a name.
_KINDS = {
    rules.UNKNOWN_OPCODE: (successors.OPCODE, ""),
    rules.UNKNOWN_REGISTER: (successors.REGISTER, "$"),
    rules.UNKNOWN_REGISTER_CLASS: (successors.CLASS, ""),
    rules.UNKNOWN_REGISTER_MASK: (successors.MASK, ""),
    rules.UNKNOWN_SUBREGISTER_INDEX: (successors.SUBREGISTER_INDEX, "%subreg."),
    rules.UNKNOWN_NAME: (successors.INTRINSIC, "@"),
}
_GENERIC_RENAMES = {f"G_{count}_ZERO_UNDEF": f"G_{count}_ZERO_POISON" for count in ("CTLZ", "CTTZ")}


def changed_name(diagnostic: Diagnostic, source: SourceMap, lineage: Lineage) -> Diagnostic | None:
    function = source.function
    written = diagnostic.span.of(source.text)
    if diagnostic.rule not in _KINDS:
        return None
    kind, sign = _KINDS[diagnostic.rule]
    name, history = written.removeprefix(sign), History.of(function.target)
    having = [other for other in lineage.others if kind.find(other, name)]
    successor = successor_of(kind, name, lineage, history)
    if not (having or successor or any(kind.find(each, name) for each in lineage.older)):
        return None
    # It is no slip of the keyboard, so a similar name would be a different thing.
    changed = diagnostic._replace(
        message=diagnostic.message.partition("; did you mean")[0],
        help="",
        fixes=(),
        right_in=tuple(other.llvm_version for other in having),
    )
    if successor is None:
        return _replaced(changed, source, history) if kind is successors.OPCODE else changed
    new = written.removesuffix(name) + successor
    return changed._replace(
        message=f"{changed.message}; it is now `{new}`",
        fixes=(upgrade_by_edits(f"Change to `{new}`", TextEdit(diagnostic.span, new)),),
    )


def _replaced(diagnostic: Diagnostic, source: SourceMap, history: History) -> Diagnostic:
    start = diagnostic.span.start
    written = spelt(source.text[start : line_around(source.text, start).end].rstrip(), start)
    inputs = written.explicit if written else []
    new = history.replacement(diagnostic.span.of(source.text), [part.text for part in inputs])
    if not (new and source.function.target.tables.has_opcode(new.split()[0])):
        return diagnostic
    edit = TextEdit(Span(start, inputs[-1].span.end if inputs else diagnostic.span.end), new)
    return diagnostic._replace(fixes=(upgrade_by_edits(f"Change to `{new}`", edit),))


def successor_of(kind: NameKind, name: str, lineage: Lineage, history: History) -> str | None:
    """Follows the name from each release to the next, since it may have changed more than once."""

    def known(name: str) -> str | None:
        if kind is successors.INTRINSIC:
            return name.replace(".experimental.", ".", 1)
        return _GENERIC_RENAMES.get(name) or history.successor(name)

    own = lineage.own
    for old, new in pairwise([*lineage.older, own]):
        if kind.find(old, name) and not kind.find(new, name):
            stated = known(name)
            name = stated if stated and kind.find(new, stated) else renames(kind, old, new).get(name, name)
    if not kind.find(own, name):
        name = known(name) or name
    return name if kind.find(own, name) else None
