/// The ISO codes of the languages and countries that make most films, by their English names. Any other word stays as it is.
package enum Codes {
    /// Such as `ko`.
    package static func language(_ text: String) -> String {
        languages[text.plain] ?? (text.count == 2 ? text.lowercased() : text)
    }

    /// Such as `KR`.
    package static func country(_ text: String) -> String {
        countries[text.plain] ?? (text.count == 2 ? text.uppercased() : text)
    }

    private static let languages: [String: String] = index(
        """
        ar Arabic; bn Bengali; ca Catalan; cn Cantonese; cs Czech; da Danish; de German, Deutsch; el Greek; en English; \
        es Spanish, Español; et Estonian; fa Persian, Farsi; fi Finnish; fr French, Français; he Hebrew; hi Hindi; hr Croatian; \
        hu Hungarian; id Indonesian; is Icelandic; it Italian, Italiano; ja Japanese; ka Georgian; kn Kannada; ko Korean; \
        ml Malayalam; mr Marathi; ms Malay; nl Dutch; no Norwegian; pa Punjabi; pl Polish; pt Portuguese; ro Romanian; ru Russian; \
        sk Slovak; sr Serbian; sv Swedish; ta Tamil; te Telugu; th Thai; tl Tagalog, Filipino; tr Turkish; uk Ukrainian; ur Urdu; \
        vi Vietnamese; zh Chinese, Mandarin
        """)

    private static let countries: [String: String] = index(
        """
        AR Argentina; AT Austria; AU Australia; BE Belgium; BG Bulgaria; BR Brazil; CA Canada; CH Switzerland; CL Chile; CN China; \
        CO Colombia; CU Cuba; CZ Czech Republic, Czechia; DE Germany, West Germany, Deutschland; DK Denmark; EE Estonia; EG Egypt; \
        ES Spain; FI Finland; FR France; GB United Kingdom, UK, Great Britain; GR Greece; HK Hong Kong; HR Croatia; HU Hungary; \
        ID Indonesia; IE Ireland; IL Israel; IN India; IR Iran; IS Iceland; IT Italy; JP Japan; KR South Korea, Korea; \
        LU Luxembourg; MA Morocco; MX Mexico; MY Malaysia; NG Nigeria; NL Netherlands; NO Norway; NZ New Zealand; PE Peru; \
        PH Philippines; PK Pakistan; PL Poland; PT Portugal; RO Romania; RS Serbia; RU Russia; SE Sweden; SG Singapore; \
        SU Soviet Union, USSR; TH Thailand; TR Turkey, Türkiye; TW Taiwan; UA Ukraine; \
        US United States, United States of America, USA; VN Vietnam; ZA South Africa
        """)

    /// Semicolons part the entries, each of which is a code and its names.
    private static func index(_ table: String) -> [String: String] {
        Vocabulary.index(
            table.split(separator: "; ").map {
                (String($0.prefix(2)), Vocabulary(stringLiteral: String($0.dropFirst(3))))
            })
    }
}

extension Field {
    /// A value in the form in which feeds and filters are compared.
    package func standardized(_ value: String) -> String {
        switch self {
        case .originalLanguage: Codes.language(value)
        case .countries: Codes.country(value)
        default: value
        }
    }
}
