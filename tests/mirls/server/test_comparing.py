import pytest
from pygls.exceptions import JsonRpcException

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_comparing_with_a_text_or_a_document(editor):
    buffer, other = editor.open("%0:gr64bit = LGHI 1"), editor.open("%4:gr64bit = LGHI 2")
    assert (await buffer.command("mirls.diff", oldText=buffer.text.replace("%0", "%1")))["changes"] == []
    result = await buffer.command("mirls.diff", oldUri=other.uri)
    assert result["text"] == "@@ -7 +7 @@ f, bb.0\n-    %4:gr64bit = LGHI 2\n+    %0:gr64bit = LGHI 1\n"
    assert result["changes"][0]["added"] == [{"line": 7, "text": "    %0:gr64bit = LGHI 1"}]
    assert (await buffer.command("mirls.diff", oldUri=other.uri, function="g"))["changes"] == []
    with pytest.raises(JsonRpcException, match="oldText"):
        await buffer.command("mirls.diff")
