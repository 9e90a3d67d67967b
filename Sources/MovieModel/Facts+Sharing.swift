import Encodings

/// Which of a listing's values are its movie's own, and so need no copy. The bits are stored.
package struct SharedValues: OptionSet, Sendable {
    package let rawValue: Int

    package init(rawValue: Int) { self.rawValue = rawValue }

    // A score is shared only by the listing that gave it, so that a new one can be written without merging again.
    package static let rating: SharedValues = SharedValues(rawValue: 1)
    package static let votes: SharedValues = SharedValues(rawValue: 2)
    package static let popularity: SharedValues = SharedValues(rawValue: 4)
}

extension Facts {
    /// Takes out the values that `movie` has too, and of the scores those in `scores`. Returns which they were.
    package mutating func removeValues(sharedWith movie: Facts, scores sources: SharedValues) -> SharedValues {
        var exchange = Exchange(direction: .remove, shared: sources.intersection(scores.present))
        exchangeValues(with: movie, using: &exchange)
        scores = scores.replacing(exchange.shared, from: Scores())
        return exchange.shared
    }

    /// Undoes `removeValues`.
    package mutating func restore(_ shared: SharedValues, from movie: Facts) {
        var exchange = Exchange(direction: .restore, shared: shared)
        exchangeValues(with: movie, using: &exchange)
        scores = scores.replacing(shared, from: movie.scores)
    }

    /// The order gives each value its bit, so only add to the end.
    private mutating func exchangeValues(with movie: Facts, using exchange: inout Exchange) {
        exchange.value(&ids.imdb, movie.ids.imdb)
        exchange.value(&ids.tmdb, movie.ids.tmdb)
        exchange.value(&ids.wikidata, movie.ids.wikidata)
        exchange.value(&kind, movie.kind)
        exchange.text(&title, movie.title)
        exchange.text(&originalTitle, movie.originalTitle)
        exchange.value(&year, movie.year)
        exchange.value(&runtimeMinutes, movie.runtimeMinutes)
        exchange.value(&adult, movie.adult)
        exchange.text(&genres, movie.genres)
        exchange.text(&credits, movie.credits)
        exchange.text(&alternateTitles, movie.alternateTitles)
        exchange.value(&series, movie.series)
        exchange.value(&season, movie.season)
        exchange.value(&episodeNumber, movie.episodeNumber)
        exchange.text(&releaseDate, movie.releaseDate)
        exchange.text(&overview, movie.overview)
        exchange.text(&posterURL, movie.posterURL)
        exchange.text(&extra, movie.extra)
        exchange.text(&certification, movie.certification)
        exchange.text(&entries, movie.entries)
        exchange.text(&originalLanguage, movie.originalLanguage)
        exchange.text(&countries, movie.countries)
        exchange.text(&digitalDate, movie.digitalDate)
        exchange.text(&collection, movie.collection)
        exchange.text(&services, movie.services)
    }
}

extension Scores {
    /// The scores that have a value.
    package var present: SharedValues {
        var present: SharedValues = []
        if rating != nil { present.insert(.rating) }
        if votes != nil { present.insert(.votes) }
        if popularity != nil { present.insert(.popularity) }
        return present
    }

    package func replacing(_ which: SharedValues, from other: Scores) -> Scores {
        Scores(
            rating: which.contains(.rating) ? other.rating : rating,
            votes: which.contains(.votes) ? other.votes : votes,
            popularity: which.contains(.popularity) ? other.popularity : popularity)
    }

    /// The scores that are not the same in `other`.
    package func differences(from other: Scores) -> SharedValues {
        var different: SharedValues = []
        if rating != other.rating { different.insert(.rating) }
        if votes != other.votes { different.insert(.votes) }
        if popularity != other.popularity { different.insert(.popularity) }
        return different
    }
}

/// Goes through the values in turn, each with the next bit.
private struct Exchange {
    enum Direction { case remove, restore }

    let direction: Direction
    var shared: SharedValues
    var bit: SharedValues = SharedValues(rawValue: 8)

    mutating func value<Value: Equatable>(_ own: inout Value?, _ movies: Value?) {
        move(&own, movies, isSame: own == movies)
    }

    mutating func text(_ own: inout Bytes?, _ movies: Bytes?) { move(&own, movies, isSame: own.equals(movies)) }

    private mutating func move<Value>(_ own: inout Value?, _ movies: Value?, isSame: Bool) {
        if direction == .restore, shared.contains(bit) {
            own = movies
        } else if direction == .remove, own != nil, isSame {
            own = nil
            shared.insert(bit)
        }
        bit = SharedValues(rawValue: bit.rawValue << 1)
    }
}
