import csv
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms

from tests.builders import encode, jpeg
from tests.triage.images.forms import FORMS, dicom
from triage.diagnoses import Risk
from triage.errors import UnreadableImageError
from triage.images.decoding import decode, decode_to_fit
from triage.images.drawings import draw_lesion

LESION = draw_lesion("bcc")


def difference(data, other=None):
    pixels = [
        decode(each, 64).pixels.astype(int) for each in (data, other or encode(LESION, "PNG"))
    ]
    return np.abs(pixels[0] - pixels[1]).mean()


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


def test_a_jpeg_that_was_cut_short_and_closed_is_not_read_as_whole():
    with pytest.raises(UnreadableImageError, match="incomplete"):
        decode(jpeg()[: len(jpeg()) // 2] + b"\xff\xd9", 64)


@pytest.mark.parametrize("form", FORMS)
def test_one_picture_decodes_alike_from_every_form(form):
    assert difference(FORMS[form](LESION)) < 2


def test_one_real_lesion_gets_one_assessment_from_every_form(assessor, shared_data):
    with (shared_data / "referrals" / "referrals.csv").open() as file:
        row = next(row for row in csv.DictReader(file) if row["modality"] == "dermoscopic")
    lesion = Image.open(shared_data / "referrals" / row["image"])
    # Reducing the colours makes another picture, which test_robustness.py covers.
    files = [save(lesion) for form, save in FORMS.items() if form != "palette PNG"]
    plain, *others = assessor.assess([[assessor.prepare(data)] for data in files])
    for other in others:
        assert other.bcc_rule == plain.bcc_rule
        for risk in Risk:
            assert other.risk[risk].probability == pytest.approx(
                plain.risk[risk].probability, abs=0.1
            )


@pytest.mark.filterwarnings("ignore:End of file")
@pytest.mark.parametrize("form", [name for name in FORMS if "DICOM" in name])
def test_a_truncated_dicom_file_is_never_read_as_whole(form):
    data = FORMS[form](LESION)
    with pytest.raises(UnreadableImageError):
        decode(data[: len(data) * 9 // 10], 64)


def test_a_dicom_files_size_is_checked_before_its_pixels_are_read():
    with pytest.raises(UnreadableImageError, match="120 megapixels"):
        decode(dicom(LESION, Rows=60_000, Columns=60_000), 64)


def test_a_picture_for_a_person_keeps_its_shape_and_loses_its_metadata():
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "SECRET"
    shown = decode_to_fit(encode(LESION, exif=exif.tobytes(), comment="SECRET"), 300)
    assert shown.size == (225, 300)
    assert b"SECRET" not in encode(shown)


def test_public_test_files_all_decode_and_twins_agree(shared_data):
    paths = [path for path in (shared_data / "formats").iterdir() if path.suffix != ".csv"]
    pixels = {path.name: decode(path.read_bytes(), 50).pixels.astype(int) for path in paths}
    assert {each.shape for each in pixels.values()} == {(50, 50, 3)}
    landscapes = [name for name in pixels if name.startswith("Landscape")]
    bars = [name for name in pixels if name.startswith("SC_") and "odd" not in name]
    for twins in (landscapes, bars):
        assert max(np.abs(pixels[name] - pixels[twins[0]]).mean() for name in twins) < 8
    assert pixels["SC_rgb_rle.dcm"][1, 25].tolist() == [255, 0, 0]
