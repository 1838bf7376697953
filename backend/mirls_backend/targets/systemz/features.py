"""The facilities that SystemZ opcodes need."""

from mirls_backend.facets.features import Features
from mirls_backend.tables import Opcode
from mirls_backend.targets.systemz.pseudos import real_opcode

_FEATURES_BY_FIRST_CPU = {
    "z196": "distinct-ops fast-serialization fp-extension high-word interlocked-access1 load-store-on-cond"
    " message-security-assist-extension3 message-security-assist-extension4 population-count"
    " reset-reference-bits-multiple",
    "zEC12": "dfp-zoned-conversion enhanced-dat-2 execution-hint load-and-trap miscellaneous-extensions"
    " processor-assist transactional-execution",
    "z13": "dfp-packed-conversion load-and-zero-rightmost-byte load-store-on-cond-2"
    " message-security-assist-extension5 vector",
    "z14": "guarded-storage insert-reference-bits-multiple message-security-assist-extension7"
    " message-security-assist-extension8 miscellaneous-extensions-2 test-pending-external-interruption"
    " vector-enhancements-1 vector-packed-decimal",
    "z15": "deflate-conversion enhanced-sort message-security-assist-extension9 miscellaneous-extensions-3"
    " vector-enhancements-2 vector-packed-decimal-enhancement",
    "z16": "bear-enhancement nnp-assist processor-activity-instrumentation reset-dat-protection"
    " vector-packed-decimal-enhancement-2",
    "z17": "concurrent-functions message-security-assist-extension12 miscellaneous-extensions-4"
    " vector-enhancements-3 vector-packed-decimal-enhancement-3",
}

# These fill a field that an older instruction ignores, so they decode wherever that one does.
_LATER_FORMS = {
    "POPCNTOpt": "miscellaneous-extensions-3",
    "VCVBOpt": "vector-packed-decimal-enhancement",
    "VCVBGOpt": "vector-packed-decimal-enhancement",
    "VTPOpt": "vector-packed-decimal-enhancement-3",
    "KIMDOpt": "message-security-assist-extension12",
    "KLMDOpt": "message-security-assist-extension12",
}


class SystemZFeatures(Features):
    def required(self, opcode: Opcode) -> tuple[str, ...]:
        real = real_opcode(self.tables, opcode) or opcode
        later = _LATER_FORMS.get(real.name) or ("fp-extension" if real.name.endswith(("BRA", "TRA")) else "")
        return (later,) if later else self.tables.required_features(real)

    def first_cpu(self, feature: str) -> str:
        return next((cpu for cpu, names in _FEATURES_BY_FIRST_CPU.items() if feature in names.split()), "")
