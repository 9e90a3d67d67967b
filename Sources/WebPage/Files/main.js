import { currentPlace } from "./address.js";
import { browse } from "./browse.js";
import { fill, part, trouble } from "./dom.js";
import { movie } from "./movie.js";
import { person } from "./person.js";
import { beat } from "./pulse.js";
import { queries } from "./queries.js";
import { status } from "./status.js";
import { loadToken } from "./token.js";

/** @type {Map<string, View>} */
const views = new Map(Object.entries({ "": browse, movie, person, queries, status }));
let visit = new AbortController();

function show() {
  visit.abort();
  visit = new AbortController();
  const main = part("main");
  fill(main);
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
  document.title = "moviesync";

  const place = currentPlace();
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.getAttribute("href") === `#/${place.view}` ? "page" : "false");
  }
  const view = views.get(place.view);
  if (view) view(main, place, visit.signal);
  else fill(main, trouble({ message: "There is no such page.", hint: "Check the address." }));
}

/** @param {KeyboardEvent} event */
function focusSearchOnSlash(event) {
  const search = document.querySelector("input[type=search]");
  if (event.key !== "/" || event.target instanceof HTMLInputElement || !(search instanceof HTMLElement)) return;
  event.preventDefault();
  search.focus();
}

// A list is empty until it has loaded, so it restores its own position.
history.scrollRestoration = "manual";
addEventListener("hashchange", show);
addEventListener("keydown", focusSearchOnSlash);
loadToken();
show();
beat();
