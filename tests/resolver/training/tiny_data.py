"""A DATA folder as docs/hybrid.md lays it out, made of the tests' everyday texts."""

import hashlib
import json
import lzma
import shutil

from everyday import EVERYDAY, as_gold
from support import DATA


def write_lines(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    data = "\n".join(lines).encode()
    path.write_bytes(lzma.compress(data) if path.suffix == ".xz" else data)


def write_records(path, records):
    write_lines(path, map(json.dumps, records))


def offsets(span):
    return [span["start"], span["end"]]


def as_tne(gold, prepositions):
    """The anaphors take the prepositions in turn."""
    spans = {link[end]["start"]: link[end] for link in gold["links"] for end in link}
    return {
        "id": gold["id"],
        "text": gold["text"],
        "nps": [
            {"id": f"np{start}", "first_char": start, "last_char": span["end"]}
            for start, span in spans.items()
        ],
        "coref": [],
        "np_relations": [
            {
                "anchor": f"np{link['anaphor']['start']}",
                "complement": f"np{link['antecedent']['start']}",
                "preposition": preposition,
            }
            for link, preposition in zip(gold["links"], prepositions, strict=False)
        ],
    }


def as_prose(gold, line):
    return {
        "corpus": "de-klexikon",
        "lines": [line, line],
        "sha256": hashlib.sha256(gold["text"].encode()).hexdigest()[:12],
        "links": [
            {"anaphor": offsets(link["anaphor"]), "antecedents": [offsets(link["antecedent"])]}
            for link in gold["links"]
        ],
    }


def as_model_labelled(gold):
    def headed(span):
        last_word = gold["text"].rfind(" ", span["start"], span["end"]) + 1
        return span | {"head_start": max(last_word, span["start"])}

    links = [
        {end: headed(link[end]) for end in ("anaphor", "antecedent")}
        | {"relation": "part", "probability": 0.6}
        for link in gold["links"]
    ]
    return {"id": gold["id"], "genre": "everyday", "text": gold["text"], "links": links}


def as_model_facts(gold, id_, split, prepositions):
    links = as_model_labelled(gold)["links"]
    heads = [link[end]["head_start"] for link in links for end in ("anaphor", "antecedent")]
    heads = list(dict.fromkeys(heads))
    facts = [
        [
            heads.index(link["anaphor"]["head_start"]),
            word,
            heads.index(link["antecedent"]["head_start"]),
        ]
        for link, word in zip(links, prepositions, strict=False)
    ]
    digest = hashlib.sha256(gold["text"].encode()).hexdigest()[:12]
    entities = [[head] for head in heads]
    return {"id": id_, "split": split, "sha256": digest, "entities": entities, "facts": facts}


def write_data(folder):
    """`prose.jsonl` stands for the German prose, whose digests are those of the real corpora."""
    english, german = (
        [as_gold(f"{code}{n}", text) | {"language": code} for n, text in enumerate(EVERYDAY[code])]
        for code in ("en", "de")
    )
    write_records(folder / "gumbridge/train/a.jsonl", english[5:])
    shutil.copy(DATA / "rent.tsv", folder / "gumbridge/train")  # which has entity types
    write_records(folder / "gumbridge/dev/a.jsonl", english[:5])
    write_records(folder / "tne/train.jsonl.xz", [as_tne(gold, ["of", "of"]) for gold in english])
    # Dev disagrees on every second link, as calibration needs wrong facts too.
    write_records(folder / "tne/dev.jsonl.xz", [as_tne(gold, ["of", "in"]) for gold in english])
    write_records(folder / "dirndl/train.conll", german[:2])
    write_records(folder / "dirndl/dev.conll", german[2:4])
    write_records(folder / "model-labelled/en.jsonl.xz", map(as_model_labelled, english[5:]))
    write_records(folder / "model-labelled/de.jsonl.xz", map(as_model_labelled, german))
    prose = german[4:8]
    write_lines(folder / "text-corpora/de-klexikon.txt.xz", [gold["text"] for gold in prose])
    write_records(folder / "prose.jsonl", [as_prose(gold, n) for n, gold in enumerate(prose, 1)])
    facts = [as_model_facts(gold, gold["id"], "train", ["of", "of"]) for gold in german]
    facts += [
        as_model_facts(gold, f"de-klexikon-{n}", "dev", ["of", "in"])
        for n, gold in enumerate(prose, 1)
    ]
    write_records(folder / "facts.jsonl", facts)
    return folder
