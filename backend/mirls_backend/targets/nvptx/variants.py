"""With `-nvptx-short-ptr`, only generic and global pointers have 64 bits."""

from functools import cached_property

from mirls_backend.facets.variants import Variants
from mirls_backend.model.compilation import is_switched_on
from mirls_backend.tables import Subtarget


class NvptxVariants(Variants):
    def under(self, llc_arguments: tuple[str, ...]) -> Subtarget:
        return self._with_short_pointers if is_switched_on(llc_arguments, "nvptx-short-ptr") else self.tables

    @cached_property
    def _with_short_pointers(self) -> Subtarget:
        spaces = range(3, 8 if self.tables.llvm_version >= 21 else 6)
        layout = "-".join([self.tables.data_layout, *(f"p{space}:32:32" for space in spaces)])
        return self.tables.with_data_layout(layout)
