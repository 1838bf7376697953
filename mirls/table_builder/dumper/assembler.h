// Makes sample instructions, and prints, encodes and decodes them without dying of it.
#pragma once

#include "requirements.h"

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

static const TargetRegisterClass *classOf(const Machine &probe, const MCInstrDesc &description, unsigned position) {
  const TargetRegisterClass *members = nullptr;
  if (description.operands()[position].RegClass >= 0)
    survives([&] { members = probe.operandClass(description, position); });
  return is_contained(probe.registers->regclasses(), members) && members->getNumRegs() ? members : nullptr;
}

// Registers differ from operand to operand.
static MCInst sampleOf(const Machine &probe, unsigned opcode, int64_t immediate) {
  const MCInstrDesc &description = probe.instructions->get(opcode);
  MCInst sample;
  sample.setOpcode(opcode);
  for (unsigned position = 0; position < description.NumOperands; ++position) {
    const MCOperandInfo &info = description.operands()[position];
    const TargetRegisterClass *members = classOf(probe, description, position);
    int tiedTo = description.getOperandConstraint(position, MCOI::TIED_TO);
    bool continuesPredicate = position && info.isPredicate() && description.operands()[position - 1].isPredicate();
    if (tiedTo >= 0 && unsigned(tiedTo) < position)
      sample.addOperand(MCOperand(sample.getOperand(tiedTo)));
    else if (continuesPredicate || info.isOptionalDef())
      sample.addOperand(MCOperand::createReg(0));
    else if (members)
      sample.addOperand(MCOperand::createReg(members->getRegister((1 + position) % members->getNumRegs())));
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
  explicit Assembler(const Machine &probe, bool printsAliases = false)
      : probe(probe), subtarget(*probe.machine->getMCSubtargetInfo()),
        context(probe.triple, probe.machine->getMCAsmInfo(), probe.registers, &subtarget) {
    const MCAsmInfo &syntax = *probe.machine->getMCAsmInfo();
    context.setDiagnosticHandler([](auto &&...) {});
    printer.reset(probe.target->createMCInstPrinter(probe.triple, syntax.getAssemblerDialect(), syntax,
                                                    *probe.instructions, *probe.registers));
    if (printer && !printsAliases)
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
  MCContext context;
  SmallString<16> bytes;

private:
  bool readsTheSame(const MCInst &first, const MCInst &second) {
    // SystemZ has one instruction set, and spells conditions in the name only for the code generator's opcodes.
    if (probe.triple.isSystemZ())
      return true;
    std::string text = print(first);
    return !text.empty() && text == print(second);
  }

  std::unique_ptr<MCInstPrinter> printer;
  std::unique_ptr<MCCodeEmitter> emitter;
  std::unique_ptr<MCDisassembler> decoder;
};
