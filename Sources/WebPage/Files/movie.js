import { browseAddress, movieAddress, personAddress } from "./address.js";
import { placeInSeries, poster, ratings, titleOf } from "./card.js";
import { element, fill, listSection, trouble } from "./dom.js";
import { episodeGrid } from "./episodes.js";
import { showFresh } from "./pulse.js";
import { counted, dotted, heading, kindName, runtime } from "./words.js";

const castRoles = ["actor", "actress", "cast", "self"];

/** @type {View} */
export function movie(main, { subject }, signal) {
  const show = (/** @type {MovieInFull} */ shown) => {
    document.title = `${titleOf(shown)} · moviesync`;
    fill(
      main,
      element("article", { class: "movie" }, poster(shown), headline(shown), details(shown)),
      episodeGrid(shown),
      ...credits(shown.credits),
      ...shown.notices.map((notice) => element("p", { class: "facts" }, notice)),
    );
  };
  return showFresh(`v1/movies/${encodeURIComponent(subject)}`, signal, show, (failure) => fill(main, trouble(failure)));
}

/** @param {MovieInFull} shown */
function headline(shown) {
  const { episode, runtime_minutes: minutes, original_title: original } = shown;
  const href = episode && movieAddress({ id: episode.series_id, imdb_id: episode.series_imdb_id });
  const facts = dotted(
    shown.year, placeInSeries(shown) || kindName(shown.kind), minutes && runtime(minutes), shown.certification,
  );
  const votes = shown.votes !== null && element("span", { class: "facts" }, counted(shown.votes, "vote"));
  return element(
    "div",
    {},
    href && episode.series_title && element("a", { href }, episode.series_title),
    element("h1", {}, titleOf(shown)),
    original && original !== shown.title && element("p", { class: "facts" }, original),
    element("p", { class: "facts" }, facts),
    element("p", { class: "scores" }, ...ratings(shown), votes),
  );
}

/** @param {MovieInFull} shown */
function details(shown) {
  const viewings = shown.entries
    .filter((entry) => entry.watched !== null || entry.rating !== null)
    .map((entry) => dotted(entry.watched, entry.rating !== null && `rated ${entry.rating}`, entry.feed));
  return element(
    "div",
    { class: "details" },
    element("div", { class: "chips" }, ...shown.genres.map((genre) => chip("genre", genre))),
    shown.overview && element("p", { class: "plot" }, shown.overview),
    shown.collection && element("p", { class: "facts" }, `Part of ${shown.collection}`),
    listSection("Where to watch", shown.services.map((service) => chip("service", service)), "chips"),
    listSection("Your viewings and ratings", viewings, "plain"),
    listSection("Listed by", shown.feeds.map((feed) => chip("feed", feed)), "chips"),
    listSection("Elsewhere", outsideLinks(shown), "chips"),
  );
}

/** @type {(filter: string, value: string) => HTMLElement} */
function chip(filter, value) {
  return element("a", { class: "chip", href: browseAddress({ [filter]: value }) }, value);
}

/** @param {Movie} shown */
function outsideLinks({ imdb_id: imdb, tmdb_id: tmdb, kind }) {
  const links = [];
  if (imdb) links.push(element("a", { href: `https://www.imdb.com/title/${imdb}/` }, "IMDb"));
  if (tmdb && !/Series|Episode/.test(kind)) {
    links.push(element("a", { href: `https://www.themoviedb.org/movie/${tmdb}` }, "TMDB"));
  }
  return links;
}

/** @param {Credit[]} all */
function credits(all) {
  const cast = all.filter((credit) => castRoles.includes(credit.role));
  const crew = all.filter((credit) => !castRoles.includes(credit.role));
  const directorsFirst = crew.sort((left, right) => Number(right.role === "director") - Number(left.role === "director"));
  return [
    listSection("Cast", cast.map((credit) => creditLink(credit, credit.character)), "people"),
    listSection("Crew", directorsFirst.map((credit) => creditLink(credit, heading(credit.role))), "people"),
  ];
}

/** @type {(credit: Credit, caption: string | null) => HTMLElement} */
function creditLink(credit, caption) {
  const name = credit.name ?? credit.imdb_id;
  return element("a", { href: personAddress(credit) }, name, caption && element("span", { class: "facts" }, caption));
}
