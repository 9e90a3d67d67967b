import Testing

@testable import MovieModel

@Suite struct ReleaseNameTests {
    @Test(arguments: [
        ("North.Pier.2003.1080p.BluRay.x264-GRP", "North Pier", 2003), ("[GRP] North Pier (2003)", "North Pier", 2003),
        ("www.example.org - North_Pier_2003", "North Pier", 2003), ("Pier.2049.2017.720p", "Pier 2049", 2017),
        ("Pier.1984.2020.720p", "Pier 1984", 2020), ("1917 (2019)", "1917", 2019), ("Pier (Drama 2003)", "Pier", 2003),
        ("01. North Pier 2003", "North Pier", 2003), ("North.Pier.720p", "North Pier", nil),
    ])
    func theLikeliestReadingComesFirst(name: String, title: String, year: Int?) {
        #expect(ReleaseName(name).readings.first == FilmName.Reading(title: title, year: year))
    }

    @Test func aYearMayBePartOfTheTitle() {
        #expect(ReleaseName("Pier 1984").readings.map(\.title) == ["Pier", "Pier 1984"])
    }

    @Test(arguments: [
        ("Harbour.S01E02", true), ("Harbour 1x02", true), ("Harbour Season 2", true), ("Open Season 2006", false),
    ])
    func episodesAreTold(name: String, isEpisode: Bool) {
        #expect(ReleaseName(name).isEpisode == isEpisode)
    }
}
