"""Signature help and formatting."""

from lsprotocol import types

from mirls.server.core import Server, handles
from mirls_backend.ide.formatting import formatting_edits
from mirls_backend.ide.signature import signature_at

_SIGNATURE = "text_document.signature_help.signature_information"


@handles(types.TEXT_DOCUMENT_SIGNATURE_HELP, types.SignatureHelpOptions(trigger_characters=[" ", ","]))
def signature_help(server: Server, params: types.SignatureHelpParams) -> types.SignatureHelp | None:
    document, offset = server.place(params)
    found = signature_at(document.analysis, offset)
    if found is None:
        return None
    formats = f"{_SIGNATURE}.documentation_format"
    has_offsets = server.client_has(f"{_SIGNATURE}.parameter_information.label_offset_support")
    parameters = [
        types.ParameterInformation(
            (span.start, span.end) if has_offsets else span.of(found.label), server.markup(note, formats)
        )
        for span, note in found.parameters
    ]
    summary = server.markup(found.markdown, formats) if found.markdown else None
    # Left out, it would mean the first.
    active = len(parameters) if found.active is None else found.active
    # The signature's own would go out as null, which means none and overrules the other.
    signature = types.SignatureInformation(found.label, summary, parameters, active)
    return types.SignatureHelp([signature], 0, active)


@handles(types.TEXT_DOCUMENT_FORMATTING)
def format_document(server: Server, params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    document = server.document(params.text_document.uri)
    return document.text_edits(formatting_edits(document.text.string))
