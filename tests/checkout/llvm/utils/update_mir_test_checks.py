"""A stand-in for LLVM's script, for the editors' tests. It knows one `RUN:` line, and bodies of one block."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

file = Path(sys.argv[-1])
text = re.sub(r"(?m)^ *; CHECK.*\n", "", file.read_text(encoding="utf-8"))
command = shlex.split(re.findall(r"RUN: ([^|]*)", text)[0].replace("%s", shlex.quote(str(file))))
output = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
for name, body in re.findall(r"(?ms)^name: +(\S+).*?^  bb\.0:\n(.*?)^\.\.\.", output):
    checks = [f"CHECK-LABEL: name: {name}", "CHECK: bb.0:"]
    checks += (f"CHECK-NEXT: {line.strip()}" for line in body.splitlines())
    start = text.index("  bb.0:\n", text.index(f"\nname: {name}\n")) + len("  bb.0:\n")
    text = text[:start] + "".join(f"    ; {check}\n" for check in checks) + text[start:]
file.write_text(text, encoding="utf-8")
