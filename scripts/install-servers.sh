#!/usr/bin/env bash
# Installs what `make services` needs: Postgres and Redis. With `tests`, also Chromium, DCMTK,
# Orthanc and, where there is a conda client, an S3 server and Compose. What is there already is
# left alone.
set -euo pipefail
cd "$(dirname "$0")/.."

conda=$(command -v micromamba mamba conda | head -n 1 || true)
has() { python3 scripts/servers.py has "$@"; }
from_debian() {
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
}
# Installing Debian's package would also start it as a service, on every network interface. So only
# what it depends on is installed, and the program is unpacked for the tests alone.
unpack_orthanc() {
    local needed
    from_debian  # refreshes the package lists
    needed=$(apt-cache depends orthanc | awk '$1 == "Depends:" && $2 !~ /^</ { print $2 }')
    # shellcheck disable=SC2086
    from_debian --no-install-recommends $needed
    mkdir -p .services/orthanc
    (cd .services/orthanc && apt-get download -qq orthanc && dpkg-deb -x orthanc_*.deb .)
}
from_conda_forge() {
    "$conda" create -y -q -p "$PWD/.services/$1" --override-channels -c conda-forge "${@:2}"
}

if ! has initdb pg_ctl redis-server; then
    if command -v apt-get >/dev/null && { [ "$(id -u)" = 0 ] || [ -z "$conda" ]; }; then
        from_debian postgresql redis-server
    elif [ -n "$conda" ]; then
        from_conda_forge conda postgresql redis-server
    else
        echo "Install PostgreSQL and Redis, or micromamba, and try again." >&2
        exit 1
    fi
fi

if [ "${1:-}" = tests ]; then
    has chromium || from_debian chromium
    has storescu dcmcjpeg openssl || from_debian --no-install-recommends dcmtk openssl
    has Orthanc || unpack_orthanc
    if [ -n "$conda" ] && ! has weed docker-compose; then
        from_conda_forge conda-extras seaweedfs docker-compose
    fi
fi
