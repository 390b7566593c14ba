"""Reading a multipart request as a referral. Its files stream to disk, and not into memory."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from http import HTTPStatus

from fastapi import HTTPException, Request
from python_multipart.multipart import parse_options_header
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from triage.images.limits import MAX_BYTES, OVER_THE_BYTE_LIMIT
from worker.cases import MAX_IMAGES
from worker.errors import ReferralError
from worker.intake.fields import MAX_NOTE, REFERRAL_FIELDS, field_for, storable
from worker.intake.referrals import Attachment, Referral
from worker.intake.values import read_modality

_MOST_NAMED = 10
"""How many unknown fields are named as problems. All of them are kept on the case."""
_SLACK = 1_000_000
"""The bytes that are allowed for a part's headers and for the fields beside it."""
_TAIL_BYTES = 1000
MAX_UPLOAD = MAX_IMAGES * (MAX_BYTES + _SLACK)
CUT_OFF = f"An image was {OVER_THE_BYTE_LIMIT}, so it and all that followed it were not received."


@asynccontextmanager
async def uploaded_referral(request: Request) -> AsyncIterator[tuple[Referral, bool]]:
    """Yields the referral, and whether an oversized file cut the upload off.

    Whatever came before that file is still a referral, so that the case is not lost.
    """
    content_type, options = parse_options_header(request.headers.get("content-type"))
    if content_type != b"multipart/form-data":
        raise HTTPException(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "send multipart/form-data")
    cut_off = False
    tail = b""

    async def until_a_file_is_too_large() -> AsyncGenerator[bytes, None]:
        nonlocal cut_off, tail
        parts_done = bytes_in_part = 0
        async for chunk in request.stream():
            if len(parser.items) != parts_done:
                parts_done = len(parser.items)
                bytes_in_part = 0
            bytes_in_part += len(chunk)
            # One chunk may hold many whole parts, so one large chunk is no proof of a large file.
            cut_off = bytes_in_part > max(MAX_BYTES + _SLACK, len(chunk))
            if cut_off:
                return
            tail = (tail + chunk[-_TAIL_BYTES:])[-_TAIL_BYTES:]
            yield chunk

    parser = MultiPartParser(request.headers, until_a_file_is_too_large(), max_fields=200)
    try:
        form = await parser.parse()
    except MultiPartException as error:
        raise HTTPException(HTTPStatus.BAD_REQUEST, error.message) from None
    try:
        last_boundary = b"--" + options[b"boundary"] + b"--"
        if not cut_off and last_boundary not in tail:
            raise HTTPException(HTTPStatus.BAD_REQUEST, "the body ends before its last boundary")
        referral = _referral(form)
        if cut_off:
            referral = replace(referral, problems={"row": CUT_OFF})
        yield referral, cut_off
    finally:
        await form.close()


def _referral(form: FormData) -> Referral:
    """Takes every file as an image, of the modality that its field is named for.

    The exception is a file in a `mask` field, which belongs to the image before it.
    """
    attachments: list[Attachment] = []
    texts: dict[str, list[str]] = {}
    for name, value in form.multi_items():
        if not isinstance(value, UploadFile):
            texts.setdefault(field_for(name), []).append(value)
        elif not (value.filename or value.size):
            continue  # a form's file box that was left empty
        elif field_for(name) == "mask" and attachments:
            attachments[-1] = replace(attachments[-1], mask=value.file)
        else:
            attachments.append(Attachment(value.file, read_modality(name), value.filename))
    case_ids = set(texts.pop("case_id", [""]))
    if len(case_ids) > 1:
        raise ReferralError("it names more than one case; send each by itself")

    problems = []
    modalities = texts.pop("modality", [])
    if len(modalities) == 1:
        modalities *= len(attachments)
    if len(modalities) == len(attachments):
        attachments = [
            replace(each, modality=each.modality or modality)
            for each, modality in zip(attachments, modalities, strict=True)
        ]
    elif modalities:
        problems.append("There was not one modality for each image, so the model decided.")

    unknown = {name: "; ".join(texts[name]) for name in texts if name not in REFERRAL_FIELDS}
    for name in list(unknown)[:_MOST_NAMED]:
        problems.append(_unknown_field(name, unknown[name]))
    return Referral(
        case_id=case_ids.pop(),
        attachments=attachments,
        rows=[{name: text} for name in REFERRAL_FIELDS for text in texts.get(name, [])],
        problems={"row": " ".join(problems)} if problems else {},
        other_fields=unknown,
    )


def _unknown_field(name: str, text: str) -> str:
    is_for_a_file = read_modality(name) or name in ("image", "mask")
    fault = "was not a file" if is_for_a_file else "is not one of ours"
    return storable(f"The field {name[:40]} ({text[:MAX_NOTE]}) {fault}.")
