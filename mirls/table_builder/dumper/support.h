// What the dumper's commands share: a target set up as llc sets it up, JSON helpers and crash isolation.
#pragma once

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/JSON.h"
#include "llvm/Target/TargetMachine.h"

#include <csignal>
#include <iostream>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using json::Array;
using json::Object;
using Json = json::Value;

#if LLVM_VERSION_MAJOR >= 21
inline const Triple &tripleArgument(const Triple &triple) { return triple; }
#else
inline const std::string &tripleArgument(const Triple &triple) { return triple.str(); }
#endif

// One line of input: triple, CPU, features and ABI, separated by tabs.
struct Request {
  std::string triple, cpu, features, abi;

  explicit Request(StringRef line) {
    for (std::string *field : {&triple, &cpu, &features, &abi}) {
      auto [head, rest] = line.split('\t');
      *field = head.str();
      line = rest;
    }
  }
};

inline std::vector<std::string> inputLines() {
  std::vector<std::string> lines;
  for (std::string line; std::getline(std::cin, line);)
    lines.push_back(line);
  return lines;
}

struct IgnoreDiagnostics : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
};

// A target machine with one empty function.
struct Machine {
  LLVMContext context;
  Module module{"probe", context};
  Triple triple;
  const Target *target;
  std::unique_ptr<TargetMachine> machine;
  std::unique_ptr<MachineModuleInfo> moduleInfo;
  MachineFunction *function;
  const TargetSubtargetInfo *subtarget;
  const TargetInstrInfo *instructions;
  const TargetRegisterInfo *registers;

  explicit Machine(const Request &request) : triple(Triple::normalize(request.triple)) {
    context.setDiagnosticHandler(std::make_unique<IgnoreDiagnostics>());
    std::string error;
    target = TargetRegistry::lookupTarget("", triple, error);
    if (!target)
      report_fatal_error(Twine(error));
    TargetOptions options;
    options.MCOptions.ABIName = request.abi;
    machine.reset(target->createTargetMachine(tripleArgument(triple), request.cpu, request.features, options,
                                              std::nullopt));
    module.setTargetTriple(tripleArgument(triple));
    module.setDataLayout(machine->createDataLayout());
#if LLVM_VERSION_MAJOR >= 20
    moduleInfo = std::make_unique<MachineModuleInfo>(machine.get());
#else
    moduleInfo = std::make_unique<MachineModuleInfo>(static_cast<LLVMTargetMachine *>(machine.get()));
#endif
    function = &newFunction(false);
    subtarget = &function->getSubtarget();
    instructions = subtarget->getInstrInfo();
    registers = subtarget->getRegisterInfo();
    function->getRegInfo().freezeReservedRegs();
  }

  MachineFunction &newFunction(bool framePointer) {
    auto *type = FunctionType::get(Type::getVoidTy(context), false);
    Function *source = Function::Create(type, Function::ExternalLinkage, "probe", module);
    new UnreachableInst(context, BasicBlock::Create(context, "entry", source));
    if (framePointer)
      source->addFnAttr("frame-pointer", "all");
    MachineFunction &made = moduleInfo->getOrCreateMachineFunction(*source);
    made.push_back(made.CreateMachineBasicBlock());
    // Some targets assume a large frame, and so a frame pointer, until this is known.
    made.getFrameInfo().setMaxCallFrameSize(0);
    return made;
  }

  const TargetRegisterClass *operandClass(const MCInstrDesc &description, unsigned operand) const {
#if LLVM_VERSION_MAJOR >= 22
    return instructions->getRegClass(description, operand);
#else
    return instructions->getRegClass(description, operand, registers, *function);
#endif
  }
};

inline bool isLookedUpClass(const MCOperandInfo &operand) {
#if LLVM_VERSION_MAJOR >= 22
  return operand.isLookupRegClassByHwMode();
#else
  return operand.isLookupPtrRegClass();
#endif
}

inline int classNumber(const TargetRegisterClass *found) { return found ? int(found->getID()) : -1; }

// A bit set as a hexadecimal number.
template <typename Test> std::string hexBits(unsigned count, Test isSet) {
  std::string digits;
  for (int start = count / 4 * 4; start >= 0; start -= 4) {
    unsigned digit = 0;
    for (unsigned bit = 0; bit < 4 && start + bit < count; ++bit)
      digit |= unsigned(bool(isSet(start + bit))) << bit;
    if (digit || !digits.empty() || start == 0)
      digits += "0123456789abcdef"[digit];
  }
  return digits;
}

inline std::string hexWords(unsigned count, const uint32_t *words) {
  return hexBits(count, [&](unsigned bit) { return words[bit / 32] >> bit % 32 & 1; });
}

inline std::string hexFeatures(const MCSubtargetInfo &subtarget, const FeatureBitset &bits) {
  auto features = subtarget.getAllProcessorFeatures();
  return hexBits(features.size(), [&](unsigned place) { return bits[features[place].Value]; });
}

// Output is one line a fact: a JSON array of its key and its value.
inline void emit(Json key, Json value) {
  std::string line;
  raw_string_ostream(line) << Json(Array{std::move(key), std::move(value)}) << "\n";
  outs() << line;
  outs().flush();
}

// Runs work(0) ... work(count - 1) in a child process, and carries on past any that crashes or hangs.
inline void forEachIsolated(size_t count, function_ref<void(size_t)> work) {
  auto *next = static_cast<volatile size_t *>(
      mmap(nullptr, sizeof(size_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  while (*next < count) {
    pid_t child = fork();
    if (child < 0)
      report_fatal_error("cannot start a process");
    if (child == 0) {
      for (int crash : {SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGTRAP, SIGFPE})
        signal(crash, [](int) { _exit(1); });
      while (*next < count) {
        size_t item = *next;
        *next = item + 1;
        alarm(120);
        work(item);
      }
      _exit(0);
    }
    waitpid(child, nullptr, 0);
  }
}
