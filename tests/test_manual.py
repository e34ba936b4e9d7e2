"""Runs the examples of the README and of every page in `docs/`, each page in a git repository of its own.

```python title="app.py"   writes that file, whatever the language
```console                 runs each `$ callsite`, `$ git` and `$ cat` line, and compares what follows with its output
```pycon                   runs as a doctest
```sh                      has each `callsite` line parsed, and not run
<!-- project: shop -->     starts the page from a commit of `docs/example/`

In expected output, `...` matches any text. A command with none only has to succeed.
"""

import doctest
import io
import re
import shlex
import shutil
from contextlib import redirect_stdout
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from callsite.shells.cli.parser import find_command, parse, split_command

CLONE = Path(__file__).parents[1]
PAGES = [CLONE / "README.md", *sorted((CLONE / "docs").glob("*.md"))]


def fences(page):
    return [token for token in MarkdownIt().parse(page.read_text("utf-8")) if token.type == "fence"]


def words_of(line):
    """Those of the first command in a line of shell."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    words = []
    for word in lexer:
        if word in ("#", "|", ">", "&&", "||", ";", "&"):
            break
        words.append(word)
    return words


def check_usage(line):
    leading, rest = split_command(words_of(line)[1:])
    if rest:
        operation = find_command(rest)
        assert operation, f"no such command: {line}"
        parse(operation, leading + rest[len(operation.words) :])


def run(tree, line):
    match words_of(line):
        case ["callsite", *arguments]:
            outcome = tree.run(*arguments)
            return outcome.status, outcome.out + outcome.err
        case ["git", *arguments]:
            return 0, tree.git(*arguments)
        case ["cat", path]:
            return 0, tree.read(path)
    pytest.fail(f"only callsite, git and cat are run: {line}")


def check_session(tree, text):
    for line, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        status, printed = run(tree, line)
        if not expected.strip():
            assert status == 0, f"{line}\n{printed}"
        elif not doctest.OutputChecker().check_output(expected.strip(), printed.strip(), doctest.ELLIPSIS):
            assert printed.strip() == expected.strip(), line


def check_python(text, name, names):
    test = doctest.DocTestParser().get_doctest(text, names, name, name, 0)
    with redirect_stdout(io.StringIO()) as report:
        failed = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test, clear_globs=False).failed
    assert not failed, report.getvalue()
    names.update(test.globs)


def check_page(page, tree):
    if "<!-- project: shop -->" in page.read_text("utf-8"):
        unwanted = shutil.ignore_patterns(".*", "__pycache__")
        shutil.copytree(CLONE / "docs" / "example", tree.root, ignore=unwanted, dirs_exist_ok=True)
    tree.commit("Start")
    names = {}
    for fence in fences(page):
        if title := re.search(r'title="(.+?)"', fence.info):
            tree.write({title[1]: fence.content.encode()})
        elif fence.info == "console":
            check_session(tree, fence.content)
        elif fence.info == "pycon":
            check_python(fence.content, page.name, names)
        elif fence.info == "sh":
            for line in re.findall(r"^callsite .*", fence.content.replace("\\\n", " "), re.MULTILINE):
                check_usage(line)


@pytest.mark.parametrize("page", [page for page in PAGES if fences(page)], ids=lambda page: page.name)
def test_the_examples_of_a_page_are_true(page, tree, monkeypatch):
    monkeypatch.chdir(tree.root)
    check_page(page, tree)


@pytest.mark.parametrize(
    "example",
    ["```console\n$ callsite --version\nother 1.0\n```", "```pycon\n>>> 1\n2\n```", "```sh\ncallsite calers x\n```"],
)
def test_a_false_example_fails(example, tree, tmp_path):
    (tmp_path / "page.md").write_text(example)
    with pytest.raises(AssertionError):
        check_page(tmp_path / "page.md", tree)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    inlines = (child for token in MarkdownIt().parse(page.read_text("utf-8")) for child in token.children or ())
    links = {child.attrs["href"].partition("#")[0] for child in inlines if child.type == "link_open"}
    assert not [link for link in links if ":" not in link and not (page.parent / link).exists()]


def test_the_model_that_the_manual_follows_is_the_real_one():
    files = [*(CLONE / "src/callsite/models/rq").glob("*.py"), CLONE / "src/callsite/models/fastapi/clients.py"]
    source = "".join(path.read_text("utf-8") for path in files)
    shown = [fence.content for fence in fences(CLONE / "docs/models.md") if fence.info == "python"]
    assert len(shown) == 3
    assert [code for code in shown if code not in source] == []
