// Draws the view and the source pane that the address names.
import { h } from "./dom.js";
import { refusal } from "./parts.js";
import { ask, changed, current } from "./routes.js";
import { startSearch } from "./search.js";
import { sourcePane } from "./source.js";
import { clusters, diff, findings, flow, notes, overview } from "./views.js";
import { symbol } from "./symbol.js";

const VIEWS = { "": overview, symbol, clusters, diff, flow, notes, findings };
const PANE_VALUES = ["path", "line", "column", "name", "edge"];
const [main, side] = ["view", "side"].map((id) => document.getElementById(id));
let shown = { key: null };
let turn = 0;

async function attempt(draw) {
  try {
    return await draw();
  } catch (error) {
    return { element: refusal(error) };
  }
}

async function route() {
  const { view, values } = current();
  const own = new URLSearchParams([...values].filter(([name]) => !PANE_VALUES.includes(name)));
  const [key, mine] = [`${view}?${own}`, ++turn];
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#/${view}` ? "page" : null;
  document.body.ariaBusy = "true";
  if (key !== shown.key) {
    const drawn = await attempt(() => (Object.hasOwn(VIEWS, view) ? VIEWS[view] : overview)(own));
    if (mine !== turn) return;
    const focused = document.activeElement?.dataset.key;
    shown = { key, ...drawn };
    main.replaceChildren(shown.element);
    [...main.querySelectorAll("[data-key]")].find((one) => one.dataset.key === focused)?.focus({ preventScroll: true });
    document.title = [shown.title, "callsite"].filter(Boolean).join(" · ");
  }
  const site = values.has("path") ? Object.fromEntries(values) : shown.site;
  const evidence = shown.select?.(values.get("edge"));
  const pane = site && (await attempt(() => sourcePane(site, evidence)));
  if (mine !== turn) return;
  side.hidden = !pane;
  side.replaceChildren(pane?.element ?? "");
  side.querySelector(".line.here")?.scrollIntoView({ block: "center" });
  shown.placed?.();
  document.body.ariaBusy = "false";
}

function startTheme() {
  const root = document.documentElement;
  root.dataset.theme = localStorage.getItem("theme") ?? "";
  document.getElementById("theme").addEventListener("click", () => {
    const isDark = root.dataset.theme
      ? root.dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.setItem("theme", (root.dataset.theme = isDark ? "light" : "dark"));
  });
}

addEventListener("hashchange", route);
addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape" && !target.matches("input"))
    location.hash = changed(Object.fromEntries(PANE_VALUES.map((name) => [name, null])));
});
startTheme();
startSearch();
main.append(h("p", { class: "page quiet" }, "Indexing…"));
route();
ask("about").then(({ result }) => (document.getElementById("repository").textContent = result.name));
