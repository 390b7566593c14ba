from worker.intake.paths import read_paths
from worker.intake.referrals import Referral, Remark


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def read(*paths):
    items = list(read_paths(paths))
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
