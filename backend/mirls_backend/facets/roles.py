"""What each operand of an opcode is for. LLVM's tables do not name operands."""

from mirls_backend.facets import Facet
from mirls_backend.facets.layouts import Layouts
from mirls_backend.tables import Opcode


class Roles(Facet):
    module = "roles"

    def roles(self, opcode: Opcode) -> tuple[str, ...]:
        """A word or two for each described operand, such as "base" or "condition"; "" if nothing is known.

        "base", "displacement", "index" and "scale" are the parts of an address, on every target.
        """
        layouts = Layouts.of(self.target)
        return tuple(
            layouts.field(opcode, index).role
            or ("result" if index < opcode.num_defs else "predicate" if operand.is_predicate else "")
            for index, operand in enumerate(opcode.operands)
        )

    def may_be_absent(self, opcode: Opcode, index: int) -> bool:
        """Whether `$noreg` is how to say that this register operand is not used."""
        operand = opcode.operands[index]
        if field := Layouts.of(self.target).layout(opcode).fields.get(index):
            return field.may_be_absent
        if operand.is_optional_def or (operand.is_predicate and operand.register_class is not None):
            return True
        return self.roles(opcode)[index] in ("index", "segment")
