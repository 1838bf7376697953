"""Runs the user's own llc."""

import asyncio
import os
import shutil
import tempfile

from mirls.errors import UserError

_PATIENCE_SECONDS = 120


async def refusal_of_llc(setting: str, arguments: list[str], text: str) -> str | None:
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
