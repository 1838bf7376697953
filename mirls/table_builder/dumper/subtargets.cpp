// The facts that depend on the triple, CPU, features or ABI, for each request that LLVM survives.
#include "support.h"

#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/Support/xxhash.h"

#include <set>

using Numbers = std::vector<int16_t>;

// Most requests repeat a long value, so it is printed once and then named by its hash.
static std::string share(ArrayRef<uint8_t> identity, function_ref<Json()> describe) {
  static std::set<std::string> printed;
  std::string key = utohexstr(xxh3_64bits(identity));
  if (printed.insert(key).second)
    emit(key, describe());
  return key;
}

static std::string share(const Numbers &numbers) {
  ArrayRef bytes(reinterpret_cast<const uint8_t *>(numbers.data()), numbers.size() * sizeof(int16_t));
  return share(bytes, [&] { return Array(numbers); });
}

static std::string share(Json value) {
  std::string text;
  raw_string_ostream(text) << value;
  return share(arrayRefFromStringRef(text), [&] { return value; });
}

static const TargetRegisterClass *pointerClass(const Machine &probe, unsigned kind) {
#if LLVM_VERSION_MAJOR >= 22
  return probe.registers->getPointerRegClass(kind);
#else
  return probe.registers->getPointerRegClass(*probe.function, kind);
#endif
}

