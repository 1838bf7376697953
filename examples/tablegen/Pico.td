// Pico, a 32-bit machine that exists only in this file.
include "llvm/Target/Target.td"

// Registers

let Namespace = "Pico" in {
  def lo : SubRegIndex<32>;
  def hi : SubRegIndex<32, 32>;
}

class PicoRegister<string name, int number> : Register<name> {
  let Namespace = "Pico";
  let HWEncoding = !cast<bits<16>>(number);
}

foreach n = 0...6 in
  def R#n : PicoRegister<"r"#n, n>, DwarfRegNum<[n]>;
def SP : PicoRegister<"sp", 7>, DwarfRegNum<[7]>;
def FLAGS : PicoRegister<"flags", 0>;

foreach n = 0...2 in
  def D#n : PicoRegister<"d"#n, n> {
    let SubRegIndices = [lo, hi];
    let SubRegs = [!cast<Register>("R"#!mul(n, 2)), !cast<Register>("R"#!add(!mul(n, 2), 1))];
    let CoveredBySubRegs = true;
  }

def GPR : RegisterClass<"Pico", [i32], 32, (add (sequence "R%u", 0, 6), SP)>;
def Low : RegisterClass<"Pico", [i32], 32, (sequence "R%u", 0, 3)>;
def Pair : RegisterClass<"Pico", [i64], 64, (sequence "D%u", 0, 2)>;
def Status : RegisterClass<"Pico", [i32], 32, (add FLAGS)> { let isAllocatable = false; }

def CSR_Pico : CalleeSavedRegs<(add R4, R5, R6)>;

// Processors

def FeatureMul : SubtargetFeature<"mul", "HasMul", "true", "A multiplier">;
def HasMul : Predicate<"Subtarget->hasMul()">, AssemblerPredicate<(all_of FeatureMul)>;

def : ProcessorModel<"generic", NoSchedModel, []>;
def : ProcessorModel<"pico2", NoSchedModel, [FeatureMul]>;

// Instructions

def label : Operand<OtherVT> { let OperandType = "OPERAND_PCREL"; }
def address : Operand<i32> {
  let MIOperandInfo = (ops GPR:$base, i32imm:$offset);
  let OperandType = "OPERAND_MEMORY";
}

class PicoInstruction<dag results, dag inputs, string syntax, list<dag> pattern = []> : Instruction {
  let Namespace = "Pico";
  let OutOperandList = results;
  let InOperandList = inputs;
  let AsmString = syntax;
  let Pattern = pattern;
  let Size = 2;
}

multiclass Arithmetic<string mnemonic, SDNode node> {
  let Constraints = "$left = $result", Defs = [FLAGS] in {
    def rr : PicoInstruction<(outs GPR:$result), (ins GPR:$left, GPR:$right), mnemonic#" $result, $right",
                             [(set GPR:$result, (node GPR:$left, GPR:$right))]>;
    def ri : PicoInstruction<(outs Low:$result), (ins Low:$left, i32imm:$value), mnemonic#" $result, #$value",
                             [(set Low:$result, (node Low:$left, imm:$value))]>;
  }
}

defm ADD : Arithmetic<"add", add>;
defm AND : Arithmetic<"and", and>;

def LI : PicoInstruction<(outs GPR:$result), (ins i32imm:$value), "li $result, #$value",
                         [(set GPR:$result, imm:$value)]>;

let Predicates = [HasMul], hasSideEffects = false in
def MUL : PicoInstruction<(outs Pair:$result), (ins GPR:$left, GPR:$right), "mul $result, $left, $right">;

// TableGen infers from the pattern that this one loads.
def LDR : PicoInstruction<(outs GPR:$result), (ins GPR:$base), "ld $result, [$base]",
                          [(set GPR:$result, (load GPR:$base))]>;

let mayStore = true, hasSideEffects = false in
def ST : PicoInstruction<(outs), (ins GPR:$value, address:$place), "st $value, $place">;

let isTerminator = true, hasSideEffects = false in {
  let isBranch = true, Uses = [FLAGS] in
  def BZ : PicoInstruction<(outs), (ins label:$destination), "bz $destination">;
  let isBranch = true, isBarrier = true in
  def JMP : PicoInstruction<(outs), (ins label:$destination), "jmp $destination">;
  let isReturn = true, isBarrier = true in
  def RET : PicoInstruction<(outs), (ins), "ret">;
}

def PicoInstrInfo : InstrInfo;
def Pico : Target { let InstructionSet = PicoInstrInfo; }
