import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms

from tests.builders import encode, jpeg
from triage.errors import UnreadableImageError
from triage.images.decoding import decode
from triage.images.quality import unusable_because
from worker.examples import draw_lesion

LESION = draw_lesion("bcc")


def difference(data, other=None):
    pixels = [
        decode(each, 64).pixels.astype(int) for each in (data, other or encode(LESION, "PNG"))
    ]
    return np.abs(pixels[0] - pixels[1]).mean()


@pytest.mark.parametrize(
    ("mode", "form"),
    [
        *(("RGB", form) for form in ("JPEG", "WEBP", "TIFF", "BMP", "HEIF")),
        ("RGBA", "PNG"),
        ("CMYK", "JPEG"),
        ("P", "PNG"),
    ],
)
def test_one_picture_decodes_alike_from_every_form(mode, form):
    assert difference(encode(LESION.convert(mode), form)) < 2


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"])
def test_exif_rotation_is_applied_once(form):
    exif = Image.Exif()
    exif[0x0112] = 6
    data = encode(LESION.rotate(90, expand=True), form, exif=exif.tobytes())
    assert difference(data) < 2
    assert decode(data, 64).size == LESION.size


def test_a_very_wide_picture_with_alpha_is_the_same_picture():
    assert difference(encode(LESION.convert("RGBA").resize((5000, 300)), "PNG")) < 2


def test_an_embedded_colour_profile_is_honoured():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")
    bgr = Image.merge("RGB", LESION.split()[::-1])
    assert difference(encode(bgr, "PNG", icc_profile=swapped)) < 1 < difference(encode(bgr, "PNG"))


def test_sixteen_bits_are_rescaled_and_not_clipped():
    image = Image.fromarray(np.full((8, 8), 0x8000, np.uint16))
    assert decode(encode(image, "PNG"), 4).pixels.max() == 128


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "TIFF", "BMP", "HEIF"])
@pytest.mark.parametrize("share", [0.01, 0.5, 0.95])
def test_a_truncated_file_is_never_read_as_whole(form, share):
    data = encode(LESION, form)
    with pytest.raises(UnreadableImageError):
        decode(data[: int(len(data) * share)], 64)


def test_too_many_pixels_are_refused_from_the_header():
    data = bytearray(encode(Image.new("RGB", (1, 1)), "PNG"))
    data[16:24] = struct.pack(">II", 50_000, 50_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(UnreadableImageError, match="120 megapixels"):
        decode(bytes(data), 64)


@given(st.integers(0, 900), st.binary(min_size=1, max_size=8))
def test_a_damaged_file_gives_pixels_or_a_named_problem(offset, noise):
    try:
        outcome = decode(jpeg()[:offset] + noise + jpeg()[offset + len(noise) :], 32).pixels.shape
    except UnreadableImageError:
        outcome = "refused"
    assert outcome in ((32, 32, 3), "refused")


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (LESION.resize((80, 60)), "too small"),
        (Image.new("RGB", (300, 300), "tan"), "blank"),
        (LESION.point(lambda value: value // 12), "too dark"),
        (LESION.point(lambda value: min(255, 240 + value // 12)), "white"),
        (LESION.convert("L"), "no colour"),
    ],
)
def test_a_picture_with_nothing_to_assess_is_turned_away(image, cause):
    assert cause in unusable_because(decode(encode(image, "PNG"), 64))


def test_real_referrals_are_not_turned_away(shared_data):
    paths = list((shared_data / "referrals" / "images").iterdir())
    assert {unusable_because(decode(path.read_bytes(), 256)) for path in paths} == {None}


def test_cameras_files_all_decode(shared_data):
    paths = [p for p in (shared_data / "formats").iterdir() if p.suffix not in (".csv", ".dcm")]
    assert {decode(path.read_bytes(), 32).pixels.shape for path in paths} == {(32, 32, 3)}
