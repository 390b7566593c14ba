"""The storage service: what it accepts, and how an instance becomes part of a case."""

import logging
import threading
from dataclasses import replace
from typing import cast

from pydicom import Dataset, uid
from pynetdicom.dimse_primitives import C_STORE
from pynetdicom.dsutils import create_file_meta, encode_file_meta
from pynetdicom.events import Event

from triage.errors import TriageError
from triage.images.limits import MAX_BYTES, OVER_THE_BYTE_LIMIT
from worker.cases import MAX_IMAGES
from worker.errors import ReferralError
from worker.intake.dicom_tags import read_tags
from worker.intake.referrals import Attachment
from worker.intake.studies import StudyImage, study_referrals
from worker.intake.submission import submit
from worker.service import Service

SOP_CLASSES = (
    uid.DermoscopicPhotographyImageStorage,
    uid.VLPhotographicImageStorage,
    uid.VLMicroscopicImageStorage,
    uid.VLEndoscopicImageStorage,
    uid.SecondaryCaptureImageStorage,
    uid.MultiFrameTrueColorSecondaryCaptureImageStorage,
    uid.EncapsulatedPDFStorage,
)
# Of those that a sender offers together, the first here is chosen. The lossy ones come last, so
# that no sender is asked to throw detail away.
TRANSFER_SYNTAXES = (
    uid.ExplicitVRLittleEndian,
    uid.ImplicitVRLittleEndian,
    uid.DeflatedExplicitVRLittleEndian,
    uid.ExplicitVRBigEndian,
    uid.RLELossless,
    uid.JPEGLosslessSV1,
    uid.JPEGLossless,
    uid.JPEGLSLossless,
    uid.JPEG2000Lossless,
    uid.HTJ2KLossless,
    uid.HTJ2KLosslessRPCL,
    uid.JPEGBaseline8Bit,
    uid.JPEGExtended12Bit,
    uid.UID("1.2.840.10008.1.2.4.55"),  # progressive JPEG, which is retired but still met
    uid.JPEGLSNearLossless,
    uid.JPEG2000,
    uid.HTJ2K,
)
# These go into each stored file. If they changed, an instance that is sent again would seem new.
IMPLEMENTATION_UID = uid.UID("2.25.217314861024286396661796199527136230340")
IMPLEMENTATION_NAME = "BCC-TRIAGE"

_SUCCESS, _OUT_OF_RESOURCES, _CANNOT_UNDERSTAND = 0x0000, 0xA700, 0xC000
_PREAMBLE = bytes(128) + b"DICM"
_log = logging.getLogger(__name__)


class Storage:
    def __init__(self, service: Service) -> None:
        self._service = service
        self.has_new_work = threading.Event()
        """Set after each commit. Whoever clears it wakes a worker, so no sender waits for Redis."""

    def store(self, event: Event) -> Dataset:
        """Answers a C-STORE. Success means that the file is stored and its case is committed."""
        try:
            return self._store(event)
        except TriageError as error:
            _log.error("dicom_store_failed", extra={"cause": str(error)})
            return _status(_OUT_OF_RESOURCES, "Not stored. Send it again later.")
        except Exception:
            _log.exception("dicom_store_failed")
            return _status(_CANNOT_UNDERSTAND, "Not stored.")

    def _store(self, event: Event) -> Dataset:
        data = _as_file(event)
        tags = read_tags(data)
        if tags is None:
            _log.warning("dicom_instance_unreadable")
            return _status(_CANNOT_UNDERSTAND, "The data set cannot be parsed.")
        instance_uid = str(_request_of(event).AffectedSOPInstanceUID)
        tags = replace(tags, study_uid=tags.study_uid or instance_uid)
        image = StudyImage(Attachment(data, name=f"{instance_uid}.dcm"), tags, "DICOM")

        service = self._service
        referrals = list(study_referrals([image]))
        (answer,) = submit(referrals, service.database, service.store, service.settings)
        if isinstance(answer, ReferralError):
            _log.warning("dicom_instance_in_conflict")
            return _status(_CANNOT_UNDERSTAND, "Its case belongs to another patient.")
        self.has_new_work.set()
        if len(data) > MAX_BYTES:
            return _status(_OUT_OF_RESOURCES, f"It is {OVER_THE_BYTE_LIMIT}.")
        if not answer.holds_every_image:
            return _status(_OUT_OF_RESOURCES, f"Its case has no room past {MAX_IMAGES} images.")
        return _status(_SUCCESS)


def _request_of(event: Event) -> C_STORE:
    return cast(C_STORE, event.request)


def _as_file(event: Event) -> bytes:
    """The data set byte for byte as it came, after a preamble and file meta information."""
    request = _request_of(event)
    meta = create_file_meta(
        sop_class_uid=uid.UID(str(request.AffectedSOPClassUID)),
        sop_instance_uid=uid.UID(str(request.AffectedSOPInstanceUID)),
        transfer_syntax=event.context.transfer_syntax,
        implementation_uid=IMPLEMENTATION_UID,
        implementation_version=IMPLEMENTATION_NAME,
    )
    return _PREAMBLE + encode_file_meta(meta) + event.encoded_dataset(include_meta=False)


def _status(code: int, comment: str | None = None) -> Dataset:
    status = Dataset()
    status.Status = code
    if comment:
        status.ErrorComment = comment
    return status
