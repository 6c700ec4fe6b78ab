import pytest

from glsprites import AssetError
from glsprites.formats.parsing import MAX_DEPTH, read_json, read_text, read_xml


def write(folder, data):
    (folder / "file").write_bytes(data)
    return folder / "file"


@pytest.mark.parametrize(
    ("read", "ends"), [(read_json, (b"[", b"]")), (read_xml, (b"<a>", b"</a>"))]
)
def test_nesting_is_limited(tmp_path, read, ends):
    def nested(depth):
        return write(tmp_path, ends[0] * depth + ends[1] * depth)

    assert len(read(nested(MAX_DEPTH))) == 1
    for depth in (MAX_DEPTH + 1, 100_000):
        with pytest.raises(AssetError, match="nesting is past the limit"):
            read(nested(depth))


@pytest.mark.parametrize(
    "declarations",
    [
        '<!ENTITY e "ha"><!ENTITY f "&e;&e;">',
        '<!ENTITY e SYSTEM "other">',
        '<!ATTLIST a b CDATA "c">',
    ],
)
def test_xml_declarations_are_refused(tmp_path, declarations):
    with pytest.raises(AssetError, match="declares entities or defaults"):
        read_xml(write(tmp_path, f"<!DOCTYPE a [{declarations}]><a>&e;</a>".encode()))


def test_a_named_dtd_is_allowed_and_left_unread(tmp_path):
    dtd = tmp_path / "a.dtd"
    dtd.write_text('<!ATTLIST a fetched CDATA "yes">')
    root = read_xml(write(tmp_path, f'<!DOCTYPE a SYSTEM "{dtd}"><a b="1">text</a>'.encode()))
    assert (root.attrib, root.text) == ({"b": "1"}, "text")


@pytest.mark.parametrize("encoding", ["UTF-16", "ISO-8859-1"])
def test_xml_may_declare_its_encoding(tmp_path, encoding):
    data = f'<?xml version="1.0" encoding="{encoding}"?><a b="é"/>'.encode(encoding)
    assert read_xml(write(tmp_path, data)).get("b") == "é"


def test_json_keeps_raw_newlines_and_survives_another_encoding(tmp_path):
    assert read_json(write(tmp_path, b'["a\nb"]')) == ["a\nb"]
    with pytest.warns(UserWarning, match="line 2 is not UTF-8"):
        assert read_json(write(tmp_path, '[1,\n"café"]'.encode("cp1252"))) == [1, "caf\ufffd"]


def test_another_encoding_costs_only_its_own_letters(tmp_path):
    assert read_text(write(tmp_path, '"café"'.encode("cp1252"))) == '"caf\ufffd"'
    assert read_text(write(tmp_path, '"café"'.encode("utf-16"))) == '"café"'
