"""The manual's links, paths and menu entries are those of the project as it stands."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = sorted((ROOT / "docs").glob("*.md"))
GUIDES = {"en": sorted((ROOT / "docs/guide").glob("*.md")), "ja": sorted((ROOT / "docs/ja").glob("*.md"))}
PAGES = [*sorted(ROOT.glob("*.md")), *REFERENCE, *GUIDES["en"], *GUIDES["ja"]]
MENUS = "File|Edit|View|Map|Tools|Fight|Players|Campaign|Help"

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def links(page):
    """Each file, with the heading in it or nothing."""
    targets = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in targets]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture(scope="module")
def labels():
    uses = runpy.run_path(str(ROOT / "packaging" / "messages.py"))["uses"](ROOT)
    return {use.text.rstrip("…") for use in uses if use.file.startswith("gui/")}


@each_page
def test_every_link_leads_somewhere(page):
    assert [path.name for path, _anchor in links(page) if not path.is_file()] == []
    assert [anchor for path, anchor in links(page) if anchor and anchor not in anchors(path)] == []


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(REFERENCE) <= {path for path, _anchor in links(ROOT / "README.md")}
    held = {path for path in (ROOT / "docs").rglob("*.*") if path.suffix not in (".py", ".pyc")}
    assert held - {path for page in PAGES for path, _anchor in links(page)} == set()


def test_the_guide_stays_short_and_has_the_same_chapters_in_each_language():
    assert sum(len(page.read_text("utf-8").split()) for page in GUIDES["en"]) <= 10_000
    assert [page.name for page in GUIDES["en"]] == [page.name for page in GUIDES["ja"]]


@each_page
def test_every_path_that_is_named_exists(page):
    named = re.findall(
        r"(?<![\w/])(?:core|gui|assets|packaging|tests)/[\w/.-]*[\w/]", page.read_text("utf-8")
    )
    assert [name for name in named if "NAME" not in name and not (ROOT / name).exists()] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *REFERENCE], ids=lambda page: page.name)
def test_every_menu_entry_that_is_named_exists(page, labels):
    """The guide's entries are looked up in the real menus, by tests/gui/test_guide.py."""
    text = " ".join(prose(page).replace("*", "").split())
    named = re.findall(rf"\b(?:{MENUS}) > (?=(.{{1,50}}))", text)
    assert [rest for rest in named if not any(rest.startswith(label) for label in labels)] == []


def test_the_architecture_names_every_folder():
    rows = re.findall(r"(?m)^\| `.*", prose(ROOT / "docs" / "architecture.md"))
    named = {name.rstrip("/").split("/")[-1] for row in rows for name in re.findall(r"`(.+?)`", row)}
    folders = {path.parent for top in ("core", "gui") for path in (ROOT / top).glob("*/**/__init__.py")}
    assert {folder.name for folder in folders} - named == set()
