"""The little IR that selected functions still need: data, declarations, and definitions with no code."""

import re
from collections.abc import Iterable

from mirls_backend.engine import TargetFlags
from mirls_backend.selector.attributes import CARRIED, LINKING, PLACING, is_convention, name_of
from mirls_backend.selector.translate.labels import TakenLabels
from mirls_grammar.ir.words import quoted, unquote
from mirls_grammar.llvm_ir.module import NAME, Entity, Module

_MENTION = re.compile(rf'([@%])({NAME})|"[^"]*"')
_STRING_ATTRIBUTE = re.compile(r'"([^"]*)"(?:\s*=\s*"([^"]*)")?')
_GROUP = re.compile(r'("[^"]*")|\s*(#\d+)')
_CPU_KEYS = ("target-cpu", "target-features", "tune-cpu")


def stub_module(module: Module, flags: TargetFlags, labels: TakenLabels, *, keeps_cpu: bool) -> str:
    groups: dict[str, int] = {}
    texts: dict[Entity, str] = {}
    for entity in module.entities:
        if entity.kind == "define":
            words = module.expanded(entity.header().after)
            group = " ".join(_strings(words, flags, keeps_cpu=keeps_cpu))
            reference = [f"#{groups.setdefault(group, len(groups))}"] if group else []
            texts[entity] = _stub(entity, [*_carried(words), *reference], labels.of(entity.name).values())
        elif not (entity.kind == "declare" and entity.name.startswith("llvm.")):
            texts[entity] = labels.respelt(_without_groups(module, entity))
    used = _used_types(module, texts)
    kept = [text for entity, text in texts.items() if entity.kind != "type" or entity in used]
    attribute_lines = [f"attributes #{number} = {{ {group} }}" for group, number in groups.items()]
    return "\n".join([f'target triple = "{flags.triple}"', *kept, *attribute_lines])


def _carried(words: list[str]) -> list[str]:
    return [word for word in words if name_of(word) in CARRIED]


def _strings(words: list[str], flags: TargetFlags, *, keeps_cpu: bool) -> list[str]:
    """They steer code generation. The flags go over them."""
    found = (_STRING_ATTRIBUTE.fullmatch(word) for word in words)
    attributes = {each[1]: each[2] for each in found if each and (keeps_cpu or each[1] not in _CPU_KEYS)}
    features = ",".join(filter(None, (attributes.get("target-features"), flags.features)))
    chosen = {"target-cpu": attributes.get("target-cpu", flags.cpu), "target-features": features}
    attributes |= {key: value for key, value in chosen.items() if value}
    return [f'"{key}"' + f'="{value}"' * bool(value) for key, value in attributes.items()]


def _without_groups(module: Module, entity: Entity) -> str:
    def written_out(group: str) -> str:
        # A variable's attributes are strings, which may name its section.
        words = module.expanded([group])
        return "".join(f" {word}" for word in (words if entity.kind == "variable" else _carried(words)))

    return _GROUP.sub(lambda found: found[1] or written_out(found[2]), entity.statement.text)


def _stub(function: Entity, attributes: list[str], labels: Iterable[str]) -> str:
    header = function.header()
    parameters = [*(str(each.type) for each in header.parameters), *["..."] * header.is_variadic]
    placing = [word for word in header.after if name_of(word) in PLACING and not word.endswith("_addr")]
    words = [
        *(word for word in header.before if word in LINKING or is_convention(word)),
        f"{header.result} @{quoted(function.name)}({', '.join(parameters)})",
    ]
    blocks = "".join(f"{label}:\n  unreachable\n" for label in labels)
    body = f"{{\n  unreachable\n{blocks}}}" if blocks else "{ unreachable }"
    return " ".join(["define", *words, *attributes, *placing, body])


def _used_types(module: Module, texts: dict[Entity, str]) -> set[Entity]:
    types = {entity.name: entity for entity in module.entities if entity.kind == "type"}
    used: set[Entity] = set()
    pending = [text for entity, text in texts.items() if entity.kind != "type"]
    while pending:
        for sigil, name in _MENTION.findall(pending.pop()):
            if sigil == "%" and (entity := types.get(unquote(name))) and entity not in used:
                used.add(entity)
                pending.append(texts[entity])
    return used
