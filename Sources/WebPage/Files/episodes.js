import { browseAddress, movieAddress } from "./address.js";
import { element } from "./dom.js";
import { dotted } from "./words.js";

/** The lowest rating of each colour, from the best down. */
const grades = [9, 8, 7, 6, 0];

/**
 * A row for each season, in which each episode is coloured by its rating.
 * @type {(series: MovieInFull) => Child}
 */
export function episodeGrid(series) {
  if (series.seasons.length === 0) return null;
  const legend = grades.map((low) => element("span", { class: `episode from-${low}` }, low > 0 ? `${low}+` : "<6"));
  const best = browseAddress({ series: String(series.id), sort: "rating" });
  return element(
    "section",
    {},
    element("h2", {}, "Episodes"),
    element("p", { class: "legend" }, ...legend, element("a", { href: best }, "The best first")),
    ...series.seasons.map(seasonRow),
  );
}

/** @param {Season} season */
function seasonRow({ season, episodes }) {
  const cells = episodes.map((episode) => {
    const { rating, number } = episode;
    const grade = rating === null ? "unrated" : `from-${grades.find((low) => rating >= low)}`;
    const label = dotted(number !== null && `Episode ${number}`, episode.title, rating?.toFixed(1) ?? "no rating");
    const attributes = { class: `episode ${grade}`, href: movieAddress(episode), title: label, "aria-label": label };
    return element("a", attributes, rating?.toFixed(1) ?? "–");
  });
  const name = season === null ? "Other" : `S${season}`;
  return element("div", { class: "season" }, element("h3", {}, name), element("div", {}, ...cells));
}
