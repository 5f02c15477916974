"""The explorer says what happened, and its address says what is shown."""

import re

from playwright.sync_api import expect
from support import HOUSE

from bridgegraph import Resolver, Review, list_rules

LONG = "It rained all day, and we stayed in.\n\n" * 80


def store(db, **texts):
    with Resolver(db) as resolver:
        list(resolver.resolve_texts({"id": id_, "text": text} for id_, text in texts.items()))


def test_other_settings_replace_a_text_only_when_confirmed(page, serve, db):
    page.goto(serve(db))
    page.get_by_label("Text", exact=True).fill(HOUSE)
    page.get_by_label("Store as").fill("a")
    for _ in range(2):  # With the same settings nothing is lost, so nothing is asked.
        page.get_by_role("button", name="Resolve").click()
        expect(page.locator("#outcome")).to_contain_text("Stored “a”")
    with Review(db) as review:
        review.accept("a", (19, 27), by="anna")
    questions = []
    page.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    for label, value in (("System", "paper"), ("Language", "de")):
        page.get_by_label("System").first.select_option("rules")
        page.get_by_label(label).first.select_option(value)
        expect(page.locator("#error")).to_be_hidden()
        page.get_by_role("button", name="Resolve").click()
        expect(page.locator("#error")).to_contain_text("Nothing was stored")
    assert [("1 link" in text, "1 decision" in text) for text in questions] == [(True, True)] * 2


def test_the_outcome_of_a_store_is_shown_wherever_the_user_has_gone(page, serve, db):
    page.goto(serve(db))
    held = []
    page.route("**/api/resolve", lambda route: held.append(route))
    for finish, outcome in (("abort", "“a” was not stored"), ("continue_", "Stored “a”")):
        page.get_by_role("link", name="Resolve").click()
        page.get_by_label("Store as").fill("a")
        page.get_by_role("button", name="Resolve").click()
        page.get_by_label("Text", exact=True).press("x")
        page.get_by_role("link", name="Cypher").click()
        while not held:
            page.wait_for_timeout(20)
        getattr(held.pop(), finish)()
        expect(page.locator("#outcome")).to_contain_text(outcome)


def test_back_returns_to_the_first_lemma_and_to_the_place_in_a_text(page, serve, db):
    store(db, a=LONG + HOUSE)
    page.goto(f"{(url := serve(db))}#lemma")
    expect(page).to_have_url(re.compile("word=roof"))
    page.get_by_label("Noun").fill("house")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("word=house"))
    page.go_back()
    expect(page.get_by_label("Noun")).to_have_value("roof")
    page.goto(f"{url}#document?id=a")
    page.locator(".text [role=button]").click()
    place = page.evaluate("scrollY")
    page.locator(".evidence").get_by_role("link", name="The roof").dispatch_event("click")
    expect(page.locator("#page-entity h2")).to_be_visible()
    page.go_back()
    page.wait_for_function("(place) => place > 1000 && scrollY === place", arg=place)


def test_search_takes_phrases_and_either_apostrophe_and_goes_to_the_match(page, serve, db):
    store(db, a=f"{LONG}The owner’s\nroof (new) leaked.", b="The roof is the owner's. C:\\x")
    page.goto(f"{serve(db)}#documents")
    for search, ids in (
        ("owner's roof", "ab"),
        ("c:\\x owner’s", "b"),
        ('"owner\'s roof (new)"', "a"),
    ):
        page.get_by_label("Search").fill(search)
        page.keyboard.press("Enter")
        expect(page.locator("#page-documents td:first-child")).to_have_text(list(ids))
    expect(page.locator("#page-documents mark")).to_have_text("owner’s roof (new)")
    page.get_by_role("link", name="a", exact=True).click()
    expect(page.locator(".match").first).to_be_in_viewport()


def test_cypher_loses_neither_a_column_nor_the_users_query(page, serve, db):
    page.goto(f"{serve(db)}#cypher")
    editor, error = page.get_by_label("Cypher", exact=True), page.locator("#error")
    editor.fill("MACH (n) RETURN n")
    page.get_by_role("button", name="Run").click()
    expect(error).to_contain_text("Did you mean MATCH?")
    editor.fill(query := "RETURN 1 AS x, 2 AS x")
    expect(error).to_be_hidden()
    page.get_by_label("Start from").select_option("links")
    page.get_by_label("Start from").select_option("")
    expect(editor).to_have_value(query)
    page.get_by_role("button", name="Run").click()
    page.reload()
    if str(db).startswith("bolt"):
        expect(error).to_contain_text("same name")
    else:
        expect(page.locator("#page-cypher td")).to_have_text(["1", "2"])


def test_the_rule_editor_follows_its_language_and_system(page, serve, db):
    def text_of(system, code):
        return list_rules(system, language=code, only="building_part")[0].text

    page.goto(f"{serve(db)}#rules?rule=en: building_part")
    editor, form = page.get_by_label("The rule"), page.locator("#page-rules")
    expect(editor).to_have_value(text_of("rules", "en"))
    form.get_by_label("System").select_option("paper")
    expect(editor).to_have_value(text_of("paper", "en"))
    form.locator("[name=language]").select_option("de")
    expect(editor).to_have_value(text_of("paper", "de"))
    editor.fill(editor.input_value().replace("RETURN", "AND AND RETURN"))
    form.locator("[name=language]").select_option("en")
    expect(editor).to_have_value(re.compile("// language: en"))
    line, marker = page.locator("#error pre").text_content().split("\n")[-2:]
    assert line[marker.index("^") :].startswith(("AND", "RETURN"))
    assert page.locator("#error").bounding_box()["height"] < 120


def test_a_graph_opens_with_all_its_nodes_in_view(page, serve, db):
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(f"{serve(db)}#cypher?shape=graph&query=MATCH (a:Lemma)-[e]->(b) RETURN a, e, b")
    inside = page.locator(".network[data-ready]").evaluate(
        """({network, clientWidth, clientHeight}) => network.body.nodeIndices.map((id) => {
          const box = network.getBoundingBox(id);
          const from = network.canvasToDOM({x: box.left, y: box.top});
          const to = network.canvasToDOM({x: box.right, y: box.bottom});
          return from.x >= 0 && from.y >= 0 && to.x <= clientWidth && to.y <= clientHeight;
        })"""
    )
    assert len(inside) > 20 and all(inside)


def test_the_keyboard_reaches_the_end_of_the_evidence_on_a_phone(page, serve, db):
    store(db, a=f"{HOUSE} The guests waited outside. Some fell asleep.")
    page.set_viewport_size({"width": 390, "height": 500})
    page.goto(f"{serve(db)}#document?id=a")
    page.locator(".text [role=button]").first.focus()
    last = page.locator(".evidence dd").last
    expect(last).not_to_be_in_viewport()
    page.keyboard.press("Enter")
    page.keyboard.press("End")
    expect(last).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.locator(":focus")).to_have_text("roof")
