"""The fix "Convert to MIR", for a listing that has been pasted into a `.mir` file."""

import re
from textwrap import indent

from mirls_backend.engine.checked_file import CheckedFile
from mirls_backend.engine.plugins import target_for
from mirls_backend.engine.target_choice import choose_target
from mirls_backend.model import Target
from mirls_backend.options import Options
from mirls_backend.readers.listing.body import quoted
from mirls_backend.readers.listing.file import ListedFunction, header_and_body, translate
from mirls_backend.readers.listing.header import yaml_text
from mirls_backend.source.diagnostics import Diagnostic, QuickFix
from mirls_backend.source.text_edits import TextEdit
from mirls_grammar.listing.index import Dump, index_log
from mirls_grammar.listing.parts import Listing, parse_listing
from mirls_grammar.text import Span, line_around

_LARGEST = 1 << 20
"""Of a longer text, the user will want to choose a dump."""


def with_conversion(file: CheckedFile, diagnostic: Diagnostic, options: Options) -> Diagnostic:
    """Of each function, the last dump is kept."""
    place = max(index for index, offset in enumerate(file.offsets) if offset <= diagnostic.span.start)
    start, text = file.offsets[place], file.documents[place].text
    dumps = index_log([text]).dumps if len(text) <= _LARGEST else []
    listings = {
        d.function or "f": parse_listing(d.span.of(text), d.margin, is_whole=d.is_whole) for d in dumps
    }
    target = _target(file, start, options, listings)
    if target is None or not all(listing.blocks for listing in listings.values()):
        return diagnostic
    functions = [ListedFunction(name, listing, target) for name, listing in listings.items()]
    pasted = _extent(text, dumps, [*listings.values()][-1])
    before = text[: pasted.start]
    if "body:" in before and not re.search(r"(?m)^\s+bb\.\d", before):
        edits = _as_body(text, pasted, functions[-1])
    elif "name:" not in file.text[: start + pasted.start] + file.text[start + pasted.end :]:
        edits = _as_file(file, text, pasted, functions)
    else:
        edits = [TextEdit(pasted, _as_documents(functions, before))]
        edits += (TextEdit(span.shifted(-start), new) for span, new in _definitions(file, functions))
    fix = QuickFix("convert-listing", "Convert to MIR", file.place_edits(tuple(sorted(edits)), start))
    return diagnostic._replace(fixes=(fix,))


def _target(file: CheckedFile, offset: int, options: Options, listings: dict[str, Listing]) -> Target | None:
    part = file.part_at(offset)
    body = "\nbody:\n" + "".join(f"  {line.text}\n" for each in listings.values() for line in each.body())
    tables = part.choice.subtarget or choose_target(part.llvm.tables, options, None, None, [body]).subtarget
    return target_for(tables) if tables and listings else None


def _extent(text: str, dumps: list[Dump], last: Listing) -> Span:
    final = dumps[-1]
    end = (
        final.span.end if final.is_whole else line_around(text, final.span.start + last.body()[-1].start).end
    )
    return Span(dumps[0].start, end)


def _as_file(file: CheckedFile, text: str, pasted: Span, functions: list[ListedFunction]) -> list[TextEdit]:
    if file.module:
        start = file.text.rfind(text)
        own = (TextEdit(span.shifted(-start), new) for span, new in _definitions(file, functions))
        return [TextEdit(pasted, _as_documents(functions, text[: pasted.start])), *own]
    triple = functions[0].target.tables.triple
    run_line = f"# RUN: llc -mtriple={triple} -run-pass=none -verify-machineinstrs -o - %s\n"
    mir = translate(functions, None, "" if file.harness.run_lines else run_line, is_tidy=True).mir.text
    return [
        TextEdit(
            Span(0, len(text)), _as_comments(text[: pasted.start]) + mir + _as_comments(text[pasted.end :])
        )
    ]


def _as_comments(text: str) -> str:
    """What stood around the listing is kept, but for Markdown's fences and YAML's markers."""
    lines = (
        line for line in text.splitlines() if line.strip() and not line.startswith(("```", "---", "..."))
    )
    return "".join(f"{'# ' * (not line.startswith('#'))}{line}\n" for line in lines)


def _as_documents(functions: list[ListedFunction], before: str) -> str:
    documents = []
    for function in functions:
        header, body = header_and_body(function, None, is_tidy=True)
        documents.append(f"---\nname: {yaml_text(function.name)}\n{header.text}body: |\n{body.out.text}")
    return "...\n".join(documents).removeprefix("---\n" * (before.strip() == "---"))


def _definitions(file: CheckedFile, functions: list[ListedFunction]) -> list[TextEdit]:
    """Where a file has IR, llc wants each function in it."""
    module = file.module
    if module is None:
        return []
    content = module.document.content.of(module.text).rstrip()
    margin = re.search(r"(?m)^( +)\S", content)
    missing = (quoted(each.name) for each in functions if each.name not in module.functions)
    lines = "".join(f"\ndefine void @{name}() {{\n  unreachable\n}}" for name in missing)
    end = file.module_offset + module.document.content.start + len(content)
    return [TextEdit(Span(end, end), indent(lines, margin[1] if margin else "  "))] if lines else []


def _as_body(text: str, pasted: Span, function: ListedFunction) -> list[TextEdit]:
    """The header gains the keys that it lacks."""
    header, body = header_and_body(function, None, is_tidy=True)
    entries = re.findall(r"(?m)^((\w+):.*\n(?: .*\n)*)", header.text)
    added = "".join(entry for entry, key in entries if not re.search(rf"(?m)^{key}:", text))
    place = line_around(text, text.rfind("body:", 0, pasted.start)).start
    return [TextEdit(Span(place, place), added), TextEdit(pasted, body.out.text)]
