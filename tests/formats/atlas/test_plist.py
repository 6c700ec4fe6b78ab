import plistlib

import numpy as np
import pytest
from sheet_files import NAMES, original, plist, restored

from glsprites import AssetError, Sheet

pytestmark = pytest.mark.filterwarnings("error")


def edited(path, edit):
    edit(root := plistlib.loads(path.read_bytes()))
    path.write_bytes(plistlib.dumps(root))
    return path


@pytest.mark.parametrize("form", [plistlib.FMT_XML, plistlib.FMT_BINARY])
@pytest.mark.parametrize("format", range(4))
def test_every_format_gives_the_artists_pictures(tmp_path, format, form):
    sheet = Sheet.load(plist(tmp_path, format, form))
    assert [frame.name for frame in sheet] == NAMES
    for index, frame in enumerate(sheet):
        np.testing.assert_array_equal(restored(frame), original(index))


def test_aliases_follow_the_frames_and_an_anchor_counts_from_the_bottom(tmp_path):
    more = {"aliases": ["stand"], "anchor": "{0.5,0.25}"}
    sheet = Sheet.load(
        edited(plist(tmp_path, 3), lambda root: root["frames"]["walk_0"].update(more))
    )
    assert (sheet[4].name, sheet[4].rect, sheet[4].anchor) == ("stand", sheet[0].rect, (6, 12))


def test_one_bad_frame_is_a_warning_and_a_later_format_an_error(tmp_path):
    path = edited(plist(tmp_path), lambda root: root["frames"]["walk_1"].update(frame="{1}"))
    with pytest.warns(UserWarning, match="frame 'walk_1': 'frame' must be 4 numbers"):
        np.testing.assert_array_equal(restored(Sheet.load(path)[2]), original(2))
    with pytest.raises(AssetError, match="only formats 0 to 3"):
        Sheet.load(edited(path, lambda root: root["metadata"].update(format=4)))


def test_a_binary_list_that_unfolds_without_end_is_refused(tmp_path):
    value = ["x"] * 100
    for _ in range(8):
        value = [value] * 100
    (tmp_path / "a.plist").write_bytes(plistlib.dumps({"frames": value}, fmt=plistlib.FMT_BINARY))
    with pytest.raises(AssetError, match="past the limit"):
        Sheet.load(tmp_path / "a.plist")
