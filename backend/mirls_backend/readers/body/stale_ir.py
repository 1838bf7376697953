"""IR that an older LLVM read, and that this one neither reads nor upgrades by itself."""

import re
from collections.abc import Iterator

from mirls_backend.model.changes import Replace
from mirls_backend.model.findings import Finding, Fix, upgrade
from mirls_backend.model.rule import Rule
from mirls_backend.tables import SHIPPED_VERSIONS
from mirls_backend.tables.versions import (
    FEATURE_LISTS_ARE_CHECKED_SINCE,
    MMX_IS_A_VECTOR_SINCE,
    PRODUCTS_ARE_NO_CONSTANTS_SINCE,
    shipped_from,
)
from mirls_grammar.ir.module import IrModule
from mirls_grammar.ir.words import STRING, WORD_START
from mirls_grammar.lazy_pattern import lazy_pattern
from mirls_grammar.text import Span

STALE_IR = Rule(
    "stale-ir",
    "error",
    "The embedded IR has something that only an older LLVM accepts.",
    """
    LLVM 20 has no type `x86_mmx`, LLVM 21 no `mul` among constants, and LLVM 22 takes no `target-features`
    with an empty entry or one without a sign. What llc still upgrades as it reads, such as the size in
    `llvm.lifetime.start`, is not reported.
    """,
    """
    --- |
      define void @f() "target-features"="+vector," {
        ret void
      }
    ...
    ---
    name: f
    body: |
      bb.0:
        Return
    ...
    """,
)

_FEATURES = '"target-features"'
_PRODUCT = lazy_pattern(r"mul(?:\s+n[su]w){0,2}\s*\(")


def stale_parts(module: IrModule, version: int) -> Iterator[Finding]:
    text = module.text
    if version >= MMX_IS_A_VECTOR_SINCE and "x86_mmx" in text:
        for word in _outside_strings(r"x86_mmx(?![\w.$:-])", module):
            fix = upgrade("Change to `<1 x i64>`", Replace(Span(*word.span()), "<1 x i64>"))
            yield _stale(Span(*word.span()), "`x86_mmx` is `<1 x i64>`", MMX_IS_A_VECTOR_SINCE, fix)
    if version >= PRODUCTS_ARE_NO_CONSTANTS_SINCE and _PRODUCT.search(text):
        yield from _products(module)
    if version >= FEATURE_LISTS_ARE_CHECKED_SINCE and _FEATURES in text:
        yield from _feature_lists(module)


def _stale(span: Span, message: str, since: int, fix: Fix | None) -> Finding:
    right_in = shipped_from(SHIPPED_VERSIONS[0], since - 1)
    fixes = (fix,) if fix else ()
    return Finding(STALE_IR, span, f"{message} since LLVM {since}", fixes=fixes, right_in=right_in)


def _outside_strings(pattern: str, module: IrModule) -> Iterator[re.Match[str]]:
    found = re.finditer(f"{STRING}|{WORD_START}{pattern}", module.code)
    return (each for each in found if not each[0].startswith('"'))


def _products(module: IrModule) -> Iterator[Finding]:
    factor = r"\s*i(\d{1,3})\s+(-?\d{1,40})\s*"
    for product in _outside_strings(rf"{_PRODUCT.pattern}(?:{factor},{factor}\))?", module):
        fix = None
        if product[1] and (bits := int(product[1])) > 1:
            half = 1 << bits - 1
            value = (int(product[2]) * int(product[4]) + half) % (2 * half) - half
            fix = upgrade(f"Change to `{value}`", Replace(Span(*product.span()), str(value)))
        span = Span(product.start(), product.start() + len("mul"))
        yield _stale(span, "`mul` is no constant expression", PRODUCTS_ARE_NO_CONSTANTS_SINCE, fix)


def _feature_lists(module: IrModule) -> Iterator[Finding]:
    lists = re.finditer(rf'{_FEATURES}\s*=\s*"([^"\\]+)"', module.text)
    for found in lists:
        features = found[1].split(",")
        if all(each.startswith(("+", "-")) for each in features) or not _is_in_use(found.start(), module):
            continue
        span, unsigned = Span(*found.span(1)), [each for each in features if each[:1] not in "+-"]
        new = ",".join(f"+{each}" if each in unsigned else each for each in features if each)
        # Without its sign a feature was turned off, which is hardly what was meant.
        fix = upgrade("Add `+`" if unsigned else "Remove it", Replace(span, new), is_certain=not unsigned)
        message = f"`{unsigned[0]}` needs `+` or `-`" if unsigned else "a feature cannot be empty"
        yield _stale(span, message, FEATURE_LISTS_ARE_CHECKED_SINCE, fix)


def _is_in_use(offset: int, module: IrModule) -> bool:
    """llc verifies only the attributes that something has."""
    entity = next((each for each in module.entities if each.span.touches(offset)), None)
    if entity is None or not module.code.startswith(_FEATURES, offset):
        return False
    return entity.kind != "attributes" or len(re.findall(rf"{entity.symbol}(?!\d)", module.code)) > 1
