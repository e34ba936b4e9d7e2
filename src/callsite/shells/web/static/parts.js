// The pieces that views share.
import { h, place } from "./dom.js";
import { address, changed, current, siteValues, symbolAddress } from "./routes.js";

export const symbolLink = (row, label = row.qualifiedName) =>
  h("a", { class: "name", href: symbolAddress(row.selector) }, label);

export const siteLink = (site, kept = {}) =>
  h(
    "a",
    { class: "where", href: "#", "data-site": JSON.stringify({ ...siteValues(site), ...kept }), onclick: followSite },
    place(site),
  );

/** The rest of the address is taken at the click, since the view may have been kept while that changed. */
function followSite(event) {
  event.preventDefault();
  location.hash = changed(JSON.parse(event.currentTarget.dataset.site));
}

export const siteRow = (site, remark, kept) =>
  h(
    "li",
    null,
    siteLink(site, kept),
    remark && h("span", { class: "tag" }, remark),
    site.source && h("code", null, site.source),
  );

export const list = (rows) => h("ul", { class: "rows" }, rows);

export const section = (title, rows) => rows.length > 0 && h("section", null, h("h2", null, title), list(rows));

export const folded = (title, rows) => rows.length > 0 && h("details", null, h("summary", null, title), list(rows));

export const sectionRow = (row) =>
  h(
    "li",
    null,
    row.selector?.startsWith("note:") || !row.path
      ? h("a", { href: sectionAddress(row.selector) }, row.text)
      : [siteLink(row), row.text],
  );

const sectionAddress = (selector) =>
  selector.startsWith("cluster:")
    ? address("clusters", { within: selector })
    : symbolAddress(selector.replace(/^process:/, ""));

/** `fields` are names with their labels. Submitting puts their values in the address. */
export function form(values, fields, action) {
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = address(current().view, Object.fromEntries(new FormData(event.target)));
  };
  const inputs = Object.entries(fields).map(([name, [label, fallback, options]]) =>
    h(
      "label",
      null,
      label,
      h("input", {
        name,
        value: values.get(name) ?? fallback,
        list: options,
        required: true,
        spellcheck: "false",
        "data-key": name,
      }),
    ),
  );
  return h("form", { onsubmit }, inputs, h("button", null, action));
}

export function refusal(error) {
  const message = error.code
    ? error.message
    : `The server did not answer (${error.message}). Is callsite ui still running?`;
  const rows = (error.candidates ?? []).map((one) =>
    h("li", null, one.selector ? symbolLink(one, one.selector) : one.source),
  );
  return h(
    "div",
    { class: "page", role: "alert" },
    h("p", { class: "refusal" }, message[0].toUpperCase() + message.slice(1)),
    list(rows),
  );
}
