"""The classes that Mips's registers are known by."""

from mirls_backend.facets.register_words import RegisterWords


class MipsRegisterWords(RegisterWords):
    ordinary_classes = ("gpr32",)
