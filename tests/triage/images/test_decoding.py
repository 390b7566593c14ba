import csv
import struct
import zlib
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, PngImagePlugin
from pydicom import uid

from tests.builders import encode, jpeg
from tests.triage.images.forms import FORMS, SEVERAL_PICTURES, codec, dicom, pages
from triage.diagnoses import Risk
from triage.errors import UnreadableImageError
from triage.images.decoding import contents_of, decode, decode_to_fit, extract
from triage.images.drawings import draw_lesion
from triage.images.limits import MAX_PICTURES, over_budget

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


@pytest.mark.parametrize("form", [form for form in FORMS if form != "MPO"])
def test_a_truncated_file_is_never_read_as_whole(form):
    data = FORMS[form](LESION.resize((200, 150)))
    for share in (0.01, 0.5, 0.9):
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


@pytest.mark.parametrize("form", FORMS)
def test_a_damaged_file_of_any_form_gives_pixels_or_a_named_problem(form):
    whole = FORMS[form](LESION.resize((128, 96)))
    generator = np.random.default_rng(0)
    for _ in range(8):
        data = np.frombuffer(whole, np.uint8).copy()
        data[generator.integers(0, min(len(data), 900), 3)] = generator.integers(0, 256, 3)
        with suppress(UnreadableImageError):
            assert decode(data.tobytes(), 32).pixels.shape == (32, 32, 3)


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


JPEG_KINDS = {
    "baseline": {},
    "optimised": {"optimize": True, "subsampling": 0},
    "progressive": {"progressive": True},
    "with restarts": {"restart_marker_rows": 1},
}


@pytest.mark.parametrize("kind", JPEG_KINDS)
@given(st.floats(0.2, 0.995), st.sampled_from([b"", b"\xff\xd9", bytes(30_000)]))
def test_a_jpeg_is_refused_wherever_it_was_cut(kind, share, ending):
    data = encode(LESION.resize((200, 146)), quality=90, **JPEG_KINDS[kind])
    cut = int(len(data) * share)
    if kind == "progressive" and ending == b"\xff\xd9":
        # Its last scan holds only the lowest bit of fine detail.
        cut = min(cut, data.rindex(b"\xff\xda"))
    with pytest.raises(UnreadableImageError, match="incomplete"):
        decode(data[:cut] + ending, 64)


@pytest.mark.parametrize("kind", JPEG_KINDS)
@pytest.mark.parametrize(
    "ending", [b"", b"\xff", b"a trailer \xff\xc4\xff\xff", b"\xff\xd9" + bytes(500)]
)
def test_a_jpeg_with_every_pixel_is_read_however_it_ends(kind, ending):
    data = encode(LESION, **JPEG_KINDS[kind])
    assert difference(data[:-2] + ending, data) == 0


def test_a_jpeg_that_really_ends_in_grey_is_read():
    framed = Image.new("RGB", (700, 600), (128, 128, 128))
    framed.paste(LESION)
    with_fill = encode(framed, quality=95)[:-2] + b"\xff\xff\xd9"
    assert difference(with_fill, encode(framed, "PNG")) < 2


def unmarked_jpeg(image, **options):
    """With no JFIF segment to say that it is YCbCr."""
    data = encode(image, quality=95, **options)
    return data[:2] + data[20:]


def unmarked_rgb_jpeg(image):
    return unmarked_jpeg(Image.merge("YCbCr", image.split()), subsampling=0)


@pytest.mark.parametrize("label", ["RGB", "YBR_FULL", "YBR_FULL_422"])
@pytest.mark.parametrize(
    "compress",
    [
        lambda image: encode(image, quality=95),
        lambda image: encode(image, quality=95, keep_rgb=True),
        unmarked_jpeg,
        lambda image: unmarked_jpeg(image, subsampling=0),
        unmarked_rgb_jpeg,
        codec("jpeg2k", codecformat="j2k"),
        codec("jpegls"),
        codec("jpegxl", lossless=True, effort=1),
    ],
)
def test_a_dicom_files_stream_outranks_its_label_planes_and_transfer_syntax(label, compress):
    wrong = {"PhotometricInterpretation": label, "PlanarConfiguration": 1}
    assert difference(dicom(LESION, "RGB", uid.JPEGBaseline8Bit, compress, **wrong)) < 2


