"""What AArch64 reserves for some functions only."""

import re

from mirls_backend.facets.arm_family import is_darwin
from mirls_backend.facets.frames import (
    frame_number,
    has_dynamic_slot,
    has_flag,
    largest_call_frame,
)
from mirls_backend.facets.reserved import Reservations, ReservedByFrame
from mirls_backend.model import Function
from mirls_backend.model.compilation import (
    attributes_of,
    convention_of,
    exception_model,
    is_switched_on,
    llc_flag,
)
from mirls_grammar.ir.module import IrMetadata

_FARTHEST_SAFE_OFFSET = 255
_STREAMING = ("aarch64_pstate_sm_enabled", "aarch64_pstate_sm_body")
_SCALABLE_SIZES = ("stackSizeSVE", "stackSizeZPR", "stackSizePPR")


class AArch64Reserved(ReservedByFrame):
    frame_pointer_flags = ("isFrameAddressTaken", "hasStackMap", "hasPatchPoint", "hasEHFunclets")
    base_pointer = ("w19",)
    spares_frame_register_since = 21

    def reservations(self, function: Function) -> Reservations:
        yield from super().reservations(function)
        yield self.with_superregisters("w16"), "speculative_load_hardening" in attributes_of(function)
        yield self.with_superregisters("w27", "w28"), convention_of(function) == "graalcc"
        yield self.with_superregisters("lr"), "reserve-lr-for-ra" in self.tables.features
        # llc adds up the lists if the flag is repeated.
        if llc_flag(function, "reserve-regs-for-regalloc") is not None:
            listed = set(re.findall(r"\b(?:X\d+|FP|LR)\b", " ".join(function.llc_arguments)))
            names = ({"FP": "w29", "LR": "w30"}.get(name, f"w{name[1:]}") for name in listed)
            yield self.with_superregisters(*names), True

    def needs_frame_pointer(self, function: Function) -> bool | None:
        # A call frame that is large, or not measured yet, may put the emergency slot out of reach of `$sp`.
        size = largest_call_frame(function)
        if size is None or size > _FARTHEST_SAFE_OFFSET or super().needs_frame_pointer(function):
            return True
        return self.tables.llvm_version >= 22 and self._unwinds_across_modes(function)

    def _unwinds_across_modes(self, function: Function) -> bool:
        """The vector length may then differ from the one that the frame was laid out with."""
        changes_mode = function.header.target_info.get("hasStreamingModeChanges") and (
            not is_darwin(self.tables) or "sve" in self.tables.features
        )
        return (
            bool(changes_mode or "aarch64_pstate_sm_body" in attributes_of(function))
            and _may_have_scalable_slots(function)
            and exception_model(function) != "windows"
            and _has_unwind_information(function)
        )

    def has_base_pointer(self, function: Function) -> bool:
        if not (has_dynamic_slot(function) or has_flag(function, "hasEHFunclets")):
            return False
        attributes, arguments = attributes_of(function), function.llc_arguments
        has_own_mode = not attributes.keys().isdisjoint(_STREAMING)
        has_vectors = (
            "sve" in self.tables.features or has_own_mode or is_switched_on(arguments, "force-streaming")
        )
        return (
            self.is_realigned(function)
            or frame_number(function, "localFrameSize") > _FARTHEST_SAFE_OFFSET
            or (has_vectors and _may_have_scalable_slots(function))
            or (
                (has_own_mode or "aarch64_pstate_sm_compatible" in attributes)
                and self._pads_hazards(function)
            )
        )

    def _pads_hazards(self, function: Function) -> bool:
        if self.tables.llvm_version < 20:
            return False
        size, features = llc_flag(function, "aarch64-streaming-hazard-size"), self.tables.features
        return size != "0" if size else {"sme", "sve"} <= features and "sme-fa64" not in features


def _may_have_scalable_slots(function: Function) -> bool:
    sizes = [function.header.target_info.get(key) for key in _SCALABLE_SIZES]
    return any(sizes) or 0 not in sizes


def _has_unwind_information(function: Function) -> bool:
    attributes, module = attributes_of(function), function.module
    return (
        "nounwind" not in attributes
        or "uwtable" in attributes
        or "personality" in attributes
        or is_switched_on(function.llc_arguments, "force-dwarf-frame-section")
        or bool(module and any(map(_emits_debug_information, module.metadata.values())))
    )


def _emits_debug_information(node: IrMetadata) -> bool:
    return node.kind == "DICompileUnit" and node.field("emissionKind") not in (None, "NoDebug", "0")
