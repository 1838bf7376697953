"""Fuzzes the parsers and the whole check. See docs/campaigns.md."""
