// The state is in the fragment, as in #/?genre=Drama and #/movie/tt0133093, so it works under any path of a proxy.

/** @returns {Place} */
export function currentPlace() {
  const [path, ...query] = location.hash.slice(2).split("?");
  const [view, escaped = ""] = path.split("/");
  // Unlike decodeURIComponent, this does not throw at an address that was cut short.
  const subject = new URLSearchParams(`subject=${escaped}`).get("subject") ?? "";
  return { view, subject, parameters: new URLSearchParams(query.join("?")) };
}

/** @param {URLSearchParams | Record<string, string>} parameters */
export function browseAddress(parameters) {
  const query = new URLSearchParams(parameters).toString();
  return query ? `#/?${query}` : "#/";
}

/**
 * An IMDb id is preferred, since it outlasts a merge.
 * @param {{id: number | null, imdb_id: string | null}} movie
 */
export function movieAddress(movie) {
  return `#/movie/${encodeURIComponent(movie.imdb_id ?? String(movie.id))}`;
}

/** @param {{name: string | null, imdb_id: string | null}} person */
export function personAddress(person) {
  return `#/person/${encodeURIComponent(person.imdb_id ?? person.name ?? "")}`;
}
