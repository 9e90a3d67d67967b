import { browseAddress } from "./address.js";
import { follow, get, keepUp } from "./api.js";
import { element, fill, trouble, update, warning } from "./dom.js";
import { filterForm, otherFilters } from "./filters.js";
import { Grid } from "./grid.js";
import { showFresh } from "./pulse.js";

const pageSize = 60;
/** A live query sends its whole result at each change, so it is kept to a size that a phone can take. */
const mostCards = 3000;

/** @type {Map<string, {limit: number, top: number}>} How far each list was scrolled, for Back. */
const marks = new Map();

/** @type {View} */
export async function browse(main, { parameters }, signal) {
  const results = new Results(parameters, signal);
  const chips = element("div", { class: "chips" }, ...otherFilters(parameters));
  const form = filterForm(parameters, signal, (name, value) => {
    // Typing on makes no new entry in the history, so that Back skips the half-typed words.
    const isTypingOn = name === "q" && parameters.has("q") && value !== "";
    if (value) parameters.set(name, value);
    else parameters.delete(name);
    history[isTypingOn ? "replaceState" : "pushState"](null, "", browseAddress(parameters));
    update(chips, ...otherFilters(parameters));
    results.startOver();
  });
  fill(main, element("h1", { class: "unseen" }, "Browse"), form, chips, results.element);
}

/** The movies that pass the filters, kept up to date, and more of them as the end comes into view. */
class Results {
  /**
   * @param {URLSearchParams} parameters
   * @param {AbortSignal} signal
   */
  constructor(parameters, signal) {
    const mark = marks.get(browseAddress(parameters));
    this.parameters = parameters;
    this.limit = mark?.limit ?? pageSize;
    this.scrollTo = mark?.top ?? 0;
    this.asking = new AbortController();
    this.grid = new Grid();
    this.notes = element("div", { role: "status" });
    this.more = element("button", { class: "more", hidden: "" }, "Show more");
    this.element = element("div", {}, this.notes, this.grid.element, this.more);

    const nearEnd = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && this.extend(), {
      rootMargin: "600px",
    });
    nearEnd.observe(this.more);
    this.more.addEventListener("click", () => this.extend());
    addEventListener("scroll", () => this.mark(), { signal, passive: true });
    document.addEventListener("visibilitychange", () => this.ask(), { signal });
    signal.addEventListener("abort", () => {
      nearEnd.disconnect();
      this.asking.abort();
    });
    this.ask();
  }

  mark() {
    if (this.grid.cards.size > 0) marks.set(browseAddress(this.parameters), { limit: this.limit, top: scrollY });
  }

  startOver() {
    this.limit = pageSize;
    this.ask();
  }

  extend() {
    if (this.grid.cards.size < this.limit) return;
    this.limit += pageSize;
    this.ask();
  }

  ask() {
    this.asking.abort();
    // A browser has only six connections to a host, so a hidden tab must not hold one.
    if (document.hidden) return;
    this.asking = new AbortController();
    const { signal } = this.asking;
    const show = (/** @type {Movies} */ answer) => this.show(answer);
    const fail = (/** @type {Failure} */ failure) => this.fail(failure);
    const work = async () => {
      const query = new URLSearchParams(this.parameters);
      query.set("limit", String(Math.min(this.limit, await ownLimit(query, signal))));
      if (query.has("q")) await showFresh(`v1/search?${query}`, signal, show, fail);
      else await follow(`v1/watch?${query}`, signal, show);
    };
    keepUp(signal, work, fail);
  }

  /** @param {Movies} answer */
  show({ movies, warnings }) {
    const isFiltered = [...this.parameters].length > 0;
    const nothing = isFiltered ? "Nothing matches." : "The catalogue is empty. Films appear here as they are imported.";
    update(
      this.notes,
      ...warnings.map(warning),
      movies.length === 0 && element("p", { class: "empty" }, nothing),
      movies.length >= mostCards && warning("This is as far as a list goes here. A filter brings up the rest."),
    );
    this.grid.show(movies);
    this.more.hidden = movies.length < this.limit || movies.length >= mostCards;
    if (this.scrollTo > 0) scrollTo(0, this.scrollTo);
    this.scrollTo = 0;
  }

  /** @param {Failure} failure */
  fail(failure) {
    update(this.notes, trouble(failure));
    this.grid.show([]);
    this.more.hidden = true;
  }
}

/**
 * The limit of the address or of its saved query, which the size of a page would otherwise replace.
 * @type {(parameters: URLSearchParams, signal: AbortSignal) => Promise<number>}
 */
async function ownLimit(parameters, signal) {
  if (parameters.has("limit") || !parameters.has("query")) return Number(parameters.get("limit")) || Infinity;
  /** @type {SavedQuery[]} */
  const saved = await get("v1/queries?brief=true", signal);
  // A set has each name once, so this ends also where saved queries name each other.
  const names = new Set(parameters.getAll("query"));
  for (const name of names) {
    const filters = saved.find((query) => query.name === name)?.filters ?? [];
    const limit = filters.filter((filter) => filter.name === "limit").pop();
    if (limit) return Number(limit.value) || Infinity;
    for (const filter of filters) if (filter.name === "query") names.add(filter.value);
  }
  return Infinity;
}
