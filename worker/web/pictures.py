"""A case's images for the browser. Each is encoded afresh in sRGB, with none of its metadata."""

import io
import threading
from functools import lru_cache, partial
from http import HTTPStatus
from itertools import cycle

import numpy as np
from fastapi import APIRouter, HTTPException, Response
from PIL import Image

from triage.colour.quantisation import paint, quantise
from triage.diagnoses import Risk
from triage.errors import UnreadableImageError
from triage.findings import EvidenceFor
from triage.images.decoding import decode_to_fit
from triage.images.overlays import evidence_layer
from triage.patterns import Pattern
from triage.signs import Sign
from worker.cases import Case, Status
from worker.db import cases, models
from worker.service import Service
from worker.web.access import CurrentService, Reader, on_the_record

router = APIRouter(prefix="/cases/{case_id:id}/images/{number}")

_COLOURS_UNLIKE_SKIN = (
    *("#00e5ff", "#ffea00", "#00ff7f", "#ffffff", "#ff00ff", "#b388ff", "#2962ff"),
    *("#aeea00", "#00897b", "#80d8ff", "#7c00ff", "#00c000", "#ff9100", "#a7ffeb"),
)
_LAYER_NAMES: tuple[EvidenceFor, ...] = (*Pattern, *(sign for sign in Sign if sign.reliable), *Risk)
LAYER_COLOURS = dict(zip(_LAYER_NAMES, cycle(_COLOURS_UNLIKE_SKIN)))
"""The colour of each evidence layer. A sign that is not reliable has no layer."""

_THUMBNAIL_SIDE = 160
_EVIDENCE_SIDE = 400
_QUANTISED_SIDE = 800
_FULL_SIDE = 4096
# Decoding an ordinary original takes 100 MB, so the server's 40 threads must take turns.
_DECODING = threading.Semaphore(2)


@router.get("")
def full(service: CurrentService, reader: Reader, case_id: str, number: int) -> Response:
    _, digest = _find(service, case_id, number)
    on_the_record(service, reader, f"saw image {number}", case_id)
    return _image_response(_decode(service, digest, _FULL_SIDE), "jpeg", quality=95, subsampling=0)


@router.get("/thumbnail")
def thumbnail(service: CurrentService, _: Reader, case_id: str, number: int) -> Response:
    _case, digest = _find(service, case_id, number)
    return Response(_thumbnail(service, digest), media_type="image/jpeg")


@router.get("/quantised")
def quantised(service: CurrentService, _: Reader, case_id: str, number: int) -> Response:
    case, digest = _find(service, case_id, number)
    if case.assessment is None:
        raise HTTPException(HTTPStatus.NOT_FOUND, "The case has not been assessed.")
    version = case.assessment.model_version
    palette = service.database.read(partial(models.palette_of, version=version))
    pixels = np.asarray(_decode(service, digest, _QUANTISED_SIDE))
    painted = paint(quantise(pixels, palette), palette)
    return _image_response(Image.fromarray(painted), "png", compress_level=1)


@router.get("/evidence/{name}")
def evidence(service: CurrentService, _: Reader, case_id: str, number: int, name: str) -> Response:
    """Draws a pattern's, sign's or risk's layer as a square, which the page stretches to fit."""
    case, _digest = _find(service, case_id, number)
    _image, findings = case.images_with_findings()[number - 1]
    wanted = next((each for each in LAYER_COLOURS if each == name), None)
    if wanted is None or findings is None or wanted not in findings.evidence:
        raise HTTPException(HTTPStatus.NOT_FOUND, "That was not found in this image.")
    layer = evidence_layer(
        findings, wanted, (_EVIDENCE_SIDE, _EVIDENCE_SIDE), LAYER_COLOURS[wanted]
    )
    return _image_response(layer, "png", compress_level=1)


def _find(service: Service, case_id: str, number: int) -> tuple[Case, str]:
    """Returns the case, and the digest of its image with this number, counting from 1."""
    case = service.database.read(lambda c: cases.load_cases(c, [case_id])).get(case_id)
    digest = None
    if case and 1 <= number <= len(case.images):
        digest = case.images[number - 1].digest
    if case is None or digest is None:
        raise HTTPException(HTTPStatus.NOT_FOUND, "There is no such image.")
    # An image that kept killing the worker could kill the web server too.
    was_given_up = case.status is Status.FAILED and "assessment" in case.problems
    if was_given_up and not _was_assessed(case, number):
        raise HTTPException(HTTPStatus.UNPROCESSABLE_ENTITY, "It may be what stopped the worker.")
    return case, digest


def _was_assessed(case: Case, number: int) -> bool:
    return case.assessment is not None and number <= len(case.assessment.findings.images)


@lru_cache(maxsize=4000)
def _thumbnail(service: Service, digest: str) -> bytes:
    image = _decode(service, digest, _THUMBNAIL_SIDE)
    return bytes(_image_response(image, "jpeg", quality=85).body)


def _decode(service: Service, digest: str, longest: int) -> Image.Image:
    try:
        with _DECODING:
            return decode_to_fit(service.store.get_image(digest), longest)
    except UnreadableImageError as error:
        raise HTTPException(
            HTTPStatus.UNPROCESSABLE_ENTITY, f"It cannot be shown: {error}."
        ) from None


def _image_response(image: Image.Image, file_format: str, **options: int) -> Response:
    file = io.BytesIO()
    image.save(file, file_format, **options)
    return Response(file.getvalue(), media_type=f"image/{file_format}")
