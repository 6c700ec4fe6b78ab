"""The pytest plugin, tried by running pytest on small suites."""

import os
import re
import subprocess
import sys
from html.parser import HTMLParser
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest
from PIL import Image

from pytest_glsprites import references

MARKUP = "<script>alert('a/b')</script> & more"

SUITE = f"""
import os
import numpy as np
import pytest
import glsprites as gs
from glsprites.testing import assert_matches

SHADE = int(os.environ.get("SHADE", 100))
opened = []

def grey(level):
    return np.full((4, 6, 3), level, np.uint8)

def test_device(gs_device, gs_snapshot):
    opened.append(gs_device((6, 4)))
    gs.SpriteManager(opened[0]).finish_draw(clear="red")
    gs_snapshot(opened[0])

def teardown_module():
    assert not any(device.is_created for device in opened)

@pytest.mark.parametrize("label", ["plain", {MARKUP!r}])
def test_shade(gs_snapshot, label):
    gs_snapshot(grey(100 if label == "plain" else SHADE))

def test_several(gs_snapshot):
    if os.environ.get("SKIP"):
        pytest.skip()
    gs_snapshot(grey(1))
    gs_snapshot(grey(2))
    gs_snapshot(grey(3), "last", tolerance=1)

def test_without_the_fixture(tmp_path):
    assert_matches(grey(0), tmp_path / "scratch.png", accept=True)
    assert_matches(grey(SHADE), "direct.png")
    with pytest.raises(AssertionError):
        assert_matches(grey(0), "direct.png", accept=False)
"""
FOLDER = Path("references/test_art")
MARKED = FOLDER / references.file_name(f"test_art.py::test_shade[{MARKUP}]")
NAMES = "test_device", "test_shade[plain]", "test_several", "test_several~2", "test_several+last"
REFERENCES = {str(each) for each in (*(FOLDER / f"{n}.png" for n in NAMES), MARKED, "direct.png")}


@pytest.fixture
def run(tmp_path):
    """Give a function that runs pytest in a folder with the suite. It returns the last line's
    counts, and the paths that the summary lists under each word."""
    (tmp_path / "test_art.py").write_text(SUITE)
    (tmp_path / "pytest.ini").touch()
    clean = {k: v for k, v in os.environ.items() if not k.startswith(("PYTEST", "GLSPRITES_A"))}

    def run(*arguments, **variables):
        command = [sys.executable, "-m", "pytest", "-q", "--tb=line", *arguments]
        done = subprocess.run(
            command, cwd=tmp_path, env=clean | variables, capture_output=True, text=True
        )
        assert done.stdout, done.stderr
        listed = {}
        for word, path in re.findall(
            r"^(written|changed|unused|given [a-z ]+): (.*)", done.stdout, re.M
        ):
            listed.setdefault(word, set()).add(path)
        return done.stdout.splitlines()[-1].partition(" in ")[0], listed

    return run


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.tags, self.text, self.pictures = folder, set(), "", []
        self.feed((folder / "glsprites.html").read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "img":
            with Image.open(self.folder / unquote(dict(attributes)["src"])) as image:
                self.pictures.append((dict(attributes)["alt"], np.asarray(image)[0, 0, 0]))

    def handle_data(self, data):
        self.text += data


def test_pytest_finds_it_by_its_entry_point():
    assert "pytest_glsprites" in metadata.entry_points(group="pytest11").names, "install again"


@pytest.mark.parametrize("workers", [(), ("-n", "2")], ids=["alone", "xdist"])
def test_references_are_missing_accepted_passing_failing_and_unused(run, tmp_path, need, workers):
    need(not workers or find_spec("xdist"), "pytest-xdist")
    results = tmp_path / "glsprites-results"
    assert run(*workers) == ("5 failed", {})
    assert not (tmp_path / "references").exists()
    assert [kind for kind, _ in Page(results).pictures] == ["actual"] * 5

    assert run(*workers, "--glsprites-accept") == ("5 passed", {"written": REFERENCES})
    assert run(*workers) == ("5 passed", {})
    assert list(results.iterdir()) == []

    stale = {str(FOLDER / "test_renamed.png"), str(Path("references/test_gone/test_a.png"))}
    for path in *stale, "references/latest/mine.png":
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).touch()
    counts, listed = run(*workers, SHADE="90", SKIP="1")
    assert (counts, listed) == ("2 failed, 2 passed, 1 skipped", {"unused": stale})
    page = Page(results)
    assert page.pictures == [("expected", 100), ("actual", 90), ("difference", 255)] * 2
    assert f"test_shade[{MARKUP}]" in page.text and "script" not in page.tags
    assert len(list((tmp_path / FOLDER).iterdir())) == 7  # No failure lies among the references.


