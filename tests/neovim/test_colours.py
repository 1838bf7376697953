"""The syntax file, which colours RUN and FileCheck lines by their shape."""

import json

from tests.neovim.support import in_each_neovim, run_script

LINES = {
    "# RUN: not --crash llc-22 -mcpu=z15 %s 2>&1 | sed 's/a|b/c/' \\": {
        "#": "Comment",
        "RUN:": "Run",
        "not": "Tool",
        "--crash": "Flag",
        "llc-22": "Tool",
        "-mcpu": "Flag",
        "z15": "Argument",
        "%s": "Substitution",
        "2>&1": "Pipe",
        "|": "Pipe",
        "sed": "Tool",
        "'s/a|b/c/'": "Quoted",
        "\\": "Pipe",
    },
    "# REQUIRES: asserts": {"REQUIRES:": "Run", "asserts": "Argument"},
    "    ; Z15-NEXT: [[SUM:%[0-9]+]]:gr64bit = AGR [[A]], $r2d{{$}}": {
        "Z15-NEXT:": "Directive",
        "[[SUM:": "Variable",
        "%[0-9]+": "VariableRegex",
        ":gr64bit =": "Pattern",
        "AGR": "CheckOpcode",
        "[[A]]": "Variable",
        "$r2d": "CheckName",
        "{{$}}": "Regex",
    },
    "# CHECK: Cannot select": {"CHECK:": "Directive", "Cannot select": "Pattern"},
    "# NOTE: LGHI $r2d": {"# NOTE: LGHI $r2d": "Comment"},
    "    ; CHECK: [[A:[0-9 {{": {"CHECK:": "Directive"},
    "    $r2d = LGHI 1 ; why": {"LGHI": "Opcode", "; why": "Comment"},
}


@in_each_neovim
def test_the_colours_of_a_test(tmp_path, neovim):
    file = tmp_path / "a.mir"
    file.write_text("\n".join(LINES))
    lines = json.loads(run_script(neovim, "colours.lua", tmp_path, file))
    for stretches, expected in zip(lines, LINES.values(), strict=True):
        found = {text.strip(): group.removeprefix("mir") for text, group in stretches}
        assert expected.items() <= found.items()
