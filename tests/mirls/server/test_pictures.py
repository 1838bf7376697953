import pytest

from tests.listings import real_log

pytestmark = pytest.mark.asyncio(loop_scope="session")

SUM = """
bb.0:
  liveins: $r2d
  %0:gr64bit = COPY $r2d
  ; a comment
  ‸%1:gr64bit = /* é𝄞 */ LGHI 1
  $r2d = AGRK %0, %1, implicit-def dead $cc
  Return implicit $r2d
"""


async def ask(buffer, command, **more):
    return await buffer.command(command, position=buffer.position(buffer.cursor), **more)


async def test_live_ranges_as_data(editor):
    buffer = editor.open(SUM)
    picture = await ask(buffer, "mirls.liveRanges")
    assert picture["rows"][picture["current"]] == {
        "position": buffer.position(buffer.cursor),
        "text": "%1:gr64bit = /* é𝄞 */ LGHI 1",
        "isLabel": False,
    }
    [general] = picture["sets"]
    assert [general[key] for key in ("name", "limit", "reserved")] == ["GR64", 15, ["$r15d"]]
    assert general["pressure"] == [1, 1, 2, 2, 1]
    assert picture["ranges"][1] == {
        "name": "%0",
        "kind": "gr64bit",
        "set": 0,
        "column": 1,
        "segments": [{"start": 3, "end": 7, "registers": 1}],
        "writes": [1],
        "reads": [3],
    }
    assert await buffer.command("mirls.liveRanges", position={"line": 0, "character": 0}) is None


async def test_live_ranges_as_text(editor):
    buffer = editor.open(SUM)
    picture = await ask(buffer, "mirls.liveRanges", asText=True)
    assert picture["status"] == "GR64 2 of 15: %0 %1"
    assert picture["lines"][picture["current"]]["position"] == buffer.position(buffer.cursor)
    assert [line["text"][-7:] for line in picture["lines"][-3:-1]] == ["    │ ●", "● ○ ○ ●"]


async def test_in_a_log_the_code_shows_what_is_saved_and_restored(editor):
    before, call, after = real_log().rpartition("CallBRASL")
    log = editor.open(f"{before}‸{call}{after}", is_whole=True, language="mirlog")
    frame = await ask(log, "mirls.frame")
    assert frame["status"] == f"before line {before.count(chr(10)) + 1} (CallBRASL)"
    [save] = [band for band in frame["bands"] if band["holds"] == "saved $r13d"]
    assert (save["address"], save["size"], save["isEmpty"]) == ("CFA - 56", 8, False)
    assert "LMG" in log.text.split("\n")[save["position"]["line"]]
    ranges = await ask(log, "mirls.liveRanges")
    assert (ranges["function"], ranges["pass"]) == ("twice", frame["pass"])
    [restored] = [each for each in ranges["ranges"] if each["name"] == "$r13d"]
    assert restored["segments"][-1]["end"] == 2 * len(ranges["rows"])
