"""Structural search and replacement, in a document or throughout the workspace."""

import asyncio
import os
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.uris import from_fs_path, to_fs_path

from mirls.batch.tasks import Task, plan_tasks
from mirls.errors import UserError
from mirls.server.commands import Json
from mirls.server.core import Server, command
from mirls.server.text import Text
from mirls.server.tools import is_quiet, path_of
from mirls.settings import Settings
from mirls_backend.source.text_edits import apply_edits
from mirls_grammar.text import Span, line_around

if TYPE_CHECKING:
    from mirls_backend.replace import Form


class _File(NamedTuple):
    uri: str
    version: int | None
    """None if it was read from the disk."""
    path: str
    text: Text
    settings: Settings


@command("mirls.find")
async def find(server: Server, argument: Json) -> Json:
    from mirls.replacing import forms_of, has_bodies
    from mirls_backend.replace import found_in

    pattern, _ = forms_of(_string(argument, "pattern"))
    matches = [
        _place(
            file.uri, file.text, span, line_around(file.text.string, span.start).of(file.text.string).strip()
        )
        async for file in _files(server, argument, pattern)
        for span in found_in(file.text.string, pattern, has_bodies=has_bodies(file.path))
    ]
    return {"matches": matches}


@command("mirls.replace")
async def replace(server: Server, argument: Json) -> Json:
    from mirls.replacing import forms_of, has_bodies, new_errors, summary_of
    from mirls_backend.replace import replaced_in

    pattern, template = forms_of(_string(argument, "pattern"), _string(argument, "template"))
    changes, errors, notes, instructions, checks = [], [], [], 0, 0
    async for uri, version, path, text, settings in _files(server, argument, pattern):
        found = replaced_in(text.string, pattern, template, has_bodies=has_bodies(path))
        instructions, checks = instructions + found.instructions, checks + found.checks
        notes += [f"{os.path.basename(path)}: {found.note}"] if found.note else []
        if found.edits:
            edits = [
                types.TextEdit(text.range(span), new)
                for span, new in sorted(found.edits, key=lambda e: e.span)
            ]
            identifier = types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=version)
            changes.append(types.TextDocumentEdit(identifier, edits))
        if found.instructions:
            after = Text.of(apply_edits(text.string, found.edits), server.encoding)
            _, findings = new_errors(text.string, after.string, settings)
            errors += [_place(uri, after, each.diagnostic.span, each.diagnostic.message) for each in findings]
    summary = summary_of("Changed", instructions, checks, len(changes), len(errors))
    if not is_quiet(argument):
        await _apply(server, changes)
        server.tell(" ".join([summary, *notes]), types.MessageType.Info)
    return {"changes": changes, "summary": summary, "errors": errors, "notes": notes}


async def _apply(server: Server, changes: list[types.TextDocumentEdit]) -> None:
    edit = types.WorkspaceEdit(document_changes=changes)
    if not server.client_has("workspace.workspace_edit.document_changes"):
        plain = {
            each.text_document.uri: [e for e in each.edits if isinstance(e, types.TextEdit)]
            for each in changes
        }
        edit = types.WorkspaceEdit(changes=plain)
    if changes:
        answer = await server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, "Replace"))
        if not answer.applied:
            raise UserError(
                f"the editor did not take the changes: {answer.failure_reason or 'a file has changed'}"
            )


def _string(argument: Json, key: str) -> str:
    if not isinstance(value := argument.get(key), str):
        raise JsonRpcInvalidParams(f"`{key}` must be a string")
    return value


def _place(uri: str, text: Text, span: Span, words: str) -> Json:
    return {"uri": uri, "range": text.plain_range(span), "text": words}


async def _files(server: Server, argument: Json, pattern: "Form") -> AsyncIterator[_File]:
    """An open document counts with its unsaved text. Other messages are handled between files."""
    own, scope = server.document(str(argument.get("uri"))), argument.get("scope", "file")
    if scope not in ("file", "workspace"):
        raise JsonRpcInvalidParams("`scope` must be `file` or `workspace`")
    if scope == "file":
        yield _File(own.uri, own.version, path_of(server, own), own.text, own.settings)
        return
    async with server.showing_progress("Searching the workspace"):
        documents = [each for each in server.documents.values() if not each.is_log and to_fs_path(each.uri)]
        opened = {os.path.realpath(path_of(server, each)): each for each in documents}
        for task in await asyncio.to_thread(_candidates, server.roots, pattern, set(opened)):
            await asyncio.sleep(0)
            if document := opened.get(os.path.realpath(task.path)):
                yield _File(document.uri, document.version, task.path, document.text, document.settings)
            else:
                text = Text.of(task.read().text, server.encoding)
                yield _File(from_fs_path(task.path) or "", None, task.path, text, task.settings)


def _candidates(roots: list[str], pattern: "Form", opened: set[str]) -> list[Task]:
    from mirls.replacing import SUFFIXES, may_match

    if not roots:
        raise UserError("no folder is open, so there is no workspace to search")
    tasks, problems = plan_tasks(roots, "", SUFFIXES)
    if problems:
        raise UserError(problems[0])
    return [task for task in tasks if os.path.realpath(task.path) in opened or may_match(task.path, pattern)]
