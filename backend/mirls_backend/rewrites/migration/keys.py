"""Values in the header whose form has changed. Renamed keys are in the schema."""

from mirls_backend.readers.header.rules import INVALID_VALUE
from mirls_backend.source.diagnostics import Diagnostic, upgrade_by_edits
from mirls_backend.source.map import SourceMap
from mirls_backend.source.text_edits import TextEdit
from mirls_backend.tables.versions import SAVE_POINTS_ARE_LISTS_SINCE
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import line_around

_KEY_BEFORE = lazy_pattern(r"([\w-]+)['\"]?[ \t]*:[ \t]*['\"]?$")
_BLOCK = lazy_pattern(r"%bb\.[\w.$-]+")


def reshaped_value(diagnostic: Diagnostic, source: SourceMap) -> Diagnostic | None:
    function = source.function
    if diagnostic.rule is not INVALID_VALUE:
        return None
    text, span = source.text, diagnostic.span
    key = _KEY_BEFORE.search(text, max(line_around(text, span.start).start, span.start - 80), span.start)
    name, value = key[1] if key else "", span.of(text).strip("'\"")
    has_lists = function.target.tables.llvm_version >= SAVE_POINTS_ARE_LISTS_SINCE
    if name in ("savePoint", "restorePoint") and has_lists and (not value or _BLOCK.fullmatch(value)):
        new = f"[ {{ point: '{value}' }} ]" if value else "[]"
        message = f"`{name}` is a list since LLVM {SAVE_POINTS_ARE_LISTS_SINCE}: write `{new}`"
    elif name == "stack-id" and value == "0":
        new, message = "default", "stacks had numbers in old LLVM releases; stack 0 is now `default`"
    else:
        return None
    fix = upgrade_by_edits(f"Change to `{new}`", TextEdit(span, new))
    return diagnostic._replace(message=message, help="", fixes=(fix,))
