"""Finding the image file that a table's cell names."""

import os
import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

from triage.vocabulary import fold

IMAGE_SUFFIXES = (
    *(".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".bmp", ".heic", ".heif", ".avif"),
    *(".jxl", ".dcm", ".pdf"),
)
# Only such a folder is searched. In "last week", IMG_0001.jpg would be another patient's.
_IMAGE_FOLDER = re.compile(
    r"(ham10000_|isic_)?(images?|imgs?|photos?|fotos?|imagenes|imagens|immagini|bilder)(_part_\d+)?"
    r"|isic_\d{4}_\w+_input"
)
_FEWEST_DIGITS = 4


def has_an_image_suffix(name: str) -> bool:
    return name.lower().endswith(IMAGE_SUFFIXES)


def _caseless(name: str) -> str:
    """Windows ignores letter case, and a Mac may store an accent apart from its letter."""
    return normalize("NFC", name).lower()


class ImageFiles:
    """The images beside a table, and in folders beside it with names such as `images`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path_of(self, cell: str) -> Path:
        """It may differ in case, and a bare name may lack its extension, if only one image fits."""
        name = cell.replace("\\", "/")
        as_written = self._folder / name
        if os.path.isfile(as_written):
            return as_written
        fitting = self._by_name.get(_caseless(name), [])
        # Archives often hold two copies of a folder.
        distinct = {(path.name, path.stat().st_size) for path in fitting}
        return fitting[0] if len(distinct) == 1 else as_written

    def is_named_by(self, cell: str) -> bool:
        """Whether the cell is the name of an image, be it there or not."""
        # A small number, such as an age, is an image's name only by chance.
        if cell.isdigit() and len(cell) < _FEWEST_DIGITS:
            return False
        return has_an_image_suffix(cell) or _caseless(cell) in self._by_name

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        """By name, with the extension and without, and by path from the table."""
        found = defaultdict(list)
        for parent, folders, names in os.walk(self._folder):
            folders[:] = sorted(each for each in folders if _IMAGE_FOLDER.fullmatch(fold(each)))
            for name in filter(has_an_image_suffix, names):
                path = Path(parent, name)
                if path.is_file():
                    for key in {name, path.stem, path.relative_to(self._folder).as_posix()}:
                        found[_caseless(key)].append(path)
        return dict(found)
