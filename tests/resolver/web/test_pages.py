"""The explorer's pages, in a real browser."""

import itertools
import re

from playwright.sync_api import expect
from support import HOUSE, pairs

from bridgegraph import Resolver, list_rules

MARKUP = "</script><img src=x onerror=document.title='ran'>"
TWO = f"{HOUSE} The guests waited outside. Some fell asleep."


def store(db, **texts):
    with Resolver(db) as resolver:
        list(resolver.resolve_texts({"id": id_, "text": text} for id_, text in texts.items()))


def test_the_html_file_works_by_keyboard_and_keeps_markup_as_text(page, embedded, tmp_path):
    text = f"😀 {MARKUP}\n\n{TWO}"
    with Resolver(embedded) as resolver:
        found = resolver.resolve(text, id=MARKUP)
    (tmp_path / "page.html").write_text(found.to_html(), "utf-8")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((tmp_path / "page.html").as_uri())
    assert page.locator(".text").text_content() == text
    assert (page.locator("img").count(), page.locator(".arc").count()) == (0, 2)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for _ in range(4):  # past the slider and two rules
        page.keyboard.press("Tab")
    assert page.locator(":focus").text_content() == "roof"
    expect(page.locator(".evidence")).to_contain_text("connectivity")
    page.get_by_label("set_member").uncheck()
    assert page.locator(".arc").count() == 1
    page.get_by_label("Confidence from").fill("0.9")
    assert page.locator(".arc").count() == 0
    page.set_content(found._repr_html_())
    expect(page.frame_locator("iframe").locator(".arc")).to_have_count(2)


