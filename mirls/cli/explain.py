"""`mirls explain`."""

import argparse

from mirls.errors import UserError
from mirls.manual import rule_section, rules_page
from mirls.rules import known_rules, unknown_rule


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="such as operand-count")
    parser.add_argument("--all", action="store_true", help="explain every rule, as one Markdown page")


def run(arguments: argparse.Namespace) -> int:
    rules, name = known_rules(), arguments.rule
    if name in rules:
        print(rule_section(rules[name]))
    elif name:
        raise UserError(unknown_rule(name))
    elif arguments.all:
        print(rules_page())
    else:
        width = max(map(len, rules))
        for rule in rules.values():
            print(f"{rule.name:<{width}}  {rule.severity:<7}  {rule.summary}")
    return 0
