"""From a file's text to its diagnostics. The command line and the server both come in here."""

from mirls_backend.engine.checked_file import CheckedFile, PlacedFunction
from mirls_backend.engine.engine import Engine
from mirls_backend.options import Checkout, Options, TargetFlags

__all__ = ["CheckedFile", "Checkout", "Engine", "Options", "PlacedFunction", "TargetFlags"]
