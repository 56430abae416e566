"""The pages in a real browser."""

import csv
import json
import shutil
from pathlib import Path

import planted
import pyLDAvis
import pytest
from programs import adlda, as_json, top_words, train, wait_until, write
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

pytestmark = pytest.mark.skipif(not shutil.which("chromedriver"), reason="needs Chromium, which conda-forge lacks")


@pytest.fixture(scope="module")
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--disable-background-networking"):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def browser(chromium):
    chromium.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    chromium.set_window_size(1400, 900)
    yield chromium
    assert chromium.get_log("browser") == []
    assert chromium.execute_script("return performance.getEntriesByType('resource')") == []


def texts(browser, selector):
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map(n => n.textContent)", selector
    )


def listed(browser):
    return [int(text) for text in texts(browser, "#topics button > :first-child")]


def open_report(browser, tmp_path, *words, **flags):
    adlda("report", *words, out=tmp_path / "report.html", **flags)
    browser.get((tmp_path / "report.html").as_uri())


def test_topics_can_be_sorted_searched_and_explored(browser, run, held_out, tmp_path):
    open_report(browser, tmp_path, run, held_out)
    assert listed(browser) == [t["topic"] for t in sorted(as_json("topics", run), key=lambda t: -t["share"])]
    Select(browser.find_element(By.ID, "order")).select_by_value("npmi")
    scores = [round(t["npmi"], 4) for t in as_json("eval", run, held_out)["topics"]]  # As the page holds them.
    assert [scores[topic] for topic in listed(browser)] == sorted(scores, reverse=True) and len(set(scores)) > 3
    assert len(texts(browser, "#map circle")) == 6 and len(texts(browser, "#curves polyline")) == 2

    word = top_words(run)[4][0]
    browser.find_element(By.ID, "search").send_keys(word.upper())
    assert 4 in listed(browser) and len(listed(browser)) < 6
    browser.find_elements(By.CSS_SELECTOR, "#topics button")[listed(browser).index(4)].click()
    assert texts(browser, "#words .word > :first-child") == top_words(run, 15)[4]
    assert word[:3] in texts(browser, "#documents blockquote")[0]


def test_the_slider_goes_from_frequent_to_distinctive(browser, tmp_path):
    cells = write(tmp_path / "counts", ["的\t0\t90", "的\t1\t80", "火锅\t0\t9", "足球\t1\t9"])
    adlda("import", cells, from_="counts", out=tmp_path / "model")
    open_report(browser, tmp_path, tmp_path / "model")
    assert texts(browser, "#words .word > :first-child") == ["的", "足球"]
    browser.find_element(By.ID, "distinctive").send_keys(Keys.END)
    assert texts(browser, "#words .word > :first-child") == ["足球", "的"]


def test_a_thousand_topics_fit_a_narrow_screen(browser, corpus, tmp_path):
    browser.execute_cdp_cmd(
        "Emulation.setDeviceMetricsOverride", {"width": 360, "height": 700, "deviceScaleFactor": 2, "mobile": True}
    )
    open_report(browser, tmp_path, train(corpus, tmp_path / "run", topics=1000, sweeps=10), corpus)
    assert len(listed(browser)) == 1000
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360


def test_markup_in_words_posts_and_ids_stays_text(browser, tmp_path):
    markup = "</script><img/src=x/onerror=document.title='run'><!--<script>"
    corpus = write(tmp_path / "a.jsonl", [json.dumps({"id": markup, "text": f"{markup} {markup} 猫"})] * 3)
    adlda("compare", corpus, test=corpus, topics=1, sweeps=2, out=tmp_path / "all")
    open_report(browser, tmp_path, tmp_path / "all/gibbs-tf-k1", corpus, title=markup)
    assert texts(browser, "#words .word > :first-child")[0] == markup
    assert texts(browser, "#documents blockquote")[0].count(markup) == 3
    assert not texts(browser, "img") and browser.title == markup

    browser.get((tmp_path / "all/comparison.html").as_uri())
    assert len(texts(browser, "#plot polyline")) == 3 and markup in texts(browser, "#aligned td")[0]
    assert not texts(browser, "img")


