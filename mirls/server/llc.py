"""Runs the user's own llc."""

import asyncio
import os
import shutil
import tempfile

from mirls.errors import UserError
from mirls_backend.engine import CheckedFile
from mirls_backend.ide.llc_flags import llc_arguments
from mirls_backend.ide.llc_output import Complaint, complaints, is_from_verifier, marked_text

_PATIENCE_SECONDS = 120


async def verdict_of_llc(
    setting: str, runs: list[CheckedFile], offset: int
) -> tuple[str | None, list[Complaint]]:
    """The first refusal of that part, under the first `RUN:` line and each other that must pass."""
    analysis = runs[0]
    part = analysis.part_at(offset).span
    wanted = (run for run in runs if run is analysis or not _must_fail(run, offset))
    for arguments in dict.fromkeys(llc_arguments(run, offset) for run in wanted):
        output = await _refusal(setting, arguments, part.of(analysis.text))
        if output is not None:
            marked = marked_text(analysis, part, output)
            again = await _refusal(setting, arguments, marked) if marked else None
            return output, complaints(analysis, part, again if again and is_from_verifier(again) else output)
    return None, []


def _must_fail(run: CheckedFile, offset: int) -> bool:
    run_line = run.part_at(offset).run_line
    return run_line is not None and run_line.expects_failure


async def _refusal(setting: str, arguments: tuple[str, ...], text: str) -> str | None:
    """What llc says as it refuses the text; None if it accepts it. No shell sees the arguments."""
    program = _program(setting)
    pipe, nowhere = asyncio.subprocess.PIPE, asyncio.subprocess.DEVNULL
    # In a folder of its own, a crash leaves nothing in the project.
    with tempfile.TemporaryDirectory() as folder:
        try:
            process = await asyncio.create_subprocess_exec(
                program, *arguments, "-o", os.devnull, stdin=pipe, stdout=nowhere, stderr=pipe, cwd=folder
            )
        except (OSError, ValueError) as problem:
            raise UserError(f"{program} cannot be run: {problem}") from None
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                _, output = await process.communicate(text.encode(errors="replace"))
        except TimeoutError:
            raise UserError(f"llc did not finish in {_PATIENCE_SECONDS} seconds") from None
        finally:
            if process.returncode is None:
                process.kill()
                await process.wait()
    return output.decode(errors="replace") if process.returncode else None


def _program(setting: str) -> str:
    """A relative path is refused, since the project's files would then decide what runs."""
    if not setting:
        raise UserError("set mirls.llcPath in your editor's settings to the llc to check with")
    found = shutil.which(os.path.expanduser(setting))
    if found is None:
        raise UserError(f"mirls.llcPath is {setting}, and there is no such program")
    if not os.path.isabs(found):
        raise UserError("mirls.llcPath must be an absolute path, or the name of a program on PATH")
    return found