def test_real_lesions_keep_their_colours_under_the_right_label_and_the_wrong_one(shared_data):
    for path in sorted((shared_data / "referrals" / "images").iterdir())[::3]:
        lesion = decode_to_fit(path.read_bytes(), 128)
        for colours in ("RGB", "YBR_FULL"):
            for label in ("RGB", "YBR_FULL"):
                data = dicom(lesion, colours, PhotometricInterpretation=label)
                assert difference(data, encode(lesion, "PNG")) < 2, (path.name, colours, label)


@pytest.mark.parametrize("form", [name for name in FORMS if "J" in name and "DICOM with" in name])
def test_a_stream_of_another_size_than_its_dicom_header_says_is_a_problem(form):
    with pytest.raises(UnreadableImageError, match="header says 30 x 20"):
        decode(FORMS[form](LESION, Columns=30, Rows=20), 64)


@pytest.mark.parametrize("name", ["jpeg8", "jpegls", "jpeg2k", "htj2k", "jpegxl"])
def test_a_stream_that_was_cut_short_inside_a_whole_dicom_file_is_refused(name):
    whole = codec(name, **({"lossless": True} if name == "jpeg8" else {}))(LESION)
    cut = whole[: len(whole) * 2 // 3] + b"\xff\xd9"
    with pytest.raises(UnreadableImageError):
        decode(dicom(LESION, syntax=uid.JPEGBaseline8Bit, compress=lambda _: cut), 64)


def test_a_deflated_dicom_file_is_not_unpacked_past_the_limit(monkeypatch):
    from triage.images import dicom_files

    monkeypatch.setattr(dicom_files, "MAX_INFLATED_BYTES", 100_000)
    with pytest.raises(UnreadableImageError, match="unpacks to over"):
        dicom_files.read_dicom(FORMS["deflated DICOM"](LESION))


def in_space(name):
    """The lesion's values in a wider colour space, by colour-science's own definition of it."""
    import colour

    values = colour.RGB_to_RGB(
        np.asarray(LESION) / 255,
        "sRGB",
        name,
        "Bradford",
        apply_cctf_decoding=True,
        apply_cctf_encoding=True,
    )
    return Image.fromarray(np.rint(values.clip(0, 1) * 255).astype(np.uint8))


def png_in_p3(image):
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"cICP", bytes([12, 13, 0, 1]))
    return encode(image, "PNG", pnginfo=chunks)


def jpeg_in_adobe_rgb(image):
    exif = Image.Exif()
    exif[0x8769] = {0xA001: 0xFFFF, 0xA005: {1: "R03"}}
    return encode(image, quality=98, subsampling=0, exif=exif.tobytes())


def heic_in_p3(image):
    nclx = {"color_primaries": 12, "transfer_characteristics": 13, "matrix_coefficients": 6}
    return encode(image, "HEIF", quality=95, save_nclx_profile=True, **nclx)


@pytest.mark.parametrize(
    ("space", "save"),
    [
        ("Display P3", png_in_p3),
        ("Display P3", heic_in_p3),
        ("Display P3", codec("avif", level=95, speed=10, primaries=12, transfer=13)),
        ("Display P3", lambda image: dicom(image, ColorSpace="DISPLAYP3")),
        ("Adobe RGB (1998)", lambda image: dicom(image, ColorSpace="ADOBERGB")),
        ("ROMM RGB", lambda image: dicom(image, ColorSpace="ROMMRGB")),
        ("Adobe RGB (1998)", jpeg_in_adobe_rgb),
        (
            "Adobe RGB (1998)",
            lambda image: dicom(image, "RGB", uid.JPEGBaseline8Bit, jpeg_in_adobe_rgb),
        ),
    ],
)
def test_a_colour_space_that_is_only_named_is_converted(space, save):
    wide = in_space(space)
    assert difference(save(wide)) < 1.2 < difference(encode(wide, "PNG"))


