"""Each folder of tests/cases is a transaction, its ledger, and the real host's answer (docs/exactness.md)."""

import json

from support import ROOT, ProfilerTest

CASES = sorted(file.parent for file in (ROOT / "tests/cases").rglob("expected.json"))


class CasesTest(ProfilerTest):
    def test_each_case_gets_the_real_hosts_answer(self):
        self.assertTrue(CASES)
        for case in CASES:
            with self.subTest(str(case.relative_to(ROOT))):
                expected = json.loads((case / "expected.json").read_text())
                files = ("--tx", case / "tx.b64", "--state", case / "state.json.gz")
                profile = self.profile(*files, status=0 if expected["ok"] else 1)
                self.assertEqual({key: profile[key] for key in expected}, expected)
