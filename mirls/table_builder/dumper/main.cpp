// Prints what an installed LLVM knows of its targets. Each command reads its requests from standard input.
#include "support.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/Support/ModRef.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/ARMTargetParser.h"

static void dumpIntrinsics() {
  LLVMContext context;
  Array intrinsics;
  for (unsigned id = 1; id < Intrinsic::num_intrinsics; ++id) {
#if LLVM_VERSION_MAJOR >= 21
    AttributeSet attributes = Intrinsic::getFnAttributes(context, id);
#else
    AttributeSet attributes = Intrinsic::getAttributes(context, id).getFnAttrs();
#endif
    intrinsics.push_back(Array{Intrinsic::getBaseName(id), Intrinsic::isOverloaded(id),
                               !attributes.getMemoryEffects().doesNotAccessMemory(),
                               attributes.hasAttribute(Attribute::Convergent)});
  }
  emit("intrinsics", std::move(intrinsics));
}

// LLVM cannot list the spellings that it accepts, so it is asked about each candidate.
static void dumpArchitectures(std::vector<std::string> aliases) {
  std::vector<std::string> spellings;
  for (int arch = 1; arch <= Triple::LastArchType; ++arch)
    spellings.push_back(Triple::getArchTypeName(Triple::ArchType(arch)).str());
  for (const auto &profile : ARM::ARMArchNames) {
    std::string version = profile.Name.str();
    if (!StringRef(version).starts_with("armv"))
      continue;
    llvm::erase(version, '-');
    aliases.push_back(version.substr(3));
  }
  for (const std::string &alias : aliases) {
    if (alias[0] != 'v' || !isDigit(alias[1]))
      spellings.push_back(alias);
    else
      for (const char *family : {"arm", "thumb"})
        for (const std::string &ending : {alias, "eb" + alias, alias + "eb"})
          spellings.push_back(family + ending);
  }
  Array architectures;
  for (const std::string &spelling : spellings) {
    Triple triple(spelling + "--");
    std::string error;
    if (const Target *target = TargetRegistry::lookupTarget("", triple, error))
      architectures.push_back(Array{spelling, target->getBackendName(),
                                    Triple::getArchTypeName(triple.getArch()), int(triple.getSubArch()),
                                    int(ARM::parseArch(spelling))});
  }
  emit("architectures", std::move(architectures));

  Object marches;
  for (const Target &target : TargetRegistry::targets()) {
    Triple::ArchType arch = Triple::getArchTypeForLLVMName(target.getName());
    if (arch != Triple::UnknownArch)
      marches[target.getName()] = Triple::getArchTypeName(arch);
  }
  emit("marches", std::move(marches));
}

template <typename Kind> static Array namesUpTo(Kind last, StringRef (*name)(Kind)) {
  Array names;
  for (int kind = 1; kind <= int(last); ++kind)
    names.push_back(name(Kind(kind)));
  return names;
}

static void dumpCommon() {
  emit("release", LLVM_VERSION_STRING);
  emit("version", LLVM_VERSION_MAJOR);
  dumpArchitectures(inputLines());
  emit("vendors", namesUpTo(Triple::LastVendorType, Triple::getVendorTypeName));
  emit("systems", namesUpTo(Triple::LastOSType, Triple::getOSTypeName));
  emit("environments", namesUpTo(Triple::LastEnvironmentType, Triple::getEnvironmentTypeName));
  emit("formats", namesUpTo(Triple::XCOFF, Triple::getObjectFormatTypeName));
  dumpIntrinsics();
}

void dumpTarget();
void dumpSubtargets();
void dumpSyntax();
void dumpValueNames();
void dumpDecoderRequirements();
void dumpEncoderRanges();
void dumpVerifierRanges();

int main(int count, char **arguments) {
  const std::map<std::string, void (*)()> commands = {
      {"common", dumpCommon},
      {"target", dumpTarget},
      {"subtargets", dumpSubtargets},
      {"syntax", dumpSyntax},
      {"value-names", dumpValueNames},
      {"decoder-requirements", dumpDecoderRequirements},
      {"encoder-ranges", dumpEncoderRanges},
      {"verifier-ranges", dumpVerifierRanges},
  };
  if (count != 2 || !commands.count(arguments[1])) {
    errs() << "usage: dumper COMMAND < requests\n";
    return 2;
  }
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllDisassemblers();
  commands.at(arguments[1])();
}
