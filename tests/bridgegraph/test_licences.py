"""The licences of all that an install brings. `pytest -s` on this file lists them."""

import re
import tomllib
from importlib.metadata import PackageNotFoundError, distribution

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support import ROOT, unavailable

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = {name: needs for name, needs in PROJECT["optional-dependencies"].items() if name != "dev"}
# MPL-2.0 binds only changes to a package's own files.
ALLOWED = {
    *"0BSD Apache-2.0 BSD BSD-2-Clause BSD-3-Clause BSL-1.0 CC0-1.0 CNRI-Python ISC".split(),
    *"BSD-2-Clause-Patent LLVM-exception MIT MIT-0 MIT-CMU MPL-2.0 PSF-2.0 Python-2.0 Zlib".split(),
}
# What packages write that have no SPDX expression.
SPELLINGS = {
    "Apache 2.0": "Apache-2.0",
    "Apache 2.0 License": "Apache-2.0",
    "Apache License, Version 2.0": "Apache-2.0",
    "Apache Software License": "Apache-2.0",
    "BSD License": "BSD",
    # PDFium brings FreeType, ICU, zlib and image libraries, each under permissive terms of its own.
    "BSD-3-Clause, Apache-2.0, dependency licenses": "BSD-3-Clause AND Apache-2.0",
    "ISC License (ISCL)": "ISC",
    "MIT License": "MIT",
    "Mozilla Public License 2.0 (MPL 2.0)": "MPL-2.0",
    "Python Software Foundation License": "PSF-2.0",
    "The MIT License (MIT)": "MIT",
}
# Some builds of PyTorch state nothing. Its LICENSE file is the three-clause BSD licence.
UNSTATED = {"torch": "BSD-3-Clause"}
# PyTorch's builds for GPUs bring these, under NVIDIA's own terms. TERMS.md says so.
CUDA = ("nvidia-", "cuda-")


def licence_of(name):
    metadata = distribution(name).metadata
    if expression := metadata.get("License-Expression"):
        return expression
    classifiers = metadata.get_all("Classifier", [])
    stated = [line.split(" :: ")[-1] for line in classifiers if line.startswith("License :: ")]
    stated = [licence for licence in stated if licence != "OSI Approved"]
    first_line = metadata.get("License", "").strip().partition("\n")[0]
    if first_line and (not stated or "GPL" in first_line):
        stated.append(first_line)
    spelled = " AND ".join(SPELLINGS.get(licence, licence) for licence in stated)
    return spelled or UNSTATED.get(name, "unknown")


def licences(requirements):
    """Of these packages and of all that they require on this platform, by name."""
    waiting = [(Requirement(text), "") for text in requirements]
    visited = set()
    while waiting:
        requirement, asked_by_extra = waiting.pop()
        name = canonicalize_name(requirement.name)
        applies = not requirement.marker or requirement.marker.evaluate({"extra": asked_by_extra})
        if not applies or name.startswith(CUDA):
            continue
        for extra in ("", *requirement.extras):
            if (name, extra) not in visited:
                visited.add((name, extra))
                waiting += [
                    (Requirement(text), extra) for text in distribution(name).requires or ()
                ]
    return {name: licence_of(name) for name, _ in sorted(visited)}


def refused(by_name):
    return {
        name: licence
        for name, licence in by_name.items()
        if not ALLOWED.issuperset(re.split(" AND | OR | WITH ", re.sub("[()]", "", licence)))
    }


@pytest.mark.parametrize("part", ["the core", *EXTRAS])
def test_every_runtime_dependency_has_a_permissive_licence(part):
    try:
        by_name = licences(EXTRAS.get(part, PROJECT["dependencies"]))
    except PackageNotFoundError as error:
        unavailable(f"{error.name} is not installed")
    print(f"\n{part}", *(f"  {name}: {licence}" for name, licence in by_name.items()), sep="\n")
    assert refused(by_name) == {}


def test_the_gpl_is_found_in_a_package_and_behind_one():
    assert {"udapi", "levenshtein"} <= set(refused(licences(["udapi", "germanetpy"])))
    assert len(refused({"a": "unknown", "b": "MIT AND AGPL-3.0-only"})) == 2


def test_no_chardet_under_the_lgpl_can_be_installed():
    [chardet] = [
        Requirement(text) for text in PROJECT["dependencies"] if text.startswith("chardet")
    ]
    assert list(chardet.specifier.filter(["5.2.0", "6.0.0"])) == []
