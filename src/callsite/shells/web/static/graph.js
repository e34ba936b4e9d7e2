// A diagram as SVG: dagre lays it out, and this draws it, pans it and zooms it.
import { counted, h, place, svg } from "./dom.js";
import { list, siteRow } from "./parts.js";
import { changed, siteValues } from "./routes.js";
import { Graph, layout } from "./vendor/dagre.esm.js";

const [CHAR_WIDTH, SMALL_CHAR_WIDTH, PADDING, BOX_HEIGHT, MAX_CHARS] = [7.3, 6.1, 24, 38, 34];
const RESOLUTIONS = {
  exact: "the one target",
  overload: "one of several",
  heuristic: "a guess by name",
  trace_confirmed: "confirmed by a run",
  dynamic: "seen only in a run",
};

const ending = (text) => (text.length > MAX_CHARS ? `…${text.slice(1 - MAX_CHARS)}` : text);
const under = (box) =>
  ending(box.note ?? (box.path && box.path !== box.label ? box.path.split("/").slice(-2).join("/") : (box.kind ?? "")));
export const arrowKey = (arrow) => [arrow.source, arrow.target, arrow.kind, arrow.resolution].join(" ");

function laidOut({ boxes, arrows }) {
  const graph = new Graph({ multigraph: true }).setGraph({
    rankdir: "LR",
    nodesep: 9,
    edgesep: 8,
    ranksep: 70,
    marginx: 16,
    marginy: 16,
  });
  boxes.forEach((box, at) => {
    const width = PADDING + Math.max(ending(box.label).length * CHAR_WIDTH, under(box).length * SMALL_CHAR_WIDTH);
    graph.setNode(String(at), { width, height: BOX_HEIGHT, box });
  });
  const numbers = new Map(boxes.map((box, at) => [box.id, String(at)]));
  arrows.forEach((arrow, at) =>
    graph.setEdge(numbers.get(arrow.source), numbers.get(arrow.target), { arrow }, String(at)),
  );
  layout(graph);
  // A column is as wide as its widest box, so that no arrow passes behind a neighbour.
  const nodes = graph.nodes().map((id) => graph.node(id));
  for (const node of nodes) node.width = Math.max(...nodes.filter(({ x }) => x === node.x).map(({ width }) => width));
  return graph;
}

function activated(act) {
  const onkeydown = (event) => {
    if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      act(event);
    }
  };
  return { tabindex: 0, role: "button", onclick: act, onkeydown };
}

function drawBox({ x, y, width, height, box }, onBox) {
  const classes = [
    "box",
    box.kind === "outside" && "outside",
    box.subject && "subject",
    box.test && "test",
    box.open && "open",
  ];
  return svg(
    "g",
    {
      class: classes.filter(Boolean).join(" "),
      transform: `translate(${x},${y})`,
      "data-key": box.id,
      "aria-label": box.label,
      ...activated((event) => onBox(box, event)),
    },
    svg("title", null, `${box.label}\n${box.path ? place(box) : (box.kind ?? "")}`),
    svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: 7 }),
    svg("text", { y: -2 }, ending(box.label)),
    svg("text", { y: 12, class: "under" }, under(box)),
  );
}

/** An arrow leaves one box at its side and enters the next at the facing side, by way of dagre's bends. */
function course(from, to, bends) {
  const way = Math.sign(to.x - from.x) || 1;
  if (from === to) return `M${from.x + 20},${from.y - from.height / 2} c20,-26 -60,-26 -40,0`;
  const points = [
    { x: from.x + (way * from.width) / 2, y: from.y },
    ...(bends.length > 3 ? bends.slice(2, -2) : []),
    { x: to.x - (way * to.width) / 2, y: to.y },
  ];
  const curves = points.slice(1).map(({ x, y }, at) => {
    const middle = (points[at].x + x) / 2;
    return `C${middle},${points[at].y} ${middle},${y} ${x},${y}`;
  });
  return `M${points[0].x},${points[0].y} ${curves.join(" ")}`;
}

function drawArrow(graph, edge) {
  const [{ arrow, points }, from, to] = [graph.edge(edge), graph.node(edge.v), graph.node(edge.w)];
  const [d, key] = [course(from, to, points), arrowKey(arrow)];
  const says = `${from.box.label} ${arrow.kind} ${to.box.label}${arrow.label && arrow.label !== arrow.kind ? ` (${arrow.label})` : ""}`;
  const act = () => (location.hash = changed({ ...siteValues(arrow.sites[0]), edge: key }));
  return svg(
    "g",
    {
      class: `arrow ${arrow.resolution}`,
      "data-key": key,
      "aria-label": says,
      ...(arrow.sites.length ? activated(act) : {}),
    },
    svg("title", null, `${says}: ${RESOLUTIONS[arrow.resolution]}`),
    svg("path", { d, class: "reach" }),
    svg("path", { d, class: "stroke", "marker-end": "url(#head)" }),
  );
}

