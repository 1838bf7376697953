"""Gives a line of a body, or a FileCheck pattern, an opcode's new operands."""

from difflib import SequenceMatcher

from mirls_backend.following.spelt import Spelt
from mirls_backend.rewrites.migration.forms import FormChange, TiedInput
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.text import Span

_END_OF_PATTERN = "{{$}}"


def reshaping_edits(instruction: Spelt, change: FormChange, result_count: int, text: str) -> list[TextEdit]:
    """None at all if the line does not spell what they need. Its spans are in `text`."""
    inputs = instruction.operands[: len(instruction.explicit)]
    spans = [
        Span(
            part.span.start, part.span.start + len(part.span.of(text).removesuffix(_END_OF_PATTERN).rstrip())
        )
        for part in inputs
    ]
    kept = sum(isinstance(each, int) for each in change.sources)
    if len(inputs) != kept + len(change.dropped) - result_count or [*inputs] != instruction.explicit:
        return []
    old, new = [span.of(text) for span in spans], []
    for source in change.sources[result_count:]:
        if isinstance(source, TiedInput):
            result = instruction.results[source.result : source.result + 1]
            if not result or not result[0].register or f"{result[0].register}." in result[0].text:
                return []
            new.append(f"undef {result[0].register}")
        else:
            new.append(old[source - result_count] if isinstance(source, int) else source)
    has_more = len(instruction.operands) > len(inputs)
    edits = []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        written = ", ".join(new[new_start:new_end])
        if tag == "replace":
            edits.append(TextEdit(Span(spans[start].start, spans[end - 1].end), written))
        elif tag != "equal" and start:
            span = Span(spans[start - 1].end, spans[end - 1].end)
            edits.append(TextEdit(span, written and f", {written}"))
        elif tag != "equal" and (end < len(inputs) or has_more):
            span = Span(instruction.operands[0].span.start, instruction.operands[end].span.start)
            edits.append(TextEdit(span, written and f"{written}, "))
        elif tag != "equal":
            after = instruction.opcode.span.end
            edits.append(TextEdit(Span(after, spans[-1].end if spans else after), written and f" {written}"))
    return edits
