"""Reviewing by keyboard, in a real browser."""

import pytest
from playwright.sync_api import expect
from reviewing import NAME, TEXT, decided, open_as, select, start, stored

from bridgegraph import Resolver, Review


def test_keys_and_selections_become_decisions(page, serve, db):
    start(page, serve(db), db)
    progress = page.locator("#page-review [role=status]")
    expect(page.locator(".card .antecedent")).to_have_text("a shed")
    options = page.locator(".card .option").all_text_contents()
    page.keyboard.press(str(1 + options.index("a house")))
    page.keyboard.press("a")
    expect(progress).to_have_text("2 of 2 decided")
    page.keyboard.press("u")
    expect(progress).to_have_text("1 of 2 decided")
    page.keyboard.press("r")
    select(page, "rented")
    select(page, "The rent")
    expect(progress).to_have_text("3 of 3 decided")
    page.get_by_role("button", name="Mark as done").click()
    expect(page.get_by_role("button", name="Done", exact=True)).to_be_disabled()
    assert decided(db) == [
        (NAME, "add", "The roof", "a house"),
        (NAME, "reject", "Some", None),
        (NAME, "add", "The rent", "rented"),
        (NAME, "done", None, None),
    ]
    page.get_by_role("link", name="a", exact=True).click()
    page.locator("#page-document .text [role=button]").first.focus()
    expect(page.locator(".evidence")).to_contain_text(NAME)
    assert page.locator("img").count() == 0


def test_a_key_does_not_wait_for_the_store_and_is_not_confirmed_before_it(page, serve, embedded):
    start(page, serve(embedded), embedded)
    held = []
    page.route("**/api/review", lambda route: held.append(route))
    page.keyboard.press("a")
    expect(page.locator(".card .anaphor")).to_have_text("Some")
    expect(page.locator("#page-review [role=status]")).to_have_text("0 of 2 decided, 1 saving")
    # The page says "saving" before its request has reached the route.
    for _ in range(1000):
        if held:
            break
        page.wait_for_timeout(20)
    held[0].abort()
    expect(page.locator("#unsaved")).to_contain_text("1 decision could not be stored")
    expect(page.locator("#page-review [role=status]")).to_have_text("0 of 2 decided, 1 saving")
    assert decided(embedded) == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def labels(db):
    with Review(db) as review:
        return [(d.relation, d.preposition) for d in review.decisions()]


def test_unsaved_decisions_add_up_outlive_a_reload_and_are_stored_once(page, serve, db):
    start(page, serve(db), db)

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/api/review", lose_the_answer)
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "a", "r")
    listed = page.locator("#unsaved")
    expect(listed).to_contain_text("2 decisions could not be stored")
    page.reload()
    expect(listed.get_by_role("listitem")).to_have_text(
        ["a: link “The roof” → “a shed”", "a: reject “Some”"]
    )
    page.unroute("**/api/review")
    listed.get_by_role("button", name="Retry").click()
    expect(listed).to_be_empty()
    stored(page)
    assert [decision[1:3] for decision in decided(db)] == [
        ("accept", "The roof"),
        ("reject", "Some"),
    ]


def hold_requests(page):
    """Returns the function that lets them through."""
    page.evaluate(
        """() => {
          const [send, gate] = [fetch, Promise.withResolvers()];
          window.fetch = (...values) => gate.promise.then(() => send(...values));
          window.release = gate.resolve;
        }"""
    )
    return lambda: page.evaluate("release()")


def test_a_refused_decision_drops_no_other(page, serve, db):
    start(page, serve(db), db)
    release = hold_requests(page)
    select(page, "rented")
    press(page, "s", "a", "r")
    release()
    expect(page.locator("#unsaved")).to_contain_text("split “rented” was refused")
    stored(page)
    assert [decision[1] for decision in decided(db)] == ["accept", "reject"]
    page.get_by_role("button", name="Discard").click()
    expect(page.locator("#unsaved")).to_be_empty()


@pytest.mark.parametrize("first", ["r", "2"])
def test_a_quick_undo_returns_to_the_link_as_it_was_proposed(page, serve, db, first):
    start(page, serve(db), db)
    press(page, first)
    if first == "2":
        stored(page)
    release = hold_requests(page)
    press(page, "u", "a")
    release()
    stored(page)
    assert decided(db) == [(NAME, "accept", "The roof", "a shed")]


def test_a_decision_on_an_old_text_is_refused_and_the_new_one_shown(page, serve, db):
    start(page, serve(db), db)
    with Resolver(db) as resolver:
        resolver.resolve(f"It was May. {TEXT}", id="a")
    select(page, "rented")
    select(page, "The rent")
    expect(page.locator("#unsaved")).to_contain_text("its text has changed")
    expect(page.locator(".text.plain")).to_contain_text("It was May.")
    assert decided(db) == []


def test_the_labels_that_are_shown_are_stored_and_only_by_accepting(page, serve, db):
    start(page, serve(db), db)
    page.get_by_label("relation").focus()
    press(page, "ArrowDown")
    relation = page.get_by_label("relation").input_value()
    page.get_by_label("preposition").select_option("none")
    expect(page.locator(".said")).to_contain_text("when you accept")
    assert (relation != "part", decided(db)) == (True, [])
    press(page, "a", "k")
    stored(page)
    press(page, "a")
    stored(page)
    assert labels(db) == [(relation, None)] * 2


