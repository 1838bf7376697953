"""What mirls knows of each target beyond its tables: answers to the facets, checks and rewrites."""
