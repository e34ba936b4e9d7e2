"""Two strata that use all of the mechanism: `marks` adds and hides rows, and `tally` reads them."""

from callsite.index.strata import Strata, WiredStratum
from callsite.index.stratum import Stratum
from callsite.schema.keys import file_key, object_id
from callsite.schema.records import CodeObject, CodeRelation, ResourceKind
from callsite.schema.tables import Column, Table
from callsite.schema.vocabulary import Confidence, ObjectKind, RelationKind, Resolution

LENGTH = Table("text_length", Column("path", str), Column("length", int), key=["path"])
told = []


def mark(refresh):
    told.append(("marks", refresh.is_first, sorted(refresh.changed), sorted(refresh.removed)))
    refresh.db.executemany("DELETE FROM text_length WHERE path = ?", [(path,) for path in refresh.removed])
    texts = {path: refresh.text(path) for path in refresh.resolved if path.endswith(".py")}
    refresh.clear(texts)
    for path, text in texts.items():
        ((_, length),) = refresh.map(len, [(text,)])
        refresh.db.execute(LENGTH.insert(verb="REPLACE"), (path, length))
        refresh.annotate(object_id(file_key(path)), flow_covered=True)
        hidden = refresh.db.execute("SELECT row FROM open_sites WHERE path = ?", (path,)).fetchall()
        refresh.hide_open_sites(row for (row,) in hidden)
        if "# reads " in text:
            name = text.split("# reads ")[1].strip()
            resource = CodeObject(f"resource:{name}", ObjectKind.RESOURCE, name, resource_kind=ResourceKind.ENV)
            ends = (object_id(file_key(path)), resource.id)
            refresh.add(
                [resource, CodeRelation(RelationKind.READS_FROM, *ends, Resolution.EXACT, Confidence.EXACT, path)]
            )


def tally(refresh):
    told.append(("tally", sorted(refresh.resolved)))


def mode(surroundings):
    return surroundings.settings.section("marks").text("mode", "on").replace("off", "") or None


STRATA = Strata(
    {
        "marks": WiredStratum(lambda: Stratum(tables=[LENGTH], inputs=mode, annotates=["flow_covered"]), mark),
        "tally": WiredStratum(lambda: Stratum(needs=["marks"]), tally),
    }
)
