import pytest

from worker.intake.paths import read_paths
from worker.intake.referrals import Referral, Remark


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def read(*paths):
    items = list(read_paths(paths, paths[0].parent))
    refusals = [item.message for item in items if isinstance(item, Remark) and item.refusal]
    return [item for item in items if isinstance(item, Referral)], refusals


def test_a_folder_gives_a_case_for_each_file_less_the_clutter(tmp_path):
    names = ["a.JPG", "sub/b.png", "scan.pdf", "Thumbs.db", ".DS_Store", "._a.JPG", "readme.txt"]
    write(tmp_path, dict.fromkeys(names, "x"))
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)
    referrals, refusals = read(tmp_path)
    assert ([r.case_id for r in referrals], refusals) == (["a", "scan", "b"], [])


def test_a_manifest_in_a_folder_speaks_for_its_images(tmp_path):
    manifest = "Case ID;Image;Urgent\nA;in\\1.jpg;yes\nA;in/2.jpg;\n"
    write(tmp_path, {"m.csv": manifest, "other.csv": "x,y\n", "in/1.jpg": "", "in/3.jpg": ""})
    (listed, loose), refusals = read(tmp_path)
    assert [a.source for a in listed.attachments] == [tmp_path / "in/1.jpg", tmp_path / "in/2.jpg"]
    assert listed.rows[0]["referrer_urgent"] == "yes"
    assert (loose.case_id, refusals) == ("3", [])


def test_a_row_with_no_case_is_reported_by_line_and_the_rest_are_taken(tmp_path):
    write(tmp_path, {"m.csv": "case_id,image\nA,a.jpg\n\n,b.jpg\nC,\n"})
    referrals, refusals = read(tmp_path / "m.csv")
    assert [referral.case_id for referral in referrals] == ["A", "C"]
    assert refusals == [f"{tmp_path / 'm.csv'}, line 4: it names no case"]


def test_two_patients_under_one_id_are_never_one_referral(tmp_path):
    write(tmp_path, {"m.csv": "case_id,image,patient_id\nA,1.jpg,P\nA,2.jpg,Q\nA,3.jpg,\n"})
    referrals, refusals = read(tmp_path / "m.csv")
    assert [[a.name for a in r.attachments] for r in referrals] == [["1.jpg"], ["2.jpg"]]
    assert "line 4" in refusals[0]


def test_an_unquoted_comma_is_a_problem_on_the_case(tmp_path):
    write(tmp_path, {"m.csv": "case_id,image,note\nA,a.jpg,grows, bleeds\n"})
    assert "slipped" in read(tmp_path / "m.csv")[0][0].problems["row"]


def test_a_bad_path_does_not_stop_the_good_ones(tmp_path):
    write(tmp_path, {"a.jpg": "", "bad.csv": "x,y", "m.xlsx": ""})
    referrals, refusals = read(*(tmp_path / n for n in ("gone.jpg", "bad.csv", "m.xlsx", "a.jpg")))
    assert ([referral.case_id for referral in referrals], len(refusals)) == (["a"], 3)


@pytest.mark.parametrize("mark", ["yes", "X", "1.0", "!"])
def test_a_slipped_row_keeps_its_urgency(tmp_path, mark):
    write(tmp_path, {"m.csv": f"case_id,image,site,referrer_urgent\nA,a.jpg,left,,{mark}\n"})
    assert {"referrer_urgent": "yes"} in read(tmp_path / "m.csv")[0][0].rows


def test_ditto_marks_cannot_lose_a_referral_in_silence(tmp_path):
    write(tmp_path, {"m.csv": 'case_id,image,site\nA,a.jpg,nose\nB,b.jpg,"\nC,c.jpg,"\n'})
    assert "line 3: a quotation mark" in read(tmp_path / "m.csv")[1][0]


@pytest.mark.parametrize("case_id", ["#N/A", "-", "1.23457E+11"])
def test_a_placeholder_id_does_not_merge_lesions(tmp_path, case_id):
    write(tmp_path, {"m.csv": f"case_id,image\n{case_id},a.jpg\n{case_id},b.jpg\n"})
    assert [len(items) for items in read(tmp_path / "m.csv")] == [0, 2]


def test_headings_are_read_as_people_write_them(tmp_path):
    header = "Case No,Image 1,Image 2,Urgent (Y/N),Lesion site,Patient Number"
    write(tmp_path, {"m.csv": f"{header}\nA,1.jpg,2.jpg,Y,nose,P\n"})
    (referral,), _ = read(tmp_path / "m.csv")
    assert [attachment.name for attachment in referral.attachments] == ["1.jpg", "2.jpg"]
    assert referral.rows == [{"referrer_urgent": "Y"}, {"site": "nose"}, {"patient_id": "P"}]


def test_images_beside_a_broken_manifest_wait_for_it(tmp_path):
    write(tmp_path, {"m.csv": "case_id,image,Image\nA,a.jpg,\n", "a.jpg": ""})
    assert [len(items) for items in read(tmp_path)] == [0, 2]
