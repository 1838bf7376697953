"""Has llc write the log of a `.ll` or `.mir` file."""

import asyncio
import os
import subprocess
from collections.abc import Sequence

from mirls.running.shell import Shell
from mirls_backend.ide.llc_flags import pipeline_arguments
from mirls_backend.options import TargetFlags
from mirls_grammar.harness.reader import Harness
from mirls_grammar.harness.run_lines import read_options

_FLAG_NAMES = ("mtriple", "march", "mcpu", "mattr", "target-abi")


def target_of(text: str, given: TargetFlags, extra: Sequence[str]) -> TargetFlags:
    """That of the file's first llc command, with the user's flags over it."""
    run = next(iter(Harness(text).run_lines), None)
    own = [getattr(run, field, "") for field in TargetFlags._fields]
    added = read_options(tuple(extra))
    layers = zip(_FLAG_NAMES, given, own, strict=True)
    return TargetFlags(
        *(added.get(name) or flag or other * ("%" not in other) for name, flag, other in layers)
    )


def logging_command(llc: str, path: str, text: str, target: TargetFlags, extra: Sequence[str]) -> list[str]:
    """`extra` are the user's own flags, which win over those of the `RUN:` line."""
    run = next(iter(Harness(text).run_lines), None)
    words = [f"-{name}={value}" for name, value in zip(_FLAG_NAMES, target, strict=True) if value]
    words += pipeline_arguments(run.arguments) if run else ()
    overridden = {_name(word) for word in extra}
    words = [word for word in words if _name(word) not in overridden]
    if not any(name.startswith(("print-after", "print-before", "print-changed")) for name in overridden):
        words.append("-print-after-all")
        # The first pass of a MIR test has no dump before it to be compared with.
        words += ["-print-before-all"] * path.endswith(".mir")
    words += ["-print-regmask-num-regs=-1"] * ("print-regmask-num-regs" not in overridden)
    return [llc, *words, *extra, "-o", os.devnull, os.path.abspath(path)]


def write_log(command: Sequence[str], log_path: str, timeout: float | None) -> int:
    """Gives llc's status. The log goes straight to the file, since it may be large."""

    async def run() -> int:
        async with Shell(timeout) as shell:
            return await shell.call(_run_into, tuple(command), await shell.begin_job(), log_path)

    return asyncio.run(run())


def _name(word: str) -> str:
    name = word.lstrip("-").partition("=")[0]
    return "O" if name in ("O0", "O1", "O2", "O3") else name


def _run_into(words: tuple[str, ...], folder: str, log_path: str) -> int:
    with open(log_path, "wb") as log:
        return subprocess.run(words, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=folder).returncode
