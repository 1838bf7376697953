// Prints the passes and the options that an installed LLVM gives llc. It is a program of its own, because it must
// start the backends one at a time. It is compiled without access control: LLVM has no way to list its pass classes.
#include "support.h"

#include "llvm-c/Core.h"
#include "llvm-c/TargetMachine.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/InitializePasses.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"

static void registerCommonPasses() {
  for (auto initialize : {
           initializeCore, initializeCodeGen, initializeScalarOpts, initializeVectorization,
           initializeTransformUtils, initializeScavengerTestPass, initializeLowerIntrinsicsPass,
           initializeExpandReductionsPass, initializeHardwareLoopsLegacyPass,
           initializeReplaceWithVeclibLegacyPass, initializePostInlineEntryExitInstrumenterPass,
#if LLVM_VERSION_MAJOR < 20
           initializeExpandVectorPredicationPass,
#endif
       })
    initialize(*PassRegistry::getPassRegistry());
}

static Array registeredPasses() {
  struct : PassRegistrationListener {
    Array found;
    void passEnumerate(const PassInfo *pass) override {
      found.push_back(Array{pass->getPassArgument(), pass->getPassName()});
    }
  } listener;
  listener.enumeratePasses();
  return std::move(listener.found);
}

static Array passClasses(TargetMachine *machine) {
  PassInstrumentationCallbacks callbacks;
  PassBuilder builder(machine, PipelineTuningOptions(), std::nullopt, &callbacks);
  callbacks.getPassNameForClassName("VerifierPass"); // The first question fills the map.
  Array classes;
  for (const auto &entry : callbacks.ClassToPassName)
    classes.push_back(Array{entry.first.str(), entry.second});
  return classes;
}

static std::string printedBy(function_ref<void()> print) {
  FILE *file = tmpfile();
  int output = dup(1);
  dup2(fileno(file), 1);
  print();
  outs().flush();
  dup2(output, 1);
  rewind(file);
  std::string text;
  for (int letter; (letter = getc(file)) != EOF;)
    text += char(letter);
  return json::fixUTF8(text);
}

// Null unless the triple's backend has been started.
static TargetMachine *machineFor(const std::string &spelling, CodeGenOptLevel level) {
  Triple triple(spelling);
  std::string error;
  const Target *target = TargetRegistry::lookupTarget("", triple, error);
  if (!target)
    return nullptr;
  return target->createTargetMachine(tripleArgument(triple), "", "", TargetOptions(), std::nullopt,
                                     std::nullopt, level);
}

static void dumpTriple(const std::string &backend, const std::string &triple) {
  TargetMachine *machine = machineFor(triple, CodeGenOptLevel::Aggressive);
  if (!machine)
    return;
  legacy::PassManager manager;
#if LLVM_VERSION_MAJOR >= 20
  machine->createPassConfig(manager);
#else
  static_cast<LLVMTargetMachine *>(machine)->createPassConfig(manager);
#endif
  emit("backend " + triple, backend);
  emit("configured " + triple, registeredPasses());
  emit("classes " + triple, passClasses(machine));
  for (TargetMachine *each : {machine, machineFor(triple, CodeGenOptLevel::None)}) {
    char *error;
    LLVMMemoryBufferRef assembly;
    LLVMTargetMachineEmitToMemoryBuffer(reinterpret_cast<LLVMTargetMachineRef>(each),
                                        LLVMModuleCreateWithNameInContext("probe", LLVMContextCreate()),
                                        LLVMAssemblyFile, &error, &assembly);
    emit("compiled " + triple, registeredPasses());
  }
}

// Nothing can be taken out of the registry, so each piece of work gets a process of its own.
static void forEachAfresh(size_t count, function_ref<void(size_t)> work) {
  forEachIsolated(count, [&](size_t item) {
    work(item);
    _exit(0);
  });
}

static void dumpPasses(const std::vector<std::string> &triples) {
  static codegen::RegisterCodeGenFlags flags;
  const char *program = "llc";
  cl::ParseCommandLineOptions(1, &program);
  emit("help", printedBy([] { cl::PrintHelpMessage(true); }));
  emit("listed", printedBy([] { PassBuilder().printPassNames(outs()); }));
  emit("classes", passClasses(nullptr));
  registerCommonPasses();
  emit("common", registeredPasses());
  const std::vector<std::pair<std::string, void (*)()>> backends = {
#define LLVM_TARGET(name) {#name, LLVMInitialize##name##Target},
#include "llvm/Config/Targets.def"
  };
  forEachAfresh(backends.size(), [&](size_t backend) {
    backends[backend].second();
    emit("started " + backends[backend].first, registeredPasses());
    forEachAfresh(triples.size(), [&](size_t triple) { dumpTriple(backends[backend].first, triples[triple]); });
  });
}

// The first request is a triple, or empty. Each of the others is printed if it is a pipeline.
static void dumpPipelines(const std::vector<std::string> &requests) {
  InitializeAllTargets();
  PassBuilder builder(machineFor(requests[0], CodeGenOptLevel::Default));
  forEachIsolated(requests.size() - 1, [&](size_t item) {
    ModulePassManager manager;
    if (!errorToBool(builder.parsePassPipeline(manager, requests[item + 1])))
      emit(requests[item + 1], true);
  });
}

int main(int count, char **arguments) {
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  InitializeAllAsmParsers();
  (count == 2 && StringRef(arguments[1]) == "pipelines" ? dumpPipelines : dumpPasses)(inputLines());
}
