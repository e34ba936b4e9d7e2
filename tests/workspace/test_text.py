"""Files as people save them."""

import pytest

from callsite import Graph
from callsite.schema.refusals import Refusal
from callsite.workspace.rewrites import with_edits, with_text
from callsite.workspace.text import MAX_FILE_BYTES, Unreadable, decode, read_source

TEXT = '"""Café prices."""\n\n\ndef prix_café(n):\n    return n\n'
SAVED_AS = {
    "utf-8": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "lone cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16, big end first": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": lambda text: text.encode("cp1252"),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved_and_is_edited_in_its_own_form(save):
    source = decode(save(TEXT))
    assert source.text == TEXT
    assert with_edits(source, [(4, 5, 9, "prix"), (4, 15, 1, "x")]) == save(TEXT.replace("prix_café(n)", "prix(x)"))
    assert with_text(source, TEXT.replace("return n", "return -n")) == save(TEXT.replace("return n", "return -n"))


def test_a_declared_encoding_is_believed():
    text = "#!/usr/bin/env python\n# -*- coding: shift_jis -*-\n名前 = 1\n"
    assert decode(text.encode("shift_jis")).text == text


@pytest.mark.parametrize(
    ("name", "encoding"), [("größe", "cp437"), ("größe", "cp850"), ("größe", "mac-roman"), ("мир", "cp866")]
)
def test_a_declared_code_page_of_dos_or_the_mac_is_believed(name, encoding):
    text = f"#!/usr/bin/python\n# -*- coding: {encoding} -*-\ndef {name}(): pass\n"
    assert decode(text.encode(encoding)).text == text


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [("表示する名前です", "cp932"), ("Привет, мир", "cp1251"), ("这是一个测试函数", "gbk"), ("Größe prüfen", "cp1252")],
)
def test_an_encoding_that_is_not_declared_is_detected(comment, encoding):
    text = f"// {comment}\nint size;\n"
    assert decode(text.encode(encoding)).text == text


@pytest.mark.parametrize("name", ["nonsense", "hex", "unicode_escape", "utf-16", "punycode", "idna"])
def test_a_false_declaration_of_encoding_does_no_harm(name):
    data = b"# coding: %s\nx = '\\ud800 caf\xe9 cr\xe8me br\xfbl\xe9e'\n" % name.encode()
    assert decode(data).text == data.decode("cp1252")


def test_a_nul_in_a_string_does_not_make_a_file_binary():
    assert decode(b'separator = "\0"\n').text == 'separator = "\0"\n'


def test_what_cannot_be_read_is_listed_with_its_reason(tree):
    tree.write({
        "good.py": "def f(): ...\n",
        "half.py": "def kept(): ...\ndef broken(a, :\n",
        "notes.txt": "Words.\n",
        "logo.png": bytes(range(256)),
        "bundle.js": b"f(a);" * 5000,
        "big.py": b"x = 1\n" * (MAX_FILE_BYTES // 6 + 1),
        "tool.lua": "print(1)\n",
    })  # fmt: skip
    assert dict(tree.rows("SELECT path, unread FROM files WHERE is_skipped")) == {
        "logo.png": "binary",
        "bundle.js": "minified",
        "big.py": "larger than 4 MiB",
        "tool.lua": "no parser for its language",
    }
    assert tree.rows("SELECT path FROM files WHERE unread NOT NULL AND NOT is_skipped") == [("half.py",)]
    kinds = dict(tree.rows("SELECT name, object_kind FROM objects"))
    assert [kinds.get(name) for name in ("kept", "notes.txt", "tool.lua", "logo.png")] == [
        "symbol", "document", "file", None,
    ]  # fmt: skip


def test_a_large_text_file_is_listed_as_unread_if_it_holds_the_name(tree):
    padding = b" " * MAX_FILE_BYTES
    tree.write({
        "jobs.py": "def send_mail(): ...\n",
        "plan.json": b'{"job": "jobs.send_mail"}' + padding,
        "other.json": b"{}" + padding,
    })  # fmt: skip
    assert [file["path"] for file in tree.json("refs", "send_mail")["unread"] if file["relevant"]] == ["plan.json"]
    with pytest.raises(Refusal, match="may break 1 place"):
        Graph(tree.root).rename("send_mail", "post", dry_run=True)


def test_a_path_that_leaves_the_root_is_not_read(tree, tmp_path):
    (tmp_path / "private.txt").write_text("secret")
    with pytest.raises(Unreadable, match="outside the root"):
        read_source(str(tree.root), "../private.txt")
