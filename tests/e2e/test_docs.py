"""Runs the manual's snippets, and follows its links.

A block marked `sh` or `c` is run as it stands. One with a second word needs something else: an
outside service, a build of its own, or a test that knows it by that word.
"""
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def snippets(language):
    return [pytest.param(match[1], id=f"{page.stem}-{index}") for page in PAGES for index, match in
            enumerate(re.finditer(rf"^```{language}\n(.*?)^```$", page.read_text(), re.M | re.S))]


def run(un, *command):
    done = subprocess.run(command, cwd=un.cwd, stdin=subprocess.DEVNULL, capture_output=True,
                          env={**un.environment(), "PATH": f"{ROOT / 'build'}:/usr/bin:/bin"},
                          timeout=120)
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize("text", snippets("sh"))
def test_shell_snippet(un, standin, text):
    run(un, "bash", "-e", "-o", "pipefail", "-c", text)
    assert standin.requests


@pytest.mark.parametrize("text", snippets("c"))
def test_c_snippet(un, standin, text):
    un.write("program.c", text)
    run(un, "cc", "-Wall", "-Werror", f"-I{ROOT}/build/include", "program.c",
        ROOT / "build/libun.a")
    run(un, "./a.out")
    assert standin.requests


@pytest.mark.parametrize("text", snippets("sh checkout"))
def test_snippet_for_a_built_checkout(un, standin, text):
    for name in ("boards", "build"):
        (un.cwd / name).symlink_to(ROOT / name)
    un.write("roots.pem", standin.pki.ca_file().read_bytes())
    run(un, "bash", "-e", "-c", text)
    assert (un.cwd / text.split()[-1]).stat().st_size > 0


def test_the_demo():
    command = re.search(r"^demo:.*\n\t(.*)", (ROOT / "mk/test.mk").read_text(), re.M)[1]
    command = command.replace("$(PYTHON)", sys.executable).replace("$(BUILD)", "build")
    assert "6 * 7 = 42" in subprocess.check_output(command, shell=True, cwd=ROOT, text=True)


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_and_make_goals_exist(page):
    text = page.read_text()
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (path, anchor)
    rules = "".join(path.read_text() for path in [ROOT / "Makefile", *ROOT.glob("mk/*.mk")])
    for goal in re.findall(r"(?:^|`)make ([a-z][a-z0-9-]*)(?=[` \n])", text, re.M):
        assert re.search(rf"^([\w -]+ )?{goal}( [\w -]+)?:", rules, re.M), goal
