"""In each language, a graph that was synced through random edits of that language's pages equals a fresh one.

`CALLSITE_CONVERGENCE_SEEDS=50 pytest tests/sync/test_convergence_in_every_language.py` searches for longer.
"""

import os
import random
import re
from pathlib import PurePosixPath

import pytest
from pages import PAGES

from callsite.languages import catalogue

SEEDS = int(os.environ.get("CALLSITE_CONVERGENCE_SEEDS", "1"))
PAGES_PER_SEED = 2
SYNCS_PER_PAGE = 7
IDENTIFIER = re.compile(r"[A-Za-z_]\w*")
# What must come before a file's first definition: a package clause, imports, or an opening tag.
PREAMBLE = re.compile(r"package |import |using |<\?php|namespace [^{]*;|<script")
DEFINITIONS = {
    "python": "class {name}:\n    def added(self): ...",
    "typescript": "export class {name} {{ added() {{}} }}",
    "javascript": "class {name} {{ added() {{}} }}",
    "vue": "function {name}() {{}}",
    "svelte": "function {name}() {{}}",
    "go": "type {name} struct{{ added int }}",
    "java": "class {name} {{ void added() {{}} }}",
    "kotlin": "class {name} {{ fun added() {{}} }}",
    "rust": "pub struct {name} {{ added: u8 }}",
    "c": "int {name}(int added) {{ return added; }}",
    "cpp": "struct {name} {{ void added() {{}} }};",
    "csharp": "class {name} {{ void Added() {{}} }}",
    "ruby": "class {name}\n  def added; end\nend",
    "php": "class {name} {{ function added() {{}} }}",
}


class Editor:
    """Edits a page's files at random. Each edit gives the files to write, with None for one to delete."""

    def __init__(self, rng, originals):
        self.rng = rng
        self.originals = originals
        self.files = dict(originals)
        self.names = sorted(set(IDENTIFIER.findall("\n".join(originals.values()))))

    def edit(self):
        of_lines = [self.delete_line, self.duplicate_line, self.swap_lines]
        of_files = [self.empty_file, self.delete_file, self.move_file]
        frequent = [self.rename, self.replace_types, self.insert_definition, self.restore_file]
        change = self.rng.choice(of_lines + of_files + 2 * frequent)
        written = change(self.rng.choice(sorted(self.files))) if self.files else self.originals
        self.files = {path: text for path, text in (self.files | written).items() if text is not None}
        return written

    def lines_and_place(self, path):
        """The file's lines, and the index of one that is not blank."""
        lines = self.files[path].split("\n")
        return lines, self.rng.choice([at for at, line in enumerate(lines) if line.strip()] or [0])

    def delete_line(self, path):
        lines, at = self.lines_and_place(path)
        del lines[at]
        return {path: "\n".join(lines)}

    def duplicate_line(self, path):
        lines, at = self.lines_and_place(path)
        lines.insert(at, lines[at])
        return {path: "\n".join(lines)}

    def swap_lines(self, path):
        lines, first = self.lines_and_place(path)
        _, second = self.lines_and_place(path)
        lines[first], lines[second] = lines[second], lines[first]
        return {path: "\n".join(lines)}

    def rename(self, path):
        """Renames an identifier throughout one file."""
        old = self.rng.choice(IDENTIFIER.findall(self.files[path]) or self.names)
        return {path: re.sub(rf"\b{old}\b", self.name(), self.files[path])}

    def replace_types(self, path):
        """Keeps what the file defines, but changes the types that it uses: a name's first mention stays."""
        types = [name for name in self.names if name[0].isupper()]
        seen = set()

        def replacement(mention):
            name, is_first = mention[0], mention[0] not in seen
            seen.add(name)
            return self.rng.choice(types) if name in types and not is_first and self.rng.random() < 0.5 else name

        return {path: IDENTIFIER.sub(replacement, self.files[path])}

    def insert_definition(self, path):
        """Shifts the index of every definition in the file."""
        if (language := catalogue.language_of(path)) not in DEFINITIONS:
            return self.delete_line(path)
        lines = self.files[path].split("\n")
        top = max((at + 1 for at, line in enumerate(lines) if PREAMBLE.match(line)), default=0)
        if ")" in lines[top:] and lines[top - 1] == "import (":
            top = lines.index(")", top) + 1
        lines.insert(top, DEFINITIONS[language].format(name=self.name()))
        return {path: "\n".join(lines)}

    def name(self):
        """A new name, or one that the page already has."""
        return self.rng.choice(["Added", self.rng.choice(self.names)])

    def empty_file(self, path):
        return {path: ""}

    def delete_file(self, path):
        return {path: None}

    def move_file(self, path):
        old, other = PurePosixPath(path), PurePosixPath(self.rng.choice(sorted(self.originals)))
        new = self.rng.choice([old.with_stem("moved"), old.parent / "moved" / old.name, other.with_name(old.name)])
        return {path: None} | {str(new): self.files[path]}

    def restore_file(self, path):
        """Brings back a file that was changed or deleted."""
        changed = [each for each, text in self.originals.items() if self.files.get(each) != text]
        if not changed:
            return self.empty_file(path)
        restored = self.rng.choice(changed)
        return {restored: self.originals[restored]}


def pages_of(language):
    """Only pages of several files: within one file, everything is resolved again anyway."""
    return [page for page in PAGES if len(page.files) > 1 and language in map(catalogue.language_of, page.files)]


def write(tree, files):
    tree.write({path: None if text is None else text.encode() for path, text in files.items()})


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("language", catalogue.PARSED)
def test_after_random_edits_of_a_page_the_synced_graph_equals_a_fresh_one(make_tree, language, seed):
    rng = random.Random(f"{language} {seed}")
    for page in rng.choices(pages_of(language), k=PAGES_PER_SEED):
        tree, editor = make_tree(), Editor(rng, page.files)
        write(tree, page.files)
        tree.records()
        print(f"page {page.name}")  # With the edits below, this is the reproduction that a failure shows.
        for _ in range(SYNCS_PER_PAGE):
            written = editor.edit()
            print(f"wrote {written!r}")
            write(tree, written)
            tree.assert_converged()
