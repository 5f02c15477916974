"""Annotators are independent, the majority stands, and a settlement stands over it."""

import json

import pytest

from bridgegraph import InputError, Resolver, Review
from kg.api import store_of
from resolver.review.storing import read_for_review
from resolver.review.worklist import worklist

TEXT = "Ann Lee rented a house near a shed. The roof leaked. The rent was high."
ROOF, HOUSE, SHED, RENT, RENTED, ONLY_ROOF = (
    (TEXT.index(words), TEXT.index(words) + len(words))
    for words in ("The roof", "a house", "a shed", "The rent", "rented", "roof")
)


@pytest.fixture
def review(db):
    with Resolver(db) as resolver:
        resolver.resolve(TEXT, id="a")
    with Review(db) as review:
        yield review


@pytest.fixture
def gold(review, tmp_path):
    def export(**options):
        review.export(tmp_path / "gold.jsonl", **options)
        item = json.loads((tmp_path / "gold.jsonl").read_text())
        return [(x["anaphor"]["text"], x["antecedent"]["text"]) for x in item["links"]]

    return export


def agreement(review):
    return [pair["agreement"] for pair in review.agree()["pairs"]]


def test_a_queue_shows_nothing_of_another_annotator(review):
    def queue():
        return worklist(*read_for_review(store_of(review.graph), "a"), "ben")

    review.accept("a", ROOF, by="ben")
    before = queue()
    review.add("a", RENT, RENTED, by="anna")
    review.accept("a", ROOF, HOUSE, by="anna")
    review.mend("a", ROOF, ONLY_ROOF, by="anna")
    review.merge("a", HOUSE, SHED, by="anna")
    assert queue() == before


def test_a_mend_changes_no_one_elses_span(review, gold):
    for name in ("anna", "ben"):
        review.accept("a", ROOF, by=name)
    review.mend("a", ROOF, ONLY_ROOF, by="anna")
    assert (agreement(review), gold()) == ([0], [])
    assert (gold(by="anna"), gold(by="ben")) == ([("roof", "a shed")], [("The roof", "a shed")])
    review.accept("a", ROOF, by="cleo")
    assert gold() == [("The roof", "a shed")]
    review.settle("a", ONLY_ROOF, SHED, by="dan")
    assert gold() == [("roof", "a shed")]


def test_a_merge_makes_agreement_only_if_both_make_it(review):
    review.accept("a", ROOF, HOUSE, by="anna")
    review.accept("a", ROOF, SHED, by="ben")
    review.merge("a", HOUSE, SHED, by="anna")
    assert agreement(review) == [0]
    review.merge("a", HOUSE, SHED, by="ben")
    assert agreement(review) == [100]


def test_the_majority_stands_until_someone_settles(review, gold):
    for name in ("anna", "ben"):
        review.accept("a", ROOF, by=name)
    review.reject("a", ROOF, by="cleo")
    assert gold() == [("The roof", "a shed")]
    before = agreement(review)
    review.settle("a", ROOF, HOUSE, by="anna")
    review.accept("a", ROOF, by="ben")
    assert (gold(), gold(by="anna")) == ([("The roof", "a house")], [("The roof", "a shed")])
    assert agreement(review) == before
    review.undo("a", by="anna")
    assert gold() == [("The roof", "a shed")]


def test_a_link_that_one_of_two_finished_annotators_lacks_is_a_dispute(review, gold, cli, db):
    review.add("a", RENT, RENTED, by="anna")
    for name in ("anna", "ben"):
        review.done("a", by=name)
    [status] = review.status()
    assert (status["done_by"], status["disputes"], status["done"]) == (["anna", "ben"], 1, False)
    assert (agreement(review), gold()) == ([0], [])
    spans = ["{}:{}".format(*span) for span in (RENT, RENTED)]
    arguments = ("--anaphor", spans[0], "--antecedent", spans[1], "--by", "cleo", "--db", db)
    assert cli("resolve", "review", "settle", "a", *arguments)[0] == 0
    listed = cli("resolve", "review", "status", "--format", "jsonl", "--db", db)[1]
    assert (json.loads(listed)["done"], gold()) == (True, [("The rent", "rented")])


def test_a_link_and_a_merge_never_undo_each_other_in_silence(review, gold, caplog):
    review.accept("a", ROOF, by="anna")
    with caplog.at_level("INFO", "bridgegraph"):
        review.merge("a", SHED, ROOF, by="anna")
    assert ("The link between them is gone" in caplog.text, gold()) == (True, [])
    with pytest.raises(InputError, match="are one entity, as you merged them"):
        review.accept("a", ROOF, SHED, by="anna")
    review.accept("a", ROOF, SHED, by="ben")
    assert (agreement(review), gold()) == ([0], [])


def test_a_command_may_name_what_the_output_shows(review, gold):
    review.add("a", RENT, RENTED, by="anna", preposition="none")
    assert review.accept("a", RENT, by="anna").preposition is None
    review.accept("a", RENT, by="ben")
    assert (agreement(review), gold()) == ([100], [("The rent", "rented")])
