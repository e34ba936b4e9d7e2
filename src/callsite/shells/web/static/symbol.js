// A symbol's neighbourhood. Each box that is opened adds its own.
import { counted, h } from "./dom.js";
import { arrowKey, drawGraph } from "./graph.js";
import { folded, sectionRow, siteLink, siteRow, symbolLink } from "./parts.js";
import { ask, changed, siteValues, symbolAddress } from "./routes.js";

const [SHOWN, SHOWN_AT_MOST] = [9, 120];
const FLOORS = {
  exact: "bound in its own file",
  import_resolved: "all that is bound",
  same_module: "with guesses nearby",
  fuzzy_name: "with all guesses",
};

/** The operations for what comes in and what goes out. */
function operations(kind) {
  if (["file", "dir", "document"].includes(kind))
    return [
      ["deps", { direction: "in" }],
      ["deps", { direction: "out" }],
    ];
  if (kind === "route") return [["refs"], ["trace", { depth: 1 }]];
  if (["command", "task", "tool"].includes(kind)) return [["trace", { depth: 1 }]];
  if (["function", "macro"].includes(kind)) return [["callers"], ["callees"]];
  if (kind === "method") return [["callers"], ["callees"], ["implementors"]];
  return ["class", "interface"].includes(kind) ? [["refs"], ["implementors"]] : [["refs"]];
}

/** The project's own boxes come first, and those past the cap become one that shows them. */
function capped({ boxes, arrows }, key, isWhole) {
  const [subject, ...others] = boxes;
  const rank = (box) => (box.kind === "outside" ? 2 : Number(box.test));
  const kept = [subject, ...others.sort((a, b) => rank(a) - rank(b)).slice(0, isWhole ? SHOWN_AT_MOST : SHOWN)];
  const ids = new Set(kept.map((box) => box.id));
  const shown = arrows.filter((arrow) => ids.has(arrow.source) && ids.has(arrow.target));
  const cut = arrows.find((arrow) => !shown.includes(arrow));
  if (!cut) return { boxes: kept, arrows: shown };
  const rest = {
    id: `more:${key}`,
    more: key,
    kind: "outside",
    label: `${boxes.length - kept.length} more`,
    note: isWhole ? "not drawn" : "show them",
  };
  const ends = ids.has(cut.source) ? { source: cut.source, target: rest.id } : { source: rest.id, target: cut.target };
  return { boxes: [...kept, rest], arrows: [...shown, { ...cut, ...ends, resolution: "exact", sites: [] }] };
}

async function neighbourhood(selector, values) {
  const [shown] = (await ask("show", { symbols: selector })).result.results;
  const common = {
    symbol: shown.selector,
    confidence: values.get("confidence"),
    no_tests: values.get("no_tests"),
    limit: 1000,
  };
  const answers = await Promise.all(operations(shown.kind).map(([name, more]) => ask(name, { ...common, ...more })));
  const diagrams = answers.map(({ diagram }, at) => {
    const key = `${at} ${shown.selector}`;
    return capped(diagram, key, values.getAll("all").includes(key));
  });
  return { shown, results: answers.map(({ result }) => result), diagrams };
}

function merged(parts) {
  const [boxes, arrows] = [new Map(), new Map()];
  for (const { diagrams } of parts) {
    for (const box of diagrams.flatMap((one) => one.boxes))
      boxes.set(box.id, { ...boxes.get(box.id), ...box, subject: false });
    for (const arrow of diagrams.flatMap((one) => one.arrows)) arrows.set(arrowKey(arrow), arrow);
  }
  parts.forEach(({ shown }, at) =>
    Object.assign(boxes.get(shown.selector), { subject: at === 0, open: true, line: shown.line }),
  );
  return { boxes: [...boxes.values()], arrows: [...arrows.values()], remarks: [] };
}

function controls(values) {
  const floor = values.get("confidence") ?? "import_resolved";
  const options = Object.entries(FLOORS).map(([value, label]) =>
    h("option", { value, selected: value === floor }, `${value}: ${label}`),
  );
  const set = (name, value) => (location.hash = changed({ [name]: value }));
  return [
    h(
      "label",
      null,
      "Confidence",
      h("select", { "data-key": "confidence", onchange: ({ target }) => set("confidence", target.value) }, options),
    ),
    h(
      "label",
      null,
      h("input", {
        type: "checkbox",
        checked: !values.has("no_tests"),
        "data-key": "tests",
        onchange: ({ target }) => set("no_tests", target.checked ? null : 1),
      }),
      "Tests",
    ),
  ];
}

/** What the picture does not show, so that nobody takes it for all there is. */
function account({ shown, results }) {
  const undecided = results.flatMap((result) => result.undecided ?? []);
  const text = results[0].text ?? [];
  const unread = (results[0].unread ?? []).filter((file) => file.relevant);
  return h(
    "div",
    { class: "account" },
    shown.may_be_live.map((reason) => h("p", { class: "quiet" }, reason)),
    folded(
      counted(undecided.length, "undecided site"),
      undecided.map((site) => siteRow(site, site.reason)),
    ),
    folded(
      `${results[0].text_total} in text`,
      text.map((row) => siteRow(row, row.kind.replace("_", " "))),
    ),
    folded(
      counted(unread.length, "unread file"),
      unread.map((file) => siteRow({ path: file.path, line: file.lines[0] }, file.reason)),
    ),
    folded(
      `Derives from ${shown.bases.length}`,
      shown.bases.map((base) => h("li", null, symbolLink(base))),
    ),
    shown.sections.map((one) => folded(`${one.title} (${one.rows.length})`, one.rows.map(sectionRow))),
  );
}

export async function symbol(values) {
  const opened = values.getAll("open");
  const [centre, ...others] = await Promise.allSettled(
    [values.get("s") ?? ".", ...opened].map((selector) => neighbourhood(selector, values)),
  );
  if (centre.reason) throw centre.reason;
  const { shown } = centre.value;
  const onBox = (box, event) => {
    if (box.more) return (location.hash = changed({ all: [...values.getAll("all"), box.more] }));
    if (event.shiftKey) return (location.hash = symbolAddress(box.id));
    const open = opened.includes(box.id) ? opened.filter((id) => id !== box.id) : [...opened, box.id];
    location.hash = changed({ ...siteValues({}), open: box.subject ? opened : open });
  };
  const parts = [centre.value, ...others.map((one) => one.value).filter(Boolean)];
  const graph = drawGraph(
    merged(parts),
    onBox,
    "Click a box to open it, Shift-click to centre it, an arrow for its sites",
  );
  const bar = h(
    "div",
    { class: "bar" },
    h("h1", null, shown.qualifiedName),
    h("span", { class: "tag" }, shown.kind),
    shown.path && siteLink(shown),
    h("span", { class: "spacer" }),
    controls(values),
  );
  const last = parts.at(-1).shown;
  return {
    ...graph,
    element: h("div", { class: "stack" }, bar, graph.element, account(centre.value)),
    title: shown.qualifiedName,
    site: last.path && last.kind !== "dir" ? last : null,
  };
}
