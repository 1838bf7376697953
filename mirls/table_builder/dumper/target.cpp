// The facts that all subtargets of one backend share.
#include "support.h"

#include "llvm/CodeGen/MIRYamlMapping.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/TargetParser/AArch64TargetParser.h"

static const std::pair<const char *, unsigned> OpcodeFlags[] = {
    {"is_pre_isel", MCID::PreISelOpcode},
    {"is_variadic", MCID::Variadic},
    {"has_optional_def", MCID::HasOptionalDef},
    {"is_pseudo", MCID::Pseudo},
    {"is_meta", MCID::Meta},
    {"is_return", MCID::Return},
    {"is_eh_scope_return", MCID::EHScopeReturn},
    {"is_call", MCID::Call},
    {"is_barrier", MCID::Barrier},
    {"is_terminator", MCID::Terminator},
    {"is_branch", MCID::Branch},
    {"is_indirect_branch", MCID::IndirectBranch},
    {"is_compare", MCID::Compare},
    {"is_move_immediate", MCID::MoveImm},
    {"is_move_register", MCID::MoveReg},
    {"is_bitcast", MCID::Bitcast},
    {"is_select", MCID::Select},
    {"has_delay_slot", MCID::DelaySlot},
    {"can_fold_as_load", MCID::FoldableAsLoad},
    {"may_load", MCID::MayLoad},
    {"may_store", MCID::MayStore},
    {"may_raise_fp_exception", MCID::MayRaiseFPException},
    {"is_predicable", MCID::Predicable},
    {"is_not_duplicable", MCID::NotDuplicable},
    {"has_side_effects", MCID::UnmodeledSideEffects},
    {"is_commutable", MCID::Commutable},
    {"is_convertible_to_three_address", MCID::ConvertibleTo3Addr},
    {"uses_custom_inserter", MCID::UsesCustomInserter},
    {"has_post_isel_hook", MCID::HasPostISelHook},
    {"is_rematerializable", MCID::Rematerializable},
    {"is_as_cheap_as_a_move", MCID::CheapAsAMove},
    {"has_extra_src_alloc_requirement", MCID::ExtraSrcRegAllocReq},
    {"has_extra_def_alloc_requirement", MCID::ExtraDefRegAllocReq},
    {"is_reg_sequence_like", MCID::RegSequence},
    {"is_extract_subreg_like", MCID::ExtractSubreg},
    {"is_insert_subreg_like", MCID::InsertSubreg},
    {"is_convergent", MCID::Convergent},
    {"is_add", MCID::Add},
    {"is_trap", MCID::Trap},
    {"variadic_operands_are_defs", MCID::VariadicOpsAreDefs},
    {"is_authenticated", MCID::Authenticated},
};

static const char *operandKind(const MCOperandInfo &operand) {
  if (operand.isGenericType())
    return "generic";
  if (operand.isGenericImm())
    return "generic-immediate";
  const char *kinds[] = {"unknown", "immediate", "register", "memory", "pcrel"};
  return operand.OperandType <= MCOI::OPERAND_PCREL ? kinds[operand.OperandType] : "target";
}

static Array describeOperand(const MCInstrDesc &description, unsigned position) {
  const MCOperandInfo &operand = description.operands()[position];
  bool isPointer = isLookedUpClass(operand);
#if LLVM_VERSION_MAJOR >= 22
  // Pointer classes have become one of several uses of classes that vary with the hardware mode.
  isPointer &= operand.OperandType == MCOI::OPERAND_MEMORY || !isTargetSpecificOpcode(description.Opcode);
#endif
  bool isEarlyClobber = description.getOperandConstraint(position, MCOI::EARLY_CLOBBER) != -1;
  int tiedTo = description.getOperandConstraint(position, MCOI::TIED_TO);
  return Array{operand.OperandType, operandKind(operand),
               operand.isGenericType() ? Json(operand.getGenericTypeIndex()) : nullptr,
               tiedTo < 0 ? nullptr : Json(tiedTo),
               isPointer | isEarlyClobber << 1 | operand.isPredicate() << 2 | operand.isOptionalDef() << 3 |
                   operand.isBranchTarget() << 4};
}

static std::string mnemonicOf(MCInstPrinter &printer, unsigned opcode) {
  MCInst instruction;
  instruction.setOpcode(opcode);
#if LLVM_VERSION_MAJOR >= 20
  auto [text, format] = printer.getMnemonic(instruction);
#else
  auto [text, format] = printer.getMnemonic(&instruction);
#endif
  if (!format || !text || !isTargetSpecificOpcode(opcode))
    return "";
  return StringRef(text).ltrim().take_until(isSpace).str();
}

