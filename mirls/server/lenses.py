"""Code lenses. They only offer commands, so asking for them runs nothing."""

from lsprotocol import types

from mirls.server.core import Server, handles
from mirls.server.protocol import PlainJson
from mirls_backend.ide.pass_output import llc_calls


@handles(types.TEXT_DOCUMENT_CODE_LENS, types.CodeLensOptions(), stops_for_edits=True)
def code_lenses(server: Server, params: types.CodeLensParams) -> PlainJson:
    document = server.document(params.text_document.uri)
    analysis = document.analysis
    if not analysis.harness.scripts:
        return PlainJson([])

    def lens(offset: int, title: str, name: str) -> object:
        position = document.text.plain_position(offset)
        command = {
            "title": title,
            "command": name,
            "arguments": [{"uri": document.uri, "position": position}],
        }
        return {"range": {"start": position, "end": position}, "command": command}

    top = analysis.harness.scripts[0].span.start
    lenses = [lens(top, "Run test", "mirls.runTest")]
    if llc_calls(analysis):
        if analysis.harness.file_checks:
            lenses.append(lens(top, "Update checks", "mirls.updateChecks"))
        lenses += (
            lens(base + each.name_span.start, "Show output", "mirls.showOutput")
            for base, each in zip(analysis.offsets, analysis.documents, strict=True)
            if each.name
        )
    return PlainJson(lenses)
