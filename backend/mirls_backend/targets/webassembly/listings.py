"""What WebAssembly's listings show of a function's stage."""

from mirls_backend.facets.listings import Listings


class WebAssemblyListings(Listings):
    interim_registers = ("$arguments",)

    def certain_info(self, body: str) -> dict[str, str]:
        return {"isCFGStackified": "true"} if "END_FUNCTION" in body else {}
