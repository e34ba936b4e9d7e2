// The search box: matches as you type, chosen by pointer or by arrow keys.
import { h, place } from "./dom.js";
import { address, ask, symbolAddress } from "./routes.js";

const PAUSE_MS = 60;
const HITS = 12;
const [input, list] = ["search", "hits"].map((id) => document.getElementById(id));
let request;
let pending = Promise.resolve();
let active = 0;

function show(rows) {
  list.replaceChildren(...rows);
  list.hidden = !rows.length;
  input.ariaExpanded = String(!list.hidden);
  activate(0);
}

function activate(position) {
  const options = list.querySelectorAll("[role=option]");
  active = (position + options.length) % options.length || 0;
  options.forEach((option, at) => (option.ariaSelected = String(at === active)));
  options[active]?.scrollIntoView({ block: "nearest" });
  input.setAttribute("aria-activedescendant", options[active]?.id ?? "");
}

function option(hit, position) {
  const isInText = hit.matched === "string" || hit.matched === "text";
  const href = isInText
    ? address("symbol", { s: hit.selector, path: hit.path, line: hit.line })
    : symbolAddress(hit.selector);
  return h(
    "li",
    { role: "option", id: `hit-${position}` },
    h(
      "a",
      { href, tabindex: -1, onclick: () => input.blur() },
      h("span", { class: "name" }, hit.qualifiedName),
      h("span", { class: "tag" }, hit.kind),
      h("span", { class: "where" }, place(hit)),
      hit.matched !== "name" && h("span", { class: "excerpt" }, hit.source),
    ),
  );
}

async function look() {
  request?.abort();
  const { signal } = (request = new AbortController());
  await new Promise((resume) => setTimeout(resume, PAUSE_MS));
  if (signal.aborted) return;
  if (!input.value.trim()) return show([]);
  try {
    const { result } = await ask("search", { text: input.value, limit: HITS }, signal);
    show(result.results.length ? result.results.map(option) : [h("li", { class: "quiet" }, "Nothing holds that")]);
  } catch (error) {
    if (!signal.aborted) show([h("li", { class: "quiet" }, error.message)]);
  }
}

async function onKey(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    activate(active + step);
  } else if (event.key === "Enter") {
    await pending;
    list.querySelectorAll("a")[active]?.click();
  } else if (event.key === "Escape") input.blur();
}

export function startSearch() {
  for (const name of ["input", "focus"]) input.addEventListener(name, () => (pending = look()));
  input.addEventListener("keydown", onKey);
  input.addEventListener("blur", () => {
    request?.abort();
    show([]);
  });
  list.addEventListener("mousedown", (event) => event.preventDefault());
  addEventListener("keydown", (event) => {
    if (event.key === "/" && !event.target.matches("input")) {
      event.preventDefault();
      input.focus();
      input.select();
    }
  });
}
