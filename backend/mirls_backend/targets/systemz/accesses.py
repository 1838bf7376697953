"""What SystemZ instructions read and write."""

from mirls_backend.facets.accesses import Access, Accesses
from mirls_backend.model import Instruction
from mirls_backend.targets.systemz.addresses import access_size, addresses_of
from mirls_backend.targets.systemz.move_opcodes import plain_load_size, plain_store_size

# Whether the first address is read, and whether it is written. The second is only read.
_TWO_ADDRESSES = {
    name + suffix: directions
    for names, directions in {
        "MVC": (False, True),
        "CLC": (True, False),
        "NC OC XC MVN MVZ": (True, True),
    }.items()
    for name in names.split()
    for suffix in ("", "Imm", "Reg")
}


class SystemZAccesses(Accesses):
    register_saves = ("STMG",)

    def bases(self, instruction: Instruction) -> list[int]:
        return [address.base for address in addresses_of(instruction.opcode)]

    def find(self, instruction: Instruction) -> tuple[Access, ...]:
        opcode = instruction.opcode
        addresses = [address for address in addresses_of(opcode) if not address.is_number]
        if opcode.name in _TWO_ADDRESSES:
            directions = [_TWO_ADDRESSES[opcode.name], (True, False)]
            if opcode.name.startswith("XC") and _is_same_location(instruction):
                addresses, directions = addresses[:1], [(False, True)]
        elif len(addresses) != 1 or opcode.name == "PFD":
            return ()
        elif opcode.name.startswith(("CondStore", "Memset", "STFPC")):
            directions = [(False, True)]
        else:
            directions = [(opcode.may_load, opcode.may_store and opcode.name != "LFPC")]
        is_plain = plain_load_size(opcode) or plain_store_size(opcode)
        found = []
        for address, (is_load, is_store) in zip(addresses, directions, strict=True):
            has_index = address.index is not None and instruction.operands[address.index].text != "$noreg"
            offset = None if has_index else instruction.immediate(address.displacement)
            size = access_size(instruction, address)
            # LLVM moves a half float as the word that starts with it, and speaks of two bytes.
            if "E16" in opcode.name and any(memory.size == 2 for memory in instruction.memory_operands):
                size = 2
            # A length that does not fit is a finding of its own.
            if size is not None and address.length is not None and not 1 <= size <= 256:
                size = None
            found.append(
                Access(
                    address.base,
                    offset,
                    size,
                    is_load,
                    is_store,
                    address.displacement,
                    0 if is_plain else None,
                )
            )
        return tuple(found)


def _is_same_location(instruction: Instruction) -> bool:
    """An XC of a field with itself clears it, whatever it held."""
    first, second = (
        (instruction.operands[address.base].text, instruction.immediate(address.displacement))
        for address in addresses_of(instruction.opcode)
    )
    return first == second
