"""Two strata that use all of the mechanism: `marks` adds and hides rows, and `tally` reads them."""

from callsite.index.strata import Strata, WiredStratum
from callsite.index.stratum import Stratum
from callsite.schema.keys import file_key, object_id
from callsite.schema.records import CodeObject, CodeRelation, ResourceKind
from callsite.schema.tables import Column, Table
from callsite.schema.vocabulary import Confidence, ObjectKind, RelationKind, Resolution

LENGTH = Table("text_length", Column("path", str), Column("length", int), key=["path"])
told = []


def mark(updater):
    told.append(("marks", updater.is_first, sorted(updater.changed), sorted(updater.removed)))
    updater.db.executemany("DELETE FROM text_length WHERE path = ?", [(path,) for path in updater.removed])
    texts = {path: updater.text(path) for path in updater.resolved if path.endswith(".py")}
    updater.clear(texts)
    for path, text in texts.items():
        ((_, length),) = updater.map(len, [(text,)])
        updater.db.execute(LENGTH.insert(verb="REPLACE"), (path, length))
        updater.annotate(object_id(file_key(path)), flow_covered=True)
        hidden = updater.db.execute("SELECT row FROM open_sites WHERE path = ?", (path,)).fetchall()
        updater.hide_open_sites(row for (row,) in hidden)
        if "# reads " in text:
            name = text.split("# reads ")[1].strip()
            resource = CodeObject(f"resource:{name}", ObjectKind.RESOURCE, name, resource_kind=ResourceKind.ENV)
            ends = (object_id(file_key(path)), resource.id)
            updater.add(
                [resource, CodeRelation(RelationKind.READS_FROM, *ends, Resolution.EXACT, Confidence.EXACT, path)]
            )


def tally(updater):
    told.append(("tally", sorted(updater.resolved)))


def mode(context):
    return context.settings.section("marks").text("mode", "on").replace("off", "") or None


STRATA = Strata(
    {
        "marks": WiredStratum(lambda: Stratum(tables=[LENGTH], inputs=mode, annotates=["flow_covered"]), mark),
        "tally": WiredStratum(lambda: Stratum(needs=["marks"]), tally),
    }
)
