import Encodings
import MovieModel

/// A provider's keys, compiled in.
package struct Preset: Sendable, JSONRepresentable {
    package let name: String
    package let summary: String
    package let download: String
    package let terms: String
    /// Lines of `key = value`.
    package let lines: [String]

    package var json: JSON { ["name": name, "summary": summary, "download": download, "terms": terms, "keys": lines] }

    package static func named(_ name: String) -> Preset? { all.first { $0.name == name } }

    package static func hint(forUnknown name: String) -> String {
        name.suggestion(from: all.map(\.name)) ?? "The presets are \(all.map(\.name).joined(separator: ", "))."
    }

    func settings() throws -> [Setting] {
        try lines.map { line in
            var setting = try Setting(line: line, place: "preset \(name)", folder: "/")
            setting.isFromPreset = true
            return setting
        }
    }

    package static let all: [Preset] = [
        Preset(
            name: "imdb", summary: "IMDb's daily datasets: titles and ratings, and on request credits and other titles",
            download: "about 220 MB a day; about 1.8 GB with parts = all",
            terms: "Personal and non-commercial use only. IMDb asks for a credit line.",
            lines: [
                "url = https://datasets.imdbws.com/", "reader = imdb", "parts = basics, ratings",
                "kinds = movie, tvMovie",
            ]),
        Preset(
            name: "imdb-export", summary: "An IMDb member's CSV export of ratings or a list; give its file",
            download: "under 1 MB", terms: "IMDb's conditions of use apply.",
            lines: ["field.overview =", "rating-scale = 10", "priority = -5"]),
        Preset(
            name: "tmdb-export", summary: "TMDB's daily list of film ids, with original titles and popularity",
            download: "about 25 MB a day", terms: "Non-commercial use, with attribution to TMDB.",
            lines: [
                "url = https://files.tmdb.org/p/exports/movie_ids_{date:%m_%d_%Y}.json.gz", "reader = tmdb",
                "priority = -10",
            ]),
        Preset(
            name: "tmdb-list", summary: "A paged list from TMDB's API; the secret tmdb holds your read access token",
            download: "about 12 kB a page", terms: "Non-commercial use, with attribution to TMDB.",
            lines: [
                "url = https://api.themoviedb.org/3/movie/now_playing", "reader = tmdb",
                "header = Authorization: Bearer ${secret:tmdb}",
            ]),
        Preset(
            name: "tmdb-details",
            summary: "Posters, plots and services from TMDB for a saved query's films; set query, and the secret tmdb",
            download: "about 75 kB a film",
            terms:
                "Non-commercial use, with attribution to TMDB and JustWatch. Nothing may be kept for over six months, or used for machine learning.",
            lines: [
                "url = https://api.themoviedb.org/3/", "reader = tmdb-details",
                "header = Authorization: Bearer ${secret:tmdb}",
                "adds-movies = no", "priority = -7", "interval = 12h",
            ]),
        Preset(
            name: "trakt", summary: "A public list from Trakt's API; the secret trakt holds your client id",
            download: "about 2 kB a film",
            terms:
                "Public lists, for personal tools only: Trakt forbids passing its lists on to others. A client id needs a paid account; the export does not.",
            lines: [
                "url = https://api.trakt.tv/movies/trending?extended=full&limit=100",
                "header = Content-Type: application/json", "header = trakt-api-version: 2",
                "header = trakt-api-key: ${secret:trakt}",
            ]),
        Preset(
            name: "movielens", summary: "MovieLens's films and genres, which link IMDb ids to TMDB ids",
            download: "about 1 MB", terms: "Research and non-commercial use, with credit to GroupLens.",
            lines: [
                "url = https://files.grouplens.org/datasets/movielens/ml-latest-small.zip", "reader = movielens",
                "key = movieId", "interval = 1w",
            ]),
        Preset(
            name: "movielens-ratings",
            summary: "MovieLens's ratings, from which recommend and similar learn; it adds no movies",
            download: "about 240 MB, once",
            terms:
                "For research, with credit to GroupLens and no commercial use. The licence does not name personal use.",
            lines: [
                "url = https://files.grouplens.org/datasets/movielens/ml-32m.zip", "reader = movielens-ratings",
                "interval = 4w",
            ]),
        Preset(
            name: "letterboxd", summary: "A Letterboxd member's RSS feed or CSV export; give its address or file",
            download: "under 1 MB", terms: "Letterboxd's terms of use apply.",
            lines: ["reader = letterboxd", "match = best", "priority = -10"]),
        wikidata("wikidata", giving: "IMDb's films their TMDB ids; it adds no movies", download: "about 17 MB a week"),
        wikidata("wikidata-series", giving: "series the TVDB ids that Sonarr needs", download: "a few MB a week"),
        Preset(
            name: "folder", summary: "The video files in a folder, by their names; give its path", download: "nothing",
            terms: "The files are your own, and only their names are read.",
            lines: ["reader = folder", "match = best", "priority = -20", "interval = 1h", "extra.file = file"]),
        library(
            "jellyfin", of: "A Jellyfin server's films, and what one account has played", port: 8096,
            lines: [#"header = Authorization: MediaBrowser Token="${secret:jellyfin}""#]),
        library(
            "plex", of: "A Plex server's films, and what one account has played", port: 32400,
            lines: ["header = X-Plex-Token: ${secret:plex}", "header = Accept: application/json"]),
        library(
            "radarr", of: "The films that Radarr has or waits for", port: 7878,
            lines: ["header = X-Api-Key: ${secret:radarr}", "extra.has_file = hasFile"]),
        Preset(
            name: "stevenlu", summary: "Steven Lu's nightly list of popular films", download: "under 1 MB",
            terms: "A free personal service: fetch it no more than daily.",
            lines: ["url = https://popular-movies-data.stevenlu.com/movies.json", "mode = window"]),
        Preset(
            name: "oscars",
            summary: "The films nominated for an Academy Award; set only to keep the winners or a category",
            download: "about 2 MB a week", terms: "David V. Lu's oscar_data, under the BSD 2-clause licence.",
            lines: [
                "url = https://raw.githubusercontent.com/DLu/oscar_data/main/oscars.csv", "reader = oscars",
                "field.imdb_id = FilmId",
                "field.title = Film", "field.genres =", "field.overview =", "field.position =", "priority = -20",
                "interval = 1w",
            ]),
        Preset(
            name: "wikipedia", summary: "36,273 American films from Wikipedia, with cast and summaries but no ids",
            download: "about 23 MB", terms: "The text is Wikipedia's, under CC BY-SA.",
            lines: [
                "url = https://raw.githubusercontent.com/prust/wikipedia-movie-data/master/movies.json",
                "interval = 1w", "match = best",
            ]),
    ]
}

extension Preset {
    private static func library(_ name: String, of summary: String, port: Int, lines: [String]) -> Preset {
        Preset(
            name: name, summary: "\(summary); the secret \(name) holds its key", download: "a few kB a film",
            terms: "The server is your own, and is only read.",
            lines: ["url = http://localhost:\(port)", "reader = \(name)"] + lines + [
                "match = best", "priority = -10", "interval = 1h",
            ])
    }

    private static func wikidata(_ name: String, giving links: String, download: String) -> Preset {
        Preset(
            name: name, summary: "Wikidata's links, which give \(links)", download: download,
            terms: "CC0. Wikidata asks for a User-Agent with your address: add one with header = User-Agent: …",
            lines: [
                "url = https://query.wikidata.org/sparql", "reader = \(name)", "header = Accept: text/csv",
                "adds-movies = no", "priority = -20", "interval = 1w", "stall-timeout = 2min",
            ])
    }

    init(_ setting: Setting) throws {
        guard let preset = Self.named(setting.value.lowercased()) else {
            throw setting.invalid(Self.hint(forUnknown: setting.value))
        }
        self = preset
    }
}
