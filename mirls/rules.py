"""Every rule that a user can name."""

import os
from functools import cache

from mirls.errors import suggestion
from mirls_backend.model.rule import Rule

INTERNAL_ERROR_NAME = "internal-error"

UNUSED_SUPPRESSION = Rule(
    "unused-suppression",
    "hint",
    "A `mirls: ignore[...]` comment hides nothing.",
    """
    The finding has gone, or the rule's name is wrong. Remove the comment, or it will hide the next
    mistake of that kind.
    """,
    "$r2d = LGHI 1 ; mirls: ignore[operand-count]",
)


def is_rule(name: str) -> bool:
    return name in listed_names() or name in known_rules()


@cache
def listed_names() -> frozenset[str]:
    """Those of `known_rules`, without its imports. `make docs` writes the list."""
    with open(os.path.join(os.path.dirname(__file__), "rule_names.txt"), encoding="utf-8") as file:
        return frozenset(file.read().split())


def unknown_rule(name: str) -> str:
    return f"there is no rule `{name}`" + (suggestion(name, known_rules()) or "; `mirls explain` lists them")


@cache
def known_rules() -> dict[str, Rule]:
    """By name, in order. It imports every target's rules, so a plain check does without it."""
    from mirls.failure_rules import TEST_RULES
    from mirls_backend.engine.catalogue import all_rules

    rules = [*all_rules(), UNUSED_SUPPRESSION, *TEST_RULES]
    return {rule.name: rule for rule in sorted(rules, key=lambda rule: rule.name)}
