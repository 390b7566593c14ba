import pytest

from triage.sites import Sites, region_of


@pytest.mark.parametrize(
    ("site", "high_risk", "vague"),
    [
        ("NOSE", True, False),
        ("behind both ears", True, False),
        ("LeftEar", True, False),
        ("upper-lip", True, False),
        ("face (medial canthus)", True, False),
        ("forearm", False, False),
        ("lower_extremity", False, False),
        ("head_neck_face", False, True),
        ("somewhere", False, True),
        (None, False, True),
    ],
)
def test_sites_are_matched_by_whole_words(site, high_risk, vague):
    assert (Sites().is_high_risk(site), Sites().is_vague(site)) == (high_risk, vague)


@pytest.mark.parametrize(
    ("site", "region"),
    [("Left ear", "head"), ("upper_extremity", "arm"), ("back of the hand", None), ("limb", None)],
)
def test_a_site_gives_a_region_only_if_it_names_one(site, region):
    assert region_of(site) == region


@pytest.mark.parametrize(
    ("region", "sites"),
    [
        ("head", "head_neck_face, head/neck, scalp, ear, nose, lip, neck, face"),
        ("trunk", "trunk, anterior torso, back, chest, abdomen"),
        ("arm", "upper_extremity, forearm, arm, hand"),
        ("leg", "lower_extremity, thigh, foot"),
        (None, "acral, genital, palm or sole"),
    ],
)
def test_the_training_datas_sites_keep_the_regions_that_the_model_learned(region, sites):
    assert {region_of(site) for site in sites.split(", ")} == {region}


@pytest.mark.parametrize(
    "sites",
    [
        "cheek suborbital, cheek nasofacial sulcus, nasojugal fold, supraorbital",
        "párpado inferior, PARPADO, nariz, dorso nasal, ala nasal izq., labio superior, orejas",
        "pálpebra, asa do nariz, lábio, orelha direita, canto dos olhos",
        "paupière, aile du nez, lèvre supérieure, l'oreille, œil gauche, oeil",
        "Nasenflügel, Nasenruecken, Unterlid, Oberlippe, Ohrmuschel, Ohrläppchen, Augeninnenwinkel",
        "palpebra, punta del naso, labbro, padiglione auricolare, orecchio",
    ],
)
def test_high_risk_sites_are_known_in_each_language(sites):
    assert [site for site in sites.split(", ") if not Sites().is_high_risk(site)] == []


@pytest.mark.parametrize(
    "site", ["uña del pulgar", "una del pie", "unha", "ongle", "Großzehennagel", "unghia", "lengua"]
)
def test_nails_and_mucosa_are_known_in_each_language(site):
    assert Sites().is_unfamiliar(site)


@pytest.mark.parametrize(
    ("site", "region"),
    [
        *(("espalda", "trunk"), ("una lesión en la espalda", "trunk"), ("mão", "arm")),
        *(("dos", "trunk"), ("main gauche", "arm"), ("Handrücken", "arm"), ("RÜCKEN", "trunk")),
        *(("Fussruecken", "leg"), ("Unterschenkel", "leg"), ("guancia", "head")),
    ],
)
def test_an_ordinary_site_has_its_region_in_each_language(site, region):
    sites = Sites()
    assert region_of(site) == region
    assert not any([sites.is_high_risk(site), sites.is_unfamiliar(site), sites.is_vague(site)])


@pytest.mark.parametrize("site", ["dos lesiones", "main lesion", "front", "solid", "Harnröhre"])
def test_a_word_of_another_language_does_not_place_a_lesion(site):
    assert (region_of(site), Sites().is_vague(site)) == (None, True)


def test_a_hospitals_words_add_to_ours_whatever_their_accents():
    sites = Sites(high_risk=("sién", "Schläfen*"), not_high_risk=("ear",))
    said = ["SIEN", "Schlaefenregion", "nose", "ear and nose", "left ear"]
    assert [sites.is_high_risk(site) for site in said] == [True, True, True, True, False]


@pytest.mark.parametrize(
    "site",
    [
        *("Wange periorbitär", "Lidinnenwinkel", "joue péri-orbitaire", "guancia sottorbitaria"),
        *("guancia paranasale", "bochecha infra-orbitária", "mejilla subpalpebral"),
    ],
)
def test_a_cheek_beside_the_eye_or_nose_is_a_high_risk_site(site):
    assert Sites().is_high_risk(site)
