"""Every rule's own text: its name, and its example against both mirls and llc."""

import re

import pytest

from mirls.failure_rules import TEST_RULES
from mirls.linter import findings_of
from mirls.manual import rules_page
from mirls.rules import known_rules, listed_names
from mirls.settings import Settings
from mirls_backend.engine import Engine
from mirls_backend.engine.catalogue import all_rules
from mirls_backend.engine.discovery import members
from mirls_backend.model.rule import Rule
from tests.snippets import complete
from tests.support import llc_complaint

WITH_EXAMPLES = [pytest.param(rule, id=rule.name) for rule in known_rules().values() if rule.example]


def test_names_are_unique_and_in_kebab_case():
    names = [rule.name for rule in all_rules()]
    assert sorted({name for name in names if names.count(name) > 1}) == []
    assert [name for name in known_rules() if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name)] == []
    assert not set(names) & {"error", "warning", "hint"}


def test_the_list_of_names_is_current():
    assert listed_names() == set(known_rules()), "run `make docs`"


def test_no_rule_is_out_of_the_list():
    assert set(members("mirls_backend", Rule)) == set(all_rules())


def test_only_rules_that_no_short_text_can_show_lack_an_example():
    assert {name for name, rule in known_rules().items() if not rule.example} == {
        "internal-error",
        "newer-key",
        "newer-name",
        "newer-operands",
        "not-checked",
        "unreadable-output",
        "newer-syntax",
        *(rule.name for rule in TEST_RULES),
    }


@pytest.mark.parametrize("rule", WITH_EXAMPLES)
def test_example_has_its_finding_and_no_other_error(rule):
    run_line = f"# RUN: llc {rule.flags} -run-pass=none -o - %s\n" if rule.flags else ""
    findings = findings_of(Engine().analyze(run_line + complete(rule.example)), Settings())
    found = [finding.diagnostic for finding in findings]
    assert rule in [diagnostic.rule for diagnostic in found], found
    assert [d for d in found if d.rule is not rule and d.rule.severity == "error"] == []


@pytest.mark.parametrize("rule", WITH_EXAMPLES)
def test_llc_refuses_the_example_exactly_if_it_is_an_error(rule):
    complaint = llc_complaint(complete(rule.example), rule.flags)
    assert (complaint is not None) == (rule.severity == "error"), complaint


def test_the_page_has_a_row_and_a_section_for_each_rule():
    page = rules_page()
    assert (
        re.findall(r"^## (.*)", page, re.MULTILINE)
        == re.findall(r"\]\(#(.*?)\)", page)
        == list(known_rules())
    )


COMMENT = (
    'blockaddress(@f, %entry) addrspace(1) @g = global i8 0 define void @h() !0 = !{} %0:gr64bit = COPY $r2d "'
    " tracksRegLiveness: false liveins: $r2d successors: %bb.1 bb.9: body: /* %stack.0 debug-instr-number 1"
)


@pytest.mark.parametrize("rule", WITH_EXAMPLES)
def test_comments_change_no_finding(rule):
    def rules_in(text):
        return [diagnostic.rule for diagnostic in Engine().analyze(run_line + text).diagnostics]

    run_line = f"# RUN: llc {rule.flags} -run-pass=none -o - %s\n" if rule.flags else ""
    text = complete(rule.example)
    commented = re.sub(
        r"(?m)^(?:body: +|--- )\|\n( +)", lambda start: f"{start[0]};{' ' * 5000}{COMMENT}\n{start[1]}", text
    )
    commented = re.sub(r"(?m)^name:.*\n", lambda name: f"{name[0]}# {COMMENT}\n", commented)
    assert rules_in(commented) == rules_in(text)
