"""Hovers and inlay hints."""

from lsprotocol import types

from mirls.server.core import Server, handles
from mirls_backend.ide.hover import hover
from mirls_backend.ide.inlay_hints import inlay_hints


@handles(types.TEXT_DOCUMENT_HOVER)
def describe(server: Server, params: types.HoverParams) -> types.Hover | None:
    document, offset = server.place(params)
    found = hover(document.analysis, offset)
    if found is None:
        return None
    contents = server.markup(found.markdown, "text_document.hover.content_format")
    return types.Hover(contents, document.text.range(found.span))


@handles(types.TEXT_DOCUMENT_INLAY_HINT, stops_for_edits=True)
def hints(server: Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    document = server.document(params.text_document.uri)
    return [
        types.InlayHint(
            document.text.position(offset),
            text,
            types.InlayHintKind.Parameter if is_role else types.InlayHintKind.Type,
            padding_left=not is_role,
            padding_right=is_role,
        )
        for offset, text, is_role in inlay_hints(document.analysis, document.text.span(params.range))
    ]
