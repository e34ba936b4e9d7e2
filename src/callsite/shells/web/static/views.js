// The views that are one operation each.
import { counted, h } from "./dom.js";
import { drawGraph } from "./graph.js";
import { folded, form, list, refusal, section, sectionRow, siteLink, siteRow, symbolLink } from "./parts.js";
import { address, ask, changed, siteValues, symbolAddress } from "./routes.js";

const page = (title, ...children) => ({ title, element: h("div", { class: "page" }, h("h1", null, title), children) });

function withGraph(title, graph, bar, below) {
  return {
    ...graph,
    title,
    element: h("div", { class: "stack" }, h("div", { class: "bar" }, h("h1", null, title), bar), graph.element, below),
  };
}

export async function overview() {
  const { result } = await ask("overview", { budget: 3500 });
  const card = (module) =>
    h(
      "article",
      { class: "card" },
      h("h3", null, h("a", { href: symbolAddress(`file:${module.path}`) }, module.path)),
      h(
        "p",
        { class: "quiet" },
        module.summary || `${counted(module.lines, "line")}, used by ${counted(module.users, "file")}`,
      ),
      h(
        "div",
        { class: "chips" },
        module.symbols.map((one) => symbolLink(one)),
      ),
    );
  const entries = result.entry_points.map((one) => symbolLink(one, `${one.kind} ${one.qualifiedName}`));
  return page(
    "Overview",
    h(
      "p",
      { class: "quiet" },
      `${counted(result.files, "file")} · ${counted(result.lines, "line")} · ${result.languages.map((one) => one.name).join(", ")}`,
    ),
    entries.length > 0 && [
      h("h2", null, counted(result.entry_points_total, "entry point")),
      h("div", { class: "chips" }, entries),
    ],
    h("h2", null, "The most used modules"),
    h("div", { class: "cards" }, result.modules.map(card)),
  );
}

export async function clusters(values) {
  const { result, diagram } = await ask("clusters", { within: values.get("within") });
  if (!result.total) return page("Clusters", h("p", { class: "quiet" }, "No file uses another."));
  const sizes = new Map(result.results.map((one) => [one.selector, counted(one.files.length, "file")]));
  for (const box of result.inside ? [] : diagram.boxes) {
    const [, folder, parts] = box.label.match(/^(?:(.*?): )?(.*)$/s);
    Object.assign(box, { label: parts, note: [folder, sizes.get(box.id)].filter(Boolean).join(" · ") });
  }
  const onBox = (box) =>
    (location.hash = result.inside ? symbolAddress(box.id) : address("clusters", { within: box.id }));
  const graph = drawGraph(diagram, onBox, "An arrow points to what is used most. Click a box to look inside");
  return withGraph(result.inside ? result.results[0].name : counted(result.total, "cluster"), graph);
}

export async function diff(values) {
  const chooser = form(values, { since: ["Changes since", "HEAD"] }, "Compare");
  const answer = await ask("impact", { diff: values.get("since") ?? "HEAD", limit: 60 }).catch((error) => ({ error }));
  if (answer.error) return page("Diff", chooser, refusal(answer.error));
  const {
    diff: { changes, broken },
    tests,
  } = answer.result;
  if (!changes.length) return page("Diff", chooser, h("p", { class: "quiet" }, "No code differs from that commit."));
  for (const change of changes) answer.diagram.boxes.find((box) => box.id === change.selector).note = change.change;
  const onBox = (box, event) => (location.hash = event.shiftKey ? symbolAddress(box.id) : changed(siteValues(box)));
  const commands = (tests?.commands ?? []).map((command) => h("li", null, h("code", null, command.line)));
  const below = h(
    "div",
    { class: "account" },
    section(
      `${counted(broken.length, "site")} no longer fit`,
      broken.map((site) => siteRow(site, site.reason)),
    ),
    folded(`Run ${tests?.selected} of ${tests?.total} tests`, commands),
  );
  return withGraph(
    counted(changes.length, "change"),
    drawGraph(answer.diagram, onBox, "An arrow points to what it depends on"),
    chooser,
    below,
  );
}

