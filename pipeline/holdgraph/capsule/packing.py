"""A bag as a folder or a zip. Writing is all or nothing; reading trusts nothing and unpacks nothing."""

import os
import secrets
import shutil
import stat
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from holdgraph.capsule.bag import DECLARATION, MANIFEST, PAYLOAD, TAG_MANIFEST, additions, is_litter
from holdgraph.capsule.files import Files, on_disk
from holdgraph.ingest.formats import limits
from holdgraph.model.errors import InputError
from holdgraph.model.text import shortened
from holdgraph.runtime.files import whole_file

ZIP_FOLDER = "capsule"
MOST_FILES = 500_000
_MARKS = DECLARATION, MANIFEST, TAG_MANIFEST


class Received(NamedTuple):
    files: Files
    unreadable: list[str]  # one line for each link, device or damaged member
    added: list[str]  # the names of what came to lie beside `files`, and is no part of the capsule


def is_zip(target: Path) -> bool:
    return target.suffix.lower() == ".zip"


def refuse_occupied(target: Path) -> None:
    if not is_zip(target) and target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise InputError(f"{target}: already exists; name a new or empty folder, or a .zip")


@contextmanager
def payload_folder(target: Path | BinaryIO) -> Iterator[Path]:
    """Where to render the payload: beside the target, so that a folder only has to be renamed."""
    name = str(target) if isinstance(target, Path) else "the capsule"
    try:
        with ExitStack() as stack:
            if isinstance(target, Path):
                # Not a temporary folder, whose contents on Windows stay their owner's alone when they are moved out.
                scratch = target.resolve().with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.partial")
                scratch.mkdir(parents=True)
                stack.callback(shutil.rmtree, scratch, ignore_errors=True)
            else:
                scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
            yield scratch / ZIP_FOLDER / PAYLOAD
    except OSError as error:
        raise InputError(f"{name}: cannot be written ({error.strerror or error})") from None


def write_bag(bag: Files, payload: Path, target: Path | BinaryIO) -> None:
    """`payload` is the `payload_folder` in which the bag's payload lies."""
    if not isinstance(target, Path):
        _write_zip(bag, target)
    elif is_zip(target):
        with whole_file(target) as out:
            _write_zip(bag, out)
    else:
        _finish_folder(bag, payload.parent, target.resolve())


def _write_zip(bag: Files, out: BinaryIO) -> None:
    """No time, owner or order comes from the machine, so that the same bag gives the same zip."""
    with zipfile.ZipFile(out, "w") as archive:
        for name in sorted(bag):
            member = zipfile.ZipInfo(f"{ZIP_FOLDER}/{name}")
            member.create_system, member.external_attr = 3, (stat.S_IFREG | 0o644) << 16
            # From the size, zipfile knows whether it needs ZIP64.
            member.compress_type, member.file_size = zipfile.ZIP_DEFLATED, bag.stamp(name).size
            with archive.open(member, "w") as stream:
                stream.writelines(bag.chunks(name))


def _finish_folder(bag: Files, folder: Path, target: Path) -> None:
    # The declaration comes last, so that what a killed export leaves behind is no bag at all.
    for name in sorted(bag, key=lambda each: each == DECLARATION):
        if not name.startswith(PAYLOAD):
            (folder / name).write_bytes(bag[name])
    if target.is_dir():
        target.rmdir()
    folder.rename(target)


@contextmanager
def read_bag(path: Path) -> Iterator[Received]:
    with ExitStack() as stack:
        try:
            if path.is_dir():
                files, unreadable = _read_folder(path)
            elif path.is_file():
                files, unreadable = _read_zip(path, stack)
            else:
                raise InputError(f"{path}: no such folder or zip file")
            added = additions(files)
            files = files.only(files.keys() - added)
            for name in files:
                files.stamp(name)
        except OSError as error:
            raise InputError(f"{error.filename or path}: cannot be read ({error.strerror or error})") from None
        yield Received(files, unreadable, added)


def _no_capsule(path: Path) -> InputError:
    return InputError(f"{path}: is not a capsule; name the folder or the zip that holds {DECLARATION}")


def _refuse_many(path: Path, files: int) -> None:
    if files > MOST_FILES:
        raise InputError(f"{path}: is refused, since it holds more than {MOST_FILES:,} files")


def _walk(top: Path) -> Iterator[tuple[str, os.stat_result]]:
    folders = [top]
    for folder in folders:
        for child in sorted(folder.iterdir()):
            facts = child.lstat()
            if stat.S_ISDIR(facts.st_mode):
                folders.append(child)
            else:
                yield child.relative_to(top).as_posix(), facts


def _read_folder(top: Path) -> tuple[Files, list[str]]:
    if not any(os.path.lexists(top / name) for name in _MARKS):
        raise _no_capsule(top)
    found = dict(_walk(top))
    _refuse_many(top, len(found))
    files = Files({name: on_disk(top / name) for name, it in found.items() if stat.S_ISREG(it.st_mode)})
    return files, [f"{name}: is a link or a device, and was not read" for name in found if name not in files]


def _read_zip(path: Path, stack: ExitStack) -> tuple[Files, list[str]]:
    try:
        archive = stack.enter_context(zipfile.ZipFile(path))
    except (zipfile.BadZipFile, NotImplementedError, ValueError, EOFError):
        raise InputError(f"{path}: is not a zip file, or is cut short") from None
    members = _members(path, archive.infolist())
    _refuse_many(path, len(members))
    # zipfile reads no more of a member than its declared size.
    most = max(limits.EXPANSION_ALLOWANCE, limits.MAX_EXPANSION * path.stat().st_size)
    if sum(each.file_size for each in members.values()) > most:
        raise InputError(f"{path}: is refused, since it holds more than {most:,} bytes")
    files, damaged = Files({name: partial(archive.open, member) for name, member in members.items()}), []
    for name in files:
        try:
            files.stamp(name)
        except Exception:  # zipfile and zlib raise half a dozen unrelated kinds
            damaged.append(name)
    return files.only(files.keys() - damaged), [f"{name}: is damaged or encrypted in the zip" for name in damaged]


def _members(path: Path, listed: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    """The files by their paths in the bag, which lies at the top of the zip or in its one folder."""

    def refused(member: zipfile.ZipInfo, why: str) -> InputError:
        return InputError(f'{path}: is refused, since "{shortened(member.orig_filename, 200)}" {why}')

    for member in listed:
        name = member.orig_filename
        parts = name.removesuffix("/").split("/")
        if {"", ".", ".."}.intersection(parts) or ":" in parts[0] or "\\" in name or "\0" in name:
            raise refused(member, "lies outside the capsule's folder")
        if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
            raise refused(member, "is a link or a device")
    marks = [each.filename for each in listed if each.filename.split("/", 1)[-1] in _MARKS]
    if not marks:
        raise _no_capsule(path)
    top = "" if any("/" not in mark for mark in marks) else marks[0].partition("/")[0] + "/"
    members: dict[str, zipfile.ZipInfo] = {}
    for member in listed:
        if not member.filename.startswith(top):
            if is_litter(member.filename):
                continue
            raise refused(member, "lies outside the capsule's folder")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise refused(member, "is compressed with something other than deflate")
        if not member.is_dir() and members.setdefault(member.filename.removeprefix(top), member) is not member:
            raise refused(member, "is in it twice")
    return members
