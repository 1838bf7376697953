"""Fixes for the type rules. They are loaded only when a rule is broken."""
