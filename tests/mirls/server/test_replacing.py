import pytest
from pygls.exceptions import JsonRpcException

pytestmark = pytest.mark.asyncio(loop_scope="session")

CODE = "$r2d = /* é𝄞 */ LGHI 1\n$r3d = LGHI /* é𝄞 */ 2\nReturn"


async def test_find(editor):
    buffer = editor.open(CODE)
    result = await buffer.command("mirls.find", pattern="{d} = LGHI {value}")
    assert [each["text"] for each in result["matches"]] == CODE.split("\n")[:2]


async def test_replace_gives_edits_and_new_errors(editor):
    buffer = editor.open(CODE)
    forms = {"pattern": "{d} = LGHI 2", "template": "{d} = LHI 2"}
    result = await buffer.command("mirls.replace", **forms, quiet=True)
    assert [edit["newText"] for edit in result["changes"][0]["edits"]] == ["LHI"]
    assert len(result["errors"]) == 1 and result["summary"].endswith("1 new error.")


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ({"pattern": "LGHI {a}"}, "`template` must be"),
        ({"pattern": "LGHI {a}", "template": "LHI {b}"}, "gives nothing that name"),
        ({"pattern": "LGHI {a}", "template": "LHI {a}", "scope": "all"}, "`scope` must be"),
    ],
)
async def test_what_is_refused(editor, argument, message):
    with pytest.raises(JsonRpcException, match=message):
        await editor.open(CODE).command("mirls.replace", **argument)
