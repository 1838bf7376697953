"""Every rule and action of every target, for the manual and for checking names. It imports them all."""

from mirls_backend.engine.discovery import members
from mirls_backend.rewrites.action import Action


def all_actions() -> list[Action]:
    return members("mirls_backend.rewrites", Action) + members("mirls_backend.targets", Action)
