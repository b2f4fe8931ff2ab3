"""Moving or copying one file without overwriting another, in a way that can be repeated.

After a crash, the same call finishes the work. A network file system may report an error for a call
that took effect, so after an error the files are checked before anything is deleted.
"""

import contextlib
import errno
import filecmp
import os
import shutil
import zlib

# The errors that `link` gives on file systems without hard links, such as FAT and some shares.
_NO_LINKS = (errno.EPERM, errno.EOPNOTSUPP, errno.ENOTSUP, errno.ENOSYS, errno.EMLINK, errno.EACCES)
# The errors that mean a folder cannot be synced, because its file system does not support that or
# because the folder is writable but not readable.
_NO_SYNC = (errno.EINVAL, errno.EOPNOTSUPP, errno.ENOTSUP, errno.EBADF, errno.EACCES)


def move_or_copy(old_path: str, new_path: str, *, keep: bool) -> None:
    """Move a file to `new_path`, or with `keep` copy it there. Missing folders are created.

    Raise OSError if that fails, in which case the file is still at `old_path`.
    """
    remove_draft(new_path)
    if not os.path.lexists(new_path):
        os.stat(old_path)
        _make_folder(os.path.dirname(new_path))
        if keep or not _link_or_rename(old_path, new_path):
            _copy(old_path, new_path)
    elif not os.path.lexists(old_path):
        return  # It was moved before a crash.
    elif not _are_independent_copies(old_path, new_path):
        raise FileExistsError(errno.EEXIST, "that name is taken", new_path)
    try:
        _sync_folder(os.path.dirname(new_path))
        if not keep:
            os.unlink(old_path)
    except OSError:
        if _can_open(old_path):
            remove_copy(new_path, old_path)
            raise


def remove_copy(copy: str, original: str) -> None:
    """Delete a copy, but only while its original still holds the same bytes."""
    if not os.path.lexists(copy):
        return
    if not os.path.exists(original) or not _are_independent_copies(original, copy):
        raise OSError(errno.EEXIST, "it is no longer a spare copy", copy)
    try:
        os.unlink(copy)
    except OSError:
        if os.path.lexists(copy):
            raise


def _can_open(path: str) -> bool:
    """Say whether a file is certainly there. Unlike `stat`, opening it bypasses NFS's cache."""
    try:
        os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))
    except OSError:
        return False
    return True


def _are_independent_copies(first: str, second: str) -> bool:
    """Say whether two paths hold the same bytes, and either would survive the other's deletion."""
    if os.path.islink(first) and os.path.islink(second):
        same_destination = os.readlink(second) == os.path.realpath(first)
        return same_destination and not os.path.samestat(os.lstat(first), os.lstat(second))
    one, other = os.stat(first), os.stat(second)
    if os.path.samestat(one, other):
        return one.st_nlink > 1 and os.path.realpath(first) != os.path.realpath(second)
    filecmp.clear_cache()  # It remembers results by size and time, which a rewrite may keep.
    return filecmp.cmp(first, second, shallow=False)


def _link_or_rename(old_path: str, new_path: str) -> bool:
    """Give a file the free name `new_path`. Return False if that is on another file system.

    A hard link is preferred because, unlike a rename, it fails if the name has just been taken.
    After a hard link the old name still exists, and the caller removes it.
    """
    try:
        if os.path.islink(old_path):
            os.symlink(os.path.realpath(old_path), new_path)  # A relative link would break.
            return True
        try:
            os.link(old_path, new_path)
        except OSError as error:
            if error.errno not in (*_NO_LINKS, errno.EXDEV) or os.path.lexists(new_path):
                raise
            os.rename(old_path, new_path)
    except OSError as error:
        if error.errno == errno.EXDEV:
            return False
        took_effect = os.path.lexists(new_path) and (
            not os.path.lexists(old_path) or _are_independent_copies(old_path, new_path)
        )
        if not took_effect:
            raise
    return True


def _draft_path(new_path: str) -> str:
    """Return the hidden temporary path at which the copy for `new_path` is written."""
    folder, name = os.path.split(new_path)
    return os.path.join(folder, f".tunetree-draft-{zlib.crc32(os.fsencode(name)):08x}")


def remove_draft(new_path: str) -> None:
    """Delete the temporary file of a copy to `new_path`, if there is one."""
    with contextlib.suppress(OSError):
        os.unlink(_draft_path(new_path))


def _copy(old_path: str, new_path: str) -> None:
    """Copy a file to a temporary name, sync it, and only then give it the name `new_path`."""
    draft = _draft_path(new_path)
    try:
        # A draft left by a crash may be a hard link to a song, so an existing one is never opened.
        with open(old_path, "rb") as original, open(draft, "xb") as copy:
            shutil.copyfileobj(original, copy)
            copy.flush()
            os.fsync(copy.fileno())
        with contextlib.suppress(OSError):  # CIFS and FAT refuse to set permissions.
            shutil.copystat(old_path, draft)
        if not _link_or_rename(draft, new_path):
            raise OSError(errno.EXDEV, os.strerror(errno.EXDEV), new_path)
    finally:
        remove_draft(new_path)


def _make_folder(folder: str) -> None:
    """Create a folder and any missing parents, and sync them so that they survive a power cut."""
    if not os.path.isdir(folder):
        _make_folder(os.path.dirname(folder))
        os.makedirs(folder, exist_ok=True)
        _sync_folder(os.path.dirname(folder))


def _sync_folder(folder: str) -> None:
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno not in _NO_SYNC:
            raise
