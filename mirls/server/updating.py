"""Has the user's update script write a test's checks anew, as one edit."""

import os
from typing import TYPE_CHECKING

from lsprotocol import types

from mirls.errors import UserError
from mirls.server.commands import Json
from mirls.server.core import Server, command
from mirls.server.tools import is_quiet, path_of, resolved, tools_for, working
from mirls.terminal import counted
from mirls_backend.ide.proposal import edits_between

if TYPE_CHECKING:
    from mirls_backend.compare import Change

_TITLE = "Update checks"
_MOST_NAMED = 3


@command("mirls.updateChecks")
async def update(server: Server, argument: Json) -> Json:
    from mirls.running.updating import changes_by_meaning, find_script, update_checks
    from mirls_backend.compare import render

    document = server.document(str(argument.get("uri")))
    text, path = document.text, path_of(server, document)
    async with working(server, argument, "Updating the checks"), server.shells.lent() as shell:
        script = resolved(server, server.settings.update_script, path)
        if os.path.isdir(script):
            script = find_script(os.path.join(script, os.path.basename(path)), text.string)
        updated = await update_checks(shell, tools_for(server, document), path, text.string, script)
        changes = await changes_by_meaning(shell, text.string, updated.text, document.settings.options)
    await server.arrivals.catch_up()
    if document.text is not text or server.documents.get(document.uri) is not document:
        raise UserError("the file changed while its checks were being updated, so it is left as it is")
    edits = edits_between(text.string, updated.text)
    summary = _summary(changes) if edits else "The checks are up to date."
    summary += "".join(f" The script warns: {warning}" for warning in updated.warnings[:1])
    if edits:
        await _apply(server, server.workspace_edit(document, edits))
    if not is_quiet(argument):
        server.tell(summary, types.MessageType.Info)
    return {"summary": summary, "changes": render(changes)}


async def _apply(server: Server, edit: types.WorkspaceEdit) -> None:
    answer = await server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, _TITLE))
    if not answer.applied:
        raise UserError(
            f"the editor did not take the new checks: {answer.failure_reason or 'the file has changed'}"
        )


def _summary(changes: "list[Change]") -> str:
    if not changes:
        return "The checks are written anew, and mean the same."
    functions = [*dict.fromkeys(f"`{change.function}`" for change in changes if change.function)]
    subject = ", ".join(functions) if len(functions) <= _MOST_NAMED else counted(len(functions), "function")
    removed = [line.text for change in changes for line in change.removed]
    added = [line.text for change in changes for line in change.added]
    what = f"{counted(len(removed), 'line')} removed and {len(added):,} added"
    if len(removed) == len(added) == 1:
        what = f"`{removed[0].strip(' ;#')}` is now `{added[0].strip(' ;#')}`"
    return f"Updated the checks{f' of {subject}' if subject else ''}: {what}."
