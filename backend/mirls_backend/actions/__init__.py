"""Rewrites that a user asks for at an instruction. A module here, or under a target's `actions/`,
is found by its place alone.
"""

from mirls_backend.actions.action import Action, Offer, Refusal, action, actions_for, offers_at

__all__ = ["Action", "Offer", "Refusal", "action", "actions_for", "offers_at"]
