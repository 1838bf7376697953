"""One target, as the other shipped releases of LLVM have it."""

from functools import lru_cache

from mirls_backend.tables import SHIPPED_VERSIONS, Subtarget, shipped_tables


@lru_cache(maxsize=64)
def other_releases(own: Subtarget) -> tuple[Subtarget, ...]:
    """Oldest first."""
    found = (
        shipped_tables(version).subtarget(own.triple, None, own.cpu, "", own.abi)
        for version in SHIPPED_VERSIONS
        if version != own.llvm_version
    )
    return tuple(other for other in found if other and other.name == own.name)
