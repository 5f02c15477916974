"""Steps that the tests of the review page share."""

from playwright.sync_api import expect

from bridgegraph import Resolver, Review

NAME = "<img src=x onerror=alert(1)>"
TEXT = (
    "😀 We rented a house near a shed. The roof leaked. The guests waited outside. "
    "Some fell asleep. The rent was high."
)


def open_as(page, url, name, values="id=a"):
    page.goto(f"{url}#review?{values}")
    page.get_by_label("Your name").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator(".card .who")).to_have_text(name)


def stored(page):
    """Wait until nothing is on its way."""
    expect(page.locator("#page-review [role=status]")).not_to_contain_text("saving")


def start(page, url, db):
    with Resolver(db) as resolver:
        resolver.resolve(TEXT, id="a")
    open_as(page, url, NAME)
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
