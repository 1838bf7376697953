"""Applies code actions to programs, and runs them before and after. See docs/actions.md."""
