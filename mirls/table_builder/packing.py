"""Lays one target's dumped facts out as the sections that the loader reads."""

from collections.abc import Hashable
from typing import Any, TypeVar

from mirls_backend.tables.features import platform_traits
from mirls_backend.tables.model import set_bits
from mirls_backend.tables.storage import TableWriter

from .decisions import Learner
from .sampling import Request, Sample, Samples
from .toolchain import Facts

Key = TypeVar("Key", bound=Hashable)


class Numbering(dict[Key, int]):
    """Numbers each distinct key in order of first sight."""

    def __missing__(self, key: Key) -> int:
        self[key] = len(self)
        return self[key]


def pack_target(writer: TableWriter, facts: Facts, samples: Samples) -> None:
    taken = list(samples.by_request.values())
    learner = Learner([sample.traits() for sample in taken])
    decisions = {
        name: learner.learn([sample.settings[name] for sample in taken]) for name in taken[0].settings
    }
    variants = {}
    for facet in taken[0].facets:
        numbers = Numbering[str]()
        decisions[facet] = learner.learn([numbers[sample.facets[facet]] for sample in taken])
        variants[facet] = [samples.values[key] for key in numbers]
    writer.add("decisions", decisions)

    flag_tables = ("direct_target_flags", "bitmask_target_flags", "memory_operand_flags", "target_indices")
    summary: dict[str, Any] = {name: dict(facts[name]) for name in flag_tables}
    writer.add(
        "summary", summary | {name: facts[name] for name in ("opcode_flags", "has_machine_function_info")}
    )
    pack_opcodes(writer, facts["opcodes"], variants.pop("operand_classes"))
    pack_registers(writer, facts)
    pack_subclasses(writer, variants.pop("subclass_with"), len(facts["index_names"]))
    for facet, values in variants.items():
        for number, value in enumerate(values):
            writer.add(f"{facet}#{number}", value)
    _pack_reserved(writer, samples, learner)
    _pack_features(writer, facts, samples)
    writer.add("scheduling_models", {cpu: model for cpu, _, model in facts["cpus"] if model is not None})
    writer.add_rows("latencies", facts["latencies"])


def pack_opcodes(writer: TableWriter, opcodes: list[Any], class_variants: list[list[int]]) -> None:
    classes = zip(*class_variants, strict=True)
    operands, signatures, traits = (Numbering[tuple[Any, ...]]() for _ in range(3))
    rows = []
    for _, num_defs, infos, defs, uses, flags, ts_flags, size, scheduling_class, mnemonic in opcodes:
        numbers = tuple(operands[(*info, next(classes))] for info in infos)
        signature = signatures[num_defs, numbers, tuple(defs), tuple(uses)]
        rows.append([signature, traits[flags, ts_flags, size], scheduling_class, mnemonic.partition("(")[0]])
    writer.add("opcode_names", " ".join(opcode[0] for opcode in opcodes))
    writer.add_rows("opcodes", rows)
    writer.add_rows("signatures", list(signatures))
    writer.add_rows("operands", list(operands))
    writer.add_rows("traits", list(traits))


def pack_registers(writer: TableWriter, facts: Facts) -> None:
    for name in ("register_names", "class_names", "index_names", "mask_names"):
        writer.add(name, " ".join(facts[name]))
    writer.add("masks", facts["masks"])
    for name in ("registers", "subregisters", "unit_lanes"):
        writer.add_rows(name, facts[name])
    writer.add_rows("superregisters", [sorted(row) for row in facts["superregisters"]])
    writer.add_rows("unit_roots", facts["unit_roots"])
    for name in ("classes", "class_order"):
        writer.add_rows(name, facts[name])
    writer.add_rows("subregister_classes", [_trimmed(row, -1) for row in facts["subregister_classes"]])
    sets = Numbering[str]()
    rows = [{index: sets[classes] for index, classes in row} for row in facts["super_classes"]]
    writer.add_rows("super_classes", rows)
    writer.add_rows("class_sets", list(sets))


