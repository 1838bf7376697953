"""Has one of LLVM's update scripts write a test's FileCheck lines anew. It works on a copy."""

import os
import re
import sys
from bisect import bisect_right
from contextlib import suppress
from typing import NamedTuple

from rapidfuzz.distance import Indel

from mirls.errors import UserError
from mirls.running.checkout import script_above
from mirls.running.messages import Places, read_messages
from mirls.running.shell import Shell
from mirls.running.tools import Tools
from mirls.running.worker import Ran
from mirls_backend.compare import Change, compare_files
from mirls_backend.engine import Engine, Options
from mirls_grammar.harness.reader import Harness
from mirls_grammar.harness.update_note import script_in_first_line

_SCRIPT_NAME = re.compile(r"update_\w+_checks\.py")
_USUAL_SCRIPT = "update_mir_test_checks.py"
# The scripts say these, and yet exit with 0.
_FATAL = re.compile(
    r"^(?:ERROR|Error|Traceback)\b.*|^WARNING: .*(?:Skipping test|skipping file|was not found).*",
    re.MULTILINE,
)


class UpdateError(UserError):
    """The checks cannot be updated. The message names no file."""

    def __init__(self, reason: str, log: str = "") -> None:
        super().__init__(reason)
        self.log = log


class Update(NamedTuple):
    text: str
    script: str
    warnings: tuple[str, ...]
    """What the script has passed over."""


def find_script(path: str, text: str) -> str:
    """The one that the note names. Only its name is taken from the note, and never a folder."""
    if name := script_in_first_line(text):
        if not _SCRIPT_NAME.fullmatch(name):
            raise UpdateError(f"the note names `{name}`, which is no update script; give one with `--script`")
    elif _checked(text):
        raise UpdateError(
            "its first line names no update script, so its checks may be written by hand; "
            "to replace them, give a script with `--script`"
        )
    else:
        name = _USUAL_SCRIPT
    if script := script_above(path, name):
        return script
    raise UserError(f"there is no `utils/{name}` in an LLVM checkout above the test; name it with `--script`")


async def update_checks(shell: Shell, tools: Tools, path: str, text: str, script: str = "") -> Update:
    """Raises `UpdateError` if the script fails, even if only by its words or by losing checks."""
    script = os.path.abspath(script or find_script(path, text))
    if not os.path.isfile(script):
        raise UserError(f"{script}: no such file")
    tools.require("llc")
    scratch = await shell.begin_job()
    given = text.replace("\r\n", "\n").removesuffix("\n") + "\n"
    copy = _copy(given, path, scratch)
    environment = tools.environment(f"llc {' '.join(re.findall('RUN:.*', text))}", scratch, os.environ)
    environment |= {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONUTF8": "1"}
    is_python = script.endswith(".py") or not os.access(script, os.X_OK)
    name = os.path.basename(script)
    ran = await shell.run([*[sys.executable] * is_python, script, copy], environment, name=name)
    log = (ran.output + ran.errors).replace(copy, os.path.basename(path))
    if ran.status or _FATAL.search(log):
        raise UpdateError(f"{name} has failed: {_cause(ran, log, given)}", log)
    try:
        with open(copy, encoding="utf-8") as file:
            written = file.read()
    except (OSError, UnicodeDecodeError):
        raise UpdateError(f"{name} has left no readable test", log) from None
    warnings = tuple(dict.fromkeys(re.findall(r"(?m)^WARNING: (.*)", log)))
    if loss := _loss(given, written, warnings):
        reasons = sorted(warnings, key=lambda each: "conflicting" not in each)
        raise UpdateError(f"{name} {loss}" + "".join(f"; it says: {each}" for each in reasons[:1]), log)
    return Update(_in_style_of(text, written), script, warnings)


async def changes_by_meaning(shell: Shell, old: str, new: str, options: Options) -> list[Change]:
    """Worked out in the shell's process, so that other tests and an editor's requests need not wait."""
    return await shell.call(_compared, old, new, options, is_timed=False) if old != new else []


def _compared(old: str, new: str, options: Options) -> list[Change]:
    return compare_files(Engine(options).analyze(old), Engine(options).analyze(new))


def _copy(text: str, path: str, scratch: str) -> str:
    """The scripts take its name for a pattern, and hand it to a shell, so it is made plain."""
    home, name = os.path.split(os.path.abspath(path))
    os.mkdir(folder := os.path.join(scratch, "source"))
    copy = os.path.join(folder, re.sub(r"[^\w.-]", "_", name, flags=re.ASCII))
    with open(copy, "wb") as file:
        file.write(text.encode(errors="replace"))
    for neighbour in set(re.findall(r"%[Sp]/([\w.-]+)", text)):
        with suppress(OSError):
            os.symlink(os.path.join(home, neighbour), os.path.join(folder, neighbour))
    return copy


def _cause(ran: Ran, log: str, text: str) -> str:
    """llc's words if it has any, since the script's then only echo them."""
    for message in read_messages(log):
        if message.kind == "error" and (span := Places(text, "").of(message)):
            return f"llc refuses line {text.count(chr(10), 0, span.start) + 1}: {message.words}"
    if said := re.search(
        r"(?m)^\*\*\* (Bad machine code.*?) ?\*\*\*|^(?:\S*llc\S*: |LLVM ERROR: |error: ).*", log
    ):
        return said[1] or said[0]
    fatal = _FATAL.search(log)
    if fatal and "Traceback" not in log:
        return fatal[0].removeprefix("WARNING: ")
    last = log.strip().rpartition("\n")[2].removeprefix("subprocess.CalledProcessError: ")
    return last or f"its status is {ran.status}"


def _checked(text: str) -> set[tuple[str, str]]:
    """Each function and prefix that has a directive. Those before any function have no name."""
    names = list(re.finditer(r"(?m)^name: *(\S+)", text))
    checked = set()
    for directive in Harness(text).directives:
        index = bisect_right(names, directive.line_start, key=lambda name: name.start())
        checked.add((names[index - 1][1] if index else "", directive.prefix))
    return checked


def _loss(old: str, new: str, warnings: tuple[str, ...]) -> str:
    """Where two commands disagree under one prefix, a script drops its checks, and may not even warn."""
    if not set(re.findall(r"(?m)^(?:name|body):.*\S", old)) <= set(map(str.rstrip, new.split("\n"))):
        return "has damaged the test"
    before, after = _checked(old), _checked(new)
    if not after:
        return "would remove every check" if before else "has written no checks" * bool(warnings)
    functions = {function for function, _ in after}
    has_conflict = any("conflicting" in each for each in warnings)
    for function, prefix in sorted(before - after):
        # Checks of assembly may stand in the IR, or all together.
        if function and function not in functions and any(functions):
            return f"would remove every check of `{function}`"
        if has_conflict:
            return f"would remove the `{prefix}` checks" + f" of `{function}`" * bool(function)
    return ""


def _in_style_of(old: str, new: str) -> str:
    """The scripts strip the end of every line. Lines that are otherwise the same get theirs back."""
    before, after = re.findall(r".*\n|.+", old), new.removesuffix("\n").split("\n")
    line_end = "\r\n" if 2 * old.count("\r\n") > old.count("\n") else "\n"
    lines = [line + line_end for line in after]
    stripped = [[line.rstrip() for line in each] for each in (before, after)]
    for source, target, size in Indel.opcodes(*stripped).as_matching_blocks():
        kept = before[source : source + size]
        lines[target : target + size] = [each if each.endswith("\n") else each + line_end for each in kept]
    text = "".join(lines)
    return text if old.endswith("\n") else text.removesuffix("\n").removesuffix("\r")
