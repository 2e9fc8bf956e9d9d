"""The examples of the README and the manual print what they show. manual.py says how they are written."""

from manual import PAGES, matches, refreshed, run_page
from support import ProfilerTest, slow


class ManualTest(ProfilerTest):
    @slow
    def test_examples_print_what_the_manual_shows(self):
        for page in PAGES:
            for example, run in run_page(page, self.folder / str(PAGES.index(page))):
                with self.subTest(f"{page.name}:{example.line}"):
                    self.assertTrue(matches(example.output, run.stdout), f"`{example.command}` printed:\n{run.stdout}")
                    self.assertEqual(run.returncode, example.status, run.stdout)

    def test_only_dots_stand_for_other_output(self):
        self.assertTrue(matches("a\n...\nd ... f\n", "a\nb\nc\nd e f\n"))
        self.assertTrue(matches("a\n...\n", "a\n"))
        self.assertFalse(matches("a\n", "a\nb\n"))
        self.assertFalse(matches("a...c\n", "a\nc\n"))
        self.assertFalse(matches("", "a\n"))

    def test_a_refresh_changes_figures_and_nothing_else(self):
        self.assertEqual(
            refreshed("...\nfee   900  9.0% a...\n", "x\nfee 1,200 12.0% abc\n"), "...\nfee 1,200 12.0% a...\n"
        )
        self.assertIsNone(refreshed("fee 900\n", "rent 900\n"))
