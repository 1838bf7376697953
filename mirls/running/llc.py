"""Asks llc whether it accepts a text, and places what it has against it."""

import os

from mirls.running.shell import Shell
from mirls_backend.engine import CheckedFile
from mirls_backend.ide.llc_flags import llc_arguments
from mirls_backend.ide.llc_output import Complaint, complaints, is_from_verifier, marked_text


async def verdict_of_llc(
    shell: Shell, llc: str, runs: list[CheckedFile], offset: int
) -> tuple[str | None, list[Complaint]]:
    """The first refusal of that part, under the first `RUN:` line and each other that must pass."""
    analysis = runs[0]
    text = analysis.part_at(offset).span.of(analysis.text)
    wanted = (run for run in runs if run is analysis or not _must_fail(run, offset))
    for arguments in dict.fromkeys(llc_arguments(run, offset) for run in wanted):
        output = await _refusal(shell, (llc, *arguments), text)
        if output is not None:
            return output, await placed_refusal(shell, (llc, *arguments), analysis, offset, output)
    return None, []


async def placed_refusal(
    shell: Shell, command: tuple[str, ...], analysis: CheckedFile, offset: int, output: str
) -> list[Complaint]:
    """If the verifier has blamed an instruction, `command` is asked again, to tell it from its equals."""
    part = analysis.part_at(offset).span
    marked = marked_text(analysis, part, output)
    again = await _refusal(shell, command, marked) if marked else None
    return complaints(analysis, part, again if again and is_from_verifier(again) else output)


def _must_fail(run: CheckedFile, offset: int) -> bool:
    run_line = run.part_at(offset).run_line
    return run_line is not None and run_line.expects_failure


async def _refusal(shell: Shell, command: tuple[str, ...], text: str) -> str | None:
    """What llc says as it refuses the text; None if it accepts it."""
    ran = await shell.run([*command, "-o", os.devnull], given=text)
    return ran.errors if ran.status else None
