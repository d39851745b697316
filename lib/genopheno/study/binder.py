"""Write the README's Binder links, from the one setting of where the repository is."""

import re
import subprocess

from genopheno.study.project import Project, StudyError, write_whole

_BLOCK = re.compile(r"<!-- binder: (\S*) -->.*?<!-- /binder -->", re.DOTALL)
_NAME = r"([A-Za-z0-9][\w-]*/[\w.-]+?)(?:\.git)?/?"


def write_links(project: Project, repository: str | None) -> str:
    """Link each notebook in the repository named, or else the GitHub remote's, and return it."""
    if repository is None:
        git = ["git", "-C", str(project.root), "remote", "--verbose"]
        remotes = subprocess.run(git, capture_output=True, text=True, check=False).stdout
        ours_first = sorted(remotes.splitlines(), key=lambda line: not line.startswith("origin\t"))
        found = re.search(rf"github\.com[:/]{_NAME}\s", "\n".join(ours_first))
    else:
        found = re.fullmatch(rf"(?:https://github\.com/)?{_NAME}", repository)
    if not found:
        raise StudyError("name the repository on GitHub, as in `make binder REPO=owner/name`")
    path = project.root / "README.md"
    readme = path.read_text(encoding="utf-8")
    if not _BLOCK.search(readme):
        raise StudyError(f"{path} lacks the lines <!-- binder: none --> and <!-- /binder -->")
    address = f"https://mybinder.org/v2/gh/{found[1]}/HEAD?labpath=notebooks%2F"
    links = " ·\n".join(f"[{name}]({address}{name}.ipynb)" for name in project.notebooks())
    badge = f"[![Binder](https://mybinder.org/badge_logo.svg)]({address}start.ipynb)"
    block = f"<!-- binder: {found[1]} -->\n{badge}\n\n{links}\n<!-- /binder -->"
    write_whole(path, _BLOCK.sub(lambda _: block, readme).encode())
    return found[1]
