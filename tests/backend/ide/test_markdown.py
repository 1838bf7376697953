from mirls_backend.ide.markdown import code, code_block, facts, paragraphs, plain_text, table


def test_plain_text_drops_the_markup_and_keeps_every_character_of_code():
    markdown = paragraphs(
        code_block("a **b** `c`\n| d |"),
        facts([("Name", code("**x**")), ("Other", code("`y`"))]),
        table(("#", "Takes"), [("0", code("gr64bit")), ("10", "")]),
    )
    assert (
        plain_text(markdown)
        == "a **b** `c`\n| d |\n\n- Name: **x**\n- Other: `y`\n\n#   Takes\n0   gr64bit\n10"
    )
