import io

import pytest
from fontTools.ttLib import TTFont
from hypothesis import given, settings
from hypothesis import strategies as st
from pagesight.errors import InvalidInput
from pagesight.text import line_height, shape, typeface
from pagesight.text.faces import FONT_FOLDER

COURIER_EM = 1229 / 2048  # every character of Courier New


def wording(lines):
    return [line.text for line in lines]


def test_arial_has_its_published_advances():
    # Helvetica's metrics, in thousandths of an em: H 722, e 556, l 222, o 556.
    assert shape("Hello", "Arial").width(1000) == pytest.approx(722 + 556 + 222 + 222 + 556, abs=1)


def test_heavier_text_is_wider():
    widths = [shape("Pricing", weight=weight).width(16) for weight in (300, 400, 600, 800)]
    assert widths == sorted(set(widths))


@pytest.mark.parametrize(
    ("family", "expected"),
    [(None, "Inter"), ("Nobody Has This", "Inter"), ('"Lora", Georgia, serif', "Tinos")],
)
def test_first_known_family_is_used(family, expected):
    assert typeface(family).name == expected


def test_lines_break_at_spaces_hyphens_and_newlines():
    paragraph = shape("one  two well-known\r\nend", "monospace")
    assert wording(paragraph.wrap(7 * COURIER_EM * 10, 10)) == ["one two", "well-", "known", "end"]
    assert paragraph.width(10) == pytest.approx(18 * COURIER_EM * 10)
    assert paragraph.min_width(10) == pytest.approx(5 * COURIER_EM * 10)
    assert paragraph.height(1000, 10) == 2 * 10 * line_height(10)


def test_word_wider_than_the_column_is_cut():
    lines = shape("abcdefgh", "monospace").wrap(3 * COURIER_EM * 10, 10)
    assert wording(lines) == ["abc", "def", "gh"]


def test_chinese_is_one_em_wide_and_no_line_starts_with_a_full_stop():
    assert wording(shape("你好世界。再见").wrap(40, 10)) == ["你好世", "界。再见"]


@pytest.mark.parametrize("text", ["Привет", "مرحبا", "שלום", "नमस्ते", "สวัสดี", "안녕하세요", "ሰላም"])
def test_other_scripts_have_plausible_widths(text):
    assert 0.25 * len(text) <= shape(text).width(1) <= len(text)


def test_joined_emoji_is_one_picture():
    assert shape("👩\u200d👩\u200d👧").width(16) == shape("👩").width(16)


@pytest.mark.parametrize("flavor", [None, "woff", "woff2"])
def test_callers_font_is_measured(flavor):
    font, file = TTFont(FONT_FOLDER / "NotoSansHebrew.ttf"), io.BytesIO()
    font["hmtx"][font.getBestCmap()[ord("ש")]] = (3000, 0)
    font.flavor = flavor
    font.save(file)
    assert shape("ש", "Brand, serif", fonts={"Brand": file.getvalue()}).width(10) == 30


@pytest.mark.parametrize("data", [b"", b"not a font", b"wOF2" + bytes(60)])
def test_damaged_font_is_refused(data):
    with pytest.raises(InvalidInput, match="font cannot be read"):
        shape("a", "Brand", fonts={"Brand": data})


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=()), max_size=60), st.floats(1, 400))
def test_wrapping_loses_nothing_and_full_width_needs_no_break(text, width):
    paragraph = shape(text)
    assert "".join("".join(wording(paragraph.wrap(width, 16))).split()) == "".join(text.split())
    assert len(paragraph.wrap(paragraph.width(16), 16)) == len(paragraph.rows)
