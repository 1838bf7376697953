"""Reads a target's features, CPUs and latencies."""

from collections.abc import Iterator
from typing import Any

from mirls.table_builder.toolchain import Facts

from .library import allocate, read, read_all, size_of, text_at, word, write
from .machine import Machine

_MICRO_OPERATIONS = 0x1FFF  # Its two highest values mark a class as variant or invalid.
_ROOM_FOR_CPUS = 1024


class Processors:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._features = list(self._records(machine.layout.features, machine.layout.feature_record))

    def _records(self, field: int, record: str) -> Iterator[tuple[Any, ...]]:
        start, count = read("QQ", self._machine.subtarget + field)
        for place, (name, *rest) in enumerate(read_all(record, start, count)):
            origin = start + place * size_of(record) if self._machine.layout.has_relative_records else 0
            yield text_at(origin + name), *rest

    def in_order_of_names(self, *sets: bytes) -> str:
        """The union of LLVM's sets of features, as the dumper prints it."""
        bits = 0
        for each in sets:
            bits |= int.from_bytes(each, "little")
        return f"{sum((bits >> bit & 1) << place for place, (_, bit, _) in enumerate(self._features)):x}"

    def facts(self) -> Facts:
        layout, aliases = self._machine.layout, self._aliases()
        models: dict[int, int] = {}
        cpus = []
        latencies: list[list[int | None]] = []
        for name, *fields in self._records(layout.cpus, layout.cpu_record):
            if layout.has_relative_records:
                place, *sets = fields
                first = word(self._machine.subtarget + layout.scheduling_models)
                model = first + place * size_of(layout.model_record)
            else:
                *sets, model = fields
            classes, count = read(layout.model_record, model)
            if classes and model not in models:
                models[model] = len(latencies)
                latencies.append([None, *(self._latency(classes, place) for place in range(1, count))])
            names = [name, *(alias for alias, cpu in aliases.items() if cpu == name != alias)]
            cpus += [[each, self.in_order_of_names(*sets), models.get(model)] for each in names]
        features = [[name, self.in_order_of_names(implied)] for name, _, implied in self._features]
        return {"features": features, "cpus": cpus, "latencies": latencies}

    def _latency(self, classes: int, place: int) -> int | None:
        record = self._machine.layout.scheduling_class_record
        address = classes + place * size_of(record)
        operations, entries = read(record, address)
        if operations & _MICRO_OPERATIONS >= _MICRO_OPERATIONS - 1 or not entries:
            return None
        name = "MCSchedModel::computeInstrLatency(MCSubtargetInfo const&, MCSchedClassDesc"
        cycles = self._machine.library.call(name, self._machine.subtarget, address) & 0xFFFFFFFF
        return None if cycles >> 31 else cycles

    def _aliases(self) -> dict[str, str]:
        if not self._machine.arch.startswith("aarch64"):
            return {}
        library, vector = self._machine.library, allocate(16)
        write("QII", vector, allocate(16 * _ROOM_FOR_CPUS), 0, _ROOM_FOR_CPUS)
        library.call("AArch64::fillValidCPUArchList(", vector)
        names = read_all("QQ", *read("QI", vector))
        return {text_at(*name): library.call_for_text("AArch64::resolveCPUAlias(", *name) for name in names}
