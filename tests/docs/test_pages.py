"""Each page is followed from top to bottom in an empty folder, as a reader would."""

import re
import runpy
import shlex
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from commands import cli

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = r"^```(\w*)\n(.*?)^```$"
SHOWN = re.compile(FENCE + r"|`(hopfield-sim\s[^`]+)`", re.S | re.M)
NEEDS_A_CLUSTER = re.compile(r"--cluster|dask_jobqueue")
INSTALLS = re.compile(r"--install-completion")
ONLY_NAMES_A_COMMAND = re.compile(
    r" (SCENARIO|NAME|DIR|FILE|MEMORIES)\b|^hopfield-sim (run|check|attractors|recall|new\S*)$"
)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_commands(script):
    """Other programs, such as `make` and `dask`, install things or start a cluster."""
    for line in script.replace("\\\n", " ").splitlines():
        if line.startswith("pip install -e"):  # What follows needs that package.
            return
        if any(rule.search(line) for rule in (NEEDS_A_CLUSTER, INSTALLS, ONLY_NAMES_A_COMMAND)):
            continue
        match shlex.split(line, comments=True):
            case ["mv", source, target]:
                assert Path(target).is_file()
                Path(source).replace(target)
            case ["hopfield-sim", *arguments, ">", target]:
                Path(target).write_text(succeed(*arguments), "utf-8")
            case ["hopfield-sim", *arguments]:
                succeed(*arguments)


def succeed(*arguments):
    result = cli(*arguments)
    assert result.exit_code == 0, f"{shlex.join(arguments)}\n{result.output}"
    return result.stdout


def take_photos():
    """The reader's own files, which the examples of `recall` name."""
    Path("photos").mkdir()
    pictures = np.random.default_rng(0).random((3, 16, 16)) < 0.5
    for number, picture in enumerate(pictures):
        Image.fromarray(picture).save(f"photos/{number}.png")
    Image.fromarray(pictures[0] ^ np.eye(16, dtype=bool)).save("noisy.png")


@each_page
def test_what_a_page_shows_works(page, new_module):
    take_photos()
    session = vars(new_module("reader"))
    for number, (language, text, command) in enumerate(SHOWN.findall(page.read_text("utf-8"))):
        named = re.match(r"# (\w+\.(?:py|yaml))\n", text)
        file = Path(named[1] if named else f"block{number}.{language}").resolve()
        file.write_text(text, "utf-8")
        if command or language == "sh":
            run_commands(" ".join(command.split()) or text)
        elif named:  # The page's commands use it, or else test_tutorial.py does.
            assert page.name == "tutorial.md" or page.read_text("utf-8").count(file.name) > 1
        elif language in ("python", "py") and not NEEDS_A_CLUSTER.search(text):
            exec(compile(text, file, "exec"), session)
        elif language == "yaml":
            succeed("run", file.name)


def prose(page):
    return re.sub(FENCE, "", page.read_text("utf-8"), flags=re.S | re.M)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_its_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_links_to_every_page():
    assert not [page.name for page in PAGES[1:] if f"(docs/{page.name}" not in prose(PAGES[0])]


def test_the_page_of_components_is_current():
    generator = runpy.run_path(str(ROOT / "docs" / "generate.py"))
    assert generator["PAGE"].read_text("utf-8") == generator["page"](), "run docs/generate.py"
