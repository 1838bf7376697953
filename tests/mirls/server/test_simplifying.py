import pytest

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_one_function_or_no_ir_can_be_kept(editor):
    ir = "--- |\n  define void @f() minsize { ret void }\n  define void @g() { ret void }\n...\n"
    functions = "".join(
        f"---\nname: {name}\nlegalized: false\nbody: |\n  bb.0:\n    Return\n...\n" for name in "gf"
    )
    run = "# RUN: llc -mtriple=s390x-linux-gnu %s\n"
    buffer = editor.open(run + ir + functions.replace("name: f", "name: ‸f"), is_whole=True)
    actions = await buffer.actions()
    assert "minsize" in await buffer.after(actions["source.simplify"])
    assert "minsize" not in await buffer.after(actions["source.simplify-drop-ir"])
    alone = actions["source.simplify-function"]
    assert "@g" not in await buffer.after(alone)
