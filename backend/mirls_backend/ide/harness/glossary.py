"""What the words of `RUN:` and FileCheck lines mean."""

from typing import NamedTuple


class Option(NamedTuple):
    meaning: str
    value: str = ""
    """What its value is called, if it must have one."""
    choices: tuple[str, ...] = ()


DIRECTIVES = {
    "": "The pattern must match somewhere after the previous match.",
    "NEXT": "The pattern must match on the line just after the previous match.",
    "LABEL": "The pattern must match a line that no other label does. The output is cut at the labels "
    "first, and the directives between two of them see only that stretch. It cannot have variables.",
    "NOT": "The pattern must not match between the previous match and the next.",
    "SAME": "The pattern must match later on the line of the previous match.",
    "DAG": "Neighbouring `-DAG` patterns may match in any order, but not the same text. A `-NOT` between "
    "them keeps the two groups in order.",
    "EMPTY": "The line just after the previous match must be empty. It takes no pattern.",
    "COUNT": "The pattern must match so many times, one after another. More matches may follow.",
}
LITERAL = "With `{LITERAL}`, `{{` and `[[` in the pattern are plain text."
REGEX = "A POSIX extended regular expression. The rest of the pattern is plain text."
LINE = "`@LINE` is the number of this line in the file."

LIT_KEYWORDS = {
    "RUN:": "A shell command of the test, which fails if any command does. A line that ends in `\\` goes "
    "on at the next `RUN:`.",
    "REQUIRES:": "The test is skipped unless all of these hold for the build, such as `asserts`.",
    "UNSUPPORTED:": "The test is skipped if any of these holds for the build.",
    "XFAIL:": "The test must fail if any of these holds for the build. `*` always holds.",
    "DEFINE:": "Makes a substitution for the lines below: `%{name} = text`.",
    "REDEFINE:": "Gives a substitution other text from here on.",
    "ALLOW_RETRIES:": "A failing test is run again, up to so many times.",
    "END.": "lit reads no further than this line.",
}
LIT_FEATURES = {
    "asserts": "LLVM was built with assertions, which `-debug-only` needs.",
    "expensive_checks": "LLVM was built with its expensive checks, which verify after every pass.",
    "default_triple": "LLVM has a default target, so llc runs without `-mtriple`.",
    "system-linux": "The test runs on Linux.",
    "system-darwin": "The test runs on macOS.",
    "system-windows": "The test runs on Windows.",
}
SUBSTITUTIONS = {
    "%s": "The path of this file.",
    "%t": "A temporary path that is this test's own. Add an ending for each file, as in `%t.o`.",
    "%S": "The folder of this file.",
    "%p": "The folder of this file.",
    "%/s": "The path of this file, with forward slashes on every system.",
    "%/t": "The test's temporary path, with forward slashes on every system.",
    "%/S": "The folder of this file, with forward slashes on every system.",
    "%basename_t": "The last part of `%t`, without `.tmp`.",
    "%{pathsep}": "What separates the folders in `PATH`.",
    "%llc_dwarf": "llc, with a triple that makes it write DWARF even on Windows.",
    "%python": "The Python that runs lit.",
    "%if": "`%if feature %{ text %} %else %{ text %}` keeps the first text if the build has the feature.",
    "%else": "The text to keep if the condition of `%if` does not hold.",
    "%%": "A plain `%`.",
}
TOOLS = {
    "llc": "LLVM's code generator. It reads MIR or IR, and runs the whole backend or some of its passes.",
    "FileCheck": "Holds its input against the directives in a file.",
    "not": "Runs a command, and succeeds only if that fails. With `--crash`, it must crash.",
    "split-file": "Writes each part that starts with `#--- NAME` to a file of that name in a folder.",
    "count": "Succeeds if its input has so many lines.",
    "opt": "Runs passes on LLVM IR.",
    "llvm-mc": "Assembles and disassembles machine code.",
    "llvm-objdump": "Disassembles an object file.",
    "llvm-readobj": "Prints the headers, sections and symbols of an object file.",
    "llvm-dwarfdump": "Prints or verifies the debug information of an object file.",
    "llvm-reduce": "Shrinks a file for as long as a script finds it interesting.",
}

