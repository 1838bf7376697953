from tests.campaigns.differential.dumps import MACHINES
from tests.campaigns.differential.run import trials
from tests.support import require


def test_a_small_differential_run_agrees_with_llc():
    require("llc-22")
    run = list(trials(0, 6 * len(MACHINES), per_dump=6, llvm=22, clang=require("clang-22"), targets=[]))
    assert sum(trial.llc is not None for trial in run) > len(run) / 3
    assert [(trial.mistake, trial.llc, trial.mirls) for trial in run if not trial.agrees] == []
