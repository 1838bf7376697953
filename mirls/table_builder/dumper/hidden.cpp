// A second program, for the lookup functions that only LLVM's static libraries offer.
// FUNCTIONS lists them by linker name, as F(name) F(name) ...; one that this LLVM lacks is null.
#include "requirements.h"

#include "llvm/Support/TargetSelect.h"

#define F(name) extern "C" int name(unsigned, uintptr_t) __attribute__((weak));
FUNCTIONS
#undef F

using Lookup = int (*)(unsigned, uintptr_t);

static Lookup find(StringRef wanted) {
#define F(name) \
  if (wanted == #name) \
    return name;
  FUNCTIONS
  return nullptr;
}

// Input: a triple, a linker name, a number, then sets of features if the command needs them.
int main(int, char **arguments) {
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  std::vector<std::string> lines = inputLines();
  Triple triple(lines.at(0));
  Lookup lookup = find(lines.at(1));
  unsigned number = std::stoi(lines.at(2));
  std::string error;
  const Target *target = TargetRegistry::lookupTarget("", triple, error);
  if (!lookup || !target)
    return 0;
  std::unique_ptr<MCInstrInfo> instructions(target->createMCInstrInfo());
  unsigned opcodes = instructions->getNumOpcodes();

  StringRef command = arguments[1];
  if (command == "relation") {
    for (unsigned opcode = 0; opcode < opcodes; ++opcode)
      if (unsigned twin = lookup(opcode, number); twin < opcodes)
        emit(opcode, twin);
  } else if (command == "operand-names") {
    // Names are numbers below `number`. LLVM does not check them, so stop once every operand is found.
    for (unsigned opcode = 0; opcode < opcodes; ++opcode) {
      Array positions;
      for (unsigned name = 0, found = 0; name < number && found < instructions->get(opcode).NumOperands; ++name)
        if (int16_t position = lookup(opcode, name); position >= 0) {
          positions.push_back(Array{name, position});
          ++found;
        }
      if (!positions.empty())
        emit(opcode, std::move(positions));
    }
  } else if (command == "requirements") {
    std::unique_ptr<MCSubtargetInfo> subtarget(target->createMCSubtargetInfo(
#if LLVM_VERSION_MAJOR >= 22
        triple,
#else
        triple.str(),
#endif
        "", ""));
    FeatureSpace space(*subtarget, ArrayRef(lines).drop_front(3));
    for (unsigned opcode = 0; opcode < opcodes; ++opcode)
      emit(opcode, space.requirements([&](const FeatureBitset &bits) {
        return uint8_t(lookup(opcode, reinterpret_cast<uintptr_t>(&bits))) != 0;
      }));
  }
}