def test_a_text_is_stored_and_replaced_only_when_confirmed(page, serve, embedded):
    page.goto(serve(embedded))
    expect(page.get_by_label("System").first).to_have_value("rules")
    page.get_by_label("Store as").fill(MARKUP)
    for text, answer in ((HOUSE, None), (TWO, "dismiss"), (f"{HOUSE} We left.", "accept")):
        page.get_by_label("Text", exact=True).fill(text)
        if answer:
            page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
        page.get_by_role("button", name="Resolve").click()
        shown = "Nothing was stored" if answer == "dismiss" else text
        expect(page.locator("#error" if answer == "dismiss" else ".text")).to_contain_text(shown)
    page.get_by_role("link", name="Documents").click()
    page.get_by_role("link", name=MARKUP).click()
    expect(page.locator("#page-document h2")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0


def test_the_page_says_where_a_language_model_gets_the_text(page, serve, embedded):
    page.goto(serve(embedded, system="llm", llm_model="m", llm_url="http://127.0.0.1:9/v1"))
    notice = page.get_by_text("This system sends your text to 127.0.0.1:9.")
    expect(notice).to_be_visible()
    page.get_by_label("System").first.select_option("hybrid")
    expect(notice).to_be_hidden()


def test_a_preview_equals_a_run(page, serve, db, tmp_path):
    texts = {
        "a": TWO,
        "b": "We held a conference. The owner praised it. We saw a hut. A roof fell.",
    }
    store(db, **texts)
    draft = (
        "// priority: 0\nMATCH (a:Markable), (c:Markable) WHERE a.batch = $batch AND "
        "c.batch = $batch AND c.doc = a.doc AND a.head IN ['roof', 'guests'] AND c.position = 0\n"
        "RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score"
    )
    page.goto(f"{serve(db)}#rules")
    page.get_by_role("button", name="New rule").click()
    for text in (
        draft,
        draft.replace("priority: 0", "priority: 99"),
        f"// systems: paper\n{draft}",
    ):
        (tmp_path / "mine.cypher").write_text(text)
        runs = []
        for rules in ([], [tmp_path]):
            with Resolver(db, rules=rules, store=False) as resolver:
                runs.append({(r.id, *x[:2]) for r in resolver.resolve_stored() for x in pairs(r)})
        page.get_by_label("The rule").fill(text)
        expect(page.locator("#page-rules h2")).to_have_text(
            [f"Gained: {len(runs[1] - runs[0])}", f"Lost: {len(runs[0] - runs[1])}"]
        )


def test_a_draft_has_a_name_and_line_numbers_and_outlives_a_reload(page, serve, embedded):
    page.goto(f"{serve(embedded)}#rules")
    page.get_by_role("button", name="New rule").click()
    page.get_by_label("Name", exact=True).fill("landlord")
    page.get_by_label("The rule").fill("MATCH (a:Markable)\nWHERE\nRETURN")
    expect(page.locator("#page-rules .gutter")).to_have_text("1\n2\n3")
    expect(page.locator("#error")).to_contain_text("line: 3")
    page.locator("select[name=rule]").select_option("en: comparison")
    [comparison] = list_rules(language="en", only="comparison")
    expect(page.get_by_label("The rule")).to_have_value(comparison.text)
    page.reload()
    page.get_by_role("button", name="New rule").click()
    expect(page.get_by_label("The rule")).to_have_value(re.compile("WHERE\nRETURN$"))
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as a file").click()
    assert download.value.suggested_filename == "landlord.cypher"


def drawn(page):
    """The size of the labels in pixels, and each node's box."""
    return page.locator(".network[data-ready]:visible").evaluate(
        "({network}) => [network.getScale() * 15, "
        "network.body.nodeIndices.map((id) => network.getBoundingBox(id))]"
    )


def test_graphs_can_be_read_and_filters_are_kept_in_the_address(page, serve, db):
    store(db, a=TWO)
    page.goto(f"{serve(db)}#document?id=a")
    page.get_by_text("The graph of its links").click()
    size, boxes = drawn(page)
    assert (size >= 12, len(boxes)) == (True, 4)
    page.get_by_role("button", name="Zoom in").click()
    assert drawn(page)[0] > size
    page.get_by_role("checkbox", name="set_member").uncheck()
    page.get_by_label("Confidence from").fill("0.05")
    assert len(drawn(page)[1]) == 2
    page.reload()
    expect(page.locator(".arc")).to_have_count(1)
    expect(page.get_by_label("Confidence from")).to_have_value("0.05")
    page.get_by_role("link", name="Cypher").click()
    page.get_by_label("Cypher", exact=True).fill("MATCH (a:Lemma)-[e]->(b) RETURN a, e, b")
    page.get_by_label("Show as").select_option("graph")
    boxes = drawn(page)[1]
    assert len(boxes) > 20
    assert all(
        a["right"] <= b["left"]
        or b["right"] <= a["left"]
        or a["bottom"] <= b["top"]
        or b["bottom"] <= a["top"]
        for a, b in itertools.combinations(boxes, 2)
    )


def test_an_old_result_never_passes_for_a_new_one(page, serve, embedded):
    store(embedded, a=HOUSE, b=TWO)
    page.goto(url := serve(embedded))
    shown = page.locator(".result:visible > *")
    page.get_by_role("button", name="Resolve").click()
    expect(page.locator(".arc").first).to_be_attached()
    page.get_by_label("Text", exact=True).fill("Other words.")
    expect(shown).to_have_count(0)
    for good, bad in (("lemma?word=roof", "lemma?word=zzz"), ("document?id=a", "document?id=z")):
        page.goto(f"{url}#{good}")
        expect(shown.first).to_be_visible()
        page.goto(f"{url}#{bad}")
        expect(page.locator("#error")).to_be_visible()
        expect(shown).to_have_count(0)
    held = []
    page.route("**/api/document?id=a", lambda route: held.append(route))
    with page.expect_request("**/api/document?id=a"):
        page.goto(f"{url}#document?id=a")
    page.goto(f"{url}#document?id=b")
    expect(page.locator(".arc:visible")).to_have_count(2)
    held[0].continue_()
    expect(page.locator("#busy")).to_be_empty()
    expect(page.locator("#page-document h2")).to_contain_text("b en")


def test_search_and_paging(page, serve, db):
    store(
        db, **{f"d{n:02}": f"We saw Athens and hill {n}. {'It rained. ' * 20}" for n in range(25)}
    )
    page.set_viewport_size({"width": 390, "height": 500})
    page.goto(f"{(url := serve(db))}#documents")
    page.get_by_role("link", name="Next").press("Enter")
    expect(page.locator("#page-documents .result")).to_contain_text("21 to 25 of 25")
    expect(page.locator(":focus")).to_have_text("Previous")
    page.goto(f"{url}#documents?offset=40")
    expect(page).to_have_url(re.compile("offset=20"))
    words = page.get_by_role("cell", name="rules").first.evaluate(
        "(cell) => { const r = new Range(); r.selectNodeContents(cell); "
        "return r.getClientRects().length }"
    )
    assert words == 1
    page.get_by_role("link", name="d24").click()
    expect(page.locator("#page-document .text")).to_be_visible()
    assert page.evaluate("scrollY") == 0
    page.get_by_role("link", name="Documents").click()
    page.get_by_label("Search").fill("athens 17 ")
    page.keyboard.press("Enter")
    expect(page.locator("#page-documents .result")).to_contain_text("1 to 1 of 1")
    expect(page.get_by_role("cell", name="We saw Athens")).to_be_in_viewport(ratio=1)


def test_on_a_phone_the_evidence_hides_no_focused_phrase(page, serve, embedded):
    store(embedded, a=" ".join(["The guests waited outside for hours. Some fell asleep."] * 14))
    page.set_viewport_size({"width": 390, "height": 600})
    page.goto(f"{serve(embedded)}#document?id=a")
    page.locator(".text [role=button]").first.focus()
    for _ in range(13):
        page.keyboard.press("Tab")
        phrase, panel = (page.locator(x).bounding_box() for x in (":focus", ".evidence"))
        assert 0 <= phrase["y"] <= panel["y"] - phrase["height"]


def test_messages_say_what_to_do_on_this_page(page, serve, embedded):
    page.goto(serve(embedded, token="a long secret"))
    error = page.locator("#error")
    expect(error).to_contain_text("needs its token")
    for token, words in (("wrong", "not this server's token"), ("a long secret", "")):
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(error).to_have_text(re.compile(words or "^$"))
    page.get_by_label("Text", exact=True).fill("Nous avons loué une maison, et le toit fuyait.")
    page.get_by_role("button", name="Resolve").click()
    expect(error).to_contain_text("choose it under Language")
    page.evaluate("location.hash = 'document?id=z'")
    expect(error).to_have_text("No document has the id 'z'")
    page.route("**/api/**", lambda route: route.abort())
    page.get_by_role("link", name="Documents").click()
    expect(error).to_contain_text("Check that it is running")


def test_an_entity_has_a_page(page, serve, db):
    store(
        db, a="Marta Quill bought a villa. She loved it. The roof leaked.", b="We met Marta Quill."
    )
    page.goto(f"{serve(db)}#document?id=a")
    page.get_by_text("Its entities").click()
    page.get_by_role("link", name="a villa (2)").click()
    shown = page.locator("#page-entity")
    expect(shown.locator("mark")).to_have_text(["a villa", "it"])
    expect(shown.get_by_role("link", name="the roof")).to_be_visible()
    page.evaluate("location.hash = 'entity?id=a&entity=e1'")
    expect(shown.get_by_role("link", name="b", exact=True)).to_be_visible()


def test_an_entitys_page_has_its_other_names(page, serve, db):
    store(db, a="The European Space Agency (ESA) builds rockets.")
    page.goto(f"{serve(db)}#entity?id=a&entity=e1")
    expect(page.locator("#page-entity")).to_contain_text("Also called: ESA")


def test_an_identity_has_a_page_on_which_it_is_split_and_merged(page, serve, db):
    with Resolver(db, statements=True, language="en") as resolver:
        resolver.resolve("Barack Obama rented a villa. The roof leaked. <b>He</b> left.", id="a")
        resolver.resolve("Obama did not sign the bill.", id="b")
    page.goto(f"{serve(db)}#entity?id=a&entity=e2")
    expect(page.locator("#page-entity").get_by_role("row", name="the roof leak")).to_be_visible()
    page.get_by_role("link", name="Identities").click()
    listed, shown = page.locator("#page-identities"), page.locator("#page-identity")
    expect(listed).to_contain_text("no identities yet")
    page.get_by_role("button", name="Unify now").click()
    listed.get_by_role("link", name="Barack Obama").click()
    expect(shown.get_by_role("row", name="b not sign")).to_be_visible()
    expect(shown).to_contain_text("surname: Barack Obama")
    split_off = shown.get_by_role("row", name="surname").get_by_role("button", name="Split off")
    split_off.click()
    expect(page.locator("#error")).to_contain_text("An annotator needs a name")
    shown.get_by_label("Your name").fill("anna")
    split_off.click()
    listed.get_by_role("link", name="Barack Obama").click()
    expect(shown).to_contain_text("Its entities (1)")
    shown.get_by_label("The same as").fill("b#e1")
    shown.get_by_role("button", name="Merge").click()
    listed.get_by_role("link", name="Barack Obama").click()
    expect(shown).to_contain_text("review: anna")


def test_a_concept_has_a_page(page, serve, db, tmp_path):
    (table := tmp_path / "bom.csv").write_text("part,whole\nimpeller,pump\n<i>seal</i>,pump\n")
    with Resolver(db, language="en") as resolver:
        resolver.graph.load(table)
        resolver.resolve("We opened the pump. The impeller was worn.", id="a")
    page.goto(f"{serve(db)}#entity?id=a&entity=e1")
    page.locator("#page-entity").get_by_role("link", name="pump", exact=True).click()
    shown = page.locator("#page-concept")
    expect(shown.get_by_role("link", name="<i>seal</i>")).to_be_visible()
    shown.get_by_role("link", name="impeller").click()
    expect(shown.get_by_role("row", name="a the impeller")).to_be_visible()
    page.get_by_role("link", name="Concepts").click()
    page.get_by_label("Concept", exact=True).fill("IMP")
    page.keyboard.press("Enter")
    expect(page.locator("#page-concepts").get_by_role("link")).to_have_text(["impeller"])
