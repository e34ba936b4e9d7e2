"""The diagrams of `clusters` and `processes`."""

from __future__ import annotations

from callsite.features.structure.results import Clusters, Processes
from callsite.text.diagrams import Diagram, Diagrams
from callsite.text.lines import counted

MAX_CLUSTER_FILES = 30
LINKS_PER_BOX = 2
"""Nearly all clusters touch, so each shows only what it leans on most."""


def _clusters(answer: Clusters) -> Diagram:
    diagram = Diagram(answer)
    if answer["inside"]:
        files = answer["results"][0]["files"]
        for path in files[: answer["limit"] or MAX_CLUSTER_FILES]:
            diagram.box({"selector": f"file:{path}", "qualifiedName": path, "kind": "file", "path": path})
        if cut := len(files) - len(diagram.boxes):
            diagram.remarks.append(f"{counted(cut, 'file')} not drawn")
    else:
        for cluster in answer["results"]:
            diagram.box({"selector": cluster["selector"], "qualifiedName": cluster["name"], "kind": "cluster"})
    drawn = dict.fromkeys(diagram.boxes, 0)
    links = [link for link in answer["links"] if link["source"] in drawn and link["target"] in drawn]
    for link in links:
        if drawn[link["source"]] < LINKS_PER_BOX:
            drawn[link["source"]] += 1
            diagram.arrow(link["source"], link["target"], {"relationKind": "uses"}, str(link["symbols"]))
    if cut := len(links) - sum(drawn.values()):
        diagram.remarks.append(f"{counted(cut, 'weaker link')} not drawn")
    return diagram


def _processes(answer: Processes) -> Diagram:
    diagram = Diagram(answer)
    for process in answer["results"]:
        diagram.box(process["entry"], subject=True)
        for step in process["steps"]:
            diagram.arrow(step["parent"], diagram.box(step), step["site"])
    return diagram


DIAGRAMS: Diagrams = {"clusters": _clusters, "processes": _processes}
