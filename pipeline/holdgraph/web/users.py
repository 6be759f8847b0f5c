"""Who may sign in. The list lies beside the ledger, not in it: it is no evidence, and must not travel in a capsule."""

import hmac
import os
import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from holdgraph.model.claims import identity
from holdgraph.model.digest import sha256
from holdgraph.model.errors import InputError, NotFoundError, WorkspaceError
from holdgraph.model.labels import label_set
from holdgraph.runtime.files import whole_file
from holdgraph.runtime.sharing import make_folder, share

FILE_NAME = "users.json"

# Each may do all that those before it may.
UserRole = Literal["viewer", "officer", "approver"]
ROLES: tuple[UserRole, ...] = get_args(UserRole)


class User(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    role: UserRole
    labels: tuple[str, ...] | None  # None: nothing is withheld
    token_sha256: str
    added: str

    def may(self, role: UserRole) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


class _Stored(BaseModel):
    format: Literal[1]
    users: list[User]


def token_hash(token: str) -> str:
    """A token is 256 random bits, so a slow hash would add nothing."""
    return sha256(token.encode(errors="replace"))


def holder(users: Iterable[User], hashed: str) -> User | None:
    """Every hash is compared, in constant time."""
    matching = [user for user in users if hmac.compare_digest(user.token_sha256.encode(), hashed.encode())]
    return matching[0] if matching else None


class Users:
    """Read afresh for each request, so that a change takes effect at once."""

    def __init__(self, workspace: Path) -> None:
        self._file = workspace / FILE_NAME

    def all(self) -> list[User]:
        try:
            return _Stored.model_validate_json(self._file.read_bytes()).users
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise WorkspaceError(f"{self._file}: cannot be read ({error.strerror})") from None
        except ValidationError:
            raise WorkspaceError(
                f"{self._file}: is damaged, or from a newer Holdgraph; restore it, or delete it and add the users again"
            ) from None

    def add(self, name: str, role: UserRole, labels: Iterable[str] | None) -> str:
        """Returns the token, which is kept nowhere."""
        name, users = " ".join(name.split()), self.all()
        if not name or not name.isprintable() or len(name) > 100:
            raise InputError("a user's name must be 1 to 100 printable characters")
        if any(identity(user.name) == identity(name) for user in users):
            raise InputError(f'"{name}" is a user already; to change their role, labels or token, remove them first')
        token, cleared = f"hg_{secrets.token_urlsafe(32)}", label_set(labels)
        user = User(
            name=name,
            role=role,
            labels=None if cleared is None else tuple(sorted(cleared)),
            token_sha256=token_hash(token),
            added=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        )
        self._write([*users, user])
        return token

    def remove(self, name: str) -> None:
        users = self.all()
        kept = [user for user in users if identity(user.name) != identity(name)]
        if len(kept) == len(users):
            raise NotFoundError(f'no user is named "{name}"; `holdgraph users list` shows them')
        self._write(kept)

    def _write(self, users: list[User]) -> None:
        try:
            make_folder(self._file.parent)
        except OSError as error:
            raise WorkspaceError(f"{self._file.parent}: cannot be created ({error.strerror})") from None
        with whole_file(self._file) as out:
            os.chmod(out.name, 0o600)
            share(Path(out.name))
            out.write(_Stored(format=1, users=users).model_dump_json(indent=2).encode() + b"\n")
