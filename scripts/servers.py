"""Private servers on loopback, for `make services`, the tests and the benchmarks."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

_SERVICES = Path(__file__).resolve().parent.parent / ".services"
_AS_ROOT = os.geteuid() == 0
# Postgres refuses to run as root.
_POSTGRES_USER = "nobody" if _AS_ROOT else None
# pynetdicom installs programs of these names too, and DCMTK's are the ones wanted.
_ALSO_IN_PYNETDICOM = ("storescu", "echoscu")
_FORWARD = """
function Initialize()
  for _, path in ipairs({FILES}) do
    RestApiPost("/instances", io.open(path, "rb"):read("*a"))
  end
  local answer = RestApiPost("/modalities/triage/store", RestApiGet("/studies"))
  local sent = answer ~= nil and ParseJson(answer)["FailedInstancesCount"] == 0
  io.open("outcome.part", "w"):write(sent and "sent" or "failed"):close()
  os.rename("outcome.part", "outcome")
end
"""


def find_program(name: str) -> str | None:
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    own = [*_SERVICES.glob("conda*/bin"), _SERVICES / "orthanc/usr/sbin"]
    folders = [*os.get_exec_path(), *map(str, [*debian, *own]), "/usr/sbin"]
    if name in _ALSO_IN_PYNETDICOM and (dcmtk := find_program("dcmdump")):
        folders = [str(Path(dcmtk).parent)]
    return shutil.which(name, path=os.pathsep.join(folders))


class _Server:
    """Its port and password are chosen once and kept in its folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        address = folder / "address.json"
        if not address.exists():
            address.write_text(json.dumps([free_port(), secrets.token_hex(16)]))
        self.port, self.password = json.loads(address.read_text())

    def is_up(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def _run(self, name: str, *arguments: object, user: str | None = None, feed: str = "") -> None:
        if not (program := find_program(name)):
            raise SystemExit(f"{name} is not installed; run scripts/install-servers.sh")
        subprocess.run(
            [program, *map(str, arguments)],
            input=feed.encode(),
            cwd=self.folder,
            user=user,
            stdout=subprocess.DEVNULL,
            check=True,
        )


class Postgres(_Server):
    def url(self, database: str = "postgres") -> str:
        return f"postgresql://triage:{self.password}@127.0.0.1:{self.port}/{database}"

    def start(self) -> None:
        if not (self.folder / "data").exists():
            (self.folder / "password").write_text(self.password)
            if _POSTGRES_USER:
                shutil.chown(self.folder, _POSTGRES_USER)
                shutil.chown(self.folder / "password", _POSTGRES_USER)
            options = "-D data -U triage --pwfile password -A scram-sha-256 -E UTF8 --no-locale"
            self._run("initdb", *options.split(), user=_POSTGRES_USER)
        if not self.is_up():
            listen = f"-h 127.0.0.1 -p {self.port} -k ''"
            self._run(
                "pg_ctl", "start", "-D", "data", "-l", "log", "-o", listen, user=_POSTGRES_USER
            )

    def stop(self, mode: str = "fast") -> None:
        """`immediate` is a crash: the next start recovers from the log."""
        if self.is_up():
            self._run("pg_ctl", "stop", "-D", "data", "-m", mode, user=_POSTGRES_USER)


class Redis(_Server):
    def url(self) -> str:
        return f"redis://:{self.password}@127.0.0.1:{self.port}/0"

    def start(self) -> None:
        """It saves nothing, since it holds nothing that matters."""
        if not self.is_up():
            lines = [f"port {self.port}", f"requirepass {self.password}", "bind 127.0.0.1"]
            lines += ['save ""', "daemonize yes", f'pidfile "{self.folder}/pid"', "logfile log"]
            self._run("redis-server", "-", feed="\n".join(lines) + "\n")
            _wait_until(self.is_up)

    def stop(self) -> None:
        if self.is_up():
            with socket.create_connection(("127.0.0.1", self.port)) as connection:
                connection.sendall(f"AUTH {self.password}\r\nSHUTDOWN NOSAVE\r\n".encode())
                _wait_until(lambda: not self.is_up())


class S3(_Server):
    """SeaweedFS, for the tests. Its password is both the key and the secret."""

    def environment(self) -> dict[str, str]:
        return {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": self.password,
            "AWS_SECRET_ACCESS_KEY": self.password,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def start(self) -> None:
        ports = [
            f"-{part}.port{kind}={free_port()}"
            for part in ("master", "volume", "filer")
            for kind in ("", ".grpc")
        ]
        options = (
            f"server -dir=. -ip=127.0.0.1 -s3 -s3.port={self.port} -s3.port.grpc={free_port()}"
        )
        self._process = subprocess.Popen(
            [
                find_program("weed") or "weed",
                *options.split(),
                *ports,
                *["-master.volumeSizeLimitMB=200", "-master.telemetry=false", "-s3.port.iceberg=0"],
            ],
            cwd=self.folder,
            env=os.environ | self.environment(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _wait_until(self.is_up)

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()


class Orthanc:
    """A PACS for the tests, which knows no peer but the receiver on `receiver_port`.

    It cannot be told which address to listen on, so both of its servers are off. Instead a script
    that it runs at the start imports the files, and forwards each study.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def forward(self, files: Sequence[Path], receiver_port: int) -> None:
        """Raises unless the receiver answered success for every instance."""
        paths = ", ".join(json.dumps(str(file)) for file in files)
        (self.folder / "forward.lua").write_text(_FORWARD.replace("FILES", paths))
        receiver = {"AET": "BCC-TRIAGE", "Host": "127.0.0.1", "Port": receiver_port}
        configuration = {
            "HttpServerEnabled": False,
            "DicomServerEnabled": False,
            "DicomModalities": {"triage": receiver},
            "LuaScripts": ["forward.lua"],
        }
        (self.folder / "orthanc.json").write_text(json.dumps(configuration))
        outcome = self.folder / "outcome"
        command = [find_program("Orthanc") or "Orthanc", "--logfile=log", "orthanc.json"]
        with subprocess.Popen(command, cwd=self.folder) as process:
            try:
                _wait_until(lambda: outcome.exists() or process.poll() is not None)
            finally:
                process.kill()
        if not outcome.exists() or outcome.read_text() != "sent":
            raise RuntimeError((self.folder / "log").read_text())


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as unused:
        return int(unused.getsockname()[1])


def _wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit("a server did not answer in time")
        time.sleep(0.02)


def main(command: str, *programs: str) -> int:
    if command == "has":
        return 0 if all(map(find_program, programs)) else 1
    # The user that Postgres then runs as could not enter root's home.
    home = Path("/var/lib/bcc-triage-services") if _AS_ROOT else _SERVICES
    postgres = Postgres(home / "postgres")
    redis = Redis(home / "redis")
    if command == "stop":
        postgres.stop()
        redis.stop()
        return 0
    postgres.start()
    redis.start()
    print(f"export TRIAGE_DATABASE_URL={postgres.url()}")
    print(f"export TRIAGE_BROKER_URL={redis.url()}")
    print(f"# Their data is in {home}. `make services-stop` stops them.")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
