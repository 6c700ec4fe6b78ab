import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpus():
    """The folder of real files from other projects, which is not part of the repository."""
    folder = os.environ.get("GLSPRITES_CORPUS")
    if not folder:
        pytest.skip("GLSPRITES_CORPUS does not name a folder of real files")
    return Path(folder)
