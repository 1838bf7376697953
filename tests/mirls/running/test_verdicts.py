"""Verdicts, and where the tools and the suite's configuration come from."""

import os
from pathlib import Path

import pytest

from mirls.running.build import read_build
from mirls.running.tools import find_tools
from tests.mirls.cli.command import mirls, write
from tests.mirls.running.support import program, verdicts

VERSION = """\
  LLVM version {}.1.0
  DEBUG build with assertions.
  Default target: s390x-ibm-linux

  Registered Targets:
    systemz - SystemZ
    x86-64  - 64-bit X86: EM64T and AMD64
    toy     - Toy
"""


def llc(folder, version=22, name="llc"):
    program(f"{folder}/{name}", f"echo '{VERSION.format(version)}'")


def checkout():
    write("cmake/Modules/LLVMVersion.cmake", "set(LLVM_VERSION_MAJOR 22)")


def test_verdicts_are_those_of_lit():
    llc("bin")
    cases = [
        ("PASS", "RUN: %llc_dwarf --version | grep -q Toy\nREQUIRES: asserts, x86-registered-target"),
        ("PASS", "RUN: %if target={{s390x.*}} %{ true %} %else %{ false %}\nXFAIL: !debug"),
        (
            "PASS",
            "DEFINE: %{a} = %s\nRUN: mkdir %t && cd %t\nRUN: cp %{a} copy && diff %t/copy %S/%{s:basename}",
        ),
        ("PASS", "RUN: %python -c 'exit(%(line) - 1)'\nRUN:\nRUN: not false\nEND.\nRUN: false"),
        ("PASS", "RUN: A=1; test $((A + 1)) = 2"),
        ("FAIL", "RUN: false | true"),
        ("FAIL", "RUN: (false) | true"),
        ("FAIL", "RUN: not sh -c 'kill -SEGV $$'"),
        ("XFAIL", "RUN: false\nXFAIL: toy-registered-target"),
        ("XPASS", "RUN: true\nXFAIL: *"),
        ("UNSUPPORTED", "RUN: opt\nREQUIRES: arm-registered-target"),
        ("UNSUPPORTED", "RUN: false\nUNSUPPORTED: target-byteorder-big-endian"),
        ("UNRESOLVED", "nothing"),
        ("UNRESOLVED", "RUN: %if a %{ true"),
        ("FLAKYPASS", "ALLOW_RETRIES: 1\nRUN: mkdir %t.a && exit 1 || true"),
    ]
    for number, (_, text) in enumerate(cases):
        write(f"{number}.mir", text)
    write("Inputs/a.mir", "")
    assert verdicts("--bin", "bin", ".") == {f"{number}.mir": each for number, (each, _) in enumerate(cases)}


@pytest.mark.parametrize(("version", "verdict"), [(21, "FAIL"), (22, "PASS")])
def test_a_dollar_is_a_variable_where_llvm_uses_bash(version, verdict):
    llc("bin", version)
    write("a.mir", 'RUN: test -n "$noreg"')
    assert verdicts("--bin", "bin", "a.mir") == {"a.mir": verdict}


def test_a_build_tells_what_cmake_has_set():
    write("include/llvm/Config/Targets.def", "LLVM_TARGET(MyToy)\n")
    write(
        "include/llvm/Config/llvm-config.h",
        '#define LLVM_HOST_TRIPLE "x86_64-linux"\n#define LLVM_ENABLE_THREADS 0',
    )
    write("CMakeCache.txt", "LLVM_ENABLE_EXPENSIVE_CHECKS:BOOL=ON\n")
    features = read_build(VERSION.format(22), ".").features
    assert {"mytoy-registered-target", "expensive_checks", "host=x86_64-linux", "backtrace"} <= features
    assert not {"native", "thread_support"} & features


