import pytest

from tests.campaigns.execution.targets.systemz.machine import MACHINE
from tests.campaigns.selection import campaign
from tests.campaigns.selection.constructs import count_constructs
from tests.support import require


@pytest.fixture(autouse=True)
def tools(monkeypatch):
    for tool in MACHINE.tools:
        require(tool)
    # The commands run in this process, and would tune its collector.
    monkeypatch.setattr("gc.freeze", lambda: None)
    monkeypatch.setattr("gc.set_threshold", lambda *_: None)


def test_selected_c_gives_clangs_results(tmp_path):
    run = campaign.Campaign(1, tmp_path)
    run.run(1, ["-O0", "-O2"])
    assert (run.failures, run.refusals, run.agreed) == ([], [], {"-O0": 1, "-O2": 1})


def test_a_wrong_instruction_is_noticed(tmp_path, monkeypatch):
    run_tool = campaign.run_tool

    def spoiling(*command):
        if "-start-before=finalize-isel" in command:
            mir = next(tmp_path.glob("*-O0.mir"))
            mir.write_text(mir.read_text().replace(" = AGR ", " = XGR ").replace(" 1000003", " 1000005"))
        run_tool(*command)

    monkeypatch.setattr(campaign, "run_tool", spoiling)
    run = campaign.Campaign(1, tmp_path)
    run.run(1, ["-O0"])
    assert not run.agreed and "but clang's gives" in run.failures[0]


def test_constructs_are_counted_in_code_alone():
    counts = count_constructs("declare i16 @llvm.abs.i16(i16, i1)\n  %1 = sdiv i33 %0, 7\n")
    assert +counts == {"sdiv": 1, "other integer widths": 1}
