"""Hovers and inlay hints."""

from lsprotocol import types

from mirls.server.core import Server, handles
from mirls.server.interruption import pause
from mirls.server.protocol import PlainJson
from mirls_backend.ide.harness.hover import harness_hover
from mirls_backend.ide.hover import hover
from mirls_backend.ide.inlay_hints import inlay_hints

_ROLE = {"kind": types.InlayHintKind.Parameter.value, "paddingRight": True}
_MEANING = {"kind": types.InlayHintKind.Type.value, "paddingLeft": True}


@handles(types.TEXT_DOCUMENT_HOVER)
def describe(server: Server, params: types.HoverParams) -> types.Hover | None:
    document, offset = server.place(params)
    found = harness_hover(document.analysis, offset) or hover(document.analysis, offset)
    if found is None:
        return None
    contents = server.markup(found.markdown, "text_document.hover.content_format")
    return types.Hover(contents, document.text.range(found.span))


@handles(types.TEXT_DOCUMENT_INLAY_HINT, stops_for_edits=True)
def hints(server: Server, params: types.InlayHintParams) -> PlainJson:
    document, found = server.document(params.text_document.uri), []
    for offset, label, is_role in inlay_hints(document.analysis, document.text.span(params.range), pause):
        line, character = document.text.line_and_character(offset)
        position = {"line": line, "character": character}
        found.append({"position": position, "label": label, **(_ROLE if is_role else _MEANING)})
    return PlainJson(found)
