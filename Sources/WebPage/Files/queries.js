import { browseAddress } from "./address.js";
import { element, fill, trouble, warning } from "./dom.js";
import { showFresh } from "./pulse.js";
import { currentToken } from "./token.js";
import { counted, dotted } from "./words.js";

/** @type {View} */
export function queries(main, _place, signal) {
  const title = element("h1", {}, "Saved queries");
  const example = element("code", {}, "sudo syncctl save tonight --min-rating 7.5");
  const none = element("p", { class: "empty" }, "There are none yet. This makes one: ", example);
  const show = (/** @type {SavedQuery[]} */ saved) => fill(main, title, ...saved.map(panel), saved.length === 0 && none);
  return showFresh("v1/queries", signal, show, (failure) => fill(main, title, trouble(failure)));
}

/** @param {SavedQuery} query */
function panel(query) {
  const filters = query.filters.map(({ name, value }) => `${name.replaceAll("_", "-")} = ${value}`);
  return element(
    "section",
    { class: "panel" },
    element("h2", {}, element("a", { href: browseAddress({ query: query.name }) }, query.name)),
    element("p", { class: "facts" }, dotted(query.count !== null && counted(query.count, "title"), ...filters)),
    trouble(query.error),
    ...query.warnings.map(warning),
    ...query.formats.map((format) => addressRow(query.error ? { ...format, error: null } : format)),
  );
}

/** @param {SavedQuery["formats"][number]} format */
function addressRow(format) {
  const address = new URL(`.${format.path}`, location.href);
  if (currentToken()) address.searchParams.set("token", currentToken());
  const field = element("input", { readonly: "", value: address.href });
  const button = element("button", { "aria-label": `Copy the address for ${format.reader}` }, "Copy");
  button.addEventListener("click", () => {
    // The newer navigator.clipboard is missing on plain HTTP, which is what most homes use.
    field.select();
    if (document.execCommand("copy")) button.textContent = "Copied";
  });
  button.addEventListener("blur", () => (button.textContent = "Copy"));
  const missed = format.left_out > 0 && `It misses ${counted(format.left_out, "title")}. ${format.hint}`;
  return element(
    "div",
    { class: "address" },
    element("label", {}, dotted(format.reader, counted(format.rows, "title")), field),
    button,
    format.error ? trouble(format.error) : missed && element("p", { class: "facts" }, missed),
  );
}
