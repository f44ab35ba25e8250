import msgspec
import pytest

from coverage_plan.documents import load_document, parse_document
from gpu_probe.inputs import InputError, printable


class Entry(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    price: float = 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_a_file_is_read_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "file.yml"
    path.write_bytes("Name: Zoë's\r\n\r\nversion: 12.10\r\n".encode(encoding))
    assert load_document(path).data == {"name": "Zoë's", "version": "12.10"}


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("- name: a\n- name: b\n  prize: 3", "f.yml: line 3 ([1].prize): unknown key 'prize'; did you mean 'price'?"),
        ("- name: a\n  price: cheap", "f.yml: line 2 ([0].price): expected a number, got text"),
        ("- price: 3", "f.yml: line 1 ([0]): missing 'name'"),
        ("- name: a\n  name: b", "f.yml: line 2: 'name' is given twice"),
        ("- {name: a", "f.yml: line 2, column 1: not valid YAML"),
        ("[" * 500 + "]" * 500, "nested more than 64 deep"),
        ("&a [*a]", "once aliases are written out"),
        ("- &l0 [x, x]\n" + "".join(f"- &l{n + 1} [*l{n}, *l{n}]\n" for n in range(40)), "once aliases"),
        ("- !!python/object/apply:print [hello]", "not valid YAML"),
    ],
    ids=range(9),
)
def test_a_mistake_is_one_line_with_its_place(text, says):
    with pytest.raises(InputError) as caught:
        document = parse_document(text, "f.yml")
        document.convert(document.data, list[Entry])
    assert says in str(caught.value)


def test_printable_text_has_no_escape_codes_or_line_breaks():
    assert printable("a\x1b[31m red\nline\x07 \u202eé") == "a red line\\x07 \\u202eé"
