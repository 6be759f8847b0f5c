"""What is made in a folder that colleagues may write in is theirs to read and write too, whatever the umask.

On Windows a new file takes its folder's permissions by itself.
"""

import contextlib
import os
import stat
import sys
from pathlib import Path


def share(path: Path) -> None:
    """Give a new file, or a new folder with all that it holds, the group and permissions of the folder above."""
    if sys.platform != "win32":
        # Some file systems have no permissions, and only a member can give a file to a group.
        with contextlib.suppress(OSError):
            above, own = path.parent.stat(), path.stat()
            if not above.st_mode & stat.S_IWGRP or above.st_mode & stat.S_ISVTX:  # sticky, as /tmp is: not shared
                return
            is_folder = stat.S_ISDIR(own.st_mode)
            wanted = above.st_mode & (0o077 if above.st_mode & stat.S_IWOTH and own.st_mode & stat.S_IROTH else 0o070)
            try:
                os.chown(path, -1, above.st_gid)
            except PermissionError:
                wanted &= 0o007
            path.chmod(stat.S_IMODE(own.st_mode) | (wanted | stat.S_ISGID if is_folder else wanted & 0o066))
            for inner in path.iterdir() if is_folder else ():
                share(inner)


def make_folder(path: Path) -> None:
    """With those above it, unless it is there."""
    if path.is_dir():
        return
    if path.parent != path:
        make_folder(path.parent)
    path.mkdir(exist_ok=True)
    share(path)
