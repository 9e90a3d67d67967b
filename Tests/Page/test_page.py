"""Drives the page in Chromium as a visitor would. Every test also checks the console and where requests went."""

import json
import unittest

from rig import Daemon, PosterServer, chromium
from selenium.common.exceptions import TimeoutException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

EVERYTHING = ["Harbour", "Lantern", "Tides", "Ebb", "Flood"]


def films(numbers):
    return [{"id": number, "title": f"Film {number}", "year": 2000, "votes": 1000 + number} for number in numbers]


class PageTests(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = chromium()
        cls.addClassCleanup(cls.browser.quit)

    def open(self, place="", is_shelved=False, **keys):
        self.daemon = Daemon(**keys)
        self.addCleanup(self.daemon.close)
        # A saved query answers only once every feed has been imported.
        if is_shelved:
            self.daemon.shelve([{"imdb_id": "tt0000001", "title": "Harbour"}], "--wait")
        self.expected_errors = []
        self.browser.get_log("performance")
        self.browser.get(self.daemon.url + place)

    def tearDown(self):
        self.browser.get("about:blank")
        errors = [entry["message"] for entry in self.browser.get_log("browser") if entry["level"] == "SEVERE"]
        self.assertEqual([error for error in errors if not any(part in error for part in self.expected_errors)], [])
        events = [json.loads(entry["message"])["message"] for entry in self.browser.get_log("performance")]
        urls = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
        self.assertIn(self.daemon.url + "v1/status", urls)
        self.assertEqual([url for url in urls if not url.startswith(("http://127.0.0.1:", "data:", "chrome"))], [])

    def until(self, read, expected):
        try:
            WebDriverWait(self.browser, 30, 0.05).until(lambda _: read() == expected)
        except TimeoutException:
            self.assertEqual(read(), expected)

    def run_script(self, expression, *arguments):
        return self.browser.execute_script(f"return {expression}", *arguments)

    def texts(self, selector):
        return self.run_script("[...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)

    def see(self, selector, expected):
        self.until(lambda: self.texts(selector), expected)

    def see_titles(self, expected):
        self.see(".card .title", expected)

    def find(self, selector):
        return WebDriverWait(self.browser, 30, 0.05).until(lambda page: page.find_element(By.CSS_SELECTOR, selector))

    def test_search_and_filters_are_in_the_address_and_back_undoes_them(self):
        self.open()
        self.see_titles(EVERYTHING)
        ActionChains(self.browser).send_keys("/lantrn").perform()
        self.see_titles(["Lantern"])
        self.browser.back()
        self.see_titles(EVERYTHING)
        Select(self.find("[name=genre]")).select_by_visible_text("Drama")
        Select(self.find("[name=sort]")).select_by_visible_text("Best rated")
        self.see_titles(["Ebb", "Harbour", "Tides", "Flood"])
        self.browser.refresh()
        self.see_titles(["Ebb", "Harbour", "Tides", "Flood"])
        self.browser.back()
        self.see_titles(["Harbour", "Tides", "Ebb", "Flood"])

    def test_a_film_leads_to_its_director_and_back(self):
        self.open()
        self.daemon.shelve([{"imdb_id": "tt0000001", "title": "Harbour", "overview": "A ship is late."}], "--wait")
        self.see(".card .mine", ["You 9"])
        self.find(".card").send_keys(Keys.ENTER)
        self.see(".plot", ["A ship is late."])
        self.see(".plain li", ["2023-06-01 · rated 9 · diary"])
        self.find(".people a").click()
        self.see("h1", ["Director"])
        self.see_titles(["Lantern", "Harbour"])
        self.browser.back()
        self.see("h1", ["Harbour"])

    def test_a_series_has_a_coloured_grid(self):
        self.open("#/movie/tt0000003")
        self.see(".season h3", ["S1", "S2"])
        self.see(".season .from-9", ["9.3"])
        self.find(".season .from-0").click()
        self.see("h1", ["Flood"])

    def test_an_import_is_seen_live(self):
        self.open("#/?sort=added")
        self.see_titles(EVERYTHING[::-1])
        self.daemon.shelve(films([1]))
        self.see_titles(["Film 1", *EVERYTHING[::-1]])
        self.find("[name=q]").send_keys("film")
        self.see_titles(["Film 1"])
        self.daemon.shelve(films([1, 2]))
        self.see_titles(["Film 2", "Film 1"])

    def test_a_long_list_grows_and_keeps_its_place(self):
        self.open("#/?feed=shelf")
        self.daemon.shelve(films(range(200)), "--wait")
        self.until(lambda: len(self.texts(".card")), 60)
        self.run_script("scrollTo(0, 99999)")
        self.until(lambda: len(self.texts(".card")), 120)
        card = self.browser.find_elements(By.CLASS_NAME, "card")[56]
        top = self.run_script("arguments[0].getBoundingClientRect().top", card)
        columns = len(self.find(".grid").value_of_css_property("grid-template-columns").split())
        self.daemon.shelve(films(range(200 + 2 * columns)))
        self.until(lambda: self.texts(".card .title")[0], f"Film {199 + 2 * columns}")
        self.assertAlmostEqual(self.run_script("arguments[0].getBoundingClientRect().top", card), top, delta=2)

        card.send_keys("")
        scrolled = self.run_script("new Promise(done => requestAnimationFrame(() => done(scrollY)))")
        card.send_keys(Keys.ENTER)
        self.see("h1", ["Film 143"])
        self.browser.back()
        self.until(lambda: self.run_script("scrollY"), scrolled)

    def test_saved_queries_that_name_each_other_are_shown(self):
        circle = "[query one]\nquery = two\n[query two]\nquery = one\nmin-rating = 8.5"
        self.open("#/?query=one", keys=circle, is_shelved=True)
        self.until(lambda: "Harbour" in self.find("main").text, True)

    def test_a_saved_query_keeps_its_limit_and_has_addresses(self):
        self.open("?token=sesame#/queries", keys="listen-token = sesame", is_shelved=True)
        address = self.find(".address input").get_attribute("value")
        self.assertEqual(address, self.daemon.url + "v1/queries/best?format=radarr&token=sesame")
        self.assertNotIn("sesame", self.browser.current_url)
        self.find(".address button").click()
        self.assertEqual(self.texts(".address button")[0], "Copied")
        self.find(".panel h2 a").click()
        self.see_titles(["Harbour", "Tides"])

    def test_the_status_has_a_feeds_error(self):
        self.open("#/status")
        self.see(".panel h2", ["diary", "imdb", "shelf"])
        self.daemon.syncctl("sync", "shelf", "--wait", check=False)
        self.see(".panel:has(.trouble) h2.unhealthy", ["shelf"])

    def test_it_recovers_from_a_restart(self):
        self.open()
        self.expected_errors = ["net::ERR_", "503"]
        self.see_titles(EVERYTHING)
        self.daemon.stop()
        self.until(self.find("#offline").is_displayed, True)
        self.daemon.start()
        self.daemon.shelve(films([1]))
        self.see_titles(["Harbour", "Lantern", "Tides", "Film 1", "Ebb", "Flood"])
        self.until(self.find("#offline").is_displayed, False)

    def test_a_wrong_token_is_refused_and_the_right_one_remembered(self):
        self.open(keys="listen-token = sesame")
        # The browser itself logs each refusal.
        self.expected_errors = ["401 (Unauthorized)"]
        self.until(self.find("#token").is_displayed, True)
        self.assertFalse(self.find("#token-error").is_displayed())
        self.find("#token").send_keys("wröng", Keys.ENTER)
        self.until(self.find("#token-error").is_displayed, True)
        self.see_titles([])
        self.find("#token").send_keys("sesame", Keys.ENTER)
        self.see_titles(EVERYTHING)
        self.browser.refresh()
        self.see_titles(EVERYTHING)

    def test_hostile_text_and_posters_stay_harmless(self):
        posters = PosterServer()
        self.addCleanup(posters.server_close)
        self.addCleanup(posters.shutdown)
        self.open("#/?feed=shelf", shelf_keys="field.poster_url = poster_url")
        # The daemon takes whole tags out of a title. It keeps this one, which the markup after it would close.
        title = '"><img src=x onerror="window.ran = true" a'
        addresses = [posters.url + '"onload="window.ran=true', "javascript:window.ran = true", "data:text/html,x"]
        self.daemon.shelve(
            [
                {"id": number, "title": title, "overview": title, "votes": 9 - number, "poster_url": address}
                for number, address in enumerate(addresses)
            ]
        )
        self.see_titles([title] * 3)
        self.until(lambda: self.run_script("[...document.querySelectorAll('main img')].map(e => e.naturalWidth)"), [2])
        self.find(".card").click()
        self.see("h1", [title])
        self.assertIsNone(self.run_script("window.ran"))
        self.assertEqual({(sent["Referer"], sent["Authorization"]) for sent in posters.requests}, {(None, None)})
