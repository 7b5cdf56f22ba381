"""The examples in the README and the manual run, and print what they show."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(console|python|qr)(?: title=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)


def run(command, folder):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(command, cwd=folder, env=env, input="", capture_output=True, encoding="utf-8")


def without_confidence(text):
    """It varies in the last digit between processors."""
    return re.sub(r"confidence [\d.]+", "confidence", text)


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name)
def test_examples(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for language, title, body in BLOCK.findall(page.read_text()):
        if language == "qr":
            (tmp_path / (title or "shown.qr")).write_text(body)
            assert run(["qrkit", "check", title or "shown.qr"], tmp_path).returncode == 0, body
        elif language == "python":
            done = run([sys.executable, "-c", body], tmp_path)
            assert done.returncode == 0, done.stderr
            assert done.stdout.splitlines() == re.findall(r"print\(.*  # (.*)", body)
        else:
            for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", body, re.MULTILINE):
                done = run(["bash", "-c", command], tmp_path)
                printed = without_confidence(done.stdout + done.stderr)
                assert done.returncode == 0 or shown, printed
                for line in without_confidence(shown).splitlines():
                    assert line.strip() == "..." or line in printed, printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
