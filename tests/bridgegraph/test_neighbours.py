"""Programs that have modules of the same names as ours, and a language that is added."""

import os
import shutil
import subprocess
import sys

import pytest
import spacy
from support import BIN, HOUSE, ROOT

from kg.languages import pipelines


def run(folder, code):
    (folder / "script.py").write_text(code)
    return subprocess.run([sys.executable, folder / "script.py"], capture_output=True, text=True)


@pytest.mark.parametrize("name", ["resolver.py", "kg/__init__.py"])
def test_a_clash_spares_other_programs_and_is_named_to_ours(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("print('theirs was run')")
    done = run(
        tmp_path, "import spacy; nlp = spacy.blank('en'); print(1); nlp.add_pipe('bridging')"
    )
    theirs = tmp_path / name.removesuffix("/__init__.py")
    assert (done.stdout, f"{theirs} hides bridgegraph's own" in done.stderr) == ("1\n", True)
    assert f"{theirs} hides" in run(tmp_path, "from bridgegraph import Graph").stderr
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run([BIN / "resolve", "-h"], capture_output=True, text=True, env=environment)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)


def test_a_pipeline_saved_with_the_released_settings_loads(embedded, tmp_path):
    nlp = spacy.load(pipelines.locate("en_core_web_md"))
    released = {
        "system": "rules",
        "db": embedded,
        "store": False,
        "rules": [],
        "min_confidence": None,
    }
    nlp.add_pipe("bridging", config=released)
    nlp.to_disk(tmp_path / "saved")
    code = f"import spacy; nlp = spacy.load({str(tmp_path / 'saved')!r})\n"
    code += f"print(nlp({HOUSE!r})._.bridging[0].anaphor)"
    assert run(tmp_path, code).stdout == "The roof\n"


DUTCH = """
from dataclasses import replace
from kg.languages.en import LANGUAGE as ENGLISH

LANGUAGE = replace(ENGLISH, code="nl", english_name="Dutch", whole_lemma=str)
"""
RULE = """// language: nl
MATCH (a:Markable), (c:Markable) WHERE a.lemma = 'nl:dak' AND c.lemma = 'nl:huis'
RETURN a AS anaphor, c AS antecedent, 1 AS score
"""
TREE = """1 huis huis NOUN _ _ 0 root _ Entity=(e1-place-1-)

1 dak dak NOUN _ _ 0 root _ Entity=(e2-place-1-)
"""


def test_a_third_language_is_one_folder(tmp_path):
    for name in ("bridgegraph", "cypher", "kg", "resolver"):
        ignored = shutil.ignore_patterns("__pycache__", "weights", "data")
        shutil.copytree(ROOT / name, tmp_path / name, ignore=ignored)
    (tmp_path / "kg/languages/nl").mkdir()
    (tmp_path / "kg/languages/nl/__init__.py").write_text(DUTCH)
    (tmp_path / "dak.cypher").write_text(RULE)
    header = "# global.Entity = eid-etype-head-other\n"
    (tmp_path / "t.conllu").write_text(header + TREE.replace(" ", "\t"))
    arguments = [
        tmp_path / "t.conllu",
        "--lang=nl",
        f"--rules={tmp_path}/dak.cypher",
        f"--db={tmp_path}/s",
    ]
    code = f"from resolver.cli.commands import resolve; resolve({list(map(str, arguments))})"
    assert "t (nl): 1 link" in run(tmp_path, code).stdout
