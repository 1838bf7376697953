"""Targets that a user describes, or extends, in TOML (see docs/describing-a-target.md).

A described target becomes the sections that imported tables have, so the rest of mirls cannot tell them
apart. What tables cannot hold is answered by `facets`. Nothing here is imported until a folder has a
description.
"""
