import io
import struct
import zlib

import numpy as np
import pytest
from painter import noise
from PIL import Image

import glsprites as gs


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    file.seek(0)
    return file


def png(width, height, depth, color_type, row, transparency=b""):
    """A PNG of a kind that Pillow cannot write."""
    header = struct.pack(">2I5B", width, height, depth, color_type, 0, 0, 0)
    chunks = [
        b"IHDR" + header,
        b"tRNS" + transparency,
        b"IDAT" + zlib.compress(b"\0" + row),
        b"IEND",
    ]
    framed = (
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
        if chunk != b"tRNS"
    )
    return io.BytesIO(b"\x89PNG\r\n\x1a\n" + b"".join(framed))


@pytest.fixture
def pixels():
    return noise(np.random.default_rng(0), 300, 500, opaque=False)


def test_every_kind_of_source_gives_the_same_private_copy(pixels, tmp_path):
    path = tmp_path / "héros 1.PNG"
    Image.fromarray(pixels).save(path)
    original = pixels.copy()
    with path.open("rb") as file, Image.open(path) as image:
        textures = [gs.Texture(source) for source in (path, str(path), file, image, pixels)]
    pixels[:] = 0
    for texture in textures:
        texture.pixels[:] = 0
        assert texture.size == (300, 500) and (texture.pixels == original).all()


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        (png(2, 1, 16, 0, b"\x80\x80\x01\x01", b"\x01\x01"), [(128, 128, 128, 255), (1, 1, 1, 0)]),
        (png(2, 1, 4, 0, b"\x3f", b"\0\3"), [(51, 51, 51, 0), (255, 255, 255, 255)]),
        (png(2, 1, 2, 0, b"\x60", b"\0\2"), [(85, 85, 85, 255), (170, 170, 170, 0)]),
        (
            png(2, 1, 16, 2, b"\x10\x20" * 3 + b"\x20\x20" * 3, b"\x10\x20" * 3),
            [(16, 16, 16, 0), (32, 32, 32, 255)],
        ),
        (saved(Image.new("F", (1, 1), 0.5), "TIFF"), [(128, 128, 128, 255)]),
        (saved(Image.new("RGBA", (1, 1), (1, 2, 3, 4)), "BMP"), [(1, 2, 3, 4)]),
        (saved(Image.new("RGBA", (1, 1), (1, 2, 3, 0)), "BMP"), [(1, 2, 3, 255)]),
        (saved(Image.new("P", (1, 1), (1, 2, 3)), transparency=0), [(1, 2, 3, 0)]),
    ],
    ids=["grey16", "grey4", "grey2", "rgb16", "float", "bmp32", "bmp32-unused-alpha", "palette"],
)
def test_unusual_depths_and_transparency(file, expected):
    assert (gs.Texture(file).pixels[0] == expected).all()


def test_a_photographs_rotation_is_applied(pixels):
    exif = Image.Exif()
    exif[0x0112] = 6
    assert (
        gs.Texture(saved(Image.fromarray(pixels), exif=exif)).pixels == np.rot90(pixels, -1)
    ).all()


def test_real_images(corpus):
    paths = [*corpus.glob("png/*.png"), *corpus.glob("bmp/*.bmp")]
    assert len(paths) == 7
    for path in paths:
        with Image.open(path) as image:
            expected = np.array(image.convert("RGBA"))
            if path.name == "basn0g16.png":
                expected[..., :3] = np.rint(np.array(image) / 257)[..., None]
        if path.name == "rgba_32bpp.bmp":
            spare = np.frombuffer(path.read_bytes()[-expected.size :], np.uint8)[3::4]
            expected[..., 3] = spare.reshape(expected.shape[:2])[::-1]
            assert expected[..., 3].min() < 255
        assert (gs.Texture(path).pixels == expected).all(), path


def test_the_colour_key_matches_exactly_and_applies_to_writes():
    row = np.array([[(255, 0, 255), (254, 0, 255)]], np.uint8)
    texture = gs.Texture(row, color_key="magenta")
    assert texture.pixels[0, :, 3].tolist() == [0, 255]
    texture.write(row[:, ::-1])
    assert texture.pixels[0, :, 3].tolist() == [255, 0]


@pytest.mark.parametrize("position", [(-1, 0), (3, 0), (0, 3), (0.5, 0)])
def test_a_write_that_does_not_fit_changes_nothing(position):
    texture = gs.Texture(np.zeros((4, 4, 4), np.uint8))
    with pytest.raises(ValueError, match=r"do not fit|whole number"):
        texture.write(np.ones((2, 2, 4), np.uint8), position)
    assert not texture.pixels.any()


@pytest.mark.parametrize(
    ("source", "error", "message"),
    [
        ("missing.png", FileNotFoundError, "missing.png"),
        (np.zeros((4, 4), np.uint8), ValueError, "shape"),
        (np.zeros((0, 4, 4), np.uint8), ValueError, "at least 1"),
        (np.zeros((4, 4, 4)), TypeError, "uint8"),
        (io.BytesIO(b"words"), gs.AssetError, "not an image"),
        (io.StringIO("words"), TypeError, "binary"),
        (png(9000, 9000, 8, 0, b""), gs.AssetError, "limit"),
        (png(90000, 90000, 8, 0, b""), gs.AssetError, "limit"),
        (None, TypeError, "path"),
    ],
)
def test_bad_sources(source, error, message):
    with pytest.raises(error, match=message):
        gs.Texture(source)


@pytest.mark.parametrize("load", [gs.Texture, gs.Sheet.load])
def test_a_truncated_file_is_named(pixels, tmp_path, load):
    path = tmp_path / "cut.png"
    path.write_bytes(saved(Image.fromarray(pixels)).getvalue()[:9000])
    with pytest.raises(gs.AssetError, match=r"cut\.png"):
        load(path)
