"""What mirls knows about each target beyond its tables. `common/` holds the questions, and each
other folder one target's answers.
"""

from mirls_backend.targets.target import Facet, Target, target_for

__all__ = ["Facet", "Target", "target_for"]
