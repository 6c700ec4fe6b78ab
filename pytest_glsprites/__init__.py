"""glsprites' pytest plugin: its options and fixtures. docs/testing.md is its manual.

pytest loads this for every suite in an environment, so glsprites itself, and with it numpy and
OpenGL, is imported only inside the fixtures.
"""

import os
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from pytest_glsprites import references
from pytest_glsprites.summary import Summary

if TYPE_CHECKING:
    from glsprites import Device


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("glsprites", "render tests with glsprites")
    group.addoption(
        "--glsprites-accept",
        action="store_true",
        help="write missing references, and replace those that differ",
    )
    group.addoption(
        "--glsprites-results",
        metavar="DIR",
        help="where failures go, with a page that shows them (default: glsprites-results)",
    )


def pytest_configure(config: pytest.Config) -> None:
    if hasattr(config, "workerinput"):  # An xdist worker has its controller's environment.
        return
    summary, environment = Summary(config), pytest.MonkeyPatch()
    config.pluginmanager.register(summary)
    config.add_cleanup(environment.undo)
    environment.setenv("GLSPRITES_JOURNAL", str(summary.journal))
    if config.getoption("glsprites_accept"):
        environment.setenv("GLSPRITES_ACCEPT", "1")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    """Have each report name its module, which a test's id does only under the root directory."""
    outcome = yield
    outcome.get_result().glsprites_module = str(item.path)


@pytest.fixture
def gs_device() -> Iterator[Callable[..., "Device"]]:
    """Give `gs_device(size)`, which opens a headless device. Each is closed after the test."""
    from glsprites import Device

    with ExitStack() as devices:
        yield lambda size, **options: devices.enter_context(Device.headless(size, **options))


@pytest.fixture
def gs_snapshot(request: pytest.FixtureRequest) -> Callable[..., None]:
    """Give `gs_snapshot(picture, name=None, **options)`, which compares with the test's reference.

    `picture` is pixels or a device. `name` tells a test's pictures apart; a `Path` there is the
    reference itself. The options are those of `glsprites.testing.assert_matches`.
    """
    from glsprites import Device, testing

    uses: Counter[str | None] = Counter()

    def snapshot(picture: Any, name: str | os.PathLike[str] | None = None, **options: Any) -> None:
        __tracebackhide__ = True
        if isinstance(name, os.PathLike):
            path = Path(name)
        elif name is None or isinstance(name, str):
            name = name and name.removesuffix(".png")
            uses[name] += 1
            file_name = references.file_name(request.node.nodeid, name, uses[name])
            path = references.folder_of(request.path) / file_name
        else:
            raise TypeError(f"name must be a string or a Path, not {name!r}")
        pixels = picture.read() if isinstance(picture, Device) else picture
        if mismatch := testing.check(pixels, path, **options):
            raise AssertionError(
                f"{path}: {mismatch.problem}. "
                "If the new picture is right, run again with --glsprites-accept."
            )

    return snapshot
