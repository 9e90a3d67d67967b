// The parts of the API's answers that the page reads.

interface Failure {
  message: string;
  hint: string | null;
}

interface Movie {
  id: number;
  imdb_id: string | null;
  tmdb_id: number | null;
  kind: string;
  title: string | null;
  original_title: string | null;
  matched_title: string | null;
  year: number | null;
  runtime_minutes: number | null;
  genres: string[];
  overview: string | null;
  poster_url: string | null;
  rating: number | null;
  votes: number | null;
  my_rating: number | null;
  certification: string | null;
  collection: string | null;
  season: number | null;
  episode_number: number | null;
  services: string[];
  feeds: string[];
  entries: { feed: string; position: number | null; rating: number | null; watched: string | null }[];
}

interface Credit {
  imdb_id: string | null;
  name: string | null;
  role: string;
  character: string | null;
}

interface Episode {
  id: number;
  imdb_id: string | null;
  number: number | null;
  title: string | null;
  rating: number | null;
}

interface Season {
  season: number | null;
  episodes: Episode[];
}

interface MovieInFull extends Movie {
  credits: Credit[];
  episode: { series_id: number | null; series_imdb_id: string | null; series_title: string | null } | null;
  seasons: Season[];
  notices: string[];
}

interface Movies {
  movies: Movie[];
  warnings: string[];
}

interface Person {
  imdb_id: string | null;
  name: string | null;
  birth_year: number | null;
  death_year: number | null;
}

interface PersonInFull extends Person {
  filmography: (Movie & { roles: string[] })[];
  truncated: boolean;
  others: (Person & { known_for: string[] })[];
}

interface SavedQuery {
  name: string;
  filters: { name: string; value: string }[];
  count: number | null;
  error: Failure | null;
  warnings: string[];
  formats: { reader: string; path: string; rows: number; left_out: number; hint: string | null; error: SavedQuery["error"] }[];
}

interface Feed {
  name: string;
  state: string;
  reason: string | null;
  healthy: boolean;
  overdue: boolean;
  listings: number;
  progress: { fraction: number | null; records: number; seconds_left: number | null } | null;
  last_success: string | null;
  next_run: string | null;
  last_run: { outcome: string; added: number; updated: number; removed: number; gap: string | null; error: Failure | null } | null;
  error: Failure | null;
}

interface Status {
  version: string;
  healthy: boolean;
  movies: number;
  token: string;
  database: { bytes: number; error: Failure | null };
  config: { error: Failure | null };
  port: { error: Failure | null } | null;
  feeds: Feed[];
  notifications: { name: string; error: Failure | null }[];
}

/** Fills `main` and keeps it up to date until `signal` says that the visitor has left. */
type View = (main: HTMLElement, place: Place, signal: AbortSignal) => Promise<void>;

interface Place {
  view: string;
  subject: string;
  parameters: URLSearchParams;
}

type Child = Node | string | null | undefined | false;
