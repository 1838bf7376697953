"""The syntax files, which colour RUN lines, FileCheck lines and pass logs by their shape."""

import json

import pytest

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
LOG_LINES = {
    "# *** IR Dump After Greedy (greedy) ***:": {"# *** IR Dump After Greedy (greedy) ***:": "Banner"},
    "Function Live Ins: $edi": {"Function Live Ins:": "", "$edi": "Name"},
    "96B\tbb.1.loop:": {"96B": "Faint", "bb.1.loop": "Label"},
    "\t; predecessors: %bb.0": {"; predecessors: %bb.0": "Comment"},
    "16B\t  %1:gr32 = nsw ADD32rr killed $edi": {"%1": "Name", "ADD32rr": "Opcode", "killed": "Flag"},
    "  frame-setup tPUSH <regmask $r4>": {"tPUSH": "Opcode", "<regmask $r4>": "Faint"},
}


@in_each_neovim
@pytest.mark.parametrize(("language", "samples"), [("mir", LINES), ("mirlog", LOG_LINES)])
def test_the_colours_of_a_test_and_of_a_log(tmp_path, neovim, language, samples):
    file = tmp_path / f"a.{language}"
    file.write_text("\n".join(samples))
    lines = json.loads(run_script(neovim, "colours.lua", tmp_path, file))
    for stretches, expected in zip(lines, samples.values(), strict=True):
        found = {text.strip(): group.removeprefix(language) for text, group in stretches}
        assert expected.items() <= found.items()
