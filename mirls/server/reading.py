"""Hovers and inlay hints."""

from collections.abc import Iterable

from lsprotocol import types

from mirls.server.core import Server, handles
from mirls.server.documents import Document
from mirls.server.interruption import pause
from mirls.server.protocol import PlainJson
from mirls_backend.ide.harness.hover import harness_hover
from mirls_backend.ide.hover import Hover, hover
from mirls_backend.ide.inlay_hints import InlayHint, inlay_hints

_ROLE = {"kind": types.InlayHintKind.Parameter.value, "paddingRight": True}
_MEANING = {"kind": types.InlayHintKind.Type.value, "paddingLeft": True}


@handles(types.TEXT_DOCUMENT_HOVER)
def describe(server: Server, params: types.HoverParams) -> types.Hover | None:
    document, offset = server.place(params)
    found = harness_hover(document.analysis, offset) or hover(document.analysis, offset)
    return converted_hover(server, document, found)


def converted_hover(server: Server, document: Document, found: Hover | None) -> types.Hover | None:
    if found is None:
        return None
    contents = server.markup(found.markdown, "text_document.hover.content_format")
    return types.Hover(contents, document.text.range(found.span))


@handles(types.TEXT_DOCUMENT_INLAY_HINT, stops_for_edits=True)
def hints(server: Server, params: types.InlayHintParams) -> PlainJson:
    document = server.document(params.text_document.uri)
    return converted_hints(document, inlay_hints(document.analysis, document.text.span(params.range), pause))


def converted_hints(document: Document, hints: Iterable[InlayHint]) -> PlainJson:
    found = []
    for offset, label, is_role in hints:
        position = document.text.plain_position(offset)
        found.append({"position": position, "label": label, **(_ROLE if is_role else _MEANING)})
    return PlainJson(found)
