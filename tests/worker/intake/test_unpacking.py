import io
import struct
import zipfile

import pytest
from PIL import Image

from tests.builders import invoke, jpeg
from tests.triage.images.forms import SEVERAL_PICTURES, pages
from triage.images.decoding import decode
from worker.client import Attachment, Client
from worker.db.cases import load_cases
from worker.intake.paths import read_paths

MANIFEST = "case_id,image,referrer_urgent\nZ-1,nariz-ñ.jpg,yes\nZ-2,in/b.jpg,no\n"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def with_entries(data, offset, value):
    """Overwrites one field in each entry of the ZIP's directory."""
    first, *entries = data.split(b"PK\x01\x02")
    entries = [entry[: offset - 4] + value + entry[offset - 4 + len(value) :] for entry in entries]
    return b"PK\x01\x02".join([first, *entries])


def claiming(size, count):
    return with_entries(
        zipped({f"{n}.jpg": "x" for n in range(count)}), 24, struct.pack("<I", size)
    )


def greys(*levels):
    return [Image.new("RGB", (100, 100), (level,) * 3) for level in levels]


def images_of(client, case_id):
    return client.service.database.read(lambda c: load_cases(c, [case_id]))[case_id].images


@pytest.mark.parametrize("client", ["sqlite"], indirect=True)
@pytest.mark.parametrize("form", SEVERAL_PICTURES)
def test_each_picture_of_a_file_is_an_image_and_the_original_is_kept(client, form):
    data = SEVERAL_PICTURES[form](greys(40, 200))
    outcomes = [client.submit("A", Attachment(data, "clinical", "f")).outcome for _ in range(2)]
    images = images_of(client, "A")
    stored = [client.service.store.get_image(image.digest) for image in images]
    assert outcomes == ["new", "unchanged"]
    assert [(i.name, i.modality) for i in images] == [
        ("f", "clinical"),
        ("f (picture 2)", "clinical"),
    ]
    assert stored[0] == data
    assert [decode(each, 8).pixels.mean() for each in stored] == pytest.approx([40, 200], abs=2)


def test_a_long_file_crowds_out_no_other_and_its_excess_is_named(client):
    long = Attachment(pages("TIFF")(greys(*range(40))), name="long.tif")
    receipt = client.submit("A", [long, Attachment(jpeg(), name="last.jpg")])
    assert [image.name for image in images_of(client, "A")][:2] == ["long.tif", "last.jpg"]
    assert "has not seen" in receipt.problems[0]
    assert not receipt.holds_every_image


def test_a_damaged_page_is_named_and_the_others_count(client):
    data = pages("TIFF")(greys(10, 20, 30))
    receipt = client.submit("A", Attachment(data[:-5000], name="f.tif"))
    assert receipt.problems == ("f.tif (picture 3): the file is damaged or incomplete.",)
    assert sum(bool(image.digest) for image in images_of(client, "A")) == 2


def test_a_zip_that_is_attached_to_a_case_gives_its_images_and_names_the_rest(client):
    files = {"a.jpg": jpeg(), "__MACOSX/._a.jpg": "x", "b.jpg": jpeg("bcc"), "list.csv": MANIFEST}
    client.submit("A", Attachment(zipped(files), name="z.zip"))
    assert [image.name for image in images_of(client, "A")] == ["z.zip/a.jpg", "z.zip/b.jpg"]
    assert "were not read: z.zip/list.csv" in client.case("A")["explanation"]


@pytest.mark.parametrize("is_nested", [False, True])
def test_a_zip_is_submitted_as_its_folder_would_be(tmp_path, is_nested):
    files = {"x/m.csv": MANIFEST, "x/nariz-ñ.jpg": jpeg(), "x\\in\\b.jpg": jpeg(), "../c.jpg": "c"}
    data = zipped({"inner.zip": zipped(files)} if is_nested else files)
    (tmp_path / "sent.zip").write_bytes(data)
    first, second = (invoke("submit", tmp_path / "sent.zip") for _ in range(2))
    assert (first.exit_code, second.stderr) == (0, "3 referrals: 3 unchanged.\n")
    with Client() as client:
        urgency = {entry["case_id"]: entry["referrer_urgent"] for entry in client.worklist()}
    assert urgency == {"Z-1": True, "Z-2": False, "c": False}


def test_a_zips_oversized_file_is_a_problem_from_its_stated_size(tmp_path):
    (tmp_path / "sent.zip").write_bytes(claiming(4_000_000_000, 1))
    result = invoke("submit", tmp_path / "sent.zip")
    assert f"{tmp_path}/sent.zip/0.jpg: 0.jpg: it is over the limit of 100 MB" in result.stderr


BAD_ZIPS = {
    "over 2 GB": lambda: claiming(90_000_000, 30),
    "over 10,000 files": lambda: zipped({str(n): "" for n in range(10_001)}, zipfile.ZIP_STORED),
    "password": lambda: with_entries(zipped({"a.jpg": "x"}), 8, b"\x01"),
    "another method": lambda: zipped({"a.jpg": "x"}, zipfile.ZIP_BZIP2),
    "damaged": lambda: zipped({"a.jpg": jpeg()})[:-30],
}


@pytest.mark.parametrize("cause", BAD_ZIPS)
def test_a_bad_zip_is_refused_with_its_cause_before_anything_is_unpacked(tmp_path, cause):
    (tmp_path / "sent.zip").write_bytes(BAD_ZIPS[cause]())
    (remark,) = read_paths([tmp_path / "sent.zip"], tmp_path)
    assert remark.refusal
    assert cause in remark.message
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["sent.zip"]
    with Client() as client:
        assert cause in client.submit("A", tmp_path / "sent.zip").problems[0]


def test_a_live_photo_is_one_case_but_a_video_alone_is_not_passed_over(tmp_path):
    for name in ("IMG_1.JPG", "IMG_1.MOV", "IMG_1.AAE", "IMG_2.MOV", "IMG_2.AAE"):
        (tmp_path / name).write_text("x")
    items = read_paths([tmp_path], tmp_path)
    assert [item.case_id for item in items if hasattr(item, "case_id")] == ["IMG_1", "IMG_2"]
