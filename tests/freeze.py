"""Parse the example in each rule's header into tests/data/parses.json: python tests/freeze.py

The rule tests read these parses, so that a new spaCy pipeline cannot break them.
"""

import json

from support import DATA

from bridgegraph import list_rules
from resolver.analysis.analyser import Analyser
from resolver.analysis.document import Document

if __name__ == "__main__":
    examples = sorted(
        {
            (r.example, r.language)
            for s in ("paper", "rules")
            for r in list_rules(s)
            if not r.uses_concepts
        }
    )
    parsed = [a.document for a in Analyser()([Document("", *example) for example in examples])]
    lines = [
        json.dumps(
            [d.text, d.language, d.scheme, d.sentences, d.entities, d.tokens], ensure_ascii=False
        )
        for d in parsed
    ]
    (DATA / "parses.json").write_text("[\n" + ",\n".join(lines) + "\n]\n", "utf-8")
