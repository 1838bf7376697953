"""Shows what a test's passes make of one function."""

import asyncio
import difflib
import hashlib
import os
from typing import TYPE_CHECKING

from pygls.exceptions import JsonRpcInvalidParams

from mirls.errors import UserError
from mirls.server.commands import Json, place_in
from mirls.server.core import Server, command
from mirls.server.documents import Document
from mirls.server.text import Text
from mirls.server.tools import is_quiet, path_of, show_text, tools_for, working
from mirls_backend.engine import CheckedFile
from mirls_backend.ide import pass_output
from mirls_backend.ide.pass_output import Variant

if TYPE_CHECKING:
    from mirls.running.testing import LlcOutput

_MOST_QUOTED_LINES = 500


@command("mirls.listRunLines")
def list_run_lines(server: Server, argument: Json) -> list[Json]:
    document = server.document(str(argument.get("uri")))
    return [
        {"range": document.text.range(call.script.span), "title": pass_output.title_of(call)}
        for call in pass_output.llc_calls(document.analysis)
    ]


@command("mirls.showOutput")
async def show_output(server: Server, argument: Json) -> Json:
    document, offset = place_in(server, argument)
    analysis, text = document.analysis, document.text
    consent = hashlib.sha256(pass_output.harmful_part(analysis).encode(errors="replace")).hexdigest()
    if argument.get("following", consent) != consent:
        raise UserError("the commands have changed; ask for the output again to run them")
    calls = pass_output.llc_calls(analysis)
    here = (index for index, call in enumerate(calls) if _is_on(call.script.span, offset, text))
    index = argument.get("runLine", next(here, 0))
    if type(index) is not int:
        raise JsonRpcInvalidParams("`runLine` must be a whole number")
    if not 0 <= index < len(calls):
        raise UserError(f"llc is called on {len(calls) or 'none'} of the `RUN:` lines")
    name = _function(analysis, offset, argument.get("function"))
    variants = (
        vary(analysis, calls[index]) for vary in (pass_output.without_passes, pass_output.with_passes)
    )
    async with working(server, argument, "Running llc"):
        plain, passed = await asyncio.gather(*(_output(server, document, each) for each in variants))
    chosen = {"function": name, "runLine": index, "title": pass_output.title_of(calls[index])}
    result = {**chosen, "following": consent, **_sides(plain, passed, name, text)}
    if not is_quiet(argument):
        await _show(server, result, path_of(server, document))
    return result


def _is_on(span: tuple[int, int], offset: int, text: Text) -> bool:
    return text.position(span[0]).line <= text.position(offset).line <= text.position(span[1]).line


def _function(analysis: CheckedFile, offset: int, wanted: object) -> str:
    """The wanted one, unless it has been renamed; else that at the offset, or else the first."""
    named = [
        (at, each.name) for at, each in zip(analysis.offsets, analysis.documents, strict=True) if each.name
    ]
    if not named:
        raise UserError("the file has no function")
    nearest = next((name for at, name in reversed(named) if at <= offset), named[0][1])
    return next((name for _, name in named if name == wanted), nearest)


async def _output(server: Server, document: Document, variant: Variant) -> "LlcOutput":
    from mirls.running.testing import output_of_llc

    tools, path = tools_for(server, document), path_of(server, document)
    async with server.shells.lent() as shell:
        return await output_of_llc(shell, tools, path, *variant, document.settings.options)


def _sides(plain: "LlcOutput", passed: "LlcOutput", name: str, text: Text) -> Json:
    """A side is null if llc has failed to give it."""
    whole = (pass_output.function_in(each.output, name) for each in (plain, passed))
    before, after = pass_output.side_by_side(*whole)
    problem = None
    if passed.status:
        first = passed.diagnostics[0]
        problem = f"line {text.position(first.span.start).line + 1}: {first.message}"
    elif not after:
        after = f"# The output does not have this function.\n{_quoted(passed.errors)}"
    elif before == after:
        after += f"# The function comes out as it went in.\n{_quoted(passed.errors)}"
    return {
        "before": None if plain.status else before,
        "after": None if passed.status else after,
        "problem": problem,
    }


def _quoted(errors: str) -> str:
    """A pass that only prints has its result there."""
    lines = errors.splitlines()[:_MOST_QUOTED_LINES]
    return "".join(f"# {line}\n" for line in ["llc also wrote:", *lines]) if lines else ""


async def _show(server: Server, result: Json, path: str) -> None:
    """For a client with no view of its own."""
    if result["problem"]:
        server.tell(f"There is no output: {result['problem']}")
    else:
        before, after = ((result[side] or "").splitlines(keepends=True) for side in ("before", "after"))
        lines = difflib.unified_diff(before, after, "input", "output", n=len(before))
        await show_text(server, f"{os.path.basename(path)}.diff", "".join(lines))
