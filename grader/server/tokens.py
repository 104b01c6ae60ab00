"""Secrets that stand for a person. Only their digests are stored."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session, joinedload

from .storage.columns import now
from .storage.tables import Member, Token, TokenKind

LIFETIMES: dict[TokenKind, timedelta] = {
    "link": timedelta(days=365),
    "api": timedelta(days=180),
    "session": timedelta(hours=12),
    "invitation": timedelta(days=7),
}
# This link is printed, and so may end up in a log.
ADMINISTRATOR_LINK_LIFETIME = timedelta(days=1)
_WITH_HOLDER = (
    select(Token)
    .where(Token.digest == bindparam("digest"))
    .options(joinedload(Token.member).joinedload(Member.course))
)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def issue(db: Session, kind: TokenKind, member_id: int | None) -> str:
    # Hexadecimal, because a leading hyphen would upset spreadsheets and command lines.
    secret = secrets.token_hex(24)
    is_printed = kind == "link" and member_id is None
    expires_at = now() + (ADMINISTRATOR_LINK_LIFETIME if is_printed else LIFETIMES[kind])
    db.add(Token(digest=digest(secret), kind=kind, member_id=member_id, expires_at=expires_at))
    return secret


def start_session(db: Session, member_id: int | None) -> str:
    db.execute(delete(Token).where(Token.expires_at < now()))
    return issue(db, "session", member_id)


def replace(db: Session, kind: TokenKind, member_id: int | None) -> str:
    db.execute(delete(Token).where(Token.member_id == member_id, Token.kind == kind))
    return issue(db, kind, member_id)


def find(db: Session, secret: str, *kinds: TokenKind) -> Token | None:
    token = db.scalar(_WITH_HOLDER, {"digest": digest(secret)}) if secret else None
    if token is None or token.kind not in kinds or token.expires_at < now():
        return None
    return token if token.member is None or token.member.active else None


def revoke(db: Session, secret: str) -> None:
    db.execute(delete(Token).where(Token.digest == digest(secret)))


def revoke_all(db: Session, member_id: int) -> None:
    db.execute(delete(Token).where(Token.member_id == member_id))
