import io
import struct
import zlib

import numpy as np
import pytest
from pagesight.errors import InvalidInput, TooLarge
from pagesight.imaging import intake
from pagesight.imaging.intake import probe_image, read_image
from PIL import Image, ImageCms, ImageOps

WHITE, RED = (255, 255, 255), (200, 30, 30)


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def raw_png(width, height, depth, colour_type, row=b"", **chunks):
    """A PNG written by hand, for the forms that Pillow reads but does not write."""
    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, 0)
    parts = {"IHDR": header, **chunks, "IDAT": zlib.compress(b"\0" + row), "IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name.encode() + data + struct.pack(">I", zlib.crc32(name.encode() + data))
        for name, data in parts.items()
    )


def first_row(data, **options):
    return [tuple(pixel) for pixel in np.asarray(read_image(data, **options).image)[0].tolist()]


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "GIF", "AVIF"])
def test_every_format_is_read_by_content(kind):
    picture = read_image(saved(Image.new("RGB", (40, 24), RED), kind))
    assert (picture.width, picture.height, picture.media_type) == (40, 24, f"image/{kind.lower()}")
    assert picture.image.getpixel((20, 12)) == pytest.approx(RED, abs=4)


def test_alpha_goes_on_white():
    image = Image.fromarray(np.array([[[0, 0, 0, 0], [0, 0, 0, 128], [*RED, 255]]], np.uint8))
    assert first_row(saved(image)) == [WHITE, (127, 127, 127), RED]
    assert first_row(saved(image), keep_alpha=True)[1:] == [(0, 0, 0, 128), (*RED, 255)]


@pytest.mark.parametrize(
    ("data", "opaque"),
    [
        (raw_png(2, 1, 8, 3, bytes([0, 1]), PLTE=bytes([0, 0, 0, *RED]), tRNS=b"\0"), RED),
        (raw_png(2, 1, 8, 2, bytes([1, 2, 3, *RED]), tRNS=struct.pack(">3H", 1, 2, 3)), RED),
        (raw_png(2, 1, 16, 2, bytes([1, 1, 2, 2, 3, 3, 200, 0, 30, 0, 30, 0]), tRNS=bytes([1, 1, 2, 2, 3, 3])), RED),
        (raw_png(2, 1, 8, 0, bytes([7, 90]), tRNS=b"\0\7"), (90,) * 3),
        (raw_png(2, 1, 4, 0, bytes([0x35]), tRNS=b"\0\3"), (85,) * 3),
        (raw_png(2, 1, 2, 0, bytes([0b01100000]), tRNS=b"\0\1"), (170,) * 3),
        (raw_png(2, 1, 16, 0, struct.pack(">2H", 1000, 0x8000), tRNS=struct.pack(">H", 1000)), (128,) * 3),
        (raw_png(2, 1, 8, 4, bytes([0, 0, 90, 255])), (90,) * 3),
    ],
    ids=["palette", "rgb", "rgb16", "grey", "grey4", "grey2", "grey16", "grey-alpha"],
)
def test_palette_and_colour_key_transparency_go_on_white(data, opaque):
    assert first_row(data) == [WHITE, opaque]


def test_sixteen_bit_grey_keeps_its_tones():
    data = raw_png(3, 1, 16, 0, struct.pack(">3H", 0, 0x4000, 0xFFFF))
    assert first_row(data) == [(0, 0, 0), (64, 64, 64), WHITE]


def test_cmyk_looks_like_its_ink():
    cyan = saved(Image.new("CMYK", (8, 8), (255, 0, 0, 0)), "JPEG")
    assert first_row(cyan)[0] == pytest.approx((0, 255, 255), abs=3)


def test_an_embedded_profile_is_applied_and_a_broken_one_ignored():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    renamed = srgb.replace("sRGB".encode("utf-16-be"), "Swap".encode("utf-16-be"))
    red_is_green = renamed.replace(b"rXYZ", b"____").replace(b"gXYZ", b"rXYZ").replace(b"____", b"gXYZ")
    image = Image.new("RGB", (2, 2), (255, 0, 0))
    assert first_row(saved(image, icc_profile=red_is_green))[0] == pytest.approx((0, 255, 0), abs=2)
    assert first_row(saved(image, icc_profile=b"nonsense"))[0] == (255, 0, 0)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "AVIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_rotation_is_applied(kind, orientation):
    image = Image.new("RGB", (48, 32), "white")
    image.paste(RED, (0, 0, 16, 16))
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = saved(image, kind, exif=exif)
    expected, picture = ImageOps.exif_transpose(Image.open(io.BytesIO(data))), read_image(data)
    assert (picture.width, picture.height) == ((32, 48) if orientation > 4 else (48, 32))
    assert np.array_equal(picture.image, expected.convert("RGB"))


def test_an_animation_gives_its_first_frame():
    frames = [Image.new("RGB", (4, 4), colour) for colour in (RED, "blue")]
    assert first_row(saved(frames[0], "GIF", save_all=True, append_images=frames[1:]))[0] == RED


def test_reading_in_bands_leaves_no_trace(monkeypatch):
    data = saved(Image.fromarray(np.random.default_rng(0).integers(0, 256, (101, 50, 4), np.uint8)))
    whole = read_image(data, max_width=20)
    monkeypatch.setattr(intake, "BAND_PIXELS", 400)
    assert (whole.width, whole.height, whole.image.size) == (50, 101, (17, 34))
    assert np.array_equal(read_image(data, max_width=20).image, whole.image)


@pytest.mark.parametrize("size", [(11_000, 11_000), (60_000, 60_000)])
@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_too_many_pixels_are_refused_from_the_header(size):
    with pytest.raises(TooLarge, match="120 megapixels"):
        read_image(raw_png(*size, 8, 2))


@pytest.mark.filterwarnings("error")
def test_an_image_within_the_limit_passes_the_header_check():
    assert probe_image(raw_png(10_000, 12_000, 8, 2)).height == 12_000


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "is not a PNG"),
        (saved(Image.new("RGB", (4, 4)), "TIFF"), "is not a PNG"),
        (saved(Image.effect_mandelbrot((64, 64), (-2, -1, 1, 1), 50))[:300], "cut short"),
    ],
    ids=["empty", "svg", "tiff", "truncated"],
)
def test_an_unreadable_file_names_its_cause(data, cause):
    with pytest.raises(InvalidInput, match=cause) as caught:
        read_image(data, field="shot")
    assert (caught.value.code, caught.value.field) == ("unreadable_image", "shot")


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "GIF", "AVIF"])
@pytest.mark.filterwarnings("ignore")
def test_a_damaged_file_is_read_or_refused_but_never_crashes(kind):
    rng = np.random.default_rng(0)
    clean = np.frombuffer(saved(Image.fromarray(rng.integers(0, 256, (12, 12, 3), np.uint8)), kind), np.uint8)
    refused = 0
    for _ in range(60):
        data = clean.copy()
        data[rng.integers(0, len(data), 3)] = rng.integers(0, 256, 3)
        try:
            assert (
                read_image(data[: rng.choice([len(data), len(data) // 2])].tobytes(), max_pixels=10**6).image.mode
                == "RGB"
            )
        except (InvalidInput, TooLarge):
            refused += 1
    assert refused
