"""The text of `show` and `overview`."""

from __future__ import annotations

from callsite.graph.outline import shortened
from callsite.queries.uses.text import requests_heading
from callsite.schema.refusals import Refusal
from callsite.text import parts
from callsite.text.lines import counted, place, refusal_text, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from callsite.graph.results import Outlined, Site
    from callsite.queries.outlines.results import Context, Folder, Module, Overview, Showing, Shown, SourceLine

LINE_CHARS = 360
METHODS_CHARS = 1500
GROUPS_CHARS = 800
MAX_CANDIDATES = 10
MAX_MARKED_FOLDS = 3


def show_text(answer: Showing) -> Iterator[str]:
    for position, shown in enumerate(answer["results"]):
        if position:
            yield ""
        yield from _shown(shown)
    for refused in answer["refused"]:
        yield ""
        yield from refusal_text(Refusal("unknown_selector", refused["message"], refused["candidates"][:MAX_CANDIDATES]))


def _shown(shown: Shown) -> Iterator[str]:
    source = shown["source"]
    yield parts.heading(shown)
    if shown["definedAs"] not in (None, shown["qualifiedName"]):
        yield f"Defined as {shown['definedAs']}"
    if shown["definedAs"] and shown["signature"]:
        yield shortened(shown["signature"], METHODS_CHARS)
    yield from _source(source)
    paragraph = (shown["docstring"] or "").strip().partition("\n\n")[0]
    if paragraph and not any(paragraph.partition("\n")[0] in row["text"] for row in source):
        yield "Doc: " + shortened(" ".join(paragraph.split()), LINE_CHARS)
    is_member = shown["kind"] not in ("class", "interface", "enum", "type", "outside")
    if shown["bases"]:
        yield f"{'Overrides' if is_member else 'Bases:'} {parts.located(shown['bases'], shown, LINE_CHARS)}"
    if derived := shown["derived"]:
        title = counted(len(derived), "override" if is_member else "direct subtype")
        yield f"{title}: {parts.located(derived, shown, LINE_CHARS)}"
    if methods := shown["methods"]:
        yield f"{counted(len(methods), 'method')}: {parts.located(methods, shown, METHODS_CHARS)}"
    noun = "call" if shown["kind"] in ("function", "method", "macro") else "use"
    users = "" if shown["context"] else _users(shown["uses"], shown["path"], shown["uses_total"])
    total = counted(shown["uses_total"], noun)
    yield f"{total}: {users}" if users else total
    if undecided := shown["undecided"]:
        more = " …" if shown["undecided_total"] > len(undecided) else ""
        yield f"{shown['undecided_total']} undecided: {parts.folded(undecided, LINE_CHARS)}{more}"
    if requested := shown["requested"]:
        senders = _users(requested["results"], shown["path"], requested["total"])
        yield requests_heading(requested) + (f": {senders}" if senders else "")
    if shown["text_total"]:
        yield f"{shown['text_total']} in text (see refs)"
    yield from parts.may_be_live(shown["may_be_live"])
    if shown["context"]:
        yield from _context(shown["context"])
    yield from parts.section_list(shown["sections"])


def _source(rows: Sequence[SourceLine]) -> Iterator[str]:
    indent = min((len(row["text"]) - len(row["text"].lstrip()) for row in rows if row["text"]), default=0)
    folds = sum(row["folded"] > 0 for row in rows)
    for row in rows:
        # In an outline nearly every line has a fold, and the numbers tell as much.
        is_marked = row["folded"] > 0 and (folds <= MAX_MARKED_FOLDS or row is rows[-1])
        text = f"{row['line']} {row['text'][indent:]}".rstrip()
        yield f"{text}  … {counted(row['folded'], 'line')}" if is_marked else text
    if folds > MAX_MARKED_FOLDS:
        yield "Folded to an outline (--full shows all)"
    elif rows and rows[-1]["folded"]:
        yield "Cut to fit (--full shows all)"


def _users(sites: Sequence[Site], home: str | None, total: int) -> str:
    lines: dict[tuple[str, str], dict[int, None]] = {}
    for site in sites:
        lines.setdefault((site["enclosing"], site["path"]), {})[site["line"]] = None
    names = []
    for (name, path), numbers in sorted(lines.items(), key=lambda item: item[0][1] != home):
        file = "" if path == home else path
        names.append(f"{name} {file}:{','.join(map(str, numbers))}")
        home = path
    kept = parts.within(names, LINE_CHARS, len)
    more = ", …" if len(kept) < len(names) or total > len(sites) else ""
    return ", ".join(kept) + more


def _context(context: Context) -> Iterator[str]:
    for title, sites in ("Callers", context["callers"]), ("Tests", context["tests"]):
        if sites:
            yield title
            yield from table(([place(site), site["enclosing"], site["source"]] for site in sites), aligned=False)
    for title, rows in ("Calls", context["callees"]), ("Types", context["types"]):
        if rows:
            yield title
            yield from table(([place(row), _owner(row), row["signature"]] for row in rows), aligned=False)
    if context["cut"]:
        yield f"{counted(context['cut'], 'row')} left out (--budget raises it)"


def _owner(row: Outlined) -> str:
    return row["qualifiedName"].rpartition(".")[0]


def overview_text(answer: Overview) -> Iterator[str]:
    is_folder = answer["symbol"]["kind"] == "dir"
    if is_folder:
        languages = ", ".join(f"{share['name']} {share['count']}" for share in answer["languages"])
        size = f"{counted(answer['files'], 'code file')}, {counted(answer['lines'], 'line')}"
        heading = f"{answer['symbol']['qualifiedName']}  {size}"
        yield f"{heading} ({languages})" if languages else heading
    yield from _application(answer)
    yield from table(map(_folder_cells, answer["folders"]))
    if is_folder and answer["modules"]:
        yield "Most used first; (N) counts the other files that use it, tests aside"
    for module in answer["modules"]:
        yield from _module(module)
    if answer["cut"]:
        yield f"{counted(answer['cut'], 'module' if is_folder else 'symbol')} left out (--budget raises it)"
    yield from parts.section_list(answer["sections"])


def _application(answer: Overview) -> Iterator[str]:
    for kind in answer["entry_point_kinds"]:
        title = counted(kind["count"], kind["name"])
        if kind["name"] == "route" and answer["route_groups"]:
            groups = [f"{group['name']} {group['count']}" for group in answer["route_groups"]]
            yield f"{title}, by prefix (overview of a folder lists its own): {parts.joined(groups, GROUPS_CHARS)}"
        elif names := [entry["selector"] for entry in answer["entry_points"] if entry["kind"] == kind["name"]]:
            yield f"{title}: {parts.joined(names, float('inf'), total=kind['count'])}"
        else:
            yield title
    if names := [model["qualifiedName"] for model in answer["data_models"]]:
        total = answer["data_models_total"]
        yield f"{counted(total, 'data model')}: {parts.joined(names, float('inf'), total=total)}"


def _folder_cells(folder: Folder) -> list[str]:
    tag = "tests" if folder["test"] else ""
    return [folder["path"], counted(folder["files"], "file"), counted(folder["lines"], "line"), tag]


def _module(module: Module) -> Iterator[str]:
    users = f"({module['users']})" if module["users"] else ""
    yield "  ".join(filter(None, [module["path"], counted(module["lines"], "line"), users, module["summary"]]))
    for row in module["symbols"]:
        users = f"({row['users']})" if row["users"] else ""
        cells = [row["signature"], users, row["summary"]]
        yield f"{'  ' * (row['depth'] + 1)}{row['line']} " + "  ".join(filter(None, cells))
