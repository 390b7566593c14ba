import csv
from pathlib import Path

import pytest

from triage.bundle import DESCRIPTION, read_bundle
from triage.images.drawings import draw_lesion
from triage.patterns import Pattern
from triage.signs import Sign
from triage.training.dataset import read_labelled_folders
from triage.training.recipe import Recipe

DRAWN = {
    "mole": ("nevus", [3, 0, 0, 0, 0, 0, 0]),
    "bcc": ("bcc", [0, 0, 3, 2, 0, 0, 3]),
    "irregular": ("melanoma", [2, 0, 0, 0, 0, 0, 0]),
}
SIGNS_DRAWN = (Sign.BLUE_WHITE_VEIL, Sign.IRREGULAR_BLOTCH, Sign.ASYMMETRY)


@pytest.fixture(scope="session")
def labelled_folder(tmp_path_factory):
    """Twelve drawn lesions of each kind in each split."""
    folder = tmp_path_factory.mktemp("labelled")
    images = [["image_id", "image", "split", "modality", "diagnosis"]]
    patterns = [["image_id", *Pattern]]
    signs = [["image_id", *Sign]]
    for kind, (diagnosis, grades) in DRAWN.items():
        drawings = [draw_lesion(kind, seed).resize((160, 120)) for seed in range(6)]
        for number in range(36):
            name = f"{kind}{number}"
            drawing = drawings[number % 6].rotate(number, fillcolor=(222, 178, 166))
            drawing.save(folder / f"{name}.png")
            split = ("train", "val", "test")[number % 3]
            images.append([name, f"{name}.png", split, "dermoscopic", diagnosis])
            patterns.append([name, *grades])
            signs.append([name, *(3 * (kind == "irregular" and s in SIGNS_DRAWN) for s in Sign)])
    for name, rows in (("images.csv", images), ("patterns.csv", patterns), ("signs.csv", signs)):
        with (folder / name).open("w", newline="") as file:
            csv.writer(file).writerows(rows)
    return folder


@pytest.fixture(scope="session")
def tiny_recipe():
    return Recipe(
        backbone="test_resnet",
        pretrained=False,
        side=64,
        batch_size=12,
        epochs=4,
        learning_rate=3e-3,
        pseudo_label_weight=0.3,
    )


@pytest.fixture(scope="session")
def format_1_bundle():
    """A tiny model that release 0.1 trained."""
    store = Path(__file__).parents[1] / "data" / "release-0.1" / "store"
    return read_bundle(next(store.rglob(DESCRIPTION)).parent)


@pytest.fixture(scope="session")
def real_images(shared_data):
    return read_labelled_folders([shared_data / "lesions", shared_data / "other-clinics"])
