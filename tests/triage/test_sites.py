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
        ("Nasenspitze", False, True),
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
