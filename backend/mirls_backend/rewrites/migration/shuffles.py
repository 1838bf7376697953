"""`G_SHUFFLE_VECTOR` once took and gave scalars, as vectors of one lane."""

from mirls_backend.following.spelt import spelt
from mirls_backend.model import Instruction
from mirls_backend.model.changes import Replace
from mirls_backend.model.findings import Fix, upgrade
from mirls_backend.source.map import SourceMap
from mirls_backend.tables.versions import SHUFFLE_NEEDS_VECTORS_SINCE
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

_MASK = lazy_pattern(r"shufflemask\s*\(((?:\s*(?:\d{1,6}|undef)\s*,?)+)\)")


def without_scalar_shuffle(source: SourceMap, instruction: Instruction) -> Fix | None:
    function, span = source.function, source.span(instruction)
    is_refused = function.target.tables.llvm_version >= SHUFFLE_NEEDS_VECTORS_SINCE
    is_shuffle = is_refused and instruction.opcode.name == "G_SHUFFLE_VECTOR"
    written = spelt(span.of(source.text), span.start) if is_shuffle else None
    if not written or len(written.results) != 1 or len(written.explicit) != 3:
        return None
    *inputs, last = written.explicit
    virtuals = (function.virtuals.get(part.register) for part in (*written.results, *inputs))
    (result, first, second), mask = (each and each.type for each in virtuals), _MASK.fullmatch(last.text)
    if not (mask and result and first) or first != second or result.element != first.element:
        return None
    lanes = [None if "undef" in each else int(each) for each in mask[1].split(",") if each.strip()]
    width = first.lanes or 1
    is_valid = len(lanes) == (result.lanes or 1) and all((lane or 0) < 2 * width for lane in lanes)
    if not is_valid or (result.lanes and first.lanes):
        return None
    # Any value will do for a lane that is `undef`.
    chosen = [inputs[(lane or 0) // width].register for lane in lanes]
    if result.lanes:
        new = f"G_BUILD_VECTOR {', '.join(chosen)}"
    elif lanes[0] is None:
        new = "G_IMPLICIT_DEF"
    else:
        new = (
            f"G_EXTRACT {chosen[0]}, {lanes[0] % width * result.bits}" if first.lanes else f"COPY {chosen[0]}"
        )
    return upgrade(f"Change to `{new}`", Replace(Span(written.opcode.span.start, last.span.end), new))
