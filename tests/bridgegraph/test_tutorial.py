"""Each `console` block of the README and the tutorial shows what its commands really print."""

import io
import os
import re
import shlex
import shutil
import tempfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pytest
from support import ROOT, need_encoder

from bridgegraph import Graph, Resolver
from kg.cli import common
from kg.cli.commands import kg
from kg.languages import language
from resolver.cli.commands import resolve

PAGES = ("README.md", "docs/tutorial.md")
STORY = ROOT / "examples/story.txt"
REPORTS = ROOT / "examples/reports"


def printed(command):
    """Output and notices together, as on a terminal. `| head -n N` may follow the command."""
    command, _, count = command.partition(" | head -n ")
    name, *arguments = shlex.split(command)
    screen = io.StringIO()
    with redirect_stdout(screen), redirect_stderr(screen), pytest.raises(SystemExit) as stop:
        common.run({"kg": kg, "resolve": resolve}[name], arguments)
    assert stop.value.code == 0, screen.getvalue()
    lines = screen.getvalue().rstrip().splitlines()
    return [line.rstrip() for line in lines[: int(count) if count else None]]


def with_real_output(page, folder, store):
    def run_block(block):
        commands = re.findall(r"(?m)^\$ (.*)", block[0])
        lines = [line for command in commands for line in (f"$ {command}", *printed(command))]
        return "\n".join(["```console", *lines, "```"])

    # Only the judge's first use on a machine has a notice about preparing it.
    if "$ resolve reports" in (ROOT / page).read_text():
        with Resolver(store, system="hybrid", store=False) as resolver:
            resolver.resolve(STORY.read_text())
    shutil.copy(STORY, folder)
    shutil.copytree(REPORTS, Path(folder, "reports"))
    with chdir(folder), patch.dict(os.environ, KG_DB=str(shutil.copy(store, folder))):
        return re.sub(r"(?s)```console\n.*?```", run_block, (ROOT / page).read_text())


@pytest.mark.usefixtures("cli")  # which puts the logger back as it was
@pytest.mark.parametrize("page", PAGES)
def test_the_page_shows_real_output(page, bundled, tmp_path):
    """`make pins` writes the output anew. Then read the page, as its prose may be wrong too."""
    text = (ROOT / page).read_text()
    assert "```console" in text and STORY.read_text() in text
    if "$ resolve reports" in text:
        need_encoder(language("en").encoders["base"])
        assert all(path.read_text().strip() in text for path in REPORTS.iterdir())
    assert with_real_output(page, tmp_path, bundled) == text


def test_every_link_between_pages_leads_to_a_file_and_a_heading():
    broken = []
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            target = page.parent / file if file else page
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else []
            anchors = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append((page.name, file, anchor))
    assert broken == []


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        with Graph(store := Path(scratch, "bundled.lbug")) as graph:
            graph.load()
        for page in PAGES:
            (ROOT / page).write_text(with_real_output(page, tempfile.mkdtemp(dir=scratch), store))
