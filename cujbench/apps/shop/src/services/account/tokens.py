"""Signed session tokens: `<key id>.<account id>.<expiry>.<signature>`."""

import hmac
import os
import time

from ..common import settings


class InvalidTokenError(Exception):
    """The token proves nothing."""


def _signature(key_id: str, claims: str) -> str:
    key = hmac.digest(os.environ["TOKEN_SEED"].encode(), key_id.encode(), "sha256")
    return hmac.digest(key, claims.encode(), "sha256").hex()[:32]


def issue(account_id: int) -> str:
    key_id = settings.text("account.signing_key_id")
    expiry = int(time.time()) + settings.integer("account.session_minutes") * 60
    claims = f"{account_id}.{expiry}"
    return f"{key_id}.{claims}.{_signature(key_id, claims)}"


def verify(token: str) -> int:
    """The id of the account that the token was issued to."""
    parts = token.split(".")
    if len(parts) != 4:
        raise InvalidTokenError("malformed")
    key_id, account_id, expiry, signature = parts
    if key_id not in settings.text("account.keyring").split(","):
        raise InvalidTokenError(f"no verification key {key_id}")
    expected = _signature(key_id, f"{account_id}.{expiry}")
    if not hmac.compare_digest(signature.encode(), expected.encode()):
        raise InvalidTokenError("bad signature")
    if int(expiry) < time.time():
        raise InvalidTokenError("expired")
    return int(account_id)
