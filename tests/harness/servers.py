"""Cache and execution servers on loopback, each alive for the length of a `with`."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from harness.paths import ROOT

# Without a master process nginx keeps the user who started it, and can write to that user's folder.
_NGINX_CONFIG = """\
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
  access_log off;
  client_body_temp_path body;
  fastcgi_temp_path unused;
  proxy_temp_path unused;
  scgi_temp_path unused;
  uwsgi_temp_path unused;
  server {{
    listen 127.0.0.1:{port};
    root cache;
    dav_methods PUT;
    create_full_put_path on;
    client_max_body_size 0;
  }}
}}
"""

_BUILDGRID_CONFIG = """\
server:
  - !channel {{address: "127.0.0.1:{port}", insecure-mode: true}}
authorization: {{method: none}}
monitoring: {{enabled: false}}
storages:
  - !lru-storage &blobs {{size: 256M}}
caches:
  - !lru-action-cache &results {{storage: *blobs, max-cached-refs: 10000, allow-updates: true}}
instances:
  - name: ""
    services:
      - !action-cache {{cache: *results}}
      - !cas {{storage: *blobs}}
      - !bytestream {{storage: *blobs}}
thread-pool-size: 100
"""

_HOST_FOLDERS = ["/usr", "/bin", "/lib", "/lib64"]  # The compiler is the host's.


@contextmanager
def http_cache(folder):
    """nginx with WebDAV, which keeps its entries in `folder`/cache. Gives its address."""
    port = _free_port()
    (folder / "nginx.conf").write_text(_NGINX_CONFIG.format(port=port))
    command = [_installed("nginx") / "nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with _serving(command, port, folder):
        yield f"http://127.0.0.1:{port}"


@contextmanager
def grpc_cache(folder):
    """BuildGrid, which keeps its entries in memory. Gives its address."""
    port, config = _free_port(), folder / "buildgrid.yml"
    config.write_text(_BUILDGRID_CONFIG.format(port=port))
    with _serving([_installed("buildgrid") / "bgd", "server", "start", config], port, folder):
        yield f"grpc://127.0.0.1:{port}"


@contextmanager
def executor(folder):
    """buildbox-casd, for Bazel 8 or later: 7 speaks too old a protocol. Gives its address."""
    port, programs = _free_port(), _installed("buildbox")
    mounts = [f"{Path(path).resolve()}:{path}" for path in _HOST_FOLDERS if Path(path).exists()]
    command = [
        programs / "buildbox-casd",
        f"--bind=127.0.0.1:{port}",
        "--jobs=2",
        "--cache-failures=false",
        f"--buildbox-run={programs / 'buildbox-run'}",
        "--runner-arg=--staging-mode=copy-or-link",
        *(f"--runner-arg=--ro-bind-mount={mount}" for mount in mounts),
        folder / "cache",
    ]
    with _serving(command, port, folder, PATH=f"{_installed('bubblewrap')}:{os.environ['PATH']}"):
        yield f"grpc://127.0.0.1:{port}"


def _installed(program):
    command = [ROOT / "tests/remote/install.sh", program]
    environment = {**os.environ, "PYTHON": sys.executable}
    return Path(subprocess.check_output(command, env=environment, text=True).strip())


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def _serving(command, port, folder, **variables):
    log = folder / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(command, env={**os.environ, **variables}, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 60
        while not _is_listening(port):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield
    finally:
        server.terminate()
        server.wait()
