import { movieAddress } from "./address.js";
import { element } from "./dom.js";
import { dotted, kindName } from "./words.js";

/** @param {Movie} movie */
export function titleOf(movie) {
  return movie.title ?? movie.imdb_id ?? "Untitled";
}

/** @param {Movie} movie */
export function placeInSeries(movie) {
  return movie.season !== null && movie.episode_number !== null && `S${movie.season} E${movie.episode_number}`;
}

/**
 * The title on a colour of its own, which the picture covers if there is one and it loads.
 * @param {Movie} movie
 */
export function poster(movie) {
  const title = titleOf(movie);
  const frame = element("div", { class: "poster", "aria-hidden": "true" }, element("b", {}, title));
  frame.append(element("small", {}, dotted(...movie.genres.slice(0, 2))));
  const hue = [...title].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, movie.year ?? 0);
  frame.style.setProperty("--hue", String(hue));
  if (movie.poster_url && /^https?:\/\//i.test(movie.poster_url)) {
    const image = element("img", { alt: "", loading: "lazy", referrerpolicy: "no-referrer", src: movie.poster_url });
    image.addEventListener("error", () => image.remove());
    frame.append(image);
  }
  return frame;
}

/** @param {Movie} movie */
export function ratings(movie) {
  return [
    movie.rating !== null && element("span", { class: "rating", title: "Rating" }, movie.rating.toFixed(1)),
    movie.my_rating !== null && element("span", { class: "mine" }, `You ${movie.my_rating}`),
  ];
}

/** @param {Movie} movie */
export function cardContent(movie) {
  const facts = dotted(movie.year, placeInSeries(movie) || kindName(movie.kind));
  return [
    poster(movie),
    element("span", { class: "title" }, titleOf(movie)),
    movie.matched_title && element("span", { class: "facts" }, `also “${movie.matched_title}”`),
    element("span", { class: "facts" }, facts && element("span", {}, facts), ...ratings(movie)),
  ];
}

/** @param {Movie} movie */
export function card(movie) {
  return element("a", { class: "card", href: movieAddress(movie) }, ...cardContent(movie));
}
