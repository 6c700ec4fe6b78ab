"""Sums a run up from the journal that `glsprites.testing` keeps: on the terminal, and as a page."""

import json
import secrets
import shutil
import tempfile
from collections import Counter
from pathlib import Path

import pytest

from pytest_glsprites import page, references
from pytest_glsprites.page import Entry

_SELECTING_OPTIONS = "keyword", "markexpr", "deselect", "lf", "stepwise", "setuponly"


class Summary:
    """A plugin for the main process. The `journal` folder is made by the first comparison."""

    def __init__(self, config: pytest.Config) -> None:
        self.journal = Path(tempfile.gettempdir(), f"glsprites-{secrets.token_hex(8)}")
        config.add_cleanup(lambda: shutil.rmtree(self.journal, ignore_errors=True))
        self._root, self._start = config.rootpath, config.invocation_params.dir
        self._patterns = config.getini("python_files")
        chosen = config.getoption("glsprites_results")
        self._results = self._start / chosen if chosen else self._root / "glsprites-results"
        self._runs_whole_modules = not (
            any(config.getoption(name, None) for name in _SELECTING_OPTIONS)
            or any("::" in argument for argument in config.args)
        )
        self._modules: set[Path] = set()
        self._unfinished: set[tuple[Path, str]] = set()
        self._failed: set[str] = set()
        self._lines: list[str] = []

    def pytest_deselected(self) -> None:
        self._runs_whole_modules = False

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # The report of a worker that crashed has only an id.
        module = Path(getattr(report, "glsprites_module", self._root / report.fspath))
        self._modules.add(module)
        if not report.passed:
            self._unfinished.add((module, report.nodeid))
        if report.failed:
            self._failed.add(report.nodeid)

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        entries = [Entry(**json.loads(path.read_bytes())) for path in self.journal.glob("*.json")]
        if not entries:
            return
        entries.sort(key=lambda entry: (entry.test, entry.reference))
        accepted = [entry for entry in entries if entry.verdict in ("written", "changed")]
        accepted = [entry for entry in accepted if not self._is_scratch(Path(entry.reference))]
        # A test may expect a comparison to fail.
        failures = [e for e in entries if e.verdict == "failed" and e.test in self._failed]
        for entry in accepted:
            self._list(entry.verdict, Path(entry.reference))
        for reference, times in Counter(entry.reference for entry in accepted).items():
            if times > 1:  # The next run would fail for all but the last of them.
                self._list("given different pictures", Path(reference))
                session.exitstatus = pytest.ExitCode.TESTS_FAILED
        if self._runs_whole_modules and not session.shouldfail and exitstatus in (0, 1):
            used = {Path(entry.reference) for entry in entries}
            for path in references.unused(self._patterns, self._modules, self._unfinished, used):
                self._list("unused", path)
        try:
            page.remove(self._results)
            if failures or accepted:
                self._lines.append(f"pictures: {page.write(self._results, failures + accepted)}")
        except OSError as error:
            self._lines.append(f"the pictures could not be written: {error}")

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        if self._lines:
            terminalreporter.section("glsprites")
        for line in self._lines:
            terminalreporter.line(line, yellow=True)

    def _is_scratch(self, path: Path) -> bool:
        """Say whether a reference is a temporary file outside the suite, as in `tmp_path`."""
        is_temporary = path.is_relative_to(self.journal.parent.resolve())
        suite = {self._root, *(module.parent for module in self._modules)}
        return is_temporary and not any(path.is_relative_to(each.resolve()) for each in suite)

    def _list(self, word: str, path: Path) -> None:
        shown = path.relative_to(self._start) if path.is_relative_to(self._start) else path
        self._lines.append(f"{word}: {shown}")
