"""Reads the options of LLVM's libraries from the text of `--help-hidden`."""

import re
from typing import Any

_OPTION = re.compile(
    r"  --?(?P<name>[\w.+-]+)(?:(?P<optional>\[)?[= ]?<(?P<value>.*?)>\]?(?:\.\.\.)?)? *(?:- (?P<help>.*))?"
)
_CHOICE = re.compile(r"    =(?P<name>[^\s<]+)(?: +- *(?P<help>.*))?")
_SWITCH = re.compile(r" {4,6}--?(?P<name>[\w.+-]+) +- (?P<help>.*)")


def read_help(text: str) -> dict[str, list[Any]]:
    """Each has its help, what its value is called if it must have one, and the values that it lists."""
    options: dict[str, list[Any]] = {}
    choices: list[list[str]] = []
    for line in text.splitlines():
        if match := _OPTION.fullmatch(line):
            # An option whose value may be left out is listed twice, first without it.
            needs_value = match["value"] and not match["optional"]
            row: list[Any] = [(match["help"] or "").strip(), match["value"] if needs_value else "", []]
            choices = options.setdefault(match["name"], row)[2]
        elif match := _CHOICE.fullmatch(line):
            choices.append([match["name"], (match["help"] or "").strip()])
        elif match := _SWITCH.fullmatch(line):
            options[match["name"]] = [match["help"].strip(), "", []]
    for row in options.values():
        row[2].sort()  # Those that passes register come in the order of linking.
    return options
