"""Holds the calendar and the API's description against libraries that others have written to read them."""

from __future__ import annotations

import datetime
import json
import tempfile
import unittest
from pathlib import Path

import icalendar
import openapi_spec_validator
from daemon import Daemon

TITLE = 'Pier; a\\b, "c": 海辺の映画館'
PLOT = "One line.\nEND:VEVENT\n" + "Ünïcödé, " * 30 + "and the end."


class ReaderTests(unittest.TestCase):
    def setUp(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.daemon = self.enterContext(Daemon(folder / "daemon", "url = films.json"))

    def test_a_calendar_library_reads_each_release(self) -> None:
        films = [
            {"imdb_id": "tt0000001", "title": TITLE, "release_date": "2024-02-29", "overview": PLOT},
            {"title": "Tide", "release_date": "1931-12-31"},
        ]
        (self.daemon.folder / "films.json").write_text(json.dumps(films))
        self.daemon.sync()
        events = icalendar.Calendar.from_ical(self.daemon.get("/v1/movies?format=ics&sort=released")[1]).walk("VEVENT")
        read = [(event["SUMMARY"], event.decoded("DTSTART"), event.errors) for event in events]
        self.assertEqual(read, [(TITLE, datetime.date(2024, 2, 29), []), ("Tide", datetime.date(1931, 12, 31), [])])
        self.assertEqual(events[0]["DESCRIPTION"], json.loads(self.daemon.get("/v1/movies/tt0000001")[1])["overview"])
        self.assertNotEqual(events[0]["UID"], events[1]["UID"])

    def test_the_description_is_valid_openapi(self) -> None:
        document = json.loads(self.daemon.get("/v1/openapi.json")[1])
        self.assertEqual([error.message for error in openapi_spec_validator.OpenAPIV31SpecValidator(document).iter_errors()], [])


if __name__ == "__main__":
    unittest.main()