def test_a_report_with_times_opens_on_what_is_rising(browser, run, tmp_path):
    rows = planted.dated_posts() + [("2020-02-14", "t2w0 t2w1 t2w2 t2w3 " * 9 + f"t2w{n}") for n in range(4, 9)]
    corpus = write(tmp_path / "posts.csv", ["date,text", *map(",".join, rows)])
    open_report(browser, tmp_path, run, corpus, time_column="date", title="February")
    topic = [words[0] for words in top_words(run)].index("t2w0")
    assert texts(browser, "h1") == ["February"] and texts(browser, ".burst strong")[0].startswith("t2w")
    assert texts(browser, "#title a") == [f"Topic {topic}"] and texts(browser, "#typical") == ["Typical of 2020-02-14"]
    assert len(texts(browser, "#timeline rect")) == 5
    quotes = texts(browser, "#documents blockquote")
    assert len(quotes) > 1 and sum("t2w0 t2w1 t2w2 t2w3 t2w0" in quote for quote in quotes) == 1

    other = (topic + 1) % 6
    browser.get("about:blank")
    browser.get(f"{(tmp_path / 'report.html').as_uri()}#topic-{other}")
    assert texts(browser, "#title a") == [f"Topic {other}"]
    browser.find_element(By.CSS_SELECTOR, ".burst").click()
    wait_until(lambda: texts(browser, "#title a") == [f"Topic {topic}"])


def test_a_report_draws_on_a_result_of_trends_and_folds_faded_topics_away(browser, run, tmp_path):
    day = write(tmp_path / "day.txt", planted.posts(1500, range(5), seed=9))
    model = train(day, tmp_path / "updated", from_=run, sweeps=20)
    rows = planted.dated_posts() + [
        ("2020-02-14", f"#<img src=x># {post} 13912345678") for post in planted.posts(30, [2])
    ]
    corpus = write(tmp_path / "posts.csv", ["date,text", *map(",".join, rows)])
    adlda("trends", run, corpus, time_column="date", out=tmp_path / "trends.json")
    open_report(browser, tmp_path, model, trends=tmp_path / "trends.json")
    assert texts(browser, ".burst strong") == ["<img src=x>"] and not texts(browser, "img")
    assert len(texts(browser, ".burst .quote")) == 3 and "13912345678" not in browser.page_source
    assert not any("t5w0" in row for row in texts(browser, "#topics > button"))
    folded = browser.find_element(By.CSS_SELECTOR, "#faded button")
    assert not browser.find_element(By.ID, "faded").get_property("open")
    assert "t5w0" in folded.get_property("textContent")


def test_categories_are_listed_with_their_surest_and_least_sure_posts(browser, tmp_path):
    rows = [
        f"{post}\t{name}" for theme, name in enumerate(["<b>a", "b"]) for post in planted.posts(40, [theme], words=99)
    ]
    corpus = write(tmp_path / "posts.tsv", ["text\ttag", *rows])
    open_report(browser, tmp_path, train(corpus, tmp_path / "run", label_column="tag", sweeps=5), corpus)
    assert texts(browser, "#categories summary")[0].startswith("<b>a t0w0")
    browser.find_element(By.CSS_SELECTOR, "#categories summary").click()
    assert texts(browser, "#categories [open] h3") == ["Surest", "Least sure"]
    assert all(quote.startswith("t0w") for quote in texts(browser, "#categories [open] blockquote"))


def test_a_chinese_model_has_chinese_labels_and_any_word_can_be_found_and_saved(browser, tmp_path):
    cells = [f"今天\t{topic}\t{count}" for topic, count in enumerate([9000, 500, 500])] + ["=1+1\t2\t900"]
    cells += [f"火锅{n}\t1\t{100 - n}" for n in range(80)]
    adlda("import", write(tmp_path / "counts", cells), from_="counts", out=tmp_path / "model")
    open_report(browser, tmp_path, tmp_path / "model")
    assert texts(browser, "h1") == ["主题报告"] and texts(browser, "#title a") != ["主题 0"]
    assert "火锅0 火锅1" in texts(browser, "#map text")

    browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    browser.find_element(By.ID, "save").click()
    wait_until((tmp_path / "topics.csv").exists)
    table = list(csv.DictReader((tmp_path / "topics.csv").read_text("utf-8-sig").splitlines()))
    assert [row["topic"] for row in table] == ["0", "1", "2"] and table[2]["words"] == "'=1+1 今天"

    browser.find_element(By.ID, "search").send_keys("火锅61")
    assert listed(browser) == [1] and texts(browser, "#topics mark") == ["火锅61 "]


