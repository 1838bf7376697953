"""Offers a machine function for an IR function that has none."""

import re
from functools import lru_cache

from mirls_backend.engine import CheckedFile, Options
from mirls_backend.ide.proposal import Proposal
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.text import Span

_OFFER = Proposal("select-to-mir", "Select to MIR")
_YAML_AROUND_THE_IR = re.compile(r"^(---|\.\.\.|#).*", re.MULTILINE)


def selections_at(analysis: CheckedFile, offset: int, options: Options) -> list[Proposal]:
    part = analysis.part_at(offset)
    module, subtarget = part.module, part.choice.subtarget
    if module is None or subtarget is None or analysis.function_at(offset):
        return []
    start = analysis.text.find(module.text, part.span.start)
    taken = {analysis.documents[index].name for index in part.documents}
    here = (each for each in module.functions.values() if each.definition.touches(offset - start))
    function = next((each for each in here if not each.is_declaration and each.name not in taken), None)
    if function is None:
        return []
    flags = part.choice.flags
    flags = flags._replace(triple=subtarget.triple if flags.march else flags.triple, march="")
    first_line = analysis.position(start)[0] + 1
    document, refusal = _selected(module.text, function.name, options._replace(target=flags), first_line)
    if refusal:
        return [_OFFER._replace(refusal=refusal)]
    end = part.span.end
    edit = TextEdit(Span(end, end), document if analysis.text.endswith("\n", 0, end) else f"\n{document}")
    return [_OFFER._replace(edits=analysis.place_edits((edit,), 0))]


# Editors ask again on every move of the cursor.
@lru_cache(maxsize=4)
def _selected(ir_document: str, name: str, options: Options, first_line: int) -> tuple[str, str]:
    from mirls_backend.selector import DescriptionError, IrError, select_function

    try:
        return select_function(_YAML_AROUND_THE_IR.sub("", ir_document), name, options, first_line), ""
    except IrError as refusal:
        return "", f"line {refusal.line}: {refusal}" if refusal.line else str(refusal)
    except DescriptionError as mistake:
        return "", str(mistake)
