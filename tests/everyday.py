"""Short texts written for the tests, with model-labelled links: [antecedent]1 and {anaphor}1."""

import json
import re

EVERYDAY = {
    "en": [
        "Nora bought [a used bicycle]1 last week. {The saddle}1 was torn and {the brakes}1 squeaked.",
        "We ate at [a small restaurant]1 by the river. {The waiter}1 was slow, but {the soup}1 was hot.",
        "Tom read [a long novel]1 on the train. {The ending}1 annoyed him, so he wrote to {the author}1.",
        "[The hospital]1 opened in May. {The director}1 thanked {the nurses}1 for their patience.",
        "I took [my laptop]1 to a repair shop. {The screen}1 flickers and {the battery}1 dies quickly.",
        "[Ten pupils]1 sat the exam in June. {Three}1 failed, and {the rest}1 went on holiday.",
        "They watched [a football match]1 in the rain. {The referee}1 stopped it after {the first half}1.",
        "She planted [an apple tree]1 behind the shed. In autumn {the leaves}1 turned yellow.",
        "Our first plan was [a bridge]1. It cost too much, so the council chose {another option}1.",
        "Omar moved to [a village]1 in Wales. {The church}1 is old and {the pub}1 is always full.",
        "[A ferry]1 ran aground on Monday. {The captain}1 told {the passengers}1 to stay calm.",
        "We saw [a play]1 about a miser. {The actors}1 were good, though {the plot}1 was thin.",
    ],
    "de": [
        "Nora kaufte [ein altes Fahrrad]1. {Der Sattel}1 war zerrissen, und {die Bremsen}1 quietschten.",
        "Wir besuchten [ein kleines Restaurant]1. {Der Kellner}1 war langsam, aber {die Suppe}1 war heiß.",
        "Tom las [einen langen Roman]1. {Das Ende}1 ärgerte ihn, und er schrieb {dem Autor}1.",
        "[Das Krankenhaus]1 öffnete im Mai. {Der Direktor}1 dankte {den Pflegern}1.",
        "[Mein Laptop]1 ist kaputt. {Der Bildschirm}1 flackert, und {der Akku}1 ist schnell leer.",
        "Sie pflanzte [einen Apfelbaum]1. Im Herbst wurden {die Blätter}1 gelb.",
        "[Eine Fähre]1 lief am Montag auf Grund. {Der Kapitän}1 beruhigte {die Passagiere}1.",
        "Wir sahen [ein Theaterstück]1. {Die Schauspieler}1 waren gut, aber {die Handlung}1 war dünn.",
    ],
}
_MARK = re.compile(r"([\[{])(.+?)[\]}](\d)")


def as_gold(id_, marked):
    """The object that `resolve review export` would write."""
    antecedents, links, shift = {}, [], 0
    for match in _MARK.finditer(marked):
        span = {"start": match.start() - shift, "end": match.start() - shift + len(match[2])}
        shift += 3
        if match[1] == "[":
            antecedents[match[3]] = span
        else:
            links.append({"anaphor": span, "antecedent": antecedents[match[3]]})
    text = _MARK.sub(r"\2", marked)
    words = [re.findall(r"\w+|\S", text)]
    return {"id": id_, "text": text, "sentences": words, "review": "complete", "links": links}


def write_gold(path, texts):
    path.write_text("".join(json.dumps(as_gold(f"t{n}", t)) + "\n" for n, t in enumerate(texts)))
    return path
