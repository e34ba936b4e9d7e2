// The source pane: a file around one site, with the site's name marked.
import { h, place } from "./dom.js";
import { address, ask } from "./routes.js";

const AROUND = 300;

/** Columns count code points, so pieces are cut as arrays of them. */
function pieces(line, from, to) {
  let column = 1;
  return line.map(([name, text]) => {
    const [points, start] = [[...text], column];
    column += points.length;
    const [a, b] = [from, to].map((bound) => Math.min(Math.max(bound - start, 0), points.length));
    const marked = b > a && h("mark", null, points.slice(a, b).join(""));
    return h(
      "span",
      { class: name || null },
      marked ? [points.slice(0, a).join(""), marked, points.slice(b).join("")] : text,
    );
  });
}

function rows(lines, first, last, site) {
  const [from, to] = [Number(site.column ?? 0), Number(site.column ?? 0) + [...(site.name ?? "")].length];
  return lines.slice(first - 1, last).map((line, at) => {
    const isHere = first + at === Number(site.line);
    const href = address("symbol", { s: `${site.path}:${first + at}` });
    const number = h(
      "a",
      { class: "number-link", href, tabindex: -1, title: "The symbol around this line" },
      first + at,
    );
    return h(
      "div",
      { class: isHere ? "line here" : "line" },
      number,
      isHere ? pieces(line, from, to) : pieces(line, 0, 0),
    );
  });
}

export async function sourcePane(site, evidence) {
  const { lines } = (await ask("source", { path: site.path })).result;
  const line = Number(site.line) || 1;
  const [first, last] = [Math.max(1, line - AROUND), Math.min(lines.length, line + AROUND)];
  const more = (from, to) =>
    from <= to &&
    h(
      "button",
      { class: "more", onclick: ({ target }) => target.replaceWith(...rows(lines, from, to, site)) },
      `Show lines ${from} to ${to}`,
    );
  const code = h(
    "div",
    { class: "code", tabindex: 0 },
    h("div", null, more(1, first - 1), rows(lines, first, last, site), more(last + 1, lines.length)),
  );
  const title = h("h2", null, h("a", { href: address("symbol", { s: `file:${site.path}` }) }, place(site)));
  return { element: h("div", { class: "source" }, evidence, title, code) };
}