def pack_subclasses(writer: TableWriter, variants: list[list[int]], index_count: int) -> None:
    for variant, numbers in enumerate(variants):
        rows = []
        for own, start in enumerate(range(0, len(numbers), index_count)):
            row = [None if number < 0 else number - own for number in numbers[start : start + index_count]]
            rows.append(_trimmed(row, None))
        writer.add_rows(f"subclass_with#{variant}", rows)


def _trimmed(row: list[Any], filler: Any) -> list[Any]:
    while row and row[-1] == filler:
        row.pop()
    return row


def _pack_reserved(writer: TableWriter, samples: Samples, learner: Learner) -> None:
    """Registers that are always reserved together get one tree, so the effects of several features add up."""
    taken = list(samples.by_request.values())
    for name in taken[0].reserved:
        keys = [sample.reserved[name] for sample in taken]
        sets = {key: int(samples.values[key], 16) for key in keys}
        groups = [_union(list(sets.values()))]
        for reserved in sets.values():
            groups = [part for group in groups for part in (group & reserved, group & ~reserved) if part]
        trees = [[f"{group:x}", learner.learn([sets[key] & group != 0 for key in keys])] for group in groups]
        writer.add(name, trees)

    by_arch: dict[str, list[int]] = {}
    for sample in taken:
        if _is_platform_sample(sample) and sample.request.subarch == sample.triple.arch:
            own = int(samples.values[sample.reserved["reserved_with_any_frame"]], 16)
            by_arch.setdefault(sample.triple.arch, []).append(own)
    # What every system reserves is left out: it may be due to the default CPU, and the trees know it.
    differences = {arch: _union([each ^ sets[0] for each in sets]) for arch, sets in by_arch.items()}
    writer.add("system_reserved", {arch: f"{bits:x}" for arch, bits in differences.items()})


def _union(sets: list[int]) -> int:
    union = 0
    for each in sets:
        union |= each
    return union


def _is_platform_sample(sample: Sample) -> bool:
    return sample.request == Request(sample.request.subarch, sample.request.platform)


def _pack_features(writer: TableWriter, facts: Facts, samples: Samples) -> None:
    names = [name for name, _ in facts["features"]]
    direct = [int(implied, 16) for _, implied in facts["features"]]

    def closure(bits: int) -> int:
        wider = bits | _union([direct[place] for place in set_bits(bits)])
        return bits if wider == bits else closure(wider)

    cpus = {cpu: closure(int(bits, 16)) for cpu, bits, _ in facts["cpus"]}
    defaults = {}
    adjustments: dict[str, dict[str, int]] = {}
    for request, sample in samples.by_request.items():
        if request == Request(request.subarch):
            defaults[request.subarch] = sample.cpu, sample.feature_bits
        elif request == Request(request.subarch, cpu=request.cpu):
            adjustments.setdefault(request.subarch, {})[request.cpu] = sample.feature_bits ^ cpus[request.cpu]
    section = {
        "names": names,
        "implied": [closure(1 << place) for place in range(len(names))],
        "cpus": cpus,
        "defaults": defaults,
        "adjustments": adjustments,
        "platforms": _platform_changes(names, samples),
    }
    writer.add("features", section)


def _platform_changes(names: list[str], samples: Samples) -> dict[str, Any]:
    """For each feature that some system turns on or off, a tree that gives 1, -1 or 0."""
    pairs = [
        (sample, samples.by_request[plain])
        for request, sample in samples.by_request.items()
        if not request.features and not request.abi
        if (plain := Request(request.subarch, cpu=request.cpu)) in samples.by_request and plain != request
    ]
    pairs += [(plain, plain) for plain in {plain.request: plain for _, plain in pairs}.values()]
    learner = Learner([sample.triple.traits() | platform_traits(sample.request.cpu) for sample, _ in pairs])
    trees = {
        name: learner.learn([(name in sample.features) - (name in plain.features) for sample, plain in pairs])
        for name in names
    }
    return {name: tree for name, tree in trees.items() if tree}
