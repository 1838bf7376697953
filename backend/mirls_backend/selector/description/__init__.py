"""A target's selection data: its TOML format, read and validated."""
