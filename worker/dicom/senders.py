"""Who may send to the receiver."""

from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from worker.errors import SettingsError

_LOOPBACK = ("127.0.0.0/8", "::1")


@dataclass(frozen=True)
class Sender:
    network: IPv4Network | IPv6Network
    title: str | None = None
    """Its calling AE title. None admits any."""

    def is_at(self, host: str) -> bool:
        address = ip_address(host)
        if isinstance(address, IPv6Address) and address.ipv4_mapped:
            address = address.ipv4_mapped
        return address in self.network


def read_senders(texts: Sequence[str], host: str) -> list[Sender]:
    """`host` is where the receiver listens. On loopback, no list means any local program."""
    entries = [entry.strip() for text in texts for entry in text.split(",") if entry.strip()]
    if entries:
        return [_read_sender(entry) for entry in entries]
    if not is_loopback(host):
        raise SettingsError(
            f"to listen on {host}, name each sender with --allow or TRIAGE_DICOM_ALLOW"
        )
    return [Sender(ip_network(network)) for network in _LOOPBACK]


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _read_sender(text: str) -> Sender:
    """An AE title alone is not enough, because any program can claim one."""
    title, _, address = text.rpartition("@")
    try:
        return Sender(ip_network(address, strict=False), title.strip() or None)
    except ValueError:
        raise SettingsError(
            f"the sender {text!r} needs an IP address or network, such as PACS@192.0.2.7"
        ) from None
