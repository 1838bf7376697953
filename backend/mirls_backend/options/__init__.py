"""What a check depends on besides its text. It is below the engine, so a cached run does without that."""

from mirls_backend.options.options import NAMEABLE_VERSIONS, Checkout, Options, Origin, TargetFlags, origin_of

__all__ = ["NAMEABLE_VERSIONS", "Checkout", "Options", "Origin", "TargetFlags", "origin_of"]
