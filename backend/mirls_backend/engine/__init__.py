"""From a file's text to its diagnostics. The command line and the server both come in here."""

from mirls_backend.engine.analysis import Analysis, PlacedFunction
from mirls_backend.engine.engine import Engine
from mirls_backend.engine.options import Checkout, Options, TargetFlags

__all__ = ["Analysis", "Checkout", "Engine", "Options", "PlacedFunction", "TargetFlags"]
