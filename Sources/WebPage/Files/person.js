import { personAddress } from "./address.js";
import { card } from "./card.js";
import { element, fill, listSection, trouble, warning } from "./dom.js";
import { showFresh } from "./pulse.js";
import { counted, dotted, heading } from "./words.js";

/** @type {View} */
export function person(main, { subject }, signal) {
  const show = (/** @type {PersonInFull} */ shown) => {
    const name = shown.name ?? subject;
    const namesakes = shown.others.map((other) =>
      element("a", { href: personAddress(other) }, other.name, element("span", { class: "facts" }, other.known_for[0])),
    );
    document.title = `${name} · moviesync`;
    fill(
      main,
      element("h1", {}, name),
      element("p", { class: "facts" }, dotted(lifetime(shown), counted(shown.filmography.length, "title"))),
      shown.truncated && warning("These are only the best-known titles."),
      ...filmography(shown),
      listSection("Others of that name", namesakes, "people"),
    );
  };
  return showFresh(`v1/people/${encodeURIComponent(subject)}`, signal, show, (failure) => fill(main, trouble(failure)));
}

/** @param {Person} shown */
function lifetime({ birth_year: born, death_year: died }) {
  if (born && died) return `${born}–${died}`;
  return born ? `Born ${born}` : died && `Died ${died}`;
}

/**
 * A section for each role, the commonest first.
 * @param {PersonInFull} shown
 */
function filmography(shown) {
  const roles = new Set(shown.filmography.flatMap((movie) => movie.roles));
  return [...roles]
    .map((role) => ({ role, movies: shown.filmography.filter((movie) => movie.roles.includes(role)) }))
    .sort((left, right) => right.movies.length - left.movies.length)
    .map(({ role, movies }) =>
      element("section", {}, element("h2", {}, heading(role)), element("div", { class: "grid" }, ...movies.map(card))),
    );
}
