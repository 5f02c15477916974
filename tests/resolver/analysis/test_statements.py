"""Verbs with their arguments, their negation and their modality."""

import pytest

from resolver.analysis.analyser import Analyser
from resolver.analysis.document import Document, Token
from resolver.analysis.statements.finding import find_statements


def described(document, code):
    [analysis] = Analyser(code)([document])
    lines = []
    for each in find_statements(analysis):
        verb = " ".join(filter(None, ["not" if each.negated else "", each.lemma, each.state]))
        roles = ", ".join(f"{role} {analysis.markables[at].head}" for role, at in each.arguments)
        lines.append(f"{verb}({roles})" + f" {each.modality}".removesuffix(" asserted"))
    return "; ".join(lines)


@pytest.mark.parametrize(
    ("text", "statements"),
    [
        ("The casing was not damaged.", "not damage(object casing)"),
        ("The seal is broken.", "be broken(subject seal)"),
        ("The pump is loud.", "be loud(subject pump)"),
        ("Anna is an engineer.", "be(subject Anna, attribute engineer)"),
        ("The operator shut the pump down.", "shut down(subject operator, object pump)"),
        ("Anna gave Tom the report.", "give(subject Anna, to Tom, object report)"),
        (
            "The pump was inspected by Anna and repaired on Monday.",
            "inspect(object pump, subject Anna); repair(object pump, on Monday)",
        ),
        (
            "The valve was not checked or replaced.",
            "not check(object valve); not replace(object valve)",
        ),
        (
            "Established in 1975 and headquartered in Paris, ESA employs 2,000 people.",
            "establish(in 1975, object ESA); headquarter(in Paris, object ESA); "
            "employ(subject ESA, object people)",
        ),
        (
            "The engineer who repaired the pump left.",
            "repair(subject engineer, object pump); leave(subject engineer)",
        ),
        ("Anna and Tom left.", "leave(subject Anna, subject Tom)"),
        (
            "They told Tom to replace the seal.",
            "tell(subject They, object Tom); replace(subject Tom, object seal) ordered",
        ),
        ("We tried to repair it.", "try(subject We); repair(subject We, object it) possible"),
        ("The pump failed to start.", "fail(subject pump); not start(subject pump)"),
        ("No leak was found.", "not find(object leak)"),
        ("The pump never ran.", "not run(subject pump)"),
        ("It not only leaked but also rattled.", "leak(subject It); rattle(subject It)"),
        (
            "The casing was not damaged, and there was no corrosion.",
            "not damage(object casing); not be(subject corrosion)",
        ),
        (
            "We replaced the cracked casing.",
            "replace(subject We, object casing); be cracked(subject casing)",
        ),
        ("The seal may have failed.", "fail(subject seal) possible"),
        (
            "If the seal fails, the pump will stop.",
            "fail(subject seal) conditional; stop(subject pump) conditional",
        ),
        (
            "Should the seal fail, we will stop.",
            "fail(subject seal) conditional; stop(subject we) conditional",
        ),
        pytest.param(
            "Had the seal failed, we would have stopped.",
            "fail(subject seal) conditional; stop(subject we) conditional",
            marks=pytest.mark.xfail(strict=True, reason='The parser takes "Had" for a main verb.'),
        ),
        ("Did the seal fail?", "fail(subject seal) asked"),
        ("Do not open the valve.", "not open(object valve) ordered"),
        ("The seal should be replaced.", "replace(object seal) ordered"),
        ("Anna said that the pump had failed.", "say(subject Anna); fail(subject pump) reported"),
        ("According to Anna, the seal leaked.", "leak(subject seal) reported"),
        ("At no time did the pump fail.", "not fail(at time, subject pump)"),
        ("Not a single bolt broke.", "not break(subject bolt)"),
        ("The pump almost failed.", "fail(subject pump) possible"),
        ("Anna replaced the seal but not the bearing.", "replace(subject Anna, object seal)"),
        ("The seal was replaced by Monday.", "replace(object seal, by Monday)"),
        (
            "He has a cough and no fever or chills.",
            "have(subject He, object cough); not have(subject He, object fever, object chills)",
        ),
        ("There were no leaks and two cracks.", "be(subject cracks); not be(subject leaks)"),
        ("Neither the seal nor the shaft failed.", "not fail(subject seal, subject shaft)"),
        ("He was arrested not in York but in Leeds.", "arrest(object He, in Leeds)"),
        ("The pump stands in the cellar, not in the shed.", "stand(subject pump, in cellar)"),
        ("Two people were killed and five injured.", "kill(object people); injure(object five)"),
        (
            "The prince was not only bribed by Anna, but also by Tom.",
            "bribe(object prince, subject Anna, subject Tom)",
        ),
        (
            "Anna, who left, and Tom came back.",
            "leave(subject Anna); come(subject Anna, subject Tom)",
        ),
        (
            "We found the seal defective.",
            "find(subject We, object seal); be defective(subject seal)",
        ),
        ("Tom was found not guilty.", "find(object Tom); not be guilty(subject Tom)"),
        ("Tom was not found guilty.", "not find(object Tom); be guilty(subject Tom) possible"),
        ("The test showed that the seal had failed.", "show(subject test); fail(subject seal)"),
    ],
)
def test_english(text, statements):
    assert described(Document("", text), "en") == statements


