// Facts that LLVM gives away only by how it prints, encodes, decodes and verifies sample instructions.
#include "ranges.h"
#include "requirements.h"

#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCFixup.h"
#include "llvm/MC/MCInstPrinter.h"

#include <csetjmp>
#include <sys/time.h>

// LLVM crashes on odd operands far too often to spend a process on each crash, so jump out of it.
static sigjmp_buf recovery;
static volatile sig_atomic_t isGuarded;

static void recover(int) {
  if (!isGuarded)
    _exit(1);
  siglongjmp(recovery, 1);
}

static bool survives(function_ref<void()> work) {
  bool crashed = sigsetjmp(recovery, 0);
  isGuarded = !crashed;
  if (!crashed)
    work();
  isGuarded = false;
  return !crashed;
}

static void forEachOpcode(const Machine &probe, function_ref<void(unsigned)> work) {
  install_fatal_error_handler([](void *, const char *, bool) { recover(0); });
  forEachIsolated(probe.instructions->getNumOpcodes(), [&](size_t opcode) {
    struct sigaction action = {};
    action.sa_handler = recover;
    action.sa_flags = SA_NODEFER;
    for (int crash : {SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGTRAP, SIGFPE})
      sigaction(crash, &action, nullptr);
    itimerval patience = {{0, 0}, {2, 0}};
    setitimer(ITIMER_VIRTUAL, &patience, nullptr);
    if (isTargetSpecificOpcode(opcode) && !probe.instructions->get(opcode).isPreISelOpcode())
      work(opcode);
  });
}

// Registers differ from operand to operand, starting at member `firstMember` of each class.
static MCInst sampleOf(const Machine &probe, unsigned opcode, int64_t immediate, unsigned firstMember = 1) {
  const MCInstrDesc &description = probe.instructions->get(opcode);
  MCInst sample;
  sample.setOpcode(opcode);
  for (unsigned position = 0; position < description.NumOperands; ++position) {
    const MCOperandInfo &info = description.operands()[position];
    const TargetRegisterClass *members = nullptr;
    if (info.RegClass >= 0)
      survives([&] { members = probe.operandClass(description, position); });
    int tiedTo = description.getOperandConstraint(position, MCOI::TIED_TO);
    bool continuesPredicate = position && info.isPredicate() && description.operands()[position - 1].isPredicate();
    if (tiedTo >= 0 && unsigned(tiedTo) < position)
      sample.addOperand(MCOperand(sample.getOperand(tiedTo)));
    else if (continuesPredicate || info.isOptionalDef())
      sample.addOperand(MCOperand::createReg(0));
    else if (is_contained(probe.registers->regclasses(), members) && members->getNumRegs())
      sample.addOperand(MCOperand::createReg(members->getRegister((firstMember + position) % members->getNumRegs())));
    else if (info.isPredicate())
      // Of ARM's two kinds of predicate, the plain one is "always" at 14 and the vector one at 0.
      sample.addOperand(MCOperand::createImm(probe.triple.isARM() || probe.triple.isThumb()
                                                 ? (info.OperandType < MCOI::OPERAND_FIRST_TARGET) * 14
                                                 : 0));
    else
      sample.addOperand(MCOperand::createImm(immediate));
  }
  return sample;
}

static bool isSameOperand(const MCOperand &first, const MCOperand &second) {
  if (first.isReg() && second.isReg())
    return first.getReg() == second.getReg();
  return first.isImm() && second.isImm() && first.getImm() == second.getImm();
}

class Assembler {
public:
  explicit Assembler(const Machine &probe)
      : probe(probe), subtarget(*probe.machine->getMCSubtargetInfo()),
        context(probe.triple, probe.machine->getMCAsmInfo(), probe.registers, &subtarget) {
    const MCAsmInfo &syntax = *probe.machine->getMCAsmInfo();
    context.setDiagnosticHandler([](auto &&...) {});
    printer.reset(probe.target->createMCInstPrinter(probe.triple, syntax.getAssemblerDialect(), syntax,
                                                    *probe.instructions, *probe.registers));
    if (printer)
      printer->applyTargetSpecificCLOption("no-aliases");
    emitter.reset(probe.target->createMCCodeEmitter(*probe.instructions, context));
    resetDecoder();
  }

