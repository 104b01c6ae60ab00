"""A real Dask scheduler and workers on loopback, started as their own commands."""

import datetime
import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.batch.harness import wait_until

CANNOT_CONFINE = (
    "import grader.execution.sandbox.support as s; s._obstacle = lambda: 'it has no Landlock'"
)


class Cluster:
    def __init__(self, folder, tls=()):
        self.folder, self._tls, self._processes = folder, tls, []
        folder.mkdir()
        self.start_scheduler()

    def start_scheduler(self, port=0):
        contact, tls = self.folder / "scheduler.json", self._tls
        contact.unlink(missing_ok=True)
        self.scheduler = self._start(
            "scheduler",
            *("--port", port, "--no-dashboard", "--scheduler-file", contact),
            *("--protocol", "tls" if tls else "tcp"),
        )

        def is_listening():
            with suppress(OSError, ValueError):
                self.address = json.loads(contact.read_text())["address"]
                return True

        wait_until(is_listening)

    def add_worker(self, *options):
        worker = self._start(
            "worker",
            *(self.address, "--nthreads", 1, "--no-dashboard", "--local-directory", self.folder),
            *options,
        )
        log = self.folder / f"{len(self._processes) - 1}.log"
        wait_until(lambda: "Registered to" in log.read_text())
        return worker

    @property
    def courses(self):
        return [folder for folder, _, names in os.walk(self.folder) if "hw.yaml" in names]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, 9)
            process.wait()

    def _start(self, role, *options):
        local = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0")
        command = [sys.executable, "-m", "dask", role, *options, *local, *self._tls]
        # Workers must manage without this process's secret, as on another machine.
        environment = {name: text for name, text in os.environ.items() if name != "GRADER_SECRET"}
        environment["PYTHONPATH"] = str(Path(__file__).parents[3])
        with (self.folder / f"{len(self._processes)}.log").open("w") as log:
            process = subprocess.Popen(
                list(map(str, command)),
                stderr=log,
                cwd=self.folder,
                env=environment,
                start_new_session=True,
            )
        self._processes.append(process)
        return process


def certificate(path):
    """Write a key and a self-signed certificate, and return the options that name them."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, path.stem)])
    now, day = datetime.datetime.now(datetime.timezone.utc), datetime.timedelta(days=1)
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.BasicConstraints(True, None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    path.write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain) + signed.public_bytes(pem)
    )
    return ("--tls-ca-file", path, "--tls-cert", path, "--tls-key", path)
