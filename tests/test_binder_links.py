import subprocess
from pathlib import Path

import nbformat
import pytest
from binder_links import MARKED_BLOCK, format_launch_url, write_links

ROOT = Path(__file__).parents[1]
PAGE = "/HEAD?urlpath=lab%2Ftree%2Fnotebooks%2F04_knn.ipynb"
ON_GITHUB = "https://mybinder.org/v2/gh/OWNER/course"
GENERIC_GIT_URL = "https://mybinder.org/v2/git/https%3A%2F%2Fexample.org%2Fa%2Fb%2Fcourse.git"


@pytest.mark.parametrize(
    ("remote", "link"),
    [
        ("https://github.com/OWNER/course", ON_GITHUB + PAGE),
        ("https://github.com/OWNER/course.git/", ON_GITHUB + PAGE),
        ("git@github.com:OWNER/course.git", ON_GITHUB + PAGE),
        ("https://name:secret@example.org/a/b/course.git", GENERIC_GIT_URL + PAGE),
        ("ssh://git@example.org:2222/a/b/course.git", GENERIC_GIT_URL + PAGE),
        ("", None),
        ("/srv/course.git", None),
        ("file:///srv/course", None),
        (r"C:\course", None),
    ],
)
def test_a_remote_gives_its_link(remote, link):
    assert format_launch_url(remote, "04_knn.ipynb") == link


def test_the_setting_takes_priority_over_the_remote(tmp_path):
    def write_with_address(address):
        (tmp_path / "pyproject.toml").write_text(f'[tool.handout-ml]\naddress = "{address}"')
        write_links(tmp_path)
        return [readme.read_text(), nbformat.read(lesson, 4).cells[0].source]

    readme, lesson = tmp_path / "README.md", tmp_path / "notebooks/04_knn.ipynb"
    readme.write_text("Above\n\n<!-- binder --><!-- /binder -->\n\nBelow\n")
    lesson.parent.mkdir()
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("# 4")]), lesson)
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    assert all("mybinder" not in text for text in write_with_address(""))

    remote = "git@github.com:OWNER/course.git"
    subprocess.run(["git", "remote", "add", "origin", remote], cwd=tmp_path, check=True)
    assert all(ON_GITHUB + PAGE in text for text in write_with_address(""))

    texts = write_with_address("https://example.org/a/b/course")
    assert all(GENERIC_GIT_URL + PAGE in text and text.count("mybinder") == 1 for text in texts)
    assert [MARKED_BLOCK.sub("LINK", text) for text in texts] == [
        "Above\n\nLINK\n\nBelow\n",
        "# 4\n\nLINK",
    ]
    with pytest.raises(SystemExit, match="must start with https://"):
        write_with_address("OWNER/course")


def test_the_readme_and_every_notebook_have_the_markers():
    texts = {p.name: nbformat.read(p, 4).cells[0].source for p in ROOT.glob("notebooks/*.ipynb")}
    texts["README.md"] = (ROOT / "README.md").read_text(encoding="utf-8")
    unmarked = [name for name, text in texts.items() if not MARKED_BLOCK.search(text)]
    assert unmarked == [], "run `make links`"
