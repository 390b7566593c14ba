import pytest

from triage.errors import TableError
from triage.training.metadata_tables import read_metadata_table

COLUMNS = ("image", "case_id", "group_id", "modality", "diagnosis", "age", "sex", "site")


def read(folder, table, *images, name="metadata.csv"):
    (folder / name).write_text(table)
    for image in images:
        (folder / image).parent.mkdir(exist_ok=True)
        (folder / image).touch()
    _, rows = read_metadata_table(folder)
    return [" ".join(row.cells[column] for column in COLUMNS) for row in rows]


def test_ham10000_is_dermoscopy_in_two_folders(tmp_path):
    table = (
        "lesion_id,image_id,dx,dx_type,age,sex,localization\nHAM_1,ISIC_1,mel,histo,80.0,male,ear"
    )
    assert read(tmp_path, table, "HAM10000_images_part_2/ISIC_1.jpg", name="HAM10000_metadata") == [
        "HAM10000_images_part_2/ISIC_1.jpg HAM_1 HAM_1 dermoscopic melanoma 80.0 male ear"
    ]


def test_pad_ufes_20_gives_two_patients_one_lesion_number(tmp_path):
    table = (
        "patient_id,lesion_id,age,gender,region,diagnostic,img_id\n"
        "PAT_1,9,55,FEMALE,NOSE,BCC,a.png\nPAT_2,9,8,MALE,ARM,NEV,b.png"
    )
    assert read(tmp_path, table, "imgs_part_1/a.png", "b.png") == [
        "imgs_part_1/a.png PAT_1_9 PAT_1 clinical bcc 55 FEMALE NOSE",
        "b.png PAT_2_9 PAT_2 clinical nevus 8 MALE ARM",
    ]


def test_the_isic_archive_gives_its_most_exact_diagnosis_and_says_what_is_left_out(
    tmp_path, caplog
):
    table = (
        "isic_id,age_approx,anatom_site_general,diagnosis_1,diagnosis_3,image_type,lesion_id,sex\n"
        'ISIC_1,60,head/neck,Malignant,"Melanoma, NOS",clinical: close-up,IL_1,male\n'
        "ISIC_2,60,head/neck,Benign,,dermoscopic,,male\n"
        "ISIC_3,60,head/neck,Indeterminate,,dermoscopic,,male\n"
        "ISIC_4,60,head/neck,Benign,Nevus,clinical: overview,,male\n"
    )
    assert read(tmp_path, table, "ISIC_1.jpg", "ISIC_2.JPG") == [
        "ISIC_1.jpg IL_1 IL_1 clinical melanoma 60 male head/neck",
        "ISIC_2.JPG ISIC_2 ISIC_2 dermoscopic benign 60 male head/neck",
    ]
    assert "2 of 4 rows are left out" in caplog.text


def test_a_folder_with_no_labels_is_refused(tmp_path):
    with pytest.raises(TableError, match="no metadata table with diagnoses"):
        read(tmp_path, "isic_id,sex\nISIC_1,male")