// A target without pointer classes has undefined behaviour when asked for one.
static bool hasPointerClasses(const Request &request) {
  auto *answer =
      static_cast<bool *>(mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  forEachIsolated(1, [&](size_t) {
    Machine probe(request);
    *answer = is_contained(probe.registers->regclasses(), pointerClass(probe, 0));
  });
  return *answer;
}

static void addOperandClasses(const Machine &probe, bool hasPointers, Object &facets) {
  Numbers classes;
  std::set<unsigned> kinds;
  if (hasPointers)
    kinds.insert(0);
  for (unsigned opcode = 0; opcode < probe.instructions->getNumOpcodes(); ++opcode) {
    const MCInstrDesc &description = probe.instructions->get(opcode);
    for (unsigned position = 0; position < description.NumOperands; ++position) {
      const MCOperandInfo &operand = description.operands()[position];
      bool isPointer = LLVM_VERSION_MAJOR < 22 && isLookedUpClass(operand);
      if (isPointer && hasPointers)
        kinds.insert(operand.RegClass);
      bool hasClass = operand.RegClass >= 0 && (hasPointers || !isPointer);
      classes.push_back(hasClass ? classNumber(probe.operandClass(description, position)) : -1);
    }
  }
  Object pointers;
  for (unsigned kind : kinds)
    pointers[std::to_string(kind)] = classNumber(pointerClass(probe, kind));
  facets["operand_classes"] = share(classes);
  facets["pointer_classes"] = share(std::move(pointers));
}

static void addClasses(const Machine &probe, Object &facets) {
  const TargetRegisterInfo &info = *probe.registers;
  Array sizes, indexSizes{nullptr}, banks;
  Numbers subclassWith, largestLegal;
  for (const TargetRegisterClass *each : info.regclasses()) {
    std::string types;
    for (auto type = info.legalclasstypes_begin(*each); *type != MVT::Other; ++type)
      types += (types.empty() ? "" : " ") + EVT(MVT(*type)).getEVTString();
    // An alignment of less than a byte comes back as a huge one.
    unsigned alignment = Log2(info.getSpillAlign(*each));
    TypeSize size = info.getRegSizeInBits(*each);
    sizes.push_back(Array{size.getKnownMinValue(), size.isScalable(), info.getSpillSize(*each),
                          alignment < 32 ? 1 << alignment : 1, types});
    subclassWith.push_back(each->getID());
    for (unsigned index = 1; index < info.getNumSubRegIndices(); ++index)
      subclassWith.push_back(classNumber(info.getSubClassWithSubReg(each, index)));
    const TargetRegisterClass *largest = info.getLargestLegalSuperClass(each, *probe.function);
    largestLegal.push_back(classNumber(largest ? largest : each) - classNumber(each));
  }
  for (unsigned index = 1; index < info.getNumSubRegIndices(); ++index)
    indexSizes.push_back(Array{info.getSubRegIdxSize(index), info.getSubRegIdxOffset(index),
                               info.getSubRegIndexLaneMask(index).getAsInteger()});
  if (const RegisterBankInfo *bankInfo = probe.subtarget->getRegBankInfo())
    for (unsigned number = 0; number < bankInfo->getNumRegBanks(); ++number) {
      const RegisterBank &bank = bankInfo->getRegBank(number);
      auto covers = [&](unsigned each) { return bank.covers(*info.getRegClass(each)); };
      banks.push_back(Array{StringRef(bank.getName()).lower(), bankInfo->getMaximumSize(number),
                            hexBits(info.getNumRegClasses(), covers)});
    }
  facets["class_sizes"] = share(std::move(sizes));
  facets["index_sizes"] = share(std::move(indexSizes));
  facets["banks"] = share(std::move(banks));
  facets["subclass_with"] = share(subclassWith);
  facets["largest_legal"] = share(largestLegal);
}

static void addRegisters(const Machine &probe, Object &facets) {
  const TargetRegisterInfo &info = *probe.registers;
  Object dwarfNumbers;
  Array constants, calleeSaved;
  for (unsigned number = 1; number < info.getNumRegs(); ++number) {
    if (int64_t dwarf = info.getDwarfRegNum(number, true); dwarf >= 0)
      dwarfNumbers[std::to_string(number)] = dwarf;
    if (info.isConstantPhysReg(number))
      constants.push_back(number);
  }
  for (const MCPhysReg *saved = info.getCalleeSavedRegs(probe.function); saved && *saved; ++saved)
    calleeSaved.push_back(*saved);
  facets["dwarf_numbers"] = share(std::move(dwarfNumbers));
  facets["constants"] = share(std::move(constants));
  facets["callee_saved"] = share(std::move(calleeSaved));
}

static Object reservedRegisters(Machine &probe, Object &settings) {
  auto hex = [](const BitVector &bits) {
    return share(hexBits(bits.size(), [&](unsigned number) { return bits[number]; }));
  };
  Object reserved{{"reserved", hex(probe.function->getRegInfo().getReservedRegs())}};
  MachineFunction &framed = probe.newFunction(true);
  reserved["reserved_with_frame_pointer"] = hex(probe.registers->getReservedRegs(framed));
  llvm::Register frameRegister = probe.registers->getFrameRegister(framed);
  settings["frame_pointer"] = frameRegister.id() < probe.registers->getNumRegs() ? frameRegister.id() : 0;
  MachineFrameInfo &frame = framed.getFrameInfo();
  frame.CreateStackObject(1 << 20, Align(256), false);
  frame.CreateVariableSizedObject(Align(256), nullptr);
  frame.setLocalFrameSize(1 << 20);
  frame.setHasCalls(true);
  reserved["reserved_with_any_frame"] = hex(probe.registers->getReservedRegs(framed));
  return reserved;
}

static const char *exceptionModel(ExceptionHandling model) {
  switch (model) {
  case ExceptionHandling::DwarfCFI: return "dwarf";
  case ExceptionHandling::SjLj: return "sjlj";
  case ExceptionHandling::ARM: return "arm";
  case ExceptionHandling::WinEH: return "windows";
  case ExceptionHandling::Wasm: return "wasm";
  case ExceptionHandling::AIX: return "aix";
  case ExceptionHandling::ZOS: return "zos";
  default: return "none";
  }
}

static Object settingsOf(const Machine &probe) {
  auto opcodeName = [&](unsigned opcode) {
    return opcode < probe.instructions->getNumOpcodes() ? Json(probe.instructions->getName(opcode)) : nullptr;
  };
  return Object{
      {"data_layout", probe.module.getDataLayoutStr()},
      {"call_frame_setup", opcodeName(probe.instructions->getCallFrameSetupOpcode())},
      {"call_frame_destroy", opcodeName(probe.instructions->getCallFrameDestroyOpcode())},
      {"exception_model", exceptionModel(probe.machine->getMCAsmInfo()->getExceptionHandlingType())},
      {"requires_structured_cfg", probe.machine->requiresStructuredCFG()},
      {"supports_global_isel", probe.subtarget->getRegBankInfo() != nullptr},
      {"tracks_subregister_liveness", probe.subtarget->enableSubRegLiveness()},
      {"stack_alignment", probe.subtarget->getFrameLowering()->getStackAlign().value()},
      {"stack_pointer", probe.subtarget->getTargetLowering()->getStackPointerRegisterToSaveRestore().id()},
  };
}

// The first request must be one that LLVM accepts.
void dumpSubtargets() {
  std::vector<std::string> lines = inputLines();
  bool hasPointers = hasPointerClasses(Request(lines.at(0)));
  forEachIsolated(lines.size(), [&](size_t number) {
    Machine probe{Request(lines[number])};
    Object facets, settings = settingsOf(probe);
    addOperandClasses(probe, hasPointers, facets);
    addClasses(probe, facets);
    addRegisters(probe, facets);
    Object reserved = reservedRegisters(probe, settings);
    emit(number, Object{{"cpu", probe.subtarget->getCPU()},
                        {"features", hexFeatures(*probe.subtarget, probe.subtarget->getFeatureBits())},
                        {"settings", std::move(settings)},
                        {"facets", std::move(facets)},
                        {"reserved", std::move(reserved)}});
  });
}
