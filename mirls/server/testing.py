"""Runs a test when the user asks."""

import os
import re
from typing import TYPE_CHECKING

from lsprotocol import types
from pygls.uris import to_fs_path

from mirls.batch.files import read_source
from mirls.server.commands import Json
from mirls.server.configuration import configure
from mirls.server.core import Server, command
from mirls.server.diagnostics import publish_soon
from mirls.server.documents import Document
from mirls.server.text import Text
from mirls.server.tools import is_quiet, path_of, tools_for, working
from mirls_backend.source.diagnostics import Diagnostic

if TYPE_CHECKING:
    from mirls.running.testing import Outcome

_PHRASES = {
    "PASS": "passes",
    "FLAKYPASS": "passes, though not at the first try",
    "XFAIL": "fails, as it is expected to",
}
_NEAREST_OUTPUT = re.compile(r"`[^`]*` (?:does not match|matches only later).*? line \d+: `(.*)`")


@command("mirls.runTest")
async def run(server: Server, argument: Json) -> Json:
    from mirls.running.testing import run_test

    document = _open_or_saved(server, str(argument.get("uri")))
    text, path = document.text, path_of(server, document)
    async with working(server, argument, "Running the test"), server.shells.lent() as shell:
        tools = tools_for(server, document)
        outcome = await run_test(shell, tools, path, text.string, document.settings.options)
    summary = f"{os.path.basename(path)} {_phrase(outcome, text)}"
    is_current = document.text is text
    if is_current and server.documents.get(document.uri) is document:
        is_marked = not is_quiet(argument)
        document.test_failures = [_mark(each, text) for each in outcome.diagnostics if is_marked]
        publish_soon(server, document.uri)
    if not is_current:
        summary += " (it has been edited since)"
    if not is_quiet(argument):
        server.tell(summary, types.MessageType.Warning if outcome.diagnostics else types.MessageType.Info)
    return {
        "verdict": outcome.verdict,
        "summary": summary,
        "failures": [_failure(each, text) for each in outcome.diagnostics],
        "output": outcome.log,
    }


def _open_or_saved(server: Server, uri: str) -> Document:
    path = to_fs_path(uri)
    if uri in server.documents or not path:
        return server.document(uri)
    document = Document(uri, 0, Text.of(read_source(path).text, server.encoding))
    configure(server, document)
    return document


def _phrase(outcome: "Outcome", text: Text) -> str:
    for first in outcome.diagnostics:
        return f"fails on line {text.position(first.span.start).line + 1}: {first.message}"
    return _PHRASES.get(outcome.verdict) or f"is skipped: {outcome.log}"


def _words(diagnostic: Diagnostic) -> str:
    return diagnostic.message + (f"\nhelp: {diagnostic.help}" if diagnostic.help else "")


def _mark(diagnostic: Diagnostic, text: Text) -> types.Diagnostic:
    place, error = text.range(diagnostic.span), types.DiagnosticSeverity.Error
    return types.Diagnostic(place, _words(diagnostic), error, diagnostic.rule.name, source="test")


def _failure(diagnostic: Diagnostic, text: Text) -> Json:
    nearest = _NEAREST_OUTPUT.fullmatch(diagnostic.message)
    return {
        "range": text.range(diagnostic.span),
        "rule": diagnostic.rule.name,
        "message": _words(diagnostic),
        "expected": nearest and diagnostic.span.of(text.string),
        "actual": nearest and nearest[1],
    }
