import json

import pytest
import xlsxwriter

from tests.builders import assess, findings, invoke
from worker.client import Client
from worker.intake.paths import read_paths
from worker.intake.referrals import Referral, Remark


def read(folder, table=None, images=("a.jpg",), name="m.csv"):
    if table:
        (folder / name).write_text(table)
    for image in images:
        (folder / image).parent.mkdir(exist_ok=True)
        (folder / image).write_text(image)
    items = list(read_paths([folder], folder))
    refusals = [item.message for item in items if isinstance(item, Remark) and item.refusal]
    return [item for item in items if isinstance(item, Referral)], refusals


def fields(referral):
    return {name: text for row in referral.rows for name, text in row.items()}


@pytest.mark.parametrize(
    "header",
    [
        "Referral ID;Photo;Age (years);Body part;Urgent?",
        "Ref;Picture taken by GP;Patient age;Location;Priority",
        "Nº de caso;Imagen;Edad;Localización;Urgente (S/N)",
        "Número do caso;Ficheiro;Idade;Local da lesão;Prioridade",
        "N° de dossier;Nom du fichier;Âge;Siège de la lésion;Urgence",
        "Fall-Nr.;Bilddatei;Alter;Koerperstelle;Dringlichkeit",
        "ID caso;Immagine;Età;Sede;Urgenza",
    ],
)
def test_usual_headings_are_read_in_each_language(tmp_path, header):
    (referral,), refusals = read(tmp_path, f"Photos\n\n{header}\nR-7;a.jpg;71;nose;yes\n")
    assert (referral.case_id, referral.attachments[0].source) == ("R-7", tmp_path / "a.jpg")
    assert fields(referral) == {"age": "71", "site": "nose", "referrer_urgent": "yes"}
    assert (refusals, referral.other_fields) == ([], {})


def test_a_loose_heading_gives_way_to_a_better_one(tmp_path):
    table = "ID,case_id,Photo,image,Location,site\n55,A,yes,a.jpg,Eye clinic,back\n"
    (referral,), _ = read(tmp_path, table)
    assert (referral.case_id, len(referral.attachments)) == ("A", 1)
    assert fields(referral) == {"site": "back"}
    assert referral.other_fields == {"id": "55", "photo": "yes", "location": "Eye clinic"}


@pytest.mark.parametrize("column", ["No,1,2", "Code,D1,D1", "Referral,2WW,2WW", "Lesion ID,1,1"])
def test_what_only_looks_like_a_case_id_does_not_join_lesions(tmp_path, column):
    heading, first, second = column.split(",")
    table = f"{heading},File,Urgent\n{first},a.jpg,yes\n{second},b.jpg,no\n"
    referrals, _ = read(tmp_path, table, ["a.jpg", "b.jpg"])
    assert [(each.case_id, each.named_after_file) for each in referrals] == [
        ("a", True),
        ("b", True),
    ]
    assert fields(referrals[0]) == {"referrer_urgent": "yes"}


@pytest.mark.parametrize("table", ["Foo,Bar\na.jpg,urgent\n", "a,71,nose\n"])
def test_a_table_that_names_the_folders_images_is_never_passed_over(tmp_path, table):
    referrals, refusals = read(tmp_path, table)
    assert (referrals, len(refusals)) == ([], 2)


def test_images_may_be_named_by_their_case_ids_or_several_to_a_cell(tmp_path):
    (tmp_path / "n.csv").write_text("case_id,image\nB,b.jpg; c.jpg\n")
    referrals, _ = read(tmp_path, "Case,Urgent\nR-1,yes\n", ["R-1.JPG", "b.jpg", "c.jpg"])
    files = {each.case_id: [a.source.name for a in each.attachments] for each in referrals}
    assert files == {"R-1": ["R-1.JPG"], "B": ["b.jpg", "c.jpg"]}


def test_other_tables_beside_a_manifest_do_not_repeat_or_hold_up_its_cases(tmp_path):
    (tmp_path / "checksums.csv").write_text("file,md5\na.jpg,1f\n")
    (tmp_path / "list.csv").write_text("a.jpg\n")
    (tmp_path / "~$m.xlsx").write_text("lock")
    referrals, refusals = read(tmp_path, "case_id\timage\nA\ta.jpg\n", name="m.txt")
    assert ([each.case_id for each in referrals], refusals) == (["A"], [])


def test_a_missing_image_is_not_taken_from_another_weeks_folder(tmp_path):
    referrals, _ = read(tmp_path, "case_id,image\nA,a.jpg\n", ["last week/a.jpg"])
    assert referrals[0].attachments[0].source == tmp_path / "a.jpg"


@pytest.mark.parametrize("row", ["Total,,", "TOTAL:,1,71", ",Summe,71", "Total de casos: 1,,"])
def test_a_total_is_not_a_case(tmp_path, row):
    referrals, refusals = read(tmp_path, f"case_id,image,age\nTotal 5,a.jpg,71\n{row}\n")
    assert ([each.case_id for each in referrals], refusals) == (["Total 5"], [])


