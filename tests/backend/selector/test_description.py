import tomllib

import pytest

from mirls_backend.described.file import DescriptionFile
from mirls_backend.engine import Options
from mirls_backend.selector import DescriptionError, IrError
from mirls_backend.selector.description.expressions import compile_expression
from mirls_backend.selector.description.selection import Selection
from mirls_backend.selector.select import select
from mirls_backend.selector.translate.function import translate
from mirls_backend.toml.table import Table
from mirls_grammar.llvm_ir.module import Module

BASE = """
[selection.types]
i64 = "gr64bit"
v2i64 = "vr128bit"
[selection.convention]
return = "Return {uses}"
values = [
  { types = ["i64"], arguments = ["r2d"], results = ["r2d"] },
  { types = ["v2i64"], arguments = ["v24"], results = ["v24"] },
]
"""


def described(more):
    tables = Options().tables().subtarget("s390x-linux-gnu", None, "z13")
    return Selection(
        Table(tomllib.loads(BASE + more), DescriptionFile("toy.toml")).table("selection"), tables
    )


def pattern(match, emit, more=""):
    return f'[[selection.patterns]]\nmatch = """{match}"""\nemit = """{emit}"""\n{more}\n'


def selected(more, body):
    module, selection = (
        Module(
            f"define i64 @f(i64 %a, <2 x i64> %v) {{\n{body}\nret i64 %r\n}}\n@own = thread_local global i8 0"
        ),
        described(more),
    )
    routine = translate(module, module.globals["f"], selection)
    select(routine, selection)
    nodes = [node for node in routine.blocks[0].nodes[:-1] if node.opcode != "COPY"]
    return [(node.opcode, *(n for n in node.operands if isinstance(n, int))) for node in nodes]


def test_vectors_need_only_data():
    data = pattern("%d:v2i64 = G_CONSTANT {c}", "%d = VREPIG {c}")
    data += pattern("%d:v2i64 = G_ADD %a, %b", "%d = VAG %a, %b")
    data += pattern("%d:v2i64 = G_CTPOP %a", "%d = VPOPCTG %a")
    data += pattern("%d:i64 = G_EXTRACT_VECTOR_ELT %a, {lane}", "%d = VLGVG %a, $noreg, {lane}")
    body = """%w = add <2 x i64> %v, <i64 -3, i64 -3>
        %n = call <2 x i64> @llvm.ctpop.v2i64(<2 x i64> %w)
        %r = extractelement <2 x i64> %n, i32 1"""
    assert selected(data, body) == [("VREPIG", -3), ("VAG",), ("VPOPCTG",), ("VLGVG", 1)]


def test_a_definition_is_folded_and_an_operation_expanded():
    data = '[[selection.expand]]\nopcodes = ["G_UREM"]\ntypes = ["i64"]\n'
    data += pattern("%q = G_UDIV %a, {c}\n%p = G_MUL %q, {c}\n%d = G_SUB %a, %p", "%d = NILF64 %a, {c - 1}")
    assert selected(data, "%r = urem i64 %a, 8") == [("NILF64", 7)]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("%r = load atomic i64, ptr null seq_cst, align 8", "no pattern for `i64 = G_ATOMIC_LOAD"),
        ("%r = ptrtoint ptr @own to i64", "no pattern for `i64 = G_THREAD_LOCAL_VALUE"),
        ("call void @llvm.va_end.p0(ptr null)\n%r = freeze i64 %a", "has no `va_list`"),
    ],
)
def test_plain_patterns_do_not_take_what_needs_more(body, reason):
    data = pattern("%d = G_LOAD %p", "%d = LG %p, 0, $noreg") + pattern(
        "%d = G_CONSTANT {c}", "%d = LGHI {c}"
    )
    with pytest.raises(IrError, match=reason):
        selected(data + pattern("%d = G_GLOBAL_VALUE {g}", "%d = LARL {g}"), body)


def test_a_pattern_that_emits_itself_is_reported():
    with pytest.raises(DescriptionError, match=r"patterns\[1\].emit: selecting .* never ends"):
        selected(pattern("%d = G_ADD %a, %b", "%d = G_ADD %b, %a"), "%r = add i64 %a, %a")


ADD = "%d:i64 = G_ADD %a, %b"


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("varidic = true", "convention.varidic: there is no key `varidic`; did you mean `variadic`?"),
        ('va_list = { fields = ["i64"] }', "convention.va_list.fields: there is no field `i64`"),
        (pattern(ADD, "%d = NEW_SLOT %a"), "patterns[1].emit: `NEW_SLOT` takes a number of bytes"),
        ("variadic = 1", "convention.variadic: `variadic` must be true or false"),
        ('stack = { pointer = "sp" }', "convention.stack.pointer: there is no register `sp`"),
        (pattern(ADD, "%d = AGRR %a, %b"), "patterns[1].emit: there is no opcode `AGRR`"),
        (pattern(ADD, "%d = AGR %a"), "patterns[1].emit: `AGR` has 3 operands, not 2"),
        (pattern(ADD, "%d = AGR %a, %c"), "patterns[1].emit: `%c` is not defined yet"),
        (pattern(ADD, "%e = AGR %a, %b"), "patterns[1].emit: nothing defines the result `%d`"),
        (pattern("%d:s64 = G_ADD %a, %b", ""), "patterns[1].match: `s64` is not a type"),
        (pattern("%d = G_ADD %a", "%d = COPY %a"), "patterns[1].match: `G_ADD` has 3 operands, not 2"),
        (pattern("%d = G_LOAD {p:place}", ""), "patterns[1].match: there is no fragment `place`"),
        (pattern(f"%a = G_LOAD %p\n{ADD}", ""), "patterns[1].match: `G_LOAD` cannot be folded"),
        (pattern(ADD, "%d = <op> %a, %b"), "patterns[1]: `emit` uses `<op>`, which `each` does not give"),
        (pattern(ADD, "%d = AGR %a, %b", 'when = "c > 1"'), "patterns[1].when: there is no name `c`"),
        (
            pattern(ADD, "%d = AGR %a, %b", 'features = ["vectr"]'),
            "patterns[1].features: there is no feature",
        ),
        (
            '[[selection.promote]]\nopcodes = ["G_ADD"]\ntypes = ["i64"]\nto = "i32"',
            "promote[1].to: `i64` cannot be",
        ),
        (
            '[[selection.expand]]\nopcodes = ["G_ADD"]\ntypes = ["i64"]',
            "expand[1].opcodes: `G_ADD` cannot be expanded",
        ),
    ],
)
def test_a_mistake_has_its_file_key_and_cause(more, message):
    with pytest.raises(DescriptionError) as mistake:
        described(more)
    assert str(mistake.value).startswith(f"toy.toml: selection.{message}")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("unsigned(c >> 16, 16)", 0xFFFE),
        ("signed(c, 16)", -1),
        ("-70000 <= c < 0 and not fits_signed(c, 17)", True),
        ("(4, 8)[c & 1] if c in (1, -65537) else 1 // 0", 8),
    ],
)
def test_expressions(text, value):
    assert compile_expression(text, ["c"], "here")({"c": -65537}) == value


@pytest.mark.parametrize(
    "text", ["c.real", "print(c)", "c ** c", "[c]", "c +", "1 << c", "'a' * c", "c // 0", "1.5"]
)
def test_an_expression_does_nothing_but_small_arithmetic(text):
    with pytest.raises(DescriptionError, match=r"^here: "):
        compile_expression(text, ["c"], "here")({"c": 10**12})
