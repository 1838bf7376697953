"""The order in which a target's machine passes run."""

from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar

from mirls_backend.facets import Facet

# A pass that targets put in different places is listed at each.
_COMMON = """
    irtranslator legalizer regbankselect instruction-select finalize-isel early-tailduplication opt-phis
    stack-coloring localstackalloc dead-mi-elimination early-ifcvt machine-combiner early-machinelicm
    machine-cse machine-sink peephole-opt dead-mi-elimination detect-dead-lanes init-undef processimpdefs
    unreachable-mbb-elimination livevars phi-node-elimination twoaddressinstruction liveintervals
    register-coalescer rename-independent-subregs machine-scheduler livedebugvars livestacks greedy
    virtregrewriter regallocscoringpass stack-slot-coloring machine-cp machinelicm removeredundantdebugvalues
    fixup-statepoint-caller-saved postra-machine-sink shrink-wrap prologepilog machine-latecleanup
    branch-folder tailduplication machine-cp postrapseudos kcfi if-converter postmisched post-RA-sched
    gc-analysis block-placement fentry-insert xray-instrumentation patchable-function branch-relaxation
    funclet-layout remove-loads-into-fake-uses stackmap-liveness livedebugvalues machine-sanmd
    machine-outliner cfi-fixup stack-frame-layout unpack-mi-bundles
"""
_ALLOCATORS = dict.fromkeys(("regallocfast", "regallocbasic", "regallocpbqp"), "greedy")


def _plain(name: str) -> str:
    """The two pass managers' names differ in dashes, and any allocator stands where `greedy` does."""
    letters = name.replace("-", "").lower()
    return _ALLOCATORS.get(letters, letters)


class Passes(Facet):
    module = "passes"

    relaxation: ClassVar[str] = "branch-relaxation"
    """The pass that lengthens the branches that do not reach."""
    follow_lanes: ClassVar[bool] = False
    """Whether they keep the liveness of a virtual register by its parts, and mark reads of undefined ones."""
    added: ClassVar[Mapping[str, str]] = {}
    """By a common pass, those that the target runs next, in order and separated by spaces."""

    def places(self, name: str) -> list[int]:
        """Where each run of the pass comes in the pipeline; empty if that is not known."""
        return self._places.get(_plain(name), [])

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        order = [name for common in _COMMON.split() for name in (common, *self.added.get(common, "").split())]
        places: dict[str, list[int]] = {}
        for place, name in enumerate(order):
            places.setdefault(_plain(name), []).append(place)
        return places
