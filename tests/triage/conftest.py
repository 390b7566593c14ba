import csv

import pytest

from triage.images.drawings import draw_lesion
from triage.patterns import Pattern
from triage.training.recipe import Recipe

DRAWN = {
    "mole": ("nevus", [3, 0, 0, 0, 0, 0, 0]),
    "bcc": ("bcc", [0, 0, 3, 2, 0, 0, 3]),
    "irregular": ("melanoma", [2, 0, 0, 0, 0, 0, 0]),
}


@pytest.fixture(scope="session")
def labelled_folder(tmp_path_factory):
    """Twelve drawn lesions of each kind in each split."""
    folder = tmp_path_factory.mktemp("labelled")
    images = [["image_id", "image", "split", "modality", "diagnosis"]]
    patterns = [["image_id", *Pattern]]
    for kind, (diagnosis, grades) in DRAWN.items():
        drawings = [draw_lesion(kind, seed).resize((160, 120)) for seed in range(6)]
        for number in range(36):
            name = f"{kind}{number}"
            drawing = drawings[number % 6].rotate(number, fillcolor=(222, 178, 166))
            drawing.save(folder / f"{name}.png")
            split = ("train", "val", "test")[number % 3]
            images.append([name, f"{name}.png", split, "dermoscopic", diagnosis])
            patterns.append([name, *grades])
    for name, rows in (("images.csv", images), ("patterns.csv", patterns)):
        with (folder / name).open("w", newline="") as file:
            csv.writer(file).writerows(rows)
    return folder


@pytest.fixture(scope="session")
def tiny_recipe():
    recipe = Recipe(backbone="test_resnet", pretrained=False, side=64, batch_size=12)
    return recipe.adjusted(epochs=3, learning_rate=3e-3, pseudo_label_weight=0.3)
