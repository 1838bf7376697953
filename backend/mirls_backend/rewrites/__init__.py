"""Rewrites that a user asks for at an instruction. A module here, or under a target's `rewrites/`,
is found by its place alone.
"""

from mirls_backend.rewrites.action import Action, Offer, Refusal, action, actions_for, attempt
from mirls_backend.rewrites.offers import Offers

__all__ = ["Action", "Offer", "Offers", "Refusal", "action", "actions_for", "attempt"]
