"""Generic merges and vectors."""

from collections.abc import Sequence

from mirls_backend.builder.scalars import ScalarHelpers
from mirls_backend.builder.values import BuildError, Register, Result, of_type
from mirls_backend.facets.generic_types import GenericTypes
from mirls_backend.model import ShuffleMask


class VectorHelpers(ScalarHelpers):
    def merge(self, result: Result, parts: Sequence[Register]) -> Register:
        """One value from equal parts, the lowest first, by whichever opcode suits their types."""
        if not self._type(result).is_vector:
            return self.value("G_MERGE_VALUES", *parts, result=result)
        is_from_vectors = bool(parts) and self._type(parts[0], 1).is_vector
        return (self.concat_vectors if is_from_vectors else self.build_vector)(result, parts)

    def unmerge(self, results: str | Sequence[Result], source: Register) -> tuple[Register, ...]:
        """Equal parts, the lowest first. One type for `results` means as many of it as `source` holds."""
        if isinstance(results, str):
            results = [results] * max(self._type(source, 1).bits // max(self._type(results).bits, 1), 1)
        return self.emit("G_UNMERGE_VALUES", source, results=results)

    def build_vector(self, result: Result, elements: Sequence[Register]) -> Register:
        return self.value("G_BUILD_VECTOR", *elements, result=result)

    def build_vector_trunc(self, result: Result, elements: Sequence[Register]) -> Register:
        """From elements that are wider than the vector's."""
        return self.value("G_BUILD_VECTOR_TRUNC", *elements, result=result)

    def build_vector_constant(self, result: Result, values: Sequence[int]) -> Register:
        element = of_type(self._type(result).element)
        with self._draft.atomically():
            return self.build_vector(result, [self.constant(element, value) for value in values])

    def concat_vectors(self, result: Result, vectors: Sequence[Register]) -> Register:
        return self.value("G_CONCAT_VECTORS", *vectors, result=result)

    def pad_vector(self, result: Result, source: Register) -> Register:
        """A longer vector: the lanes of `source`, which may be one scalar, and then undefined ones."""
        wanted, given = self._type(result), self._type(source, 1)
        if wanted.lanes <= (given.lanes or 1):
            raise BuildError(f"operand 0: `{wanted}` must have more lanes than `{given}`", None, 0)
        with self._draft.atomically():
            lanes = self._lanes(source)
            padding = [self.undef(of_type(given.element))] * (wanted.lanes - len(lanes))
            return self.build_vector(result, [*lanes, *padding])

    def trim_vector(self, result: Result, source: Register) -> Register:
        """The first lanes of `source`, as a shorter vector or one scalar."""
        wanted, given = self._type(result), self._type(source, 1)
        if (wanted.lanes or 1) >= given.lanes:
            raise BuildError(f"operand 0: `{wanted}` must have fewer lanes than `{given}`", None, 0)
        with self._draft.atomically():
            lanes = self._lanes(source)
            return (
                self.build_vector(result, lanes[: wanted.lanes])
                if wanted.lanes
                else self.copy(result, lanes[0])
            )

    def _lanes(self, source: Register) -> Sequence[Register]:
        type = self._type(source, 1)
        return self.unmerge(of_type(type.element), source) if type.is_vector else [source]

    def shuffle_vector(
        self, result: Result, first: Register, second: Register, mask: Sequence[int]
    ) -> Register:
        """`mask` counts through the lanes of `first` and then of `second`; -1 is an undefined lane."""
        return self.value("G_SHUFFLE_VECTOR", first, second, ShuffleMask(tuple(mask)).text, result=result)

    def shuffle_splat(self, result: Result, element: Register) -> Register:
        """A splat in the form that IR gives it: an insertion, and a shuffle of lane 0."""
        type = self._type(result)
        if not self._agree(type.element, self._type(element, 1)):
            raise BuildError(f"operand 1, `{element}`, must be an element of `{type}`", None, 1)
        with self._draft.atomically():
            blank = self.undef(of_type(type))
            first = self.insert_vector_element(of_type(type), blank, element, 0)
            return self.shuffle_vector(result, first, blank, [0] * type.lanes)

    def insert_vector_element(
        self, result: Result, vector: Register, element: Register, index: Register | int
    ) -> Register:
        with self._draft.atomically():
            return self.value("G_INSERT_VECTOR_ELT", vector, element, self._lane_index(index), result=result)

    def extract_vector_element(self, result: Result, vector: Register, index: Register | int) -> Register:
        with self._draft.atomically():
            return self.value("G_EXTRACT_VECTOR_ELT", vector, self._lane_index(index), result=result)

    def _lane_index(self, index: Register | int) -> Register:
        if not isinstance(index, int):
            return index
        return self.constant(f"s{GenericTypes.of(self._draft.target).vector_index_bits()}", index)
