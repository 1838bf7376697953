from mirls_backend.compare import compare_files
from mirls_backend.engine import Engine
from tests.support import SYSTEMZ, source


def changes(old, new):
    return compare_files(Engine().analyze(old), Engine().analyze(new))


def shown(old, new):
    """The `-` and `+` lines between two whole files, without their indentation."""
    return [
        f"{sign}{line.text.strip()}"
        for change in changes(old, new)
        for sign, lines in (("-", change.removed), ("+", change.added))
        for line in lines
    ]


def diff(old, new, flags=SYSTEMZ):
    """Likewise for snippets."""
    return shown(source(old, flags), source(new, flags))


def edited(text, old, new):
    assert old in text
    return text.replace(old, new, 1)


def just_the_line(text, old, new):
    """What is shown for a change within one line."""
    line = next(line for line in text.split("\n") if old in line)
    changed = line.replace(old, new, 1).strip()
    return [f"-{line.strip()}", *[f"+{changed}"] * bool(changed)]