@pytest.mark.parametrize(
    ("heading", "other", "sex"),
    [("Sexo", "H", "female"), ("Sexo", "F", "M"), ("Sexo", "M", None), ("Sex", "M", "M")],
)
def test_m_is_a_woman_where_h_is_a_man(tmp_path, heading, other, sex):
    (referral, _), _ = read(tmp_path, f"caso,imagen,{heading}\nA,a.jpg,M\nB,a.jpg,{other}\n")
    assert (fields(referral).get("sex"), "sex" in referral.problems) == (sex, sex is None)


def test_a_data_sets_diagnosis_is_not_a_referrers_suspicion(tmp_path):
    header = "isic_id,diagnosis,anatom_site_1,anatom_site_2,lesion_id"
    table = f"{header}\nISIC_1,melanoma,Head and neck,Nose,IL_1\nISIC_2,melanoma,,,IL_1\n"
    (referral,), _ = read(tmp_path, table, ["images/ISIC_1.jpg", "images/ISIC_2.jpg"])
    assert (referral.case_id, fields(referral)) == ("IL_1", {"site": "Head and neck, Nose"})


def test_every_visible_sheet_of_a_workbook_is_read(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "m.xlsx") as book:
        for name in ("1001", "1002", "1003"):
            sheet = book.add_worksheet(f"Week {name}")
            sheet.write_row(0, 0, ["Case", "Photo"])
            sheet.write_row(1, 0, [int(name), "a.jpg"])
        sheet.hide()
    referrals, _ = read(tmp_path)
    assert [each.case_id for each in referrals] == ["1001", "1002"]
    assert referrals[1].origin.endswith("m.xlsx, sheet Week 1002, line 2")


def test_urgencies_on_a_sheet_without_images_are_an_error_and_the_cases_go_in(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "m.xlsx") as book:
        for heading, cell in (("Photo", "a.jpg"), ("Priority", "2WW")):
            sheet = book.add_worksheet(heading)
            sheet.write_row(0, 0, ["Case", heading])
            sheet.write_row(1, 0, ["R-7", cell])
    (referral,), (refusal,) = read(tmp_path)
    assert referral.case_id == "R-7"
    assert "sheet Priority gives cases' urgency" in refusal


@pytest.mark.parametrize("column", ["note", "site", "age", "whatever", "image2", "referred_at"])
def test_an_enormous_cell_is_its_own_rows_problem(tmp_path, column):
    table = f"case_id,image,{column}\nA,a.jpg,{'1a ' * 1_000_000}\nB,a.jpg,\n"
    referrals, refusals = read(tmp_path, table)
    with Client() as client:
        receipts = list(client.submit_many(referrals))
    assert ([bool(each.problems) for each in receipts], refusals) == ([True, False], [])


def test_a_hospital_maps_its_own_headings_and_values_once(tmp_path):
    read(tmp_path, "Nr;Scan;Triage;Sx;Name\nK1;a.jpg;P1;2;Ana\nK2;a.jpg;1;1;Bo\n")
    headings = "Triage=referrer_urgent,Sx=sex,Name=ignore"
    values = "referrer_urgent:p1=yes,referrer_urgent:1=no,sex:1=male,sex:2=female"
    assert invoke("settings", "set", "headings", headings, "values", values).exit_code == 0

    shown = " ".join(invoke("submit", "--dry-run", tmp_path / "m.csv").stdout.split())
    assert "Scan -> image Triage -> referrer_urgent Sx -> sex Name -> ignored Case K1" in shown
    assert "sex: female referrer_urgent: yes Case K2" in shown
    assert invoke("worklist").stdout == "No case is open.\n"

    assert invoke("submit", tmp_path / "m.csv").exit_code == 0
    cases = json.loads(invoke("worklist", "--format", "json").stdout)
    said = {each["case_id"]: (each["sex"], each["referrer_urgent"]) for each in cases}
    assert said == {"K1": ("female", True), "K2": ("male", False)}
    assert "Ana" not in invoke("show", "K1").stdout


@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [
        ("headings", "Triage", "HEADING=FIELD"),
        ("headings", "Triage=urgentness", "'urgentness' is not one of"),
        ("headings", "A=sex,a=age", "two meanings"),
        ("values", "P1=yes", "FIELD:VALUE=MEANING"),
        ("values", "referrer_urgent:P1=perhaps", "'perhaps' is not one of yes, no"),
    ],
)
def test_a_mapping_that_makes_no_sense_is_refused(setting, value, cause):
    result = invoke("settings", "set", setting, value)
    assert result.exit_code == 1
    assert cause in result.stderr


def test_a_spanish_manifest_from_excel_is_prioritised(tmp_path):
    table = (
        "Nº de caso;Imagen;Localización;Prioridad;Sospecha\r\n"
        "A;a.jpg;ala de la nariz;Normal;\r\nB;a.jpg;muslo;Preferente;\r\n"
        "C;a.jpg;muslo;Normal;carcinoma epidermoide\r\nD;a.jpg;muslo;Normal;\r\n"
    )
    (tmp_path / "m.csv").write_bytes(table.encode("cp1252"))
    referrals, _ = read(tmp_path)
    with Client() as client:
        list(client.submit_many(referrals))
        assess(client, **dict.fromkeys("ABCD", findings(bcc=0.9)))
        priorities = [client.case(case_id)["priority"] for case_id in "ABCD"]
    assert priorities == ["urgent", "urgent", "urgent", "soon"]


