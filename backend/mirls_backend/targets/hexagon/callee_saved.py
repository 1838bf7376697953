"""Hexagon saves the same registers in every function."""

from mirls_backend.targets.common.callee_saved import AlwaysTheSameSaved


class HexagonCalleeSaved(AlwaysTheSameSaved):
    pass
