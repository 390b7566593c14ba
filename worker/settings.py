"""The settings of one process, read from TRIAGE_ environment variables."""

import os
import re
from datetime import time, timedelta
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import parse_qsl, urlencode, urlsplit

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from triage.cores import CORES
from triage.priority.policy import Days, Policy, split_list
from worker.errors import SettingsError


def _local_folder(value: Any) -> Any:
    if "://" in str(value):
        raise ValueError("must be a folder, not a URL")
    return Path(value).expanduser().absolute() if value else None


def _folder_or_bucket(value: Any) -> Any:
    if value and "://" in str(value):
        if not re.fullmatch(r"s3://[a-z0-9][a-z0-9.-]+(/[\w./-]*)?", str(value)):
            raise ValueError("must be a folder, or like s3://bucket/prefix")
        return str(value).rstrip("/")
    return value and str(_local_folder(value))


def _time_or_never(value: Any) -> Any:
    text = str(value).strip().lower()
    return None if text in ("never", "off", "none") else text.zfill(5)


Words = Annotated[tuple[str, ...] | None, NoDecode, BeforeValidator(split_list)]
Folder = Annotated[Path, BeforeValidator(_local_folder)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TRIAGE_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    database_url: str | None = Field(None, repr=False)
    broker_url: str | None = Field(None, repr=False)
    data_dir: Folder = Field(default_factory=lambda: user_data_path("bcc-triage"))
    image_store: Annotated[str | None, BeforeValidator(_folder_or_bucket)] = None
    model: Folder | None = None
    device: str = "auto"
    lease_seconds: float = Field(60, ge=1, le=86_400)
    # One interpreter cannot keep more than about four cores busy, or a GPU.
    processes: int = Field(max(1, CORES // 4), ge=1, le=256)
    batch_size: int = Field(min(32, 8 * CORES), ge=1, le=1024)
    batch_seconds: float = Field(300, ge=1, le=86_400)
    reprocess_at: Annotated[time | None, BeforeValidator(_time_or_never)] = time(2)
    retention_days: float | None = Field(None, ge=1, le=50_000)
    claim_minutes: float = Field(10, gt=0, le=1440)
    date_order: Literal["day-first", "month-first"] | None = None

    # These are offered to the database, which holds the ones in force: see `clinical_settings`.
    urgent_days: Days | None = None
    unassessed_days: Days | None = None
    soon_days: Days | None = None
    routine_days: Days | None = None
    retake_days: Days | None = None
    high_risk_sites: Words = None
    unfamiliar_sites: Words = None
    ordinary_sites: Words = None

    @field_validator("database_url")
    @classmethod
    def _is_postgres_or_sqlite(cls, value: str | None) -> str | None:
        if value is None:
            return None
        try:
            url = make_url(value)
        except (ArgumentError, ValueError):
            url = URL.create("unparsed")
        backend = url.get_backend_name()
        on_disk = backend == "sqlite" and url.database not in (None, "", ":memory:")
        # An @ in the host is the tail of a password, which errors about the host would then print.
        if on_disk or (backend in ("postgres", "postgresql") and "@" not in (url.host or "")):
            return value
        raise ValueError("must be like postgresql://user:password@host/name, with any @ as %40")

    @field_validator("broker_url")
    @classmethod
    def _is_redis(cls, value: str | None) -> str | None:
        if value is None:
            return None
        try:
            url = urlsplit(value)
            valid = url.scheme in ("redis", "rediss") and url.hostname and url.port != 0
        except ValueError:
            valid = False
        if not valid or not re.fullmatch(r"/?\d*", url.path):
            raise ValueError("must be like redis://:password@host:6379/0")
        options = dict(parse_qsl(url.query))
        if not all(url.scheme == "rediss" and name.startswith("ssl_") for name in options):
            raise ValueError("takes no options, but for ssl_ ones after rediss://")
        if url.scheme == "rediss":
            # Left to itself, kombu does not check the server's certificate.
            options.setdefault("ssl_cert_reqs", "required")
        return url._replace(query=urlencode(options)).geturl()

    @field_validator("device")
    @classmethod
    def _is_a_device(cls, value: str) -> str:
        if not re.fullmatch(r"auto|cpu|cuda(:\d+)?", value.lower()):
            raise ValueError("must be auto, cpu, cuda or cuda:N")
        return value.lower()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.broker_url and not self.database_url:
            raise ValueError(
                "TRIAGE_BROKER_URL is set without TRIAGE_DATABASE_URL, "
                "so cases would go to a local file that other workers cannot see"
            )
        try:
            Policy.model_validate(self.clinical)
        except ValidationError:
            raise ValueError(
                "TRIAGE_*_DAYS must not shrink from urgent to soon to routine"
            ) from None
        return self

    @property
    def database(self) -> URL:
        if self.database_url is None:
            return URL.create("sqlite", database=str(self.data_dir / "triage.sqlite"))
        url = make_url(self.database_url)
        sqlite = url.get_backend_name() == "sqlite"
        return url.set(drivername="sqlite" if sqlite else "postgresql+psycopg")

    @property
    def store_location(self) -> str:
        return self.image_store or str(self.data_dir)

    @property
    def clinical(self) -> dict[str, object]:
        """The clinical settings that this process was given."""
        return {n: value for n, value in self if n in Policy.model_fields and value is not None}

    @property
    def claim_length(self) -> timedelta:
        return timedelta(minutes=self.claim_minutes)


def load_settings(**overrides: Any) -> Settings:
    """From the environment, with keyword arguments winning. The error never repeats a value."""
    for name in (name for name in os.environ if name.startswith("TRIAGE_")):
        typed = name.removeprefix("TRIAGE_").lower()
        meant = get_close_matches(typed, Settings.model_fields, n=1, cutoff=0.85)
        if typed.endswith("_url") and not meant:
            meant = ["broker_url" if "redis" in typed else "database_url"]
        # A misspelt database setting would send cases to a local file, where nobody looks.
        if meant and meant != [typed]:
            raise SettingsError(f"{name} is not a setting; TRIAGE_{meant[0].upper()} is")
    try:
        return Settings(**overrides)
    except ValidationError as error:
        first = error.errors()[0]
        name = f"TRIAGE_{str(first['loc'][0]).upper()}: " if first["loc"] else ""
        raise SettingsError(name + first["msg"].removeprefix("Value error, ")) from None