static void dumpOpcodes(const Machine &probe) {
  Array flagNames;
  for (auto [name, bit] : OpcodeFlags)
    flagNames.push_back(name);
  for (const char *name : {"is_generic", "is_optimization_hint", "is_target_independent"})
    flagNames.push_back(name);
  emit("opcode_flags", std::move(flagNames));

  const MCAsmInfo &syntax = *probe.machine->getMCAsmInfo();
  std::unique_ptr<MCInstPrinter> printer(probe.target->createMCInstPrinter(
      probe.triple, syntax.getAssemblerDialect(), syntax, *probe.instructions, *probe.registers));
  Array opcodes;
  for (unsigned opcode = 0; opcode < probe.instructions->getNumOpcodes(); ++opcode) {
    const MCInstrDesc &description = probe.instructions->get(opcode);
    uint64_t flags = 0;
    unsigned place = 0;
    for (auto [name, bit] : OpcodeFlags)
      flags |= (description.Flags >> bit & 1) << place++;
    for (bool flag : {isPreISelGenericOpcode(opcode), isPreISelGenericOptimizationHint(opcode),
                      !isTargetSpecificOpcode(opcode)})
      flags |= uint64_t(flag) << place++;
    Array operands;
    for (unsigned position = 0; position < description.NumOperands; ++position)
      operands.push_back(describeOperand(description, position));
    opcodes.push_back(Array{probe.instructions->getName(opcode), description.NumDefs, std::move(operands),
                            Array(description.implicit_defs()), Array(description.implicit_uses()), flags,
                            description.TSFlags, description.Size, description.SchedClass,
                            printer ? mnemonicOf(*printer, opcode) : ""});
  }
  emit("opcodes", std::move(opcodes));
}

// Related registers are given by their distance, which repeats from one register to the next and so packs well.
static void dumpRegisters(const TargetRegisterInfo &info) {
  std::vector<const TargetRegisterClass *> minimal(info.getNumRegs());
  std::vector<int> allocatable(info.getNumRegs());
  for (const TargetRegisterClass *candidate : info.regclasses())
    for (MCPhysReg member : *candidate) {
      allocatable[member] |= candidate->isAllocatable();
      if (!minimal[member] || minimal[member]->hasSubClass(candidate))
        minimal[member] = candidate;
    }
  Array names{"noreg"}, rows{Json(Array{0, 0, -1, Array{}})}, subregisters{Json(Array{Array{}, Array{}})};
  Array superregisters{Json(Array{})}, lanes{Json(Array{})};
  for (int number = 1; number < int(info.getNumRegs()); ++number) {
    Array unitSteps, unitLanes, indices, below, above;
    int previous = 0;
    for (MCRegUnitMaskIterator units(number, &info); units.isValid(); ++units) {
      int unit = static_cast<unsigned>((*units).first);
      unitSteps.push_back(unit - std::exchange(previous, unit));
      unitLanes.push_back((*units).second.getAsInteger());
    }
    for (MCSubRegIndexIterator part(number, &info); part.isValid(); ++part) {
      indices.push_back(part.getSubRegIndex());
      below.push_back(int(part.getSubReg().id()) - number);
    }
    for (unsigned whole : info.superregs(number))
      above.push_back(int(whole) - number);
    names.push_back(StringRef(info.getName(number)).lower());
    rows.push_back(Array{info.getEncodingValue(number), allocatable[number], classNumber(minimal[number]),
                         std::move(unitSteps)});
    subregisters.push_back(Array{std::move(indices), std::move(below)});
    superregisters.push_back(std::move(above));
    lanes.push_back(std::move(unitLanes));
  }
  emit("register_names", std::move(names));
  emit("registers", std::move(rows));
  emit("subregisters", std::move(subregisters));
  emit("superregisters", std::move(superregisters));
  emit("unit_lanes", std::move(lanes));

  Array unitRoots;
  for (unsigned unit = 0; unit < info.getNumRegUnits(); ++unit) {
    Array roots;
    for (MCRegUnitRootIterator root(static_cast<MCRegUnit>(unit), &info); root.isValid(); ++root)
      roots.push_back(unsigned(*root));
    unitRoots.push_back(std::move(roots));
  }
  emit("unit_roots", std::move(unitRoots));
}