function steered(canvas, stage, size) {
  let view = { x: 0, y: 0, scale: 1 };
  let [isMoved, isDragged] = [false, false];
  const move = (to) => {
    view = to;
    stage.setAttribute("transform", `translate(${to.x},${to.y}) scale(${to.scale})`);
  };
  const pan = (x, y) => {
    isMoved = true;
    move({ ...view, x: view.x + x, y: view.y + y });
  };
  const zoom = (by, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) => {
    const scale = Math.min(3, Math.max(0.1, view.scale * by));
    const factor = scale / view.scale;
    isMoved = true;
    move({ scale, x: x - (x - view.x) * factor, y: y - (y - view.y) * factor });
  };
  const fit = () => {
    const scale = Math.max(0.1, Math.min(1.15, canvas.clientWidth / size.width, canvas.clientHeight / size.height));
    isMoved = false;
    move({
      scale,
      x: (canvas.clientWidth - size.width * scale) / 2,
      y: (canvas.clientHeight - size.height * scale) / 2,
    });
  };
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const { left, top } = canvas.getBoundingClientRect();
    zoom(Math.exp(-event.deltaY / 500), event.clientX - left, event.clientY - top);
  });
  canvas.addEventListener("pointerdown", (event) => (isDragged = event.target === canvas));
  canvas.addEventListener(
    "pointermove",
    (event) => isDragged && event.buttons && pan(event.movementX, event.movementY),
  );
  canvas.addEventListener("keydown", (event) => {
    const keys = {
      ArrowLeft: () => pan(60, 0),
      ArrowRight: () => pan(-60, 0),
      ArrowUp: () => pan(0, 60),
      ArrowDown: () => pan(0, -60),
      "+": () => zoom(1.25),
      "=": () => zoom(1.25),
      "-": () => zoom(0.8),
      0: fit,
    };
    if (Object.hasOwn(keys, event.key) && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      keys[event.key]();
    }
  });
  new ResizeObserver(() => isMoved || fit()).observe(canvas.parentElement);
  return { zoom, fit, settle: () => isMoved || fit() };
}

function evidence(arrow, names) {
  const rows = arrow.sites.map((site) =>
    siteRow(site, site.through ? `through ${site.through}` : site.confidence, { edge: arrowKey(arrow) }),
  );
  const says = `${names.get(arrow.source)} ${arrow.kind} ${names.get(arrow.target)}`;
  return h(
    "div",
    { class: "evidence" },
    h("h2", null, says),
    h(
      "p",
      { class: "quiet" },
      `${counted(rows.length, "site")} · ${arrow.resolution}: ${RESOLUTIONS[arrow.resolution]}`,
    ),
    list(rows),
  );
}

/** Gives the element, `select` for the arrow of a key, which gives its evidence, and `placed` for when it is shown. */
export function drawGraph(diagram, onBox, hint) {
  const graph = laidOut(diagram);
  const arrows = graph.edges().map((edge) => drawArrow(graph, edge));
  const stage = svg(
    "g",
    null,
    arrows,
    graph.nodes().map((id) => drawBox(graph.node(id), onBox)),
  );
  const head = svg(
    "marker",
    {
      id: "head",
      viewBox: "0 0 8 8",
      refX: 8,
      refY: 4,
      markerWidth: 8,
      markerHeight: 8,
      markerUnits: "userSpaceOnUse",
      orient: "auto",
    },
    svg("path", { d: "M0,0 8,4 0,8z" }),
  );
  const canvas = svg(
    "svg",
    { class: "canvas", tabindex: 0, role: "group", "aria-label": "Graph. Arrow keys pan, plus and minus zoom" },
    svg("defs", null, head),
    stage,
  );
  const frame = h("div", { class: "frame" }, canvas);
  const { zoom, fit, settle } = steered(canvas, stage, diagram.boxes.length ? graph.graph() : { width: 1, height: 1 });
  const used = Object.keys(RESOLUTIONS).filter((name) =>
    diagram.arrows.some((arrow) => arrow.resolution === name && arrow.sites.length),
  );
  const keys = used.map((name) =>
    h(
      "span",
      null,
      svg("svg", { class: `key arrow ${name}`, width: 24, height: 8 }, svg("path", { class: "stroke", d: "M0,4 H24" })),
      name,
    ),
  );
  const buttons = [
    ["Zoom in", "+", () => zoom(1.25)],
    ["Zoom out", "−", () => zoom(0.8)],
    ["Fit", "Fit", fit],
  ];
  const legend = h(
    "div",
    { class: "legend" },
    keys,
    h("span", { class: "hint" }, [...diagram.remarks, hint].join(" · ")),
    buttons.map(([label, text, onclick]) => h("button", { "aria-label": label, onclick }, text)),
  );
  const names = new Map(diagram.boxes.map((box) => [box.id, box.label]));
  const select = (key) => {
    for (const one of arrows) one.classList.toggle("chosen", one.dataset.key === key);
    const arrow = diagram.arrows.find((one) => arrowKey(one) === key);
    return arrow && evidence(arrow, names);
  };
  return { element: h("div", { class: "graph" }, frame, legend), select, placed: settle };
}