def test_after_a_mend_the_card_stays_with_its_phrase(page, serve, db):
    with Resolver(db) as resolver:
        resolver.resolve("We rented a house. The edge of the roof leaked.", id="a")
    with Review(db) as review:
        review.add("a", (31, 39), (10, 17), by=NAME)
        review.reject("a", (19, 39), by=NAME)
    open_as(page, serve(db), NAME)
    press(page, "k")
    select(page, "roof")
    press(page, "e")
    expect(page.locator(".said")).to_have_text("'the roof' is now 'roof'.")
    expect(page.locator(".card .anaphor")).to_have_text("roof")
    press(page, "a")
    stored(page)
    with Resolver(db) as resolver:
        assert [link.anaphor.text for link in next(resolver.stored("a")).links] == ["roof"]


def test_everything_is_done_by_keyboard(page, serve, db):
    start(page, serve(db), db)
    said = page.locator(".said")
    press(page, "v", ".", "e")
    expect(page.locator(".card .anaphor")).to_have_text("roof")
    press(page, "v", "p", "p", "m")
    expect(said).to_have_text("Merged 'a shed' and 'a house'.")
    press(page, "v", "p", "s")
    expect(said).to_have_text("Split 'a shed' from 'a house'.")
    press(page, "u")
    expect(said).to_have_text("Undone: split 'a shed'.")
    press(page, "v", "ArrowRight", "Enter", "ArrowRight", "ArrowRight", "Shift+ArrowRight")
    expect(page.locator(".card")).to_contain_text("Selected: “The guests”. Held: “leaked”.")
    press(page, "Enter")
    expect(page.locator(".card .anaphor")).to_have_text("The guests")
    assert [decision[1] for decision in decided(db)] == ["span", "merge", "add"]


def test_everything_is_done_by_touch(browser, serve, db):
    size = {"width": 390, "height": 800}
    with browser.new_context(viewport=size, has_touch=True, is_mobile=True) as context:
        start(page := context.new_page(), serve(db), db)

        def tap(*steps):
            """A word of the text, or else a button."""
            for step in steps:
                if not step.islower():
                    page.get_by_role("button", name=step, exact=True).tap()
                    continue
                place = page.locator(".text.plain").evaluate(WHERE, step)
                page.touchscreen.tap(*place)

        tap("Select words", "Start →", "Mend the span")
        tap("house", "Whole phrase", "Merge")
        stored(page)
        tap("house", "Whole phrase", "Split off")
        tap("rented", "Hold, or link the two", "rent ", "Start ←", "Hold, or link the two")
        stored(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert [decision[1:] for decision in decided(db)] == [
        ("span", "The roof", "roof"),
        ("merge", "a shed", "a house"),
        ("split", "a house", None),
        ("add", "The rent", "rented"),
    ]


# Scrolls a word to where the card leaves it free, and gives its middle.
WHERE = """(text, word) => {
  const [range, at] = [new Range(), text.textContent.indexOf(word)];
  range.setStart(text.firstChild, at);
  range.setEnd(text.firstChild, at + word.trim().length);
  scrollBy(0, range.getBoundingClientRect().top - 100);
  const box = range.getBoundingClientRect();
  return [box.left + box.width / 2, box.top + box.height / 2];
}"""


def test_two_tabs_are_two_annotators_and_a_third_settles(browser, serve, db):
    with browser.new_context() as context:
        first, second = context.new_page(), context.new_page()
        start(first, url := serve(db), db)
        select(first, "rented")
        select(first, "The rent")
        stored(first)
        open_as(second, url, "ben")
        expect(second.locator("#page-review [role=status]")).to_have_text("0 of 2 decided")
        press(second, "r", "a")
        second.get_by_role("button", name="Mark as done").click()
        stored(second)
        first.reload()
        expect(first.locator("#annotator")).to_contain_text(NAME)
        expect(first.locator(".card .who")).to_have_text(NAME)
        while first.locator(".card .anaphor").text_content() != "The roof":
            press(first, "j")
        press(first, "a")
        stored(first)
        expect(first.locator("#page-review")).not_to_contain_text("disputed")
        first.get_by_role("link", name="Documents").click()
        listed = first.get_by_role("row", name="Finished: ben")
        expect(listed).to_contain_text("5 decisions")
        listed.get_by_role("link", name="2 open disputes").click()
        expect(first.locator(".card .option")).to_have_text(
            [f"{NAME}: “The roof” → “a shed” (part, of)", "ben: no link"]
        )
        press(first, "2", "1")
        expect(first.locator("#page-review [role=status]")).to_have_text("2 of 2 settled")
        first.go_back()
        expect(listed.get_by_role("link", name="done")).to_be_visible()
    with Resolver(db) as resolver:
        assert [x.anaphor.text for x in next(resolver.stored("a")).links] == ["Some", "The rent"]


def test_clicks_and_keys_mix_without_a_decision_that_no_one_made(page, serve, db):
    start(page, serve(db), db)
    page.get_by_role("button", name="Accept").dblclick()
    press(page, "v", "Enter")
    expect(page.locator(".card")).to_contain_text("Held: “Some”")
    press(page, "Escape", "k")
    page.get_by_label("relation").select_option("set")
    stored(page)
    assert [decision[2] for decision in decided(db)] == ["The roof"] * 2
    select(page, "rented")
    press(page, "s")
    expect(page.locator("#unsaved")).to_contain_text("was refused")
    press(page, "u")
    expect(page.locator("#unsaved")).to_be_empty()
    assert labels(db) == [("part", "of"), ("set", "of")]
