import pytest

from glsprites import AssetError
from glsprites.errors import LimitError
from glsprites.formats.faults import skipping


def test_a_bad_item_is_a_warning_at_the_callers_line():
    with pytest.warns(UserWarning, match="^a.json: bad; it is left out$") as caught, skipping():
        raise AssetError("a.json: bad")
    assert caught[0].filename == __file__


@pytest.mark.parametrize("kind", [LimitError, FileNotFoundError])
def test_limits_and_other_errors_are_not_skipped(kind):
    with pytest.raises(kind), skipping():
        raise kind("a.json: too much")
