import { browseAddress } from "./address.js";
import { element } from "./dom.js";
import { onStatus } from "./pulse.js";

/** @typedef {[value: string, label: string]} Choice */

const genres = [
  "Action", "Adventure", "Animation", "Biography", "Comedy", "Crime", "Documentary", "Drama", "Family", "Fantasy",
  "History", "Horror", "Music", "Musical", "Mystery", "Romance", "Sci-Fi", "Sport", "Thriller", "War", "Western",
];
const thisDecade = Math.floor(new Date().getFullYear() / 10) * 10;
const decades = Array.from({ length: (thisDecade - 1910) / 10 }, (_, age) => thisDecade - age * 10);

/** @type {{name: string, label: string, choices: Choice[]}[]} Each name is a parameter of the API. */
const menus = [
  {
    name: "kind",
    label: "Kind",
    choices: [["movie,tvMovie", "Films"], ["tvSeries,tvMiniSeries", "Series"], ["tvEpisode", "Episodes"]],
  },
  { name: "genre", label: "Genre", choices: genres.map((genre) => [genre, genre]) },
  { name: "year", label: "Decade", choices: decades.map((year) => [`${year}..${year + 9}`, `${year}s`]) },
  { name: "min_rating", label: "Rating", choices: ["6", "7", "7.5", "8", "9"].map((low) => [low, `${low} or more`]) },
  {
    name: "min_votes",
    label: "Votes",
    choices: [100, 1000, 10000, 100000].map((low) => [String(low), `${low.toLocaleString("en")} or more`]),
  },
  { name: "unwatched", label: "Seen", choices: [["true", "Not yet"]] },
  { name: "feed", label: "Feed", choices: [] },
  {
    name: "sort",
    label: "Sort",
    choices: [
      ["votes", "Most votes"], ["rating", "Best rated"], ["my-rating", "My rating"], ["popularity", "Most popular"],
      ["year", "Newest"], ["added", "Last added"], ["watched", "Last watched"], ["title", "Title"],
    ],
  },
];

/**
 * The search box and the menus.
 * @type {(parameters: URLSearchParams, signal: AbortSignal, change: (name: string, value: string) => void) => HTMLElement}
 */
export function filterForm(parameters, signal, change) {
  const search = element("input", {
    type: "search", name: "q", placeholder: "Search titles", "aria-label": "Search titles", autocomplete: "off",
  });
  search.value = parameters.get("q") ?? "";
  const fields = menus.map(({ name, label, choices }) => {
    const select = element("select", { name }, new Option(name === "sort" ? "Default" : "Any", ""));
    const chosen = parameters.get(name) ?? "";
    for (const [value, text] of choices) offer(select, value, text);
    offer(select, chosen, chosen);
    select.value = chosen;
    if (name === "feed") onStatus(signal, ({ feeds }) => feeds.forEach((feed) => offer(select, feed.name, feed.name)));
    select.addEventListener("change", () => change(name, select.value));
    return element("label", {}, label, select);
  });
  search.addEventListener("input", () => change("q", search.value.trim()));
  return element("div", { role: "search" }, search, element("div", { class: "menus" }, ...fields));
}

/** @type {(select: HTMLSelectElement, value: string, text: string) => void} */
function offer(select, value, text) {
  if (![...select.options].some((option) => option.value === value)) select.add(new Option(text, value));
}

/**
 * The filters in the address that no menu shows, each as a link that takes it away.
 * @param {URLSearchParams} parameters
 */
export function otherFilters(parameters) {
  const pairs = [...parameters];
  return pairs.map(([name, value], place) => {
    const hasField = name === "q" || menus.some((menu) => menu.name === name);
    if (hasField && pairs.findIndex(([other]) => other === name) === place) return null;
    const href = browseAddress(new URLSearchParams(pairs.filter((_, other) => other !== place)));
    return element("a", { class: "chip", href, title: "Remove this filter" }, `${name}: ${value} ✕`);
  });
}