def test_accepting_lists_and_shows_just_what_changed(run, tmp_path):
    run("--glsprites-accept")
    (tmp_path / "out").mkdir()
    (tmp_path / "out/index.html").write_text("mine")
    counts, listed = run("--glsprites-results=out", SHADE="90", GLSPRITES_ACCEPT="1")
    assert (counts, listed) == ("5 passed", {"changed": {str(MARKED), "direct.png"}})
    assert Page(tmp_path / "out").pictures[:2] == [("expected", 100), ("actual", 90)]
    assert (tmp_path / "out/index.html").read_text() == "mine"


def test_two_pictures_never_share_a_reference_unnoticed(run, tmp_path):
    (tmp_path / "test_art.py").write_text(
        "import pathlib, numpy as np\n"
        "def test_two(gs_snapshot):\n"
        "    for level, name in enumerate(['a', 'a.png', *[pathlib.Path('own.png')] * 2]):\n"
        "        gs_snapshot(np.full((1, 1), level, np.uint8), name)\n"
    )
    _, listed = run("--glsprites-accept")
    assert len(listed["written"]) == 3 and listed["given different pictures"] == {"own.png"}


def test_unused_references_are_found_outside_the_root_directory(run, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    arguments = "--rootdir=elsewhere", "test_art.py"
    assert run(*arguments, "--glsprites-accept") == ("5 passed", {"written": REFERENCES})
    (tmp_path / FOLDER / "test_renamed.png").touch()
    _, listed = run(*arguments, SKIP="1")
    assert listed == {"unused": {str(FOLDER / "test_renamed.png")}}


def test_a_part_of_a_run_calls_no_reference_unused(run):
    run("--glsprites-accept")
    assert run("-k", "device") == ("1 passed, 4 deselected", {})
    assert run("test_art.py::test_device") == ("1 passed", {})
    assert run("-x", SHADE="90") == ("1 failed, 2 passed", {})


def test_a_suite_that_does_not_use_it_imports_nothing_heavy_and_writes_nothing(run, tmp_path):
    (tmp_path / "test_art.py").write_text(
        "import sys\n"
        "def test_light():\n"
        "    assert 'pytest_glsprites' in sys.modules\n"
        "    assert not {'numpy', 'moderngl', 'PIL', 'glsprites'} & set(sys.modules)\n"
    )
    assert run() == ("1 passed", {})
    assert not (tmp_path / "glsprites-results").exists()


def test_the_manuals_example_is_accepted_and_then_passes(run, tmp_path):
    manual = (Path(__file__).parents[1] / "docs/testing.md").read_text("utf-8")
    (tmp_path / "test_hud.py").write_text(re.search(r"```python\n(.*?)```", manual, re.S)[1])
    written = {str(Path(each)) for each in re.findall("^written: (.*)", manual, re.M)}
    assert run("test_hud.py", "--glsprites-accept") == ("2 passed", {"written": written})
    assert run("test_hud.py") == ("2 passed", {})


def test_each_picture_has_a_file_of_its_own_on_any_file_system():
    labels = (
        "a",
        "A",
        "a/b",
        "a_b",
        "a:b",
        "a::b",
        "a.b",
        "../a",
        "é",
        "è",
        "a" * 300,
        "a" * 301,
        "a@b",
        "a@c",
    )
    names = [references.file_name(f"test_a.py::test_a[{label}]") for label in labels]
    names += [references.file_name("test_a.py::test_a", label) for label in (*labels, "2", "")]
    names += [references.file_name("test_a.py::test_a", None, number) for number in (1, 2)]
    assert len({name.lower() for name in names}) == len(names)
    assert all(re.fullmatch(r"test_a[\w.+~\[\]-]{4,240}", name, re.ASCII) for name in names)
    assert references.file_name("test_a.py::test_a[1]@group") == "test_a[1].png"
