import { movieAddress } from "./address.js";
import { card, cardContent } from "./card.js";
import { element, update } from "./dom.js";

/** Cards that can be given a new list at any time, and then keep the focus and the row that is being looked at. */
export class Grid {
  constructor() {
    this.element = element("div", { class: "grid" });
    /** @type {Map<number, HTMLAnchorElement>} */
    this.cards = new Map();
  }

  /** @param {Movie[]} movies */
  show(movies) {
    const ids = new Set(movies.map((movie) => movie.id));
    const staying = [...this.cards].filter(([id]) => ids.has(id)).map(([, shown]) => shown);
    const isScrolled = this.element.getBoundingClientRect().top < 0;
    const anchor = isScrolled ? staying.find(isInView) : undefined;
    const anchorTop = anchor?.getBoundingClientRect().top ?? 0;
    const focused = staying.find((shown) => shown === document.activeElement);

    for (const [id, shown] of this.cards) if (!ids.has(id)) shown.remove();
    this.cards = new Map(movies.map((movie) => [movie.id, this.cardFor(movie)]));
    let next = this.element.firstChild;
    for (const shown of this.cards.values()) {
      if (shown === next) next = shown.nextSibling;
      else this.element.insertBefore(shown, next);
    }

    focused?.focus({ preventScroll: true });
    if (anchor) scrollBy(0, anchor.getBoundingClientRect().top - anchorTop);
  }

  /** @param {Movie} movie */
  cardFor(movie) {
    const shown = this.cards.get(movie.id) ?? card(movie);
    const version = JSON.stringify(movie);
    if ((versions.get(shown) ?? version) !== version) {
      shown.href = movieAddress(movie);
      update(shown, ...cardContent(movie));
    }
    versions.set(shown, version);
    return shown;
  }
}

/** @type {WeakMap<Element, string>} What each card shows. */
const versions = new WeakMap();

/** @param {Element} shown */
function isInView(shown) {
  const { top, bottom } = shown.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}
