from triage.training.dataset import read_labelled_folder


def test_a_public_data_sets_table_is_a_labelled_folder_as_it_is(tmp_path):
    (tmp_path / "ISIC_1.jpg").touch()
    (tmp_path / "HAM10000_metadata.csv").write_text(
        "lesion_id,image_id,dx,dx_type,age,sex,localization\nHAM_1,ISIC_1,mel,histo,80.0,male,ear\n"
    )
    (image,) = read_labelled_folder(tmp_path)
    assert (image.path, image.case_id, image.split) == (tmp_path / "ISIC_1.jpg", "HAM_1", "test")
    assert (image.diagnosis, image.modality) == ("melanoma", "dermoscopic")
    assert (image.age, image.sex, image.site) == (80, "male", "ear")


def test_a_diagnosis_may_be_spelled_as_people_spell_it(tmp_path):
    (tmp_path / "images.csv").write_text(
        "image_id,image,split,modality,diagnosis\n"
        "1,1.jpg,test,clinical,Basal cell carcinoma\n2,2.jpg,test,clinical,Naevus\n"
    )
    assert [image.diagnosis for image in read_labelled_folder(tmp_path)] == ["bcc", "nevus"]
