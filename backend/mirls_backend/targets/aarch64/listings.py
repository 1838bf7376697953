"""What an AArch64 listing shows."""

from mirls_backend.facets.listings import Listings


class AArch64Listings(Listings):
    def needs_call_frame_size(self, body: str) -> bool:
        """Without it llc reserves the frame pointer, which is right only for code that uses it as one."""
        return "$fp = frame-setup " not in body and "= COPY $fp" not in body
