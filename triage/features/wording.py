"""A photograph's measurements in plain words."""

from triage.findings import Measurements

PLAIN_WORDS = {
    "asymmetry": "more asymmetric",
    "compactness": "more ragged at its border",
    "radial_variance": "further from round",
    "coarseness_lesion": "coarser in texture",
    "principal_1_lesion": "more uneven in darkness",
    "principal_2_lesion": "more varied in hue",
    "principal_3_lesion": "more mixed in its colours",
}


def notable_in(measurements: Measurements) -> list[str]:
    """Gives phrases that can follow "The lesion is", with the most unusual first."""
    ranked = sorted(measurements.notable.items(), key=lambda item: -item[1])
    return [f"{PLAIN_WORDS[name]} than {rank}% of benign lesions" for name, rank in ranked]
