"""Coverage-guided fuzzing, with `pip install atheris`:

    python -m tests.campaigns.fuzz grammar|yaml|run-lines|whole-file [libFuzzer's flags, such as -max_total_time=600]

The corpus grows in build/fuzz/NAME. An input that fails is saved beside it; give its path in place of the
flags to run it again, and make it a test.
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["mirls", "mirls_backend", "mirls_grammar", "lark"]):
    from mirls.rules import known_rules
    from tests.campaigns.fuzz.properties import PROPERTIES

    known_rules()  # Imports the rules, which would otherwise come too late to be instrumented.


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in PROPERTIES:
        sys.exit(__doc__)
    name, *arguments = sys.argv[1:]
    check, seeds = PROPERTIES[name]
    corpus = Path(__file__).parents[3] / "build" / "fuzz" / name
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds()):
        (corpus / f"seed-{number}").write_text(seed, encoding="utf-8")
    if all(argument.startswith("-") for argument in arguments):
        arguments.append(str(corpus))
    flags = ["-max_len=4096", "-timeout=60", f"-artifact_prefix={corpus}-"]
    atheris.Setup([sys.argv[0], *flags, *arguments], lambda data: check(data.decode(errors="ignore")))
    atheris.Fuzz()


if __name__ == "__main__":
    main()
