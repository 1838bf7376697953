"""Editing the half of a test that lit and FileCheck read."""
