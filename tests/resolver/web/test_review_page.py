"""Reviewing by keyboard, in a real browser."""

from playwright.sync_api import expect

from bridgegraph import Resolver, Review

NAME = "<img src=x onerror=alert(1)>"
TEXT = (
    "😀 We rented a house near a shed. The roof leaked. The guests waited outside. "
    "Some fell asleep. The rent was high."
)


def start(page, url, db):
    with Resolver(db) as resolver:
        resolver.resolve(TEXT, id="a")
    page.goto(f"{url}#review?id=a")
    page.get_by_label("Your name").fill(NAME)
    page.keyboard.press("Enter")
    expect(page.locator(".card .anaphor")).to_have_text("The roof")


def select(page, words):
    page.locator(".text.plain").evaluate(
        """(text, words) => {
          const at = text.textContent.indexOf(words);
          getSelection().setBaseAndExtent(text.firstChild, at, text.firstChild, at + words.length);
          text.dispatchEvent(new MouseEvent("mouseup"));
        }""",
        words,
    )


def decided(db):
    with Review(db) as review:
        return [
            (d.annotator, d.verdict, d.words("anaphor"), d.words("antecedent"))
            for d in review.decisions()
        ]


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
    expect(page.locator("#error")).to_contain_text("1 decision could not be stored")
    expect(page.locator(".card .anaphor")).to_have_text("The roof")
    assert decided(embedded) == []
