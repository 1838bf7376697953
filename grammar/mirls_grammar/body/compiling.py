"""Has Lark compile body.lark, and writes the result to body.json. `make grammar` runs this."""

import json
import re
from pathlib import Path
from typing import Any, get_args

from lark import Lark
from lark.grammar import Rule
from lark.parsers.lalr_analysis import Shift

from mirls_grammar.body.loading import COMPILED_PATH, CompiledGrammar, Piece, Shaping

_STARTS = ("line", "unknown_metadata", *get_args(Piece))
_WORD = re.compile(r"!?\w[\w.-]*")


def lark_parser() -> Lark:
    return Lark.open(
        str(Path(__file__).with_name("body.lark")),
        parser="lalr",
        lexer="basic",
        start=list(_STARTS),
        g_regex_flags=re.ASCII,
        keep_all_tokens=True,
        maybe_placeholders=False,
    )


def compiled_text(lark: Lark) -> str:
    """With a line for each row, and the same on every run."""
    fields = (f'"{name}": {_rows(value)}' for name, value in _compiled(lark)._asdict().items())
    return "{\n" + ",\n".join(fields) + "\n}\n"


def _rows(value: dict[str, object] | list[object]) -> str:
    if isinstance(value, dict):
        return "{\n" + ",\n".join(json.dumps({key: row})[1:-1] for key, row in value.items()) + "\n}"
    return "[\n" + ",\n".join(map(json.dumps, value)) + "\n]"


def _compiled(lark: Lark) -> CompiledGrammar:
    table = lark.parser.parser._parse_table
    numbers = _state_numbers(table)
    rules: dict[tuple[str, int, Shaping], int] = {}
    symbol_lists: dict[str, int] = {}
    states = []
    for state in numbers:
        row = dict(sorted(table.states[state].items()))
        actions = [
            numbers[goal] if action is Shift else ~rules.setdefault(_rule(goal), len(rules))
            for action, goal in row.values()
        ]
        symbols = symbol_lists.setdefault(" ".join(row), len(symbol_lists))
        states.append(" ".join(map(str, [symbols, *(actions if len(set(actions)) > 1 else actions[:1])])))
    terminals = sorted(
        lark.terminals, key=lambda t: (-t.priority, -t.pattern.max_width, -len(t.pattern.value), t.name)
    )
    patterns = {t.name: t.pattern.to_regexp() for t in terminals if not _WORD.fullmatch(t.pattern.value)}
    skipped = [patterns.pop(name) for name in lark.lexer_conf.ignore]
    return CompiledGrammar(
        {t.pattern.value: t.name for t in lark.terminals if t.pattern.type == "str"},
        patterns,
        skipped,
        {start: (numbers[table.start_states[start]], numbers[table.end_states[start]]) for start in _STARTS},
        list(rules),
        list(symbol_lists),
        states,
    )


def _state_numbers(table: Any) -> dict[int, int]:
    """Lark's own numbers differ from run to run."""
    reached = [table.start_states[start] for start in _STARTS]
    for state in reached:
        for _, (action, goal) in sorted(table.states[state].items()):
            if action is Shift and goal not in reached:
                reached.append(goal)
    return {state: number for number, state in enumerate(reached)}


def _rule(rule: Rule) -> tuple[str, int, Shaping]:
    name, length = str(rule.origin.name), len(rule.expansion)
    if rule.alias:
        raise ValueError(f"`{name}` has an alias, which automaton.py does not follow")
    if name.startswith("_"):
        return name, length, "inline"
    return name, length, "inline-if-single" if rule.options.expand1 else "node"


if __name__ == "__main__":
    Path(COMPILED_PATH).write_text(compiled_text(lark_parser()), encoding="utf-8", newline="\n")
