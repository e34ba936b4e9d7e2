// The address holds all of a view's state, and the server answers the operations.

function query(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value ?? []].flat().map((one) => [name, one]));
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

export function current() {
  const [view, ...rest] = location.hash.replace(/^#\/?/, "").split("?");
  return { view, values: new URLSearchParams(rest.join("?")) };
}

export const address = (view, values = {}) => `#/${view}${query(values)}`;

/** The present address with some values replaced. */
export function changed(changes) {
  const { view, values } = current();
  return address(view, {
    ...Object.fromEntries([...values.keys()].map((key) => [key, values.getAll(key)])),
    ...changes,
  });
}

export const symbolAddress = (selector) =>
  selector.startsWith("note:") ? address("notes", { note: selector }) : address("symbol", { s: selector });

/** What shows a site in the source pane. */
export const siteValues = (site) => ({
  path: site.path,
  line: site.line,
  column: site.column,
  name: site.name,
  edge: null,
});

export class Refused extends Error {
  constructor({ message, code, candidates }) {
    super(message);
    Object.assign(this, { code, candidates });
  }
}

export async function ask(operation, values = {}, signal) {
  const response = await fetch(`api/${operation}${query(values)}`, { signal });
  const body = await response.json();
  if (body.error) throw new Refused(body.error);
  return body;
}
