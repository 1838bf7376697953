"""With `-nvptx-short-ptr`, only generic and global pointers have 64 bits."""

from functools import cached_property

from mirls_backend.analyses.compilation import is_switched_on
from mirls_backend.targets import Target, target_for
from mirls_backend.targets.common.variants import Variants


class NvptxVariants(Variants):
    def under(self, llc_arguments: tuple[str, ...]) -> Target:
        return self._with_short_pointers if is_switched_on(llc_arguments, "nvptx-short-ptr") else self.target

    @cached_property
    def _with_short_pointers(self) -> Target:
        spaces = range(3, 8 if self.tables.llvm_version >= 21 else 6)
        layout = "-".join([self.tables.data_layout, *(f"p{space}:32:32" for space in spaces)])
        return target_for(self.tables.with_data_layout(layout), is_cpu_known=self.target.is_cpu_known)
