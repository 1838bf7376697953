"""Completes the short examples that rules and tests are written with."""

import re
from textwrap import dedent, indent


def complete(snippet: str) -> str:
    """A whole file from a snippet, which may leave out any outer layer.

    Instructions alone get a `bb.0:`. Blocks get a `body:`. Keys with no `name:` get one, and
    `tracksRegLiveness: true` unless they say otherwise.
    """
    text = dedent(snippet).strip("\n").rstrip() + "\n"
    if re.search(r"^(name:|---)", text, re.MULTILINE):
        return text
    if not re.search(r"^body:", text, re.MULTILINE):
        if not re.match(r"(;.*\n)*bb\.\d", text):
            text = "bb.0:\n" + indent(text, "  ")
        text = "body: |\n" + indent(text, "  ")
    liveness = "" if "tracksRegLiveness" in text else "tracksRegLiveness: true\n"
    return f"---\nname: f\n{liveness}{text}...\n"
