"""Files in a legacy code page are decoded correctly, or else the reader asks."""

import pytest

from handout_ml import InputError
from handout_ml.readers import AmbiguousInputError, decode_source, sources

CLASS_NAMES = {
    "gb18030": "是 否 / 冷 热 / 晴 阴 雨 / 硬 软 / 优 良 差 / 已婚 单身 / 阳性 阴性 / 25岁 36岁",
    "cp1256": "نعم لا / أ ب / ص / ناجح راسب / ذكر أنثى / أحمر أخضر أزرق",
    "cp1252": "élevé faible / âge / à / groß klein / Äpfel / sí no / niño niña / René Léa Zoé",
    "cp1251": "да нет / м ж / А Б / кг / здоров болен / высокий средний низкий",
}
HEADERS = {
    "gb18030": "年龄,收入,是否购买",
    "cp1256": "العمر,الدخل,يشتري",
    "cp1252": "durée,coût,catégorie",
    "cp1251": "возраст,доход,покупает",
}


def format_table(header, labels):
    return header + "".join(f"\r\n{20 + i},{150 * i},{label}" for i, label in enumerate(labels))


def decode_as(data, encoding):
    return sources.load_content(data, [], encoding).read().decode()


@pytest.mark.parametrize("row_count", [6, 60])
@pytest.mark.parametrize("encoding", HEADERS)
def test_a_file_with_a_header_in_its_language_needs_no_question(encoding, row_count):
    labels = CLASS_NAMES[encoding].split(" / ")[0].split() * (row_count // 2)
    text = format_table(HEADERS[encoding], labels)
    for file_encoding in (encoding, "utf-8", "utf-8-sig", "utf-16"):
        assert decode_source(text.encode(file_encoding)) == text


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [(name, labels) for name, groups in CLASS_NAMES.items() for labels in groups.split(" / ")],
)
@pytest.mark.parametrize("has_english_header", [True, False])
def test_a_file_is_decoded_correctly_or_is_a_question(encoding, labels, has_english_header):
    header = "x,y,class" if has_english_header else HEADERS[encoding]
    text = format_table(header, labels.split() * 9) + "\r\n"
    try:
        actual = decode_source(text.encode(encoding))
    except AmbiguousInputError:
        actual = decode_as(text.encode(encoding), encoding)
    assert actual == text


@pytest.mark.parametrize("symbol", ["€", "£", "°", "é", "5 €", "£5", "20°C", "m²", "31–40"])
@pytest.mark.parametrize("template", ["{},b\n1,2\n", "a,b\n{},1\ntea,2\n", "a,b\n1,{}"])
def test_a_lone_western_symbol_is_decoded_correctly_or_is_a_question(symbol, template):
    text = template.format(symbol)
    try:
        actual = decode_source(text.encode("cp1252"))
    except AmbiguousInputError:
        actual = decode_as(text.encode("cp1252"), "cp1252")
    assert actual == text


def test_the_question_shows_a_sample_in_each_code_page():
    with pytest.raises(AmbiguousInputError) as caught:
        decode_source("x,y\n1,冷\n2,热\n".encode("gbk"))
    assert caught.value.option == "encoding"
    assert caught.value.choices["gb18030"] == "Chinese 'x 冷 热'"
    assert caught.value.choices["cp1252"] == "Western 'x Àä ÈÈ'"


def test_the_encoding_option_overrides_the_detection():
    assert decode_as("a,b\ncafé,1\n".encode("cp1252"), "cp1251") == "a,b\ncafй,1\n"
    assert decode_as("a,b\n".encode("utf-8-sig"), "utf-8") == "a,b\n"
    with pytest.raises(InputError, match="encoding='rot13'"):
        decode_as(b"a,b\n", "rot13")
    with pytest.raises(InputError, match="not gb18030 text throughout"):
        decode_as("a,b\ncafé,1\n".encode("cp1252"), "gb18030")


@pytest.mark.parametrize("padding", range(3))
def test_a_sample_may_end_inside_a_character(padding, monkeypatch):
    monkeypatch.setattr(sources, "CHUNK_BYTES", 30 + padding)
    text = "天气,温度\n" + "晴朗炎热潮湿多风的天气,30\n" * 3
    assert decode_source(text.encode()) == text
