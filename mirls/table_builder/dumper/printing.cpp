// What the instruction printer makes of sample instructions.
#include "assembler.h"

#include "llvm/MC/MCExpr.h"

#include <set>

static std::vector<int64_t> numbersIn(StringRef line) {
  std::vector<int64_t> numbers;
  for (StringRef word : split(line, ' '))
    numbers.push_back(std::stoll(word.str()));
  return numbers;
}

// Other values for an operand of the sample: the next two registers of its class, or the given numbers and a label.
static std::vector<MCOperand> alternatives(Assembler &assembler, const MCInst &sample, unsigned position,
                                           ArrayRef<int64_t> numbers) {
  const Machine &probe = assembler.probe;
  const MCInstrDesc &description = probe.instructions->get(sample.getOpcode());
  const MCOperand &own = sample.getOperand(position);
  MCSymbol *label = assembler.context.getOrCreateSymbol("label");
  std::vector<MCOperand> others;
  if (own.isImm()) {
    for (int64_t number : numbers)
      if (!description.operands()[position].isPredicate() || (number >= 0 && number < 5))
        others.push_back(MCOperand::createImm(number));
    if (description.operands()[position].OperandType == MCOI::OPERAND_PCREL)
      others.push_back(MCOperand::createExpr(MCSymbolRefExpr::create(label, assembler.context)));
  } else if (probe.triple.isWasm()) {
    // Its printer takes a register's number for that of a local, and most classes have one member.
    others.push_back(MCOperand::createReg(own.getReg() + 1));
  } else if (const TargetRegisterClass *members = classOf(probe, description, position)) {
    unsigned place = find(*members, own.getReg()) - members->begin();
    for (unsigned step : {1, 2})
      others.push_back(MCOperand::createReg(members->getRegister((place + step) % members->getNumRegs())));
  }
  return others;
}

// Reads a request, then the numbers to try. For each opcode: a sample's text, in which immediates are 2 or else 1;
// its text with every operand changed; and for each operand, its text with that one changed to each number or other
// register. A register comes last as no register at all.
void dumpSyntax() {
  std::vector<std::string> lines = inputLines();
  Machine probe{Request(lines.at(0))};
  std::vector<int64_t> numbers = numbersIn(lines.at(1));
  Assembler assembler(probe);
  forEachOpcode(probe, [&](unsigned opcode) {
    if (probe.instructions->get(opcode).isPseudo())
      return;
    MCInst sample = sampleOf(probe, opcode, assembler.print(sampleOf(probe, opcode, 2)).empty() ? 1 : 2), other = sample;
    std::string text = assembler.print(sample);
    Array operands;
    for (unsigned position = 0; position < sample.size(); ++position) {
      std::vector<MCOperand> values = alternatives(assembler, sample, position, numbers);
      if (!values.empty())
        other.getOperand(position) = values.front();
      bool isRegister = sample.getOperand(position).isReg();
      if (isRegister)
        values.push_back(MCOperand::createReg(0));
      Array texts;
      for (const MCOperand &value : values) {
        MCInst varied = sample;
        varied.getOperand(position) = value;
        texts.push_back(assembler.print(varied));
      }
      operands.push_back(Array{isRegister, std::move(texts)});
    }
    emit(opcode, Array{text, assembler.print(other), std::move(operands)});
  });
}

// The instruction's text with these features, and what it needs of them. Then the same without each that it needs.
static void addTexts(Assembler &assembler, const MCInst &instruction, const FeatureBitset &bits,
                     const FeatureBitset &fixed, std::set<std::string> &seen, Array &texts) {
  auto printWith = [&](const FeatureBitset &features) {
    assembler.subtarget.setFeatureBits(features);
    return assembler.print(instruction);
  };
  std::string text = printWith(bits);
  if (!seen.insert(text).second)
    return;
  Array needs;
  std::vector<FeatureBitset> fewer;
  if (text != printWith(bits & fixed))
    for (const SubtargetFeatureKV &feature : assembler.subtarget.getAllProcessorFeatures()) {
      FeatureBitset without = FeatureBitset(bits).reset(feature.Value);
      if (!fixed[feature.Value] && printWith(without) != text) {
        needs.push_back(feature.Key);
        fewer.push_back(without);
      }
    }
  texts.push_back(Array{text, std::move(needs)});
  for (const FeatureBitset &without : fewer)
    addTexts(assembler, instruction, without, fixed, seen, texts);
}

// Reads a request, the features that stay as it has them, then lines of an opcode, whether to print aliases, and
// the position and width in bits of some operands. For each line: the texts for every value of those side by side.
void dumpValueNames() {
  std::vector<std::string> lines = inputLines();
  Machine probe{Request(lines.at(0))};
  FeatureBitset bits = probe.subtarget->getFeatureBits(), fixed;
  for (const SubtargetFeatureKV &feature : probe.subtarget->getAllProcessorFeatures())
    (is_contained(split(lines.at(1), ' '), feature.Key) ? fixed : bits).set(feature.Value);
  std::map<unsigned, std::vector<int64_t>> fields;
  for (const std::string &line : drop_begin(lines, 2)) {
    std::vector<int64_t> numbers = numbersIn(line);
    fields[numbers.front()].assign(numbers.begin() + 1, numbers.end());
  }
  forEachOpcode(probe, [&](unsigned opcode) {
    if (!fields.count(opcode))
      return;
    Assembler assembler(probe, fields[opcode].front());
    ArrayRef<int64_t> field = ArrayRef(fields[opcode]).drop_front();
    MCInst instruction = sampleOf(probe, opcode, 1);
    // AArch64's last register is the zero register, which some of its aliases need.
    for (unsigned position = 0; position < instruction.size(); ++position)
      if (const TargetRegisterClass *members = classOf(probe, probe.instructions->get(opcode), position))
        instruction.getOperand(position).setReg(members->getRegister(members->getNumRegs() - 1));
    Array byValue;
    for (uint64_t value = 0;; ++value) {
      uint64_t rest = value;
      for (size_t end = field.size(); end; end -= 2) {
        instruction.getOperand(field[end - 2]).setImm(rest & maskTrailingOnes<uint64_t>(field[end - 1]));
        rest >>= field[end - 1];
      }
      if (rest)
        break;
      std::set<std::string> seen;
      Array texts;
      addTexts(assembler, instruction, bits, fixed, seen, texts);
      byValue.push_back(std::move(texts));
    }
    emit(opcode, std::move(byValue));
  });
}
