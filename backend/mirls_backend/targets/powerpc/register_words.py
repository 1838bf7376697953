"""The classes that PowerPC's registers are known by."""

from mirls_backend.facets.register_words import RegisterWords


class PowerPcRegisterWords(RegisterWords):
    ordinary_classes = ("g8rc", "f8rc", "vrrc", "vfrc")
