import re
import shutil
import signal
import socket
import subprocess
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace
from urllib.request import urlopen

import pytest

from descent_lab import __main__ as command

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "descent_lab", "--no-browser"]


def run(*flags):
    return subprocess.run([*COMMAND, *flags], capture_output=True, text=True, timeout=60)


def test_version():
    assert run("--version").stdout == f"descent-lab {version('descent-lab')}\n"


def test_a_busy_port_gets_one_line():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        done = run("--port", str(port))
    assert done.returncode == 1
    assert re.fullmatch(f"Port {port} is in use: .*--port.\n", done.stderr)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_ends_a_long_run_and_the_server_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "--port", "0"], **pipes) as server:
        url, port = re.search(r"(http://[\d.]+:(\d+))", server.stdout.readline()).groups()
        with socket.create_connection(("127.0.0.1", int(port))) as client:
            endless = "/trajectory?epsilon=0&max_iters=10000000&max_seconds=60"
            client.sendall(f"GET {endless} HTTP/1.1\r\nHost: lab\r\n\r\n".encode())
            urlopen(url + "/health").close()
            server.send_signal(signal.SIGINT)
            assert b'"timeout"' in client.makefile("rb").read(1000)
        assert server.communicate(timeout=30)[1] == ""
    assert server.returncode == 0


def test_the_room_gets_an_address_only_if_the_server_listens_for_it(monkeypatch):
    addresses = ["127.0.0.1", "172.17.0.1", ("fe80::1", 0, 2), "192.168.1.20"]
    adapters = [SimpleNamespace(ips=[SimpleNamespace(ip=ip)]) for ip in addresses]
    monkeypatch.setattr(command.ifaddr, "get_adapters", lambda: adapters)
    assert command.reachable_url("127.0.0.1", 8000) is None
    assert command.reachable_url("0.0.0.0", 8000) == "http://192.168.1.20:8000"


def test_the_wheel_holds_every_file(tmp_path):
    source, places = (
        tmp_path / "source",
        {"app": "", "static": "static/", "templates": "templates/"},
    )
    for folder in places:
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", ".*")
        )
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    wanted = {
        f"descent_lab/{inside}{file.relative_to(source / folder).as_posix()}"
        for folder, inside in places.items()
        for file in (source / folder).rglob("*.*")
    }
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert wanted - set(wheel.namelist()) == set()