@pytest.mark.parametrize(
    ("text", "statements"),
    [
        ("Das Gehäuse wurde nicht beschädigt.", "not beschädigen(object Gehäuse)"),
        ("Die Pumpe fiel gestern aus.", "ausfallen(subject Pumpe)"),
        ("Die Pumpe ist ausgefallen.", "ausfallen(subject Pumpe)"),
        ("Die Dichtung ist defekt.", "be defekt(subject Dichtung)"),
        ("Er hat kein Fieber.", "not haben(subject Er, object Fieber)"),
        (
            "Die Pumpe wurde von Anna geprüft und repariert.",
            "prüfen(object Pumpe, subject Anna); reparieren(object Pumpe)",
        ),
        (
            "Der Techniker, der die Pumpe reparierte, ging.",
            "reparieren(subject Techniker, object Pumpe); gehen(subject Techniker)",
        ),
        (
            "Sie bat ihn, das Ventil zu schließen.",
            "bitten(subject Sie, object ihn); schließen(subject ihn, object Ventil) ordered",
        ),
        (
            "Anna sagte, die Pumpe sei ausgefallen.",
            "sagen(subject Anna); ausfallen(subject Pumpe) reported",
        ),
        ("Die Dichtung muss ersetzt werden.", "ersetzen(object Dichtung) ordered"),
        ("Ersetzen Sie die Dichtung!", "ersetzen(subject Sie, object Dichtung) ordered"),
        ("Zu keinem Zeitpunkt fiel die Pumpe aus.", "not ausfallen(zu Zeitpunkt, subject Pumpe)"),
        (
            "Anna ersetzte nicht die Dichtung, sondern das Lager.",
            "ersetzen(subject Anna, object Lager)",
        ),
        ("Die Dichtung könnte versagt haben.", "versagen(subject Dichtung) possible"),
    ],
)
def test_german(text, statements):
    assert described(Document("", text), "de") == statements


@pytest.mark.parametrize(
    ("rows", "statements"),
    [
        (
            "Seals/seal/NOUN/NNS/3/nsubj:pass were/be/AUX/VBD/3/aux:pass not/not/PART/RB/3/advmod "
            "cut/cut/VERB/VBN/3/root by/by/ADP/IN/5/case Ann/Ann/PROPN/NNP/3/obl:agent",
            "not cut(object Seals, subject Ann)",
        ),
        (
            "Seals/seal/NOUN/NNS/2/nsubj are/be/AUX/VBP/2/cop loose/loose/ADJ/JJ/2/root",
            "be loose(subject Seals)",
        ),
        (
            "Ann/Ann/PROPN/NNP/3/nsubj may/may/AUX/MD/3/aux be/be/AUX/VB/3/cop "
            "captain/captain/NOUN/NN/3/root",
            "be(subject Ann, attribute captain) possible",
        ),
    ],
)
def test_trees_in_universal_dependencies(rows, statements):
    text, tokens = "", []
    for form, lemma, pos, tag, head, label in (row.split("/") for row in rows.split()):
        start, text = len(text), f"{text}{form} "
        tokens.append(Token(start, start + len(form), form, lemma, pos, tag, "", int(head), label))
    document = Document("", text, tokens=tuple(tokens), sentences=(0,), scheme="ud", entities=())
    assert described(document, "en") == statements


@pytest.mark.parametrize(
    ("code", "text", "statement"),
    [
        ("en", "It is not true that the seal failed.", "not fail(subject seal)"),
        ("en", "There is no evidence that the seal failed.", "fail(subject seal) possible"),
        ("en", "It is unlikely that the seal failed.", "fail(subject seal) possible"),
        ("en", "Instead of replacing the seal, Tom cleaned it.", "not replace(object seal)"),
        ("en", "The guard prevented the belt from slipping.", "not slip()"),
        ("en", "Tom was accused of stealing the money.", "steal(object money) reported"),
        ("en", "Nobody saw Tom open the valve.", "open(subject Tom, object valve) possible"),
        ("en", "Replace the seal when it leaks.", "leak(subject it) conditional"),
        ("en", "We left when it leaked.", "leak(subject it)"),
        ("de", "Es stimmt nicht, dass die Dichtung versagte.", "not versagen(subject Dichtung)"),
        (
            "de",
            "Es gibt keinen Hinweis darauf, dass die Dichtung versagt hat.",
            "versagen(subject Dichtung) possible",
        ),
        ("de", "Die Dichtung ist zu ersetzen.", "ersetzen(object Dichtung) ordered"),
    ],
)
def test_a_clause_within_another_is_asserted_only_if_the_text_vouches_for_it(code, text, statement):
    assert statement in described(Document("", text), code).split("; ")
