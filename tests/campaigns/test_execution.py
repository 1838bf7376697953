import pytest

from tests.campaigns.execution.campaign import Campaign
from tests.campaigns.execution.switches import switched_off
from tests.campaigns.execution.targets import TARGETS, machine_of
from tests.support import require


def campaign_for(target, **options):
    for tool in machine_of(target).tools:
        require(tool)
    return Campaign(target, seed=1, **options)


def test_programs_do_the_same_after_actions():
    campaign = campaign_for("SystemZ")
    campaign.run(200)
    assert campaign.failures == []
    assert {kind for _, kind in campaign.applied} == {"compiled", "shaped"}
    assert len({name for name, _ in campaign.applied}) >= 13


@pytest.mark.parametrize("target", TARGETS[1:])
def test_compiled_c_does_the_same_after_actions(target):
    campaign = campaign_for(target)
    campaign.run(1, kind="compiled")
    assert campaign.failures == []
    assert campaign.applied.total() > 0


def test_the_run_fails_without_a_safety_condition():
    campaign = campaign_for("SystemZ")
    with switched_off("SystemZ", "source_unchanged"):
        campaign.run(300, kind="shaped")
    assert any("behaves differently" in failure for failure in campaign.failures)
