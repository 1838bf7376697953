"""What takes the place of the usual handlers in a log. Only the dump that a request is about is analysed."""

from typing import Any

from lsprotocol import types

from mirls.server import commands, navigation, reading
from mirls.server.commands import Json, offset_in
from mirls.server.core import Server, in_logs
from mirls.server.interruption import pause
from mirls.server.logs.document import LogDocument, log_at
from mirls.server.pictures.frames import frame_of
from mirls.server.pictures.registers import registers_of
from mirls.server.pictures.subject import Subject
from mirls.server.protocol import PlainJson
from mirls_backend.engine import Engine
from mirls_backend.ide import tablegen
from mirls_backend.ide.logs.cursor import ListingCursor, cursor_in
from mirls_backend.ide.logs.hints import log_hints
from mirls_backend.ide.logs.hover import log_hover
from mirls_backend.ide.logs.navigation import definitions, occurrences
from mirls_backend.ide.logs.outline import log_folds, log_outline
from mirls_backend.ide.outline import Fold
from mirls_backend.pipeline import Step
from mirls_grammar.text import Span, line_around

_MOST_FOLDS = 5000


def _cursor(server: Server, params: Any) -> tuple[LogDocument, ListingCursor | None]:
    document = log_at(server, params.text_document.uri)
    return document, cursor_in(document.views, document.text.offset(params.position), pause)


@in_logs(types.TEXT_DOCUMENT_HOVER)
def describe(server: Server, params: types.HoverParams) -> types.Hover | None:
    document = log_at(server, params.text_document.uri)
    found = log_hover(document.views, document.text.string, document.text.offset(params.position), pause)
    return reading.converted_hover(server, document, found)


@in_logs(types.TEXT_DOCUMENT_INLAY_HINT)
def hints(server: Server, params: types.InlayHintParams) -> PlainJson:
    document = log_at(server, params.text_document.uri)
    return reading.converted_hints(
        document, log_hints(document.views, document.text.span(params.range), pause)
    )


@in_logs(types.TEXT_DOCUMENT_DEFINITION)
async def definition(server: Server, params: types.DefinitionParams) -> list[types.Location]:
    document, cursor = _cursor(server, params)
    if cursor is None:
        return []
    record = tablegen.record_at(cursor.analysis, cursor.base + cursor.offset)
    return await navigation.with_places_of_record(
        server, record, [*map(document.location, definitions(cursor))]
    )


@in_logs(types.TEXT_DOCUMENT_REFERENCES)
def references(server: Server, params: types.ReferenceParams) -> list[types.Location]:
    document, cursor = _cursor(server, params)
    return navigation.as_references(document, occurrences(cursor) if cursor else [], params.context)


@in_logs(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
def highlights(server: Server, params: types.DocumentHighlightParams) -> list[types.DocumentHighlight]:
    document, cursor = _cursor(server, params)
    return navigation.as_highlights(document, occurrences(cursor) if cursor else [])


@in_logs(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def document_symbols(server: Server, params: types.DocumentSymbolParams) -> PlainJson:
    document = log_at(server, params.text_document.uri)
    return navigation.as_symbols(server, document, log_outline(document.log, document.text.string))


@in_logs(types.TEXT_DOCUMENT_FOLDING_RANGE)
def folding_ranges(server: Server, params: types.FoldingRangeParams) -> PlainJson:
    document = log_at(server, params.text_document.uri)
    limit = server.client_has("text_document.folding_range.range_limit") or _MOST_FOLDS
    return navigation.as_folds(document, map(Fold, log_folds(document.log, document.text.string, limit)))


def _step(document: LogDocument, argument: Json) -> Step | None:
    """With no position, the first."""
    offset = offset_in(document, argument)
    return next(iter(document.log.steps), None) if offset is None else document.log.step_at(offset)


def _subject(server: Server, argument: Json) -> Subject | None:
    document = log_at(server, argument.get("uri"))
    step, text = _step(document, argument), document.text.string
    view = step and document.views.of(step, pause)
    if not (step and view and view.checked.functions):
        return None
    line = line_around(text, offset_in(document, argument) or 0)
    here = view.to_mir(line.shifted(-step.dump.span.start))
    nowhere = Span(step.dump.span.start, step.dump.span.start)
    return Subject(
        document,
        view.checked.functions[0],
        here.end if here else 0,
        lambda span: view.in_log(span) or nowhere,
        document.log.label(step),
    )


@in_logs("mirls.controlFlowGraph")
def control_flow_graph(server: Server, argument: Json) -> Json | None:
    if (subject := _subject(server, argument)) is None:
        return None
    return commands.graph_of(subject.document, subject.placed, subject.offset, subject.own) | subject.heading


@in_logs("mirls.liveRanges")
def live_ranges(server: Server, argument: Json) -> PlainJson | None:
    subject = _subject(server, argument)
    return subject and registers_of(subject, argument)


@in_logs("mirls.frame")
def frame(server: Server, argument: Json) -> PlainJson | None:
    subject = _subject(server, argument)
    return subject and frame_of(subject, argument)


@in_logs("mirls.target")
def target(server: Server, argument: Json) -> Json:
    document = log_at(server, argument.get("uri"))
    views, options = document.views, document.settings.options
    step = _step(document, argument) or next(iter(document.log.steps), None)
    if step is None:
        return commands.status_of(document, Engine(options).analyze(""), 0)
    checked, module = views.of(step, pause).checked, views.module_of(step)
    status = commands.status_of(document, checked, next((offset for offset, _ in checked.functions), 0))
    if views.guess.is_target_guessed:
        status |= {"origin": "guess" if status["target"] else "unknown", "cpu": options.target.cpu}
    elif not options.target.triple:
        status["origin"] = "ir" if module and module.triple else "settings"
    if not (options.llvm_version or options.checkout):
        reason = f"The version is {status['llvmVersion']}, which fits the log's passes and opcodes best."
        status |= {"llvmOrigin": "file", "llvmReason": reason}
    return status


@in_logs("mirls.chooseTarget")
def choose_target(server: Server, argument: Json) -> Json:
    commands.take_choice(server, argument)
    return dict(target.run(server, argument))