@pytest.mark.parametrize(
    ("name", "case_id", "age", "site"),
    [
        ("hospital", "R-1", 71, "nose"),
        ("ham", "HAM_9000001", 80, "ear"),
        ("isic", "IL_9", 10, "oral/genital"),
        ("pad", "PAT_9001_9", 12, "NOSE"),
        ("excel_ansi.csv", "T-1", 71, "nose"),
        ("excel_unicode.txt", "T-1", 71, "nose"),
        ("spanish.csv", "E-1", 71, "párpado inferior"),
    ],
)
def test_tables_from_other_systems_are_read_as_they_are(shared_data, name, case_id, age, site):
    result = invoke("submit", shared_data / "faults" / "tables" / name)
    assert (result.exit_code, "Problem" in result.stderr) == (0, False)
    case = json.loads(invoke("show", case_id, "--format", "json").stdout)
    assert (case["age"], case["site"]) == (age, site)


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("mac_roman", "\r"), ("mac_roman", "\r\n"), ("cp850", "\r\n"), ("cp1252", "\r\n")],
)
@pytest.mark.parametrize("site", ["párpado", "Schläfe", "Rücken", "paupière", "pálpebra", "uña"])
def test_each_kind_of_csv_that_excel_saves_keeps_its_accents(tmp_path, encoding, newline, site):
    table = f"case_id;image;site;referrer{newline}A;a.jpg;{site};Dr Núñez{newline}"
    (tmp_path / "m.csv").write_bytes(table.encode(encoding))
    (referral,), _ = read(tmp_path)
    assert fields(referral) == {"site": site, "referrer": "Dr Núñez"}


def test_windows_punctuation_is_not_taken_for_older_accents(tmp_path):
    note = "patient\u2019s \u201emole\u201c \u2013 6\u00a0mm\u2026 s\u2019 \u00a35"
    (tmp_path / "m.csv").write_bytes(f"case_id;image;note\r\nA;a.jpg;{note}\r\n".encode("cp1252"))
    (referral,), _ = read(tmp_path)
    assert fields(referral) == {"note": note}


@pytest.mark.parametrize(
    ("heading", "cell", "field", "text"),
    [
        ("Nivel de urgencia", "alta", "referrer_urgent", "alta"),
        ("Niveau de priorité", "haute", "referrer_urgent", "haute"),
        ("Grau de urgência", "alta", "referrer_urgent", "alta"),
        ("Priority category", "high", "referrer_urgent", "high"),
        ("Inmunodeprimido/a", "sí", "immunosuppressed", "sí"),
        ("Tamaño (cm)", "2,5", "size_mm", "2,5 cm"),
        ("Size in cm", "25 mm", "size_mm", "25 mm"),
        ("Edad (meses)", "30", "age", "30 month"),
    ],
)
def test_a_heading_may_be_qualified_or_give_a_unit(tmp_path, heading, cell, field, text):
    (referral,), _ = read(tmp_path, f"N.º de caso;Imagen;{heading}\nR-7;a.jpg;{cell}\n")
    assert (referral.case_id, fields(referral)) == ("R-7", {field: text})


def test_a_patients_height_is_not_a_lesions_size(tmp_path):
    (referral,), _ = read(tmp_path, "case_id;image;Größe (cm);Taille (cm)\nA;a.jpg;90;90\n")
    assert fields(referral) == {}


def test_a_column_of_text_with_no_heading_is_kept(tmp_path):
    (referral,), _ = read(tmp_path, ",case_id,,image\n0,A,URGENT,a.jpg\n")
    assert referral.other_fields == {"column_3": "URGENT"}


def test_a_table_pasted_below_another_is_read_by_its_own_header(tmp_path):
    table = "case_id,image,age,urgent\nA,a.jpg,40,no\n\ncase_id,image,urgent,age\nB,b.jpg,yes,0\n"
    referrals, _ = read(tmp_path, table, ["a.jpg", "b.jpg"])
    assert {each.case_id: fields(each) for each in referrals} == {
        "A": {"age": "40", "referrer_urgent": "no"},
        "B": {"age": "0", "referrer_urgent": "yes"},
    }


@pytest.mark.parametrize("image", ["R7_1.jpg", "R7/1.jpg"])
def test_a_table_of_urgencies_that_names_no_image_is_not_passed_over(tmp_path, image):
    referrals, refusals = read(tmp_path, "Referral ID,Priority\nR7,2WW\n", [image])
    assert referrals == []
    assert "has no column that names images" in refusals[0]


def test_a_path_is_found_as_windows_or_a_mac_would_find_it(tmp_path):
    stored = "Fotos/lesio\u0301n.JPG"
    (referral,), _ = read(tmp_path, "case_id,image\nA,fotos\\lesión.jpg\n", [stored])
    assert referral.attachments[0].source == tmp_path / stored