  // A decoder can keep state from one instruction to the next.
  void resetDecoder() { decoder.reset(probe.target->createMCDisassembler(subtarget, context)); }

  std::string print(const MCInst &instruction) {
    std::string text;
    raw_string_ostream stream(text);
    bool printed = printer && survives([&] { printer->printInst(&instruction, 0, "", subtarget, stream); });
    return printed && text.size() < 200 && all_of(text, [](char c) { return isPrint(c) || isSpace(c); }) ? text : "";
  }

  // Encodes the instruction into `bytes` and decodes it again.
  std::optional<MCInst> roundTrip(const MCInst &instruction) {
    MCInst decoded;
    bool isWhole = false;
    bytes.clear();
    if (emitter && decoder)
      survives([&] {
        SmallVector<MCFixup> fixups;
        emitter->encodeInstruction(instruction, bytes, fixups, subtarget);
        uint64_t size = 0;
        auto status = decoder->getInstruction(decoded, size, arrayRefFromStringRef(bytes.str()), 0, nulls());
        isWhole = status != MCDisassembler::Fail && size == bytes.size();
      });
    return isWhole ? std::optional(decoded) : std::nullopt;
  }

  // A sample that comes back as itself, or as a twin that reads the same. Leaves on the features for that.
  std::optional<MCInst> encodable(unsigned opcode, const FeatureSpace &space) {
    if (probe.instructions->get(opcode).isPseudo())
      return std::nullopt;
    resetDecoder();
    for (int64_t immediate : {0, 1, 4, 16}) {
      MCInst sample = sampleOf(probe, opcode, immediate);
      auto comesBack = [&](const FeatureBitset &bits) {
        subtarget.setFeatureBits(bits);
        auto decoded = roundTrip(sample);
        return decoded && (decoded->getOpcode() == opcode || readsTheSame(sample, *decoded));
      };
      if (auto bits = space.widest(comesBack)) {
        subtarget.setFeatureBits(*bits);
        return sample;
      }
    }
    return std::nullopt;
  }

  const Machine &probe;
  MCSubtargetInfo subtarget;
  SmallString<16> bytes;

private:
  bool readsTheSame(const MCInst &first, const MCInst &second) {
    // SystemZ has one instruction set, and spells conditions in the name only for the code generator's opcodes.
    if (probe.triple.isSystemZ())
      return true;
    std::string text = print(first);
    return !text.empty() && text == print(second);
  }

  MCContext context;
  std::unique_ptr<MCInstPrinter> printer;
  std::unique_ptr<MCCodeEmitter> emitter;
  std::unique_ptr<MCDisassembler> decoder;
};

// For each opcode: a sample's text, then its text with each operand changed in turn.
void dumpSyntax() {
  Machine probe{Request(inputLines().at(0))};
  Assembler assembler(probe);
  forEachOpcode(probe, [&](unsigned opcode) {
    const MCInstrDesc &description = probe.instructions->get(opcode);
    if (description.isPseudo())
      return;
    MCInst sample = sampleOf(probe, opcode, 2), other = sampleOf(probe, opcode, 4, 2);
    Array texts{assembler.print(sample)};
    for (unsigned position = 0; position < sample.size(); ++position) {
      MCInst varied = sample;
      for (unsigned each = 0; each < sample.size(); ++each) {
        int tiedTo = description.getOperandConstraint(each, MCOI::TIED_TO);
        if ((tiedTo < 0 ? each : tiedTo) == position)
          varied.getOperand(each) = other.getOperand(each);
      }
      texts.push_back(assembler.print(varied));
    }
    emit(opcode, std::move(texts));
  });
}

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
