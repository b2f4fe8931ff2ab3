"""Moving and copying one file: never over another, and safe to repeat after a crash.

A network file system may report an error for a call that took effect. So after an error, the disk
is asked what happened before anything is deleted.
"""

import contextlib
import errno
import filecmp
import os
import shutil
import zlib

# What file systems without hard links, such as FAT and some shares, answer to `link`.
_NO_LINKS = (errno.EPERM, errno.EOPNOTSUPP, errno.ENOTSUP, errno.ENOSYS, errno.EMLINK, errno.EACCES)
# What file systems that cannot sync a folder answer, and a folder that may be written but not read.
_NO_SYNC = (errno.EINVAL, errno.EOPNOTSUPP, errno.ENOTSUP, errno.EBADF, errno.EACCES)


def transfer(source: str, target: str, *, keep: bool) -> None:
    """Move a file to `target`, or with `keep` copy it there. Raises OSError if it stays."""
    _remove_draft(target)
    if not os.path.lexists(target):
        os.stat(source)
        _make_folder(os.path.dirname(target))
        if keep or not _link_or_rename(source, target):
            _copy(source, target)
    elif not os.path.lexists(source):
        return  # It was moved before a crash.
    elif not _is_second_copy(source, target):
        raise FileExistsError(errno.EEXIST, "that name is taken", target)
    try:
        _sync_folder(os.path.dirname(target))
        if not keep:
            os.unlink(source)
    except OSError:
        if _opens(source):
            remove_copy(target, source)
            raise


def remove_copy(copy: str, original: str) -> None:
    """Delete a copy, but only while its original still holds the same bytes."""
    if not os.path.lexists(copy):
        return
    if not os.path.exists(original) or not _is_second_copy(original, copy):
        raise OSError(errno.EEXIST, "it is no longer a spare copy", copy)
    try:
        os.unlink(copy)
    except OSError:
        if os.path.lexists(copy):
            raise


def _opens(path: str) -> bool:
    """Say whether a file is certainly there. Unlike `stat`, opening it bypasses NFS's cache."""
    try:
        os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))
    except OSError:
        return False
    return True


def _is_second_copy(first: str, second: str) -> bool:
    """Say whether two paths hold the same bytes, and each would outlast the other's deletion."""
    if os.path.islink(first) and os.path.islink(second):
        points_alike = os.readlink(second) == os.path.realpath(first)
        return points_alike and not os.path.samestat(os.lstat(first), os.lstat(second))
    one, other = os.stat(first), os.stat(second)
    if os.path.samestat(one, other):
        return one.st_nlink > 1 and os.path.realpath(first) != os.path.realpath(second)
    filecmp.clear_cache()  # It remembers results by size and time, which a rewrite may keep.
    return filecmp.cmp(first, second, shallow=False)


def _link_or_rename(source: str, target: str) -> bool:
    """Give a file the name `target`, which must be free. Return False if that is on another disk.

    A hard link is preferred because, unlike a rename, it fails if the name has just been taken.
    """
    try:
        if os.path.islink(source):
            os.symlink(os.path.realpath(source), target)  # A relative link would break.
            return True
        try:
            os.link(source, target)
        except OSError as error:
            if error.errno not in (*_NO_LINKS, errno.EXDEV) or os.path.lexists(target):
                raise
            os.rename(source, target)
    except OSError as error:
        if error.errno == errno.EXDEV:
            return False
        took_effect = os.path.lexists(target) and (
            not os.path.lexists(source) or _is_second_copy(source, target)
        )
        if not took_effect:
            raise
    return True


def _draft_path(target: str) -> str:
    """Return the hidden name under which a copy is written. Each target has its own."""
    folder, name = os.path.split(target)
    return os.path.join(folder, f".tunetree-draft-{zlib.crc32(os.fsencode(name)):08x}")


def _remove_draft(target: str) -> None:
    with contextlib.suppress(OSError):
        os.unlink(_draft_path(target))


def _copy(source: str, target: str) -> None:
    draft = _draft_path(target)
    try:
        # A draft that a crash left may be a hard link to a song, so it is never opened again.
        with open(source, "rb") as original, open(draft, "xb") as copy:
            shutil.copyfileobj(original, copy)
            copy.flush()
            os.fsync(copy.fileno())
        with contextlib.suppress(OSError):  # CIFS and FAT refuse to set permissions.
            shutil.copystat(source, draft)
        if not _link_or_rename(draft, target):
            raise OSError(errno.EXDEV, os.strerror(errno.EXDEV), target)
    finally:
        _remove_draft(target)


def _make_folder(folder: str) -> None:
    """Make a folder and those above it, so that they outlast a power cut."""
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