def test_a_report_shows_names_as_text_leaves_hidden_topics_out_and_says_what_to_mend(browser, tmp_path):
    cells = [f"t{theme}w{n}\t{topic}\t{90 - topic - n}" for topic, theme in enumerate([0, 1, 2, 2]) for n in range(30)]
    adlda("import", write(tmp_path / "counts", cells), from_="counts", out=tmp_path / "model")
    adlda("edit", tmp_path / "model", name="0=<i>Sport</i>", hide=1, out=tmp_path / "edited")
    open_report(browser, tmp_path, tmp_path / "edited")
    assert listed(browser) == [0, 2, 3] and texts(browser, "#topics b") == ["<i>Sport</i> "]
    assert "--merge 2,3 --out" in texts(browser, "#command")[0] and len(texts(browser, "#advice a")) == 2
    browser.find_element(By.ID, "search").send_keys("sport")
    assert listed(browser) == [0]


def test_a_comparison_plots_quality_against_k(browser, corpus, tmp_path):
    adlda("compare", corpus, topics="2,8", algorithms="gibbs", sweeps=50, out=tmp_path / "out")
    browser.get((tmp_path / "out/comparison.html").as_uri())
    assert texts(browser, "#recommended")[0].startswith("K = 8 is") and len(texts(browser, "#by-k svg")) == 3


def test_the_report_works_inside_a_notebooks_page(browser, run, held_out, tmp_path):
    from adlda import load  # Only this test needs the package.

    inline = load(run).report(held_out, title='"></iframe>')._repr_html_()
    browser.get(write(tmp_path / "notebook.html", ['<meta charset="utf-8"><p>A cell</p>', inline]).as_uri())
    browser.switch_to.frame(0)
    last = listed(browser)[-1]
    browser.find_elements(By.CSS_SELECTOR, "#topics button")[-1].click()
    browser.find_element(By.CSS_SELECTOR, "#title a").click()
    assert texts(browser, "#title a") == [f"Topic {last}"] and texts(browser, "#heading") == ['"></iframe>']
    browser.execute_script("document.querySelector('#map circle').dispatchEvent(new Event('click'))")
    wait_until(lambda: texts(browser, "#title a") != [f"Topic {last}"])
    assert len(listed(browser)) == 6
    browser.switch_to.default_content()


def test_pyldavis_shows_the_words_of_the_circle_that_it_highlights(chromium, run, tmp_path):
    prepared = pyLDAvis.prepare(**json.loads(adlda("export", run, to="pyldavis", out="-").stdout), n_jobs=1)
    own = {"d3_url": "d3.v5.min.js", "ldavis_url": "ldavis.v3.0.0.js", "ldavis_css_url": "ldavis.v1.0.0.css"}
    urls = {name: (Path(pyLDAvis.__file__).parent / "js" / file).as_uri() for name, file in own.items()}
    pyLDAvis.save_html(prepared, str(tmp_path / "page.html"), visid="page", **urls)
    chromium.get((tmp_path / "page.html").as_uri())
    shares = [topic["share"] for topic in as_json("topics", run)]
    for topic, words in enumerate(top_words(run, 3)):
        wait_until(lambda: chromium.find_elements(By.ID, "page-topic-up"))[0].click()
        assert texts(chromium, "text.terms")[:3] == words
        lit = chromium.execute_script(
            "return [...document.querySelectorAll('circle.dot')]"
            ".filter(c => c.style.opacity > 0.5).map(c => c.__data__)"
        )
        assert [(circle["topics"], circle["Freq"]) for circle in lit] == [
            (topic + 1, pytest.approx(100 * shares[topic], abs=0.01))
        ]
    chromium.get_log("browser")
