"""Calls."""

from mirls_backend.selector.attributes import check_call, check_callee, check_parameter, extension_of
from mirls_backend.selector.code import Value
from mirls_backend.selector.description.convention import Passed, Returned
from mirls_backend.selector.translate.intrinsics import intrinsic_name, translate_intrinsic
from mirls_backend.selector.translate.operations import Operations
from mirls_backend.selector.translate.variadics import Variadics
from mirls_grammar.llvm_ir.syntax import IrError, IrInstruction


def translate_call(operations: Operations, variadics: Variadics, call: IrInstruction) -> list[Value]:
    module, values, convention = operations.module, operations.values, operations.selection.convention
    callee, *arguments = call.operands
    own = module.expanded(callee.attributes)
    check_call([word for word in call.words if word != "..."], own, convention.names)
    for argument in arguments:
        check_parameter(argument.attributes)
    if name := intrinsic_name(call):
        return (
            variadics.translate(name, call)
            if name.startswith("va_")
            else translate_intrinsic(operations, name, call)
        )
    if "..." in call.words and not convention.allows_variadic:
        raise IrError(f"{operations.selection.tables.name}'s calling convention has no variadic calls")
    destination = values.symbol(callee.text) if callee.kind == "global" else values.of(callee)
    # An attribute counts whether the call or the callee has it.
    of_callee = module.function_words(callee.text) if callee.kind == "global" else []
    check_callee(of_callee)
    operations.routine.exposes_returns_twice |= "returns_twice" in (*own, *of_callee)
    declared = module.parameter_attributes(callee.text) if callee.kind == "global" else []
    declared += [()] * len(arguments)
    passed = []
    for argument, attributes in zip(arguments, declared, strict=False):
        check_parameter(attributes)
        extension = extension_of((*argument.attributes, *attributes))
        passed += [Passed(value, extension) for value in values.parts(argument)]
    results = [Returned(Value(type), offset) for type, offset in operations.layout.parts(call.type)]
    convention.call(operations.code, operations.routine, destination, passed, results)
    return [each.value for each in results]
