// Facts that LLVM gives away only by how it encodes, decodes and verifies sample instructions.
#include "assembler.h"
#include "ranges.h"

#include "llvm/CodeGen/MachineInstrBuilder.h"

// This and the next command read a request, then the feature sets of real subtargets.
void dumpDecoderRequirements() {
  std::vector<std::string> lines = inputLines();
  Machine probe{Request(lines.at(0))};
  Assembler assembler(probe);
  FeatureSpace space(assembler.subtarget, ArrayRef(lines).drop_front());
  forEachOpcode(probe, [&](unsigned opcode) {
    std::optional<MCInst> sample = assembler.encodable(opcode, space);
    if (!sample)
      return;
    // With other features the same bits may belong to a twin, which proves nothing against this opcode.
    std::string text = assembler.print(*sample);
    unsigned twin = assembler.roundTrip(*sample).value_or(*sample).getOpcode();
    emit(opcode, space.requirements([&](const FeatureBitset &bits) {
      assembler.subtarget.setFeatureBits(bits);
      auto decoded = assembler.roundTrip(*sample);
      return decoded && (decoded->getOpcode() == opcode || decoded->getOpcode() == twin ||
                         assembler.print(*decoded) == text);
    }));
  });
}

void dumpEncoderRanges() {
  std::vector<std::string> lines = inputLines();
  Machine probe{Request(lines.at(0))};
  Assembler assembler(probe);
  FeatureSpace space(assembler.subtarget, ArrayRef(lines).drop_front());
  forEachOpcode(probe, [&](unsigned opcode) {
    MCInst plain = sampleOf(probe, opcode, 0);
    if (none_of(plain, [](const MCOperand &operand) { return operand.isImm(); }))
      return;
    std::optional<MCInst> sample = assembler.encodable(opcode, space);
    if (!sample)
      return;
    emit(opcode, findRanges(*sample, [&](MCInst instruction, unsigned position) {
      const MCOperandInfo &info = probe.instructions->get(opcode).operands()[position];
      bool isNumber = info.OperandType != MCOI::OPERAND_PCREL && !info.isPredicate() && !info.isBranchTarget();
      MCInst first = assembler.roundTrip(instruction).value_or(MCInst());
      return [=, &probe, &assembler, seen = std::set<std::string>(), renamed = 0](int64_t value) mutable {
        MCOperand &wanted = instruction.getOperand(position);
        wanted.setImm(value);
        auto decoded = isNumber ? assembler.roundTrip(instruction) : std::nullopt;
        if (!decoded)
          return false;
        bool isNew = seen.insert(assembler.bytes.str().str()).second;
        // PowerPC decodes a signed displacement as unsigned, and leaves the sign to the printer.
        if (probe.triple.isPPC()) {
          std::string text = assembler.print(*decoded);
          if (value < 0 && StringRef(text).contains(" " + std::to_string(value) + "("))
            return true;
          if (value > 0 && StringRef(text).contains(" " + std::to_string(value - 65536) + "("))
            return false;
        }
        if (decoded->getOpcode() == opcode)
          return position < decoded->size() && isSameOperand(decoded->getOperand(position), wanted);
        // Some values of a small field turn the instruction into one with a name of its own.
        // If many do, nothing can be said, which accepting everything does.
        if (decoded->getOpcode() != first.getOpcode() || decoded->size() != first.size()) {
          renamed += isNew;
          return (isNew && value >= 0) || renamed > 32;
        }
        // A twin may order its operands differently.
        if (value == sample->getOperand(position).getImm())
          return true;
        return any_of(zip(*decoded, first), [&](auto pair) {
          return isSameOperand(std::get<0>(pair), wanted) && !isSameOperand(std::get<1>(pair), wanted);
        });
      };
    }));
  });
}

void dumpVerifierRanges() {
  Machine probe{Request(inputLines().at(0))};
  bool isArm = probe.triple.isARM() || probe.triple.isThumb();
  forEachOpcode(probe, [&](unsigned opcode) {
    MCInst sample = sampleOf(probe, opcode, 0);
    std::vector<unsigned> immediates;
    MachineBasicBlock &block = probe.function->front();
    MachineInstrBuilder built = BuildMI(block, block.end(), DebugLoc(), probe.instructions->get(opcode));
    for (auto [position, operand] : enumerate(sample))
      if (operand.isReg())
        built.addReg(operand.getReg(), getDefRegState(position < built->getDesc().NumDefs));
      else {
        built.addImm(operand.getImm());
        if (!built->getDesc().operands()[position].isPredicate())
          immediates.push_back(position);
      }
    auto verifies = [&](const MCInst &instruction) {
      for (unsigned position : immediates)
        built->getOperand(position).setImm(instruction.getOperand(position).getImm());
      StringRef complaint;
      bool isValid = true;
      survives([&] { isValid = probe.instructions->verifyInstruction(*built, complaint); });
      return isValid;
    };
    const int64_t guesses[] = {0, 1, 2, 3, 4, 8, 16, 32};
    for (unsigned choice = 0; !immediates.empty() && choice < 1u << 3 * std::min<size_t>(immediates.size(), 3); ++choice) {
      for (auto [place, position] : enumerate(immediates))
        sample.getOperand(position).setImm(guesses[choice >> 3 * std::min<size_t>(place, 3) & 7]);
      if (!verifies(sample))
        continue;
      emit(opcode, findRanges(sample, [&](MCInst instruction, unsigned position) {
        return [=, &verifies](int64_t value) mutable {
          instruction.getOperand(position).setImm(value);
          // ARM's verifier looks at the low 32 bits alone, which would make every range seem endless.
          if (isArm && std::abs(value) > INT32_MAX)
            instruction.getOperand(position).setImm(value < 0 ? -(1 << 30) : 1 << 30);
          return verifies(instruction);
        };
      }));
      break;
    }
    built->eraseFromParent();
  });
}
