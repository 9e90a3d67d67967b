/** @type {(count: number, noun: string) => string} */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {...(string | number | null | undefined | false)} facts */
export function dotted(...facts) {
  return facts.filter(Boolean).join(" · ");
}

/** @param {string} name Such as "production_designer". */
export function heading(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** @param {string} kind Such as "tvMiniSeries". A film goes without saying. */
export function kindName(kind) {
  const words = kind.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return kind === "movie" ? null : heading(words.replace(/^tv (?=series|mini|episode)/, "").replace(/^tv/, "TV"));
}

/** @param {number} minutes */
export function runtime(minutes) {
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** @param {string} time */
export function moment(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
