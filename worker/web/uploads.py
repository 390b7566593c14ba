"""A multipart request as a referral, read as it streams and never held in memory."""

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
from worker.intake.fields import CONTEXT_FIELDS, MAX_NOTE, read_modality, storable
from worker.intake.manifest import column_for
from worker.intake.referrals import Attachment, Referral

_SLACK = 1_000_000
MAX_UPLOAD = MAX_IMAGES * (MAX_BYTES + _SLACK)
CUT_OFF = f"An image was {OVER_THE_BYTE_LIMIT}, so it and all that followed it were not received."


@asynccontextmanager
async def uploaded_referral(request: Request) -> AsyncIterator[tuple[Referral, bool]]:
    """With whether an oversized file cut it off. What came before that file is still a referral."""
    kind, options = parse_options_header(request.headers.get("content-type"))
    if kind != b"multipart/form-data":
        raise HTTPException(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "send multipart/form-data")
    cut_off, tail = False, b""

    async def until_a_file_is_too_large() -> AsyncGenerator[bytes, None]:
        nonlocal cut_off, tail
        parts = size = 0
        async for chunk in request.stream():
            size = len(chunk) + (size if parts == (parts := len(parser.items)) else 0)
            if cut_off := size > MAX_BYTES + _SLACK and size > len(chunk):
                return
            tail = (tail + chunk[-1000:])[-1000:]
            yield chunk

    parser = MultiPartParser(request.headers, until_a_file_is_too_large(), max_fields=200)
    try:
        form = await parser.parse()
    except MultiPartException as error:
        raise HTTPException(HTTPStatus.BAD_REQUEST, error.message) from None
    try:
        if not cut_off and b"--%s--" % options[b"boundary"] not in tail:
            raise HTTPException(HTTPStatus.BAD_REQUEST, "the body ends before its last boundary")
        referral = _referral(form)
        if cut_off:
            referral = replace(referral, problems={"row": CUT_OFF})
        yield referral, cut_off
    finally:
        await form.close()


def _referral(form: FormData) -> Referral:
    """Any file is an image, of the kind that its field is named for. A mask follows its image."""
    attachments: list[Attachment] = []
    said: dict[str, list[str]] = {}
    for name, value in form.multi_items():
        if not isinstance(value, UploadFile):
            said.setdefault(column_for(name), []).append(value)
        elif not (value.filename or value.size):
            continue  # a form's file box that was left empty
        elif column_for(name) == "mask" and attachments:
            attachments[-1] = replace(attachments[-1], mask=value.file)
        else:
            attachments.append(Attachment(value.file, read_modality(name), value.filename))
    if len(case_ids := set(said.pop("case_id", [""]))) > 1:
        raise ReferralError("it names more than one case; send each by itself")

    problems = []
    kinds = said.pop("modality", [])
    if len(kinds := kinds * len(attachments) if len(kinds) == 1 else kinds) == len(attachments):
        attachments = [
            replace(each, modality=each.modality or kind)
            for each, kind in zip(attachments, kinds, strict=True)
        ]
    elif kinds:
        problems.append("There was not one modality for each image, so the model decided.")
    for name in [name for name in said if name not in CONTEXT_FIELDS][:10]:
        text = storable(f"{name[:40]} ({'; '.join(said[name])[:MAX_NOTE]})")
        is_an_image = read_modality(name) or name in ("image", "mask")
        problems.append(
            f"The field {text} {'was not a file' if is_an_image else 'is not one of ours'}."
        )
    rows = [{name: text} for name in CONTEXT_FIELDS for text in said.get(name, [])]
    return Referral(
        case_ids.pop(), attachments, rows, problems={"row": " ".join(problems)} if problems else {}
    )
