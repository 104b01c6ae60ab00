"""Registered platforms, and launches that are under way."""

import secrets
from collections.abc import Mapping
from dataclasses import asdict
from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ..lms.lti.errors import LtiError
from ..lms.lti.parties import Platform
from .storage.columns import now
from .storage.tables import Login, Registration

LOGIN_LIFETIME = timedelta(minutes=10)
MAX_UNAPPROVED = 20


def find(db: Session, issuer: str, client_id: str | None) -> list[Registration]:
    query = select(Registration).where(Registration.issuer == issuer)
    return list(db.scalars(query.filter_by(client_id=client_id) if client_id else query))


def add(db: Session, platform: Platform) -> None:
    """Register an LMS. One that exists is never replaced, since its keys guard its courses."""
    if find(db, platform.issuer, platform.client_id):
        raise LtiError(f"{platform.issuer} is already registered with this client id.")
    db.add(Registration(**asdict(platform)))


def change(registration: Registration, platform: Platform) -> None:
    """Update a registration, but for the issuer and client id, which its courses belong to."""
    for name in ("auth_url", "token_url", "keyset_url", "token_audience"):
        setattr(registration, name, getattr(platform, name))
    set_deployments(registration, list(platform.deployments))


def set_deployments(registration: Registration, deployments: list[str]) -> None:
    registration.deployments = sorted(set(deployments))
    registration.unapproved = sorted(set(registration.unapproved) - set(deployments))


def note_unapproved(registration: Registration, deployment: str) -> None:
    others = [each for each in registration.unapproved if each != deployment]
    registration.unapproved = [*others, deployment][-MAX_UNAPPROVED:]


def begin_login(db: Session, request: Mapping[str, str]) -> Login:
    issuer = request.get("iss", "")
    found = find(db, issuer, request.get("client_id"))
    if len(found) > 1:
        raise LtiError(f"{issuer} is registered more than once, so it must send a client_id.")
    if not found:
        raise LtiError("This LMS is not registered with the grading server.")
    db.execute(delete(Login).where(Login.expires_at < now()))
    login = Login(
        state=secrets.token_hex(16),
        nonce=secrets.token_hex(16),
        proof=secrets.token_hex(16),
        storage_target=request.get("lti_storage_target", "")[:100],
        expires_at=now() + LOGIN_LIFETIME,
        registration=found[0],
    )
    db.add(login)
    return login


def pending_login(db: Session, state: str) -> Login:
    login = db.get(Login, state)
    if login is None or login.expires_at < now():
        raise LtiError("This launch has expired or was already used. Open the assignment again.")
    return login


def end_login(db: Session, state: str) -> None:
    """Use up a login. Of two requests with the same nonce, only the first succeeds."""
    db.delete(pending_login(db, state))