@pytest.mark.parametrize("form", ["JPEG", "PNG", "TIFF"])
def test_a_profile_that_is_useless_or_huge_does_not_cost_the_picture(form):
    lab = ImageCms.ImageCmsProfile(ImageCms.createProfile("LAB")).tobytes()
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for profile in (lab, b"nonsense", srgb + bytes(2_000_000)):
        assert difference(encode(LESION, form, icc_profile=profile)) < 2


@pytest.mark.parametrize("form", SEVERAL_PICTURES)
def test_every_picture_of_a_file_can_be_had(form):
    lesions = [draw_lesion(kind).resize((200, 150)) for kind in ("mole", "bcc", "irregular")]
    data = SEVERAL_PICTURES[form](lesions)
    assert contents_of(data) == ([(200, 150)] * 3, None)
    files = [data, extract(data, 1), extract(data, 2)]
    for file, lesion in zip(files, lesions, strict=True):
        assert difference(file, encode(lesion, "PNG")) < 2


def test_pictures_past_the_limit_are_named_and_not_listed():
    contents = contents_of(pages("TIFF")([Image.new("RGB", (4, 4))] * 100))
    assert len(contents.sizes) == MAX_PICTURES
    assert "up to 32 pictures" in contents.problem


def test_a_preview_is_not_a_picture_even_when_it_comes_first():
    preview, whole = LESION.resize((40, 30)), LESION.copy()
    whole.encoderinfo = {"tiffinfo": {254: 0}}
    data = encode(preview, "TIFF", tiffinfo={254: 1}, save_all=True, append_images=[whole])
    assert contents_of(data).sizes == [LESION.size]
    assert difference(data) == 0


def test_a_gain_map_is_not_a_picture_but_the_other_half_of_a_stereo_pair_is(shared_data):
    names = ("apple_gainmap_old.jpg", "arrow.heic", "frozenpond.mpo")
    contents = [contents_of((shared_data / "formats" / name).read_bytes()) for name in names]
    assert [(len(sizes), problem) for sizes, problem in contents] == [
        (1, None),
        (1, None),
        (2, None),
    ]


def test_a_pdf_gives_a_repeated_picture_once_and_says_when_it_has_none():
    assert len(contents_of(pages("PDF")([LESION, LESION])).sizes) == 1
    with pytest.raises(UnreadableImageError, match="no photograph"):
        decode(encode(Image.new("RGB", (20, 20)), "PDF"), 64)


@pytest.mark.parametrize("mode", ["P", "CMYK"])
def test_a_pdfs_picture_is_read_in_other_colour_spaces_too(mode):
    image = LESION.quantize(256) if mode == "P" else LESION.convert(mode)
    assert difference(encode(image, "PDF")) < (2 if mode == "P" else 25)


def test_a_strip_is_refused_from_its_header():
    data = bytearray(encode(Image.new("RGB", (1, 1)), "PNG"))
    data[16:24] = struct.pack(">II", 1, 120_000_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(UnreadableImageError, match="on a side"):
        decode(bytes(data), 64)


def test_the_largest_pictures_are_those_that_a_case_has_no_room_for():
    assert over_budget([120_000_000] * 6 + [1_000_000]) == {4, 5}
    assert over_budget([12_000_000] * 32) == set()


def test_files_that_were_once_misread_are_read_or_refused(shared_data):
    files = {path.name: path.read_bytes() for path in (shared_data / "faults" / "files").iterdir()}
    for name in ("cut_jpeg.dcm", "wrong_size_jpegls.dcm", "two_referrals.zip"):
        with pytest.raises(UnreadableImageError):
            decode(files.pop(name), 64)
    for name, data in files.items():
        red, green, blue = decode(data, 64).pixels.mean((0, 1))
        assert red > max(green, blue), name
    assert difference(files["melanoma_label_rgb.dcm"], files["melanoma_plain.jpg"]) == 0
