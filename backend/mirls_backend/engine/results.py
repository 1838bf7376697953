"""The documents of a file's last version, for the next to use again."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from mirls_backend.engine.context import Context
from mirls_backend.engine.documents import CheckedDocument, check_document
from mirls_backend.engine.functions import Job
from mirls_grammar.documents import Document
from mirls_grammar.ir.words import BLOCK_ADDRESS, unquote
from mirls_grammar.named_tuple import NamedTuple

if TYPE_CHECKING:
    from mirls_grammar.ir.module import IrModule

_HEAD_LENGTH = 100
"""A document is known by how it starts, which is far less to hash than its text, and outlasts most edits."""


class _Result(NamedTuple):
    document: CheckedDocument
    module: "IrModule | None"


class Results:
    def __init__(self) -> None:
        self._by_head: dict[tuple[str, str, Context], list[_Result]] = {}

    def texts(self) -> Iterable[str]:
        return (result.document.text for results in self._by_head.values() for result in results)

    def add(self, document: Document, job: Job, checked: CheckedDocument) -> None:
        self._by_head.setdefault(_key(document, job), []).append(_Result(checked, job.module))

    def with_those_of(self, newer: "Results") -> "Results":
        both = Results()
        both._by_head = self._by_head | newer._by_head
        return both

    def check(self, document: Document, job: Job) -> CheckedDocument:
        """With as little work as these results allow."""
        alike = self._by_head and self._by_head.get(_key(document, job))
        if not alike:
            return check_document(document, job, None, is_same_ir=False)
        earlier, module = next((each for each in alike if each.document.text == document.text), alike[0])
        is_same_ir = module is job.module or _says_the_same(module, job.module, earlier, document)
        if is_same_ir and module is not job.module and earlier.checked:
            from copy import copy

            checked, earlier = earlier.checked, copy(earlier)
            earlier.checked = checked.in_module(job.module)
        if is_same_ir and earlier.text == document.text:
            return earlier
        return check_document(document, job, earlier.checked, is_same_ir=is_same_ir)


def _key(document: Document, job: Job) -> tuple[str, str, Context]:
    return document.text[:_HEAD_LENGTH], document.kind, job.context


def _says_the_same(
    old: "IrModule | None", new: "IrModule | None", earlier: CheckedDocument, document: Document
) -> bool:
    """Of the function, and of those whose blocks it takes the address of."""
    if not (old and new and earlier.name) or document.kind == "ir":
        return False
    names = {earlier.name}
    if earlier.mentions("blockaddress"):
        names.update(unquote(owner) for owner, _ in BLOCK_ADDRESS.findall(earlier.text))
    return all(old.facts_for(name) == new.facts_for(name) for name in names)
