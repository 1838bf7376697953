"""Shrinks a file while a test of it still passes. The test is a function, which `reduction.py` is handed.

Each step lists `Parts` of the best file so far, and says what the text is without some of them. `search.py`
finds the most that can go.
"""

from mirls_backend.reduce.reduction import Reduction
from mirls_backend.reduce.search import Test

__all__ = ["Reduction", "Test"]
