import pytest
from ctxcap.benchmark.files import decode
from hypothesis import given
from hypothesis import strategies as st

from ctxcap import InputError

LINES = ["The baker opens her shop.", "Renée waves at Björn.", "He doesn’t look up.", "A tram passes."]
TEXT = "\n".join(LINES)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_whole_file_is_read_in_any_usual_encoding(encoding):
    assert decode(TEXT.encode(encoding), "a.txt") == TEXT


@pytest.mark.parametrize(
    ("caption", "encoding"),
    [
        ("Bob’s dog runs.", "cp1252"),
        ("He doesn’t wave.", "cp1252"),
        ("It’s a sunny morning.", "cp1252"),
        ("Ann reads ‘Stop’.", "cp1252"),
        ("Ann McÉvoy waves to a cafŽ.", "utf-8"),
        ("他用iphone和ipad拍照，然后发给朋友。", "gb18030"),
        ("Žena čte knihu a Šárka píše dopis.", "cp1250"),
        ("Ann McÉvoy drinks a café crème.", "cp1252"),
        ("A café opens.", "cp1252"),
        ("Цапля стоит в воде.", "cp1251"),
        ("猫が窓の外を見ている。", "cp932"),
        ("고양이가 창밖을 본다.", "cp949"),
        ("一隻貓看著窗外的雨。", "big5"),
        ("Czapla stoi w płytkiej wodzie, żeby łowić.", "cp1250"),
        ("Μια γάτα κοιτάζει έξω.", "cp1253"),
    ],
)
def test_a_short_file_is_read_in_its_own_code_page(caption, encoding):
    text = f"id,caption\nk1,{caption}\n"
    assert decode(text.encode(encoding), "a.csv") == text


@pytest.mark.parametrize("line_end", ["\r", "\r\n", "\n"])
@pytest.mark.parametrize(
    "captions",
    [
        ["Bob’s dog runs.", "A sign reads “Keep out”."],
        ["Renée waves to Björn.", "A café opens on the square."],
        ["Un niño pequeño está en el jardín.", "El médico mira el camión."],
    ],
)
def test_a_file_from_excel_for_mac_is_refused(captions, line_end):
    lines = ["id,caption", *(f"k{number},{caption}" for number, caption in enumerate(captions))]
    with pytest.raises(InputError, match="is neither UTF-8 nor clearly Windows text"):
        decode(line_end.join(lines).encode("mac-roman"), "a.csv")


@pytest.mark.parametrize("text", ["id,caption\rk1,A tram passes.\r", "id,caption\rk1,Renée waves.\r"])
def test_a_macs_line_ends_are_read_in_utf8(text):
    assert decode(text.encode(), "a.csv") == text.replace("\r", "\n")


def test_chinese_subtitles_are_not_taken_for_damaged_utf8():
    text = "Where is the station?\n请问火车站在哪里，我们要去北京。\nGo straight on.\n一直往前走，然后向左转。\n" * 5
    assert decode(text.encode("gb18030"), "a.srt") == text


@given(line=st.integers(0, 3), byte=st.integers(0x80, 0xFF), mark=st.sampled_from([b"", b"\xef\xbb\xbf"]))
def test_a_stray_byte_in_utf8_is_refused_with_its_line(line, byte, mark):
    lines = [text.encode() for text in LINES]
    lines[line] += bytes([byte])
    with pytest.raises(InputError, match=f"a.txt, line {line + 1} is neither UTF-8"):
        decode(mark + b"\n".join(lines), "a.txt")


def test_files_of_two_encodings_that_were_joined_are_refused():
    with pytest.raises(InputError, match="line 3"):
        decode("Renée\n".encode() + TEXT.encode("cp1252"), "a.txt")
