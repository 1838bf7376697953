"""Names and keywords that another LLVM has."""

from itertools import pairwise

from mirls_backend.facets.history import History
from mirls_backend.readers.body import rules
from mirls_backend.rewrites.migration import successors
from mirls_backend.rewrites.migration.releases import other_releases
from mirls_backend.rewrites.migration.successors import NameKind, renames
from mirls_backend.source.diagnostics import Diagnostic, upgrade_by_edits
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import TextEdit
from mirls_backend.tables import Subtarget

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


def changed_name(diagnostic: Diagnostic, source: SourceMap) -> Diagnostic | None:
    function = source.function
    written, own = diagnostic.span.of(source.text), function.target.tables
    if diagnostic.rule not in _KINDS:
        return None
    kind, sign = _KINDS[diagnostic.rule]
    name, history = written.removeprefix(sign), History.of(function.target)
    having = [other for other in other_releases(own) if kind.find(other, name)]
    successor = successor_of(kind, name, own, history)
    if not (having or successor):
        return None
    # It is no slip of the keyboard, so a similar name would be a different thing.
    changed = diagnostic._replace(
        message=diagnostic.message.partition("; did you mean")[0],
        help="",
        fixes=(),
        right_in=tuple(other.llvm_version for other in having),
    )
    if successor is None:
        return changed
    new, doubt = written.removesuffix(name) + successor, history.doubt_about(name, function)
    return changed._replace(
        message=f"{changed.message}; it is now `{new}`",
        help=doubt,
        fixes=(upgrade_by_edits(f"Change to `{new}`", TextEdit(diagnostic.span, new), is_certain=not doubt),),
    )


def successor_of(kind: NameKind, name: str, own: Subtarget, history: History) -> str | None:
    """Follows the name from each release to the next, since it may have changed more than once."""
    known = {**_GENERIC_RENAMES, **history.renames}
    older = [other for other in other_releases(own) if other.llvm_version < own.llvm_version]
    for old, new in pairwise([*older, own]):
        if kind.find(old, name) and not kind.find(new, name):
            name = known.get(name) or renames(kind, old, new).get(name, name)
    if not kind.find(own, name):
        name = known.get(name, name)
    return name if kind.find(own, name) else None