export async function flow(values) {
  const { results } = (await ask("resources", { limit: 1 })).result;
  const known = h(
    "datalist",
    { id: "resources" },
    results.map((one) => h("option", { value: one.resource })),
  );
  const chooser = [
    form(values, { source: ["From", "ENV::*", known.id], sink: ["To", "NETWORK::*", known.id] }, "Follow"),
    known,
  ];
  if (!values.has("source")) {
    const row = (one) =>
      h(
        "li",
        null,
        h("a", { class: "name", href: address("flow", { source: one.resource, sink: "*::*" }) }, one.resource),
        h("span", { class: "quiet" }, `${counted(one.reads, "read")}, ${counted(one.writes, "write")}`),
        [...one.readers, ...one.writers].map((site) => siteLink(site)),
      );
    return page("Flow", chooser, section(counted(results.length, "resource"), results.map(row)));
  }
  const { result, error } = await ask("flow", { source: values.get("source"), sink: values.get("sink") }).catch(
    (error) => ({ error }),
  );
  if (error) return page("Flow", chooser, refusal(error));
  const paths = result.paths.map((path) =>
    h(
      "section",
      null,
      h("h2", null, `${path.source} → ${path.sink}`),
      h(
        "ol",
        { class: "rows steps" },
        path.steps.map((step) => siteRow(step)),
      ),
    ),
  );
  return page(
    "Flow",
    chooser,
    h(
      "p",
      null,
      h("strong", { class: `verdict ${result.verdict}` }, result.verdict),
      result.totalPaths > 0 && ` ${result.paths.length} of ${counted(result.totalPaths, "path")}`,
    ),
    paths,
    section(
      `Not followed: ${counted(result.totalUncovered, "place")}`,
      result.uncovered.map((one) => siteRow(one, one.reason)),
    ),
  );
}

export async function notes(values) {
  const tags = (note) =>
    [note.type, ...Object.entries(note.fields).map(([name, value]) => `${name}: ${value}`)]
      .filter(Boolean)
      .map((text) => h("span", { class: "tag" }, text));
  if (!values.has("note")) {
    const { results, total } = (await ask("node_list", { limit: 2000 })).result;
    const rows = results.map((note) =>
      h("li", null, h("a", { href: address("notes", { note: note.selector }) }, note.name), tags(note)),
    );
    return page(
      counted(total, "note"),
      total ? list(rows) : h("p", { class: "quiet" }, "Write one with: callsite node create decision NAME"),
    );
  }
  const note = (await ask("node_show", { name: values.get("note") })).result;
  const refRow = (ref) =>
    h("li", null, ref.selector ? symbolLink(ref, ref.name) : [ref.name, h("span", { class: "tag" }, ref.problem)]);
  return page(
    note.name,
    h("p", { class: "chips" }, tags(note), siteLink(note)),
    h("p", { class: "prose" }, note.body),
    Object.entries(note.refs).map(([field, refs]) => section(field, refs.map(refRow))),
    section("Linked from", note.backlinks.map(sectionRow)),
    section(
      "Problems",
      note.problems.map((problem) => h("li", null, problem)),
    ),
  );
}

export async function findings() {
  const { result } = await ask("check");
  const rule = ([name, description]) => {
    const rows = result.findings
      .filter((one) => one.rule === name)
      .map((one) => h("li", null, siteLink(one), one.message));
    return (
      rows.length > 0 && h("section", null, h("h2", null, name), h("p", { class: "quiet" }, description), list(rows))
    );
  };
  const rules = Object.entries(result.rules);
  return page(
    counted(result.findings.length, "finding"),
    h("p", { class: "quiet" }, `By the rules: ${rules.map(([name]) => name).join(", ")}`),
    rules.map(rule),
  );
}
