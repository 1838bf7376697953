import pytest

from tests.campaigns.execution.campaign import Campaign
from tests.campaigns.execution.switches import switched_off
from tests.campaigns.execution.toolchain import TOOLS
from tests.support import require


@pytest.fixture(autouse=True)
def tools():
    for tool in TOOLS:
        require(tool)


def test_programs_do_the_same_after_actions():
    campaign = Campaign(seed=1)
    campaign.run(200)
    assert campaign.failures == []
    assert {kind for _, kind in campaign.applied} == {"compiled", "shaped"}
    assert len({name for name, _ in campaign.applied}) == 13


def test_the_run_fails_without_a_safety_condition():
    campaign = Campaign(seed=1)
    with switched_off("source_unchanged"):
        campaign.run(300, only_shapes=True)
    assert any("behaves differently" in failure for failure in campaign.failures)