def test_the_folders_configuration_is_honoured():
    checkout()
    llc("build/bin")
    write("llvm/test/lit.cfg.py", "from lit.llvm import llvm_config\nllvm_config.use_default_substitutions()")
    write("llvm/test/lit.local.cfg", "print('hi'); config.substitutions.append(('%yes', 'true'))")
    for target in "ARM", "X86":
        write(
            f"llvm/test/{target}/lit.local.cfg", f"config.unsupported = {target!r} not in config.root.targets"
        )
    write("llvm/test/Bad/lit.local.cfg", "1 / 0")
    expected = {"ARM/sub": "UNSUPPORTED", "X86": "PASS", "Bad": "UNRESOLVED"}
    for folder in expected:
        write(f"llvm/test/{folder}/a.mir", "RUN: llc && %yes")
    assert verdicts("llvm") == {f"llvm/test/{folder}/a.mir": each for folder, each in expected.items()}


def test_a_suite_of_ones_own_gives_its_substitutions():
    write(
        "t/lit.cfg",
        "import lit.formats\nconfig.test_format = lit.formats.ShTest()\nconfig.substitutions += [('%yes', 'true')]",
    )
    write("t/a.mir", "RUN: %yes")
    llc("bin")
    assert verdicts("--bin", "bin", "t") == {"t/a.mir": "PASS"}


@pytest.mark.parametrize("build", ["build", "cmake-build-debug", "llvm/build-x", "out/Release"])
def test_the_newest_build_of_the_checkout_is_found(build):
    checkout()
    llc("build-old/bin")
    os.utime("build-old/bin/llc", (0, 0))
    llc(f"{build}/bin")
    assert find_tools("llvm/test/a.mir").find("llc") == os.path.abspath(f"{build}/bin/llc")


def test_a_build_beside_the_checkout_must_be_made_from_it(monkeypatch):
    monkeypatch.setenv("PATH", "/nonexistent:build/bin")
    write("src/llvm/test/a.mir", "")
    llc("build/bin")
    assert find_tools("src/llvm/test/a.mir").find("llc") is None
    write("build/CMakeCache.txt", f"CMAKE_HOME_DIRECTORY:INTERNAL={Path('src/llvm').absolute()}\n")
    assert find_tools("src/llvm/test/a.mir").find("llc") == os.path.abspath("build/bin/llc")


def test_versioned_names_on_path_are_taken_from_one_llvm(monkeypatch):
    monkeypatch.setenv("PATH", os.path.abspath("bin"))
    for version in 9, 21, 22:
        program(f"bin/FileCheck-{version}", f'read line; [ "$line $1" = "{version} 21" ]')
    for version in 9, 21:
        program(f"bin/llc-{version}", f"echo {version}")
    write("a.mir", "RUN: llc | FileCheck 21")
    assert verdicts("a.mir") == {"a.mir": "PASS"}
    assert find_tools("a.mir", llvm_version=9).find("FileCheck").endswith("-9")


def test_the_settings_name_the_folder_and_the_flag_wins():
    program("good/bin/llc", "")
    program("good/libexec/llvm/FileCheck", "")
    program("bad/llc", "exit 1")
    program("bad/FileCheck", "")
    write("t/mirls.toml", 'bin = "../good/bin"')
    write("t/a.mir", "RUN: llc | FileCheck")
    assert [mirls("test", "t", *flags).status for flags in ([], ["--bin", "bad"])] == [0, 1]


def test_a_missing_tool_is_told_once():
    llc("bin")
    for name in "abc":
        write(f"{name}.mir", "RUN: touch %S/ran\nRUN: llc | FileCheck %s\nXFAIL: *")
    status, out, err = mirls("test", "--bin", "bin", ".")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "no `FileCheck` in bin" in err and "(3 tests)" in err and not os.path.exists("ran")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--bin", "nowhere", "a.mir"], "nowhere is not a folder"),
        (["b.mir"], "no such file"),
        (["empty"], "no `.mir` test"),
        (["--timeout", "nan", "a.mir"], "number of seconds"),
    ],
)
def test_misuse_has_status_2(arguments, words):
    write("a.mir", "RUN: true")
    os.mkdir("empty")
    done = mirls("test", *arguments)
    assert done.status == 2 and words in done.err
