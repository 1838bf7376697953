"""Compares mirls with llc on compiler output with one-line mistakes in it."""
