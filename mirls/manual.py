"""The rules' own text as Markdown, for `mirls explain` and `docs/rules.md`."""

from inspect import cleandoc
from textwrap import dedent

from mirls.rules import known_rules
from mirls_backend.model.rule import Rule

_INTRODUCTION = """\
# Rules

<!-- Made by `make docs` from the text beside each rule's code. Edit that, not this page. -->

`mirls explain RULE` prints a rule's section of this page. The severities are the defaults, which
[settings](settings.md) can change.

| Severity | Meaning |
|---|---|
| `error` | llc refuses the file, or crashes reading it |
| `warning` | llc accepts it, but the code is wrong |
| `hint` | It is legal: an opportunity, or something suspect |

The rules that start with `test-` are the ways that a test fails under [`mirls test`](running-tests.md).

An example leaves out the outer layers that do not matter to it: `name:`, `tracksRegLiveness: true`,
`body: |` and `bb.0:`.
"""


def rule_section(rule: Rule) -> str:
    paragraphs = [
        f"## {rule.name}",
        f"**{rule.severity.capitalize()}.** {rule.summary}",
        cleandoc(rule.explanation),
    ]
    if rule.example:
        example = dedent(rule.example).strip("\n").rstrip()
        paragraphs += [f"Example, for `{rule.flags}`:" if rule.flags else "Example:", f"```\n{example}\n```"]
    return "\n\n".join(paragraphs)


def rules_page() -> str:
    rules = known_rules().values()
    rows = [
        (f"[`{rule.name}`](#{rule.name})", rule.severity, rule.summary.replace("|", "\\|")) for rule in rules
    ]
    table = ["| Rule | Severity | Summary |", "|---|---|---|", *(f"| {' | '.join(row)} |" for row in rows)]
    return "\n\n".join([_INTRODUCTION.rstrip(), "\n".join(table), *map(rule_section, rules)])
