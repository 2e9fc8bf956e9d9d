"""Holds the source tree to docs/architecture.md."""

import re
import unittest

from support import ROOT

FOLDER_ROW = re.compile(r"^\| `(\w+)` \|[^|]+\|([^|]*)\|$", re.MULTILINE)
SOURCES = sorted(path for path in (ROOT / "src").rglob("*") if path.suffix in (".c", ".h", ".def"))


def allowed_includes():
    rows = FOLDER_ROW.findall((ROOT / "docs/architecture.md").read_text(encoding="utf-8"))
    return {folder: set(re.findall(r"`(\w+)`", includes)) for folder, includes in rows}


def folder_of(path):
    return path.relative_to(ROOT / "src").parts[0]


class LayoutTest(unittest.TestCase):
    def test_each_folder_may_include_only_those_above_it(self):
        above = set()
        for folder, includes in allowed_includes().items():
            self.assertLessEqual(includes, above, folder)
            above.add(folder)
        self.assertGreaterEqual(above, {folder_of(path) for path in SOURCES})

    def test_files_include_only_what_their_folder_may(self):
        allowed = allowed_includes()
        for path in SOURCES:
            included = set(re.findall(r'^#include "([\w.]+)/', path.read_text(encoding="utf-8"), re.MULTILINE))
            with self.subTest(path.relative_to(ROOT)):
                self.assertEqual(included - allowed[folder_of(path)] - {folder_of(path)}, set())

    def test_files_open_with_their_name_and_job(self):
        unnamed = [path for path in SOURCES if not path.read_text(encoding="utf-8").startswith(f"/* {path.name}: ")]
        self.assertEqual(unnamed, [])
