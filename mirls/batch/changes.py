"""What becomes of a changed text: it replaces its file, is printed, or is shown as a diff."""

import re

from mirls.batch.files import Source, replace_file
from mirls.batch.tasks import Task


def deliver(task: Task, source: Source, text: str, *, as_diff: bool) -> str:
    """Gives what is to go to standard output."""
    old, new = source.mark + source.text, source.mark + text
    if as_diff:
        return unified_diff(task.path, old, new)
    if task.piped:
        return new
    if new != old:
        replace_file(task.path, new)
    return ""


def unified_diff(path: str, old: str, new: str) -> str:
    """For `patch -p0`, with the file's own line ends."""
    import difflib

    if old == new:
        return ""
    # The tab ends a name that has spaces.
    name = f"{path}\t" if " " in path else path
    lines = difflib.unified_diff(re.findall(r".*\n|.+", old), re.findall(r".*\n|.+", new), name, name)
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )
