import Testing

@testable import FeedReading

@Suite struct HTMLTests {
    @Test(arguments: [
        ("Caf&eacute; &amp; Bar", "Café & Bar"), ("Charlie&amp;#39;s", "Charlie's"), ("It&#146;s&nbsp;on", "It’s on"),
        ("AT&T; R&D <b> &bogus;", "AT&T; R&D <b> &bogus;"), ("&#x5343;と&alpha;\n&lt;3", "千とα\n<3"),
    ])
    func entitiesAreDecodedAndAllElseStays(text: String, expected: String) {
        #expect(HTML.decodingEntities(in: text) == expected)
    }

    @Test func markupLeavesItsText() {
        let markup =
            #"<p><img src="a.jpg" alt="a > b"/></p> <p>A <b>ship</b>\#n is late &mdash; again.<!-- note --></p>"#
        #expect(HTML.text(of: "<p>One.</p><p>Two<br>lines.</p>") == "One. Two lines.")
        #expect(HTML.text(of: markup) == "A ship is late — again.")
    }
}
