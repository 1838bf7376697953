"""Checks that only ARM has."""