_INSTANCE = " `NAME,N` picks one of several runs of the pass: the first is 0, but 1 under `-enable-new-pm`."
_PIPELINE = Option("Runs just this pipeline of the new pass manager, and writes MIR.", "pipeline")
LLC_OPTIONS = {
    "mtriple": Option("The target: its architecture, vendor, system and environment.", "triple"),
    "mcpu": Option("The CPU, which decides the features and the scheduling model.", "cpu"),
    "mattr": Option("Features to turn on with `+` or off with `-`, separated by commas.", "features"),
    "run-pass": Option(
        "Runs just these passes of the legacy pass manager, and writes MIR. `none` runs no pass.", "passes"
    ),
    "passes": _PIPELINE,
    "verify-machineinstrs": Option("Runs the machine verifier after each pass."),
    "o": Option("The file to write. `-` is standard output.", "file"),
    "start-before": Option(f"Runs the usual pipeline from this pass on.{_INSTANCE}", "pass"),
    "start-after": Option(f"Runs the usual pipeline from after this pass.{_INSTANCE}", "pass"),
    "stop-before": Option(f"Writes MIR just before this pass would run, and ends.{_INSTANCE}", "pass"),
    "stop-after": Option(f"Writes MIR once this pass has run, and ends.{_INSTANCE}", "pass"),
    "print-before": Option("Lists each function on standard error before these passes.", "passes"),
    "print-after": Option("Lists each function on standard error after these passes.", "passes"),
    "simplify-mir": Option("Leaves out of the MIR what llc can work out again on reading it."),
    "march": Option("The architecture alone. The rest of the triple is then the host's.", "architecture"),
    "x": Option("What the input is, where its name does not end in `.mir`.", "language", ("mir", "ir")),
    **{f"O{level}": Option(f"Optimizes at level {level}. The default is 2.") for level in range(4)},
    "p": _PIPELINE,
    "enable-new-pm": Option("Builds the usual pipeline with the new pass manager."),
    "verify-each": Option("Under the new pass manager, runs the verifiers after each pass."),
    "disable-verify": Option("Does not verify the IR of the input."),
    "debug-only": Option("Prints what these parts of LLVM are doing. It needs `REQUIRES: asserts`.", "names"),
    "debug": Option("Prints what every part of LLVM is doing. It needs `REQUIRES: asserts`."),
    "debug-pass-manager": Option("Prints each pass and analysis as the new pass manager runs it."),
    "asm-verbose": Option("Writes comments in the assembly. It is on unless given `=false`."),
    "show-mc-encoding": Option("Writes each instruction's bytes beside its assembly."),
    "compile-twice": Option("Runs the passes twice, and fails if the results differ."),
    "pass-remarks-output": Option("The file for optimization remarks, in YAML.", "file"),
    "load": Option("A library with more passes for the legacy pass manager.", "library"),
    "load-pass-plugin": Option("A library with more passes for the new pass manager.", "library"),
}
"""The usual ones, the likeliest first. The tables have the others."""

FILE_CHECK_OPTIONS = {
    "check-prefix": Option("Reads the directives with this prefix, in place of `CHECK`.", "prefix"),
    "check-prefixes": Option(
        "Reads the directives with any of these prefixes, in place of `CHECK`.", "prefixes"
    ),
    "implicit-check-not": Option("A pattern that must not match between any two matches.", "pattern"),
    "match-full-lines": Option("A pattern must match a whole line, but for the spaces around it."),
    "enable-var-scope": Option("Each label forgets the variables whose names do not start with `$`."),
    "allow-empty": Option("Empty input is no failure."),
    "allow-unused-prefixes": Option("A prefix that has no directive is no failure."),
    "input-file": Option("The file to check, in place of standard input.", "file"),
    "strict-whitespace": Option(
        "Spaces and tabs must match exactly. Otherwise any run of them matches any other."
    ),
    "ignore-case": Option("Upper and lower case match each other."),
    "D": Option("Defines a variable: `-DNAME=text`, or `-D#NAME=1` for a number."),
    "comment-prefixes": Option("The prefixes that turn a line off, in place of `COM` and `RUN`.", "prefixes"),
    "dump-input": Option(
        "When to print the input with its matches marked.", "when", ("always", "fail", "never")
    ),
    "dump-input-context": Option("How many lines to print around each marked one.", "lines"),
    "dump-input-filter": Option(
        "Which lines of the input to print.", "lines", ("all", "annotation-full", "annotation", "error")
    ),
    "allow-deprecated-dag-overlap": Option("Two `-DAG` patterns may match the same text."),
    "color": Option("Colours the messages."),
    "v": Option("Reports each match too."),
    "vv": Option("Reports each match, and each that was passed over."),
}
