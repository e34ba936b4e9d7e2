"""Which edits leave a file's tokens as they were."""

import pytest

from callsite.features.changes.tokens import tokens_of

SAME = [
    ("python", "if a:\n    b(1, 2)\n", "if a:  # why\n\n  b(\n    1,\n    2,\n  )\n"),
    ("python", "x = 'a' + \\\n    b\n", 'x = "a" + b\n'),
    ("typescript", "rows.map(f).join();", "rows\n  .map(f) // each\n  .join();"),
    ("typescript", "const a = <b>{c}</b>;", "const a = <b>\n  {c}\n</b>;"),
    ("java", "int f(){return 1;}", "/** One. */\nint f() {\n  return 1;\n}"),
    ("ruby", "def a\n  1\nend\n", "# One.\ndef a\n    1 # only\nend\n"),
    ("rust", "fn a() { b(1) }", "/// Calls.\nfn a() {\n    b(\n        1,\n    )\n}"),
]
DIFFERENT = [
    ("python", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n"),
    ("python", "x = (1,)\n", "x = (1)\n"),
    ("python", "x = a[1,]\n", "x = a[1]\n"),
    ("python", "x = '''\n# a\n'''\n", "x = '''\n# b\n'''\n"),
    ("typescript", "return a", "return\na"),
    ("typescript", "a + +b", "a ++b"),
    ("typescript", "return /a\\//.test(b)", "return /a\\//.test(c)"),
    ("typescript", "const a = <b>c {d}</b>;", "const a = <b>c{d}</b>;"),
    ("typescript", "/** @jest-environment node */", "/** @jest-environment jsdom */"),
    ("c", "#define A(x) x", "#define A (x) x"),
    ("c", "#define A\nint b;", "#define A int b;"),
    ("rust", "/// ```\n/// a();\n/// ```\nfn a() {}", "/// ```\n/// b();\n/// ```\nfn a() {}"),
    ("php", "<?php $a = '$b';", '<?php $a = "$b";'),
    ("php", "<?php /** @dataProvider a */", "<?php /** @dataProvider b */"),
]


def words(text, language):
    return [token.text for token in tokens_of(text, language)]


@pytest.mark.parametrize(("language", "old", "new"), SAME)
def test_comments_and_layout_are_no_tokens(language, old, new):
    assert words(old, language) == words(new, language)


@pytest.mark.parametrize(("language", "old", "new"), DIFFERENT)
def test_layout_and_comments_that_mean_something_are(language, old, new):
    assert words(old, language) != words(new, language)
