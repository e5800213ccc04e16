#!/usr/bin/env python3
"""Reports each relative link in the Markdown files under DIRECTORY whose target is missing, is
outside DIRECTORY, or lacks the heading that the link names.
usage: check-links.py DIRECTORY"""

import re
import sys
from pathlib import Path


def read_prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def get_anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", read_prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def get_links(page: Path) -> list[str]:
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", read_prose(page)))


def is_valid_link(link: str, page: Path, root: Path) -> bool:
    path, _, anchor = link.partition("#")
    target = (page.parent / path).resolve() if path else page
    return (target.is_relative_to(root) and target.exists()
            and (not anchor or anchor in get_anchors(target)))


def main() -> int:
    root = Path(sys.argv[1]).resolve()
    dead_links = [f"{page.relative_to(root)}: dead link {link}"
                  for page in sorted(root.rglob("*.md"))
                  for link in get_links(page)
                  if "://" not in link and not is_valid_link(link, page, root)]
    print(*dead_links, sep="\n")
    return 1 if dead_links else 0


if __name__ == "__main__":
    sys.exit(main())
