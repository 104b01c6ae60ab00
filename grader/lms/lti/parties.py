"""The platform (an LMS) and the tool (this grader), with the tool's signing key."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import RSAKey

from .errors import LtiError

ALGORITHM = "RS256"


@dataclass(frozen=True)
class Platform:
    """An LMS, as known under one client id. `token_audience` defaults to `token_url`."""

    issuer: str
    client_id: str
    auth_url: str
    token_url: str
    keyset_url: str
    deployments: tuple[str, ...] = ()
    token_audience: str = ""


@dataclass(frozen=True)
class Tool:
    """This tool. `url` is its public address, with no trailing slash."""

    name: str
    url: str
    key: RSAKey

    @property
    def login_url(self) -> str:
        return f"{self.url}/lti/login"

    @property
    def launch_url(self) -> str:
        return f"{self.url}/lti/launch"

    @property
    def keyset_url(self) -> str:
        return f"{self.url}/lti/jwks"

    def public_keys(self) -> dict[str, Any]:
        details = {"kid": self.key.thumbprint(), "alg": ALGORITHM, "use": "sig"}
        return {"keys": [{**self.key.as_dict(private=False), **details}]}

    def sign(self, claims: dict[str, Any]) -> str:
        return jwt.encode({"alg": ALGORITHM, "kid": self.key.thumbprint()}, claims, self.key)


def new_key_pem() -> bytes:
    return RSAKey.generate_key(2048).as_pem(private=True)


def read_key(path: Path) -> RSAKey:
    try:
        return RSAKey.import_key(path.read_bytes())
    except (ValueError, JoseError) as error:
        raise LtiError(f"{path} is not an RSA key. Restore it from a backup.") from error
