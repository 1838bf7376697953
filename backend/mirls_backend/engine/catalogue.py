"""Every rule and action of every target, for the manual and for checking names. It imports them all."""

from mirls_backend.engine.discovery import members
from mirls_backend.model.rule import Rule
from mirls_backend.rewrites.action import Action


def all_actions() -> list[Action]:
    return members("mirls_backend.rewrites", Action) + members("mirls_backend.targets", Action)


def all_rules() -> list[Rule]:
    """By name."""
    layers = ("engine", "readers", "checks", "targets")
    found = {rule for layer in layers for rule in members(f"mirls_backend.{layer}", Rule)}
    return sorted(found, key=lambda rule: rule.name)