static void dumpClasses(const TargetRegisterInfo &info) {
  Array names, rows, orders, subregisterClasses, superClasses;
  for (const TargetRegisterClass *each : info.regclasses()) {
    names.push_back(info.getRegClassName(each));
    rows.push_back(Array{hexBits(info.getNumRegs(), [&](unsigned number) { return each->contains(number); }),
                         hexWords(info.getNumRegClasses(), each->getSubClassMask()), each->isAllocatable(),
                         each->TSFlags, each->getLaneMask().getAsInteger()});
    Array steps, parts{-1};
    int previous = 0;
    for (int member : *each)
      steps.push_back(member - std::exchange(previous, member));
    orders.push_back(std::move(steps));
    for (unsigned index = 1; index < info.getNumSubRegIndices(); ++index)
      parts.push_back(classNumber(info.getSubRegisterClass(each, index)));
    subregisterClasses.push_back(std::move(parts));
    Array wholes;
    for (SuperRegClassIterator whole(each, &info); whole.isValid(); ++whole)
      wholes.push_back(Array{whole.getSubReg(), hexWords(info.getNumRegClasses(), whole.getMask())});
    superClasses.push_back(std::move(wholes));
  }
  emit("class_names", std::move(names));
  emit("classes", std::move(rows));
  emit("class_order", std::move(orders));
  emit("subregister_classes", std::move(subregisterClasses));
  emit("super_classes", std::move(superClasses));

  Array indexNames{"none"}, maskNames, masks;
  for (unsigned index = 1; index < info.getNumSubRegIndices(); ++index)
    indexNames.push_back(info.getSubRegIndexName(index));
  for (auto [name, mask] : zip(info.getRegMaskNames(), info.getRegMasks())) {
    maskNames.push_back(StringRef(name).lower());
    masks.push_back(hexWords(info.getNumRegs(), mask));
  }
  emit("index_names", std::move(indexNames));
  emit("mask_names", std::move(maskNames));
  emit("masks", std::move(masks));
}

template <typename Pairs> static void dumpNamedValues(const char *key, Pairs pairs) {
  Array values;
  for (auto [value, name] : pairs)
    values.push_back(Array{name, int64_t(value)});
  emit(key, std::move(values));
}

static Array latenciesOf(const Machine &probe, const MCSchedModel &model) {
  Array latencies;
  for (unsigned number = 0; number < model.NumSchedClasses; ++number) {
    const MCSchedClassDesc &entry = *model.getSchedClassDesc(number);
    bool isFixed = number && entry.isValid() && !entry.isVariant() && entry.NumWriteLatencyEntries;
    int cycles = isFixed ? MCSchedModel::computeInstrLatency(*probe.subtarget, entry) : -1;
    latencies.push_back(cycles < 0 ? nullptr : Json(cycles));
  }
  return latencies;
}

static void dumpProcessors(const Machine &probe) {
  const MCSubtargetInfo &subtarget = *probe.subtarget;
  Array features, cpus, latencies;
  std::map<const MCSchedModel *, int> models;
  SmallVector<StringRef> otherNames;
  if (probe.triple.isAArch64())
    AArch64::fillValidCPUArchList(otherNames);
  for (const SubtargetFeatureKV &feature : subtarget.getAllProcessorFeatures())
    features.push_back(Array{feature.Key, hexFeatures(subtarget, feature.Implies.getAsBitset())});
  for (const SubtargetSubTypeKV &cpu : subtarget.getAllProcessorDescriptions()) {
    if (cpu.SchedModel->hasInstrSchedModel() && models.emplace(cpu.SchedModel, latencies.size()).second)
      latencies.push_back(latenciesOf(probe, *cpu.SchedModel));
    FeatureBitset bits = cpu.Implies.getAsBitset() | cpu.TuneImplies.getAsBitset();
    std::vector<StringRef> names{cpu.Key};
    for (StringRef other : otherNames)
      if (other != cpu.Key && AArch64::resolveCPUAlias(other) == cpu.Key)
        names.push_back(other);
    for (StringRef name : names)
      cpus.push_back(Array{name, hexFeatures(subtarget, bits),
                           models.count(cpu.SchedModel) ? Json(models[cpu.SchedModel]) : nullptr});
  }
  emit("features", std::move(features));
  emit("cpus", std::move(cpus));
  emit("latencies", std::move(latencies));
}

void dumpTarget() {
  Machine probe{Request(inputLines().at(0))};
  dumpOpcodes(probe);
  dumpRegisters(*probe.registers);
  dumpClasses(*probe.registers);
  dumpProcessors(probe);
  const TargetInstrInfo &info = *probe.instructions;
  dumpNamedValues("direct_target_flags", info.getSerializableDirectMachineOperandTargetFlags());
  dumpNamedValues("bitmask_target_flags", info.getSerializableBitmaskMachineOperandTargetFlags());
  dumpNamedValues("memory_operand_flags", info.getSerializableMachineMemOperandTargetFlags());
  dumpNamedValues("target_indices", info.getSerializableTargetIndices());
  emit("has_machine_function_info", probe.machine->createDefaultFuncInfoYAML() != nullptr);
}
