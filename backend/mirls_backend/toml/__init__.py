"""Reads and validates TOML: `mirls.toml`, target descriptions and selection data."""
