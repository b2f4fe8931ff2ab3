"""Moving and copying one file: never over another, and safe to repeat after a crash."""

import errno
import filecmp
import os
import shutil

# What file systems without hard links, such as FAT and some shares, answer.
_NO_LINKS = (errno.EPERM, errno.EOPNOTSUPP, errno.ENOSYS, errno.EMLINK, errno.EACCES)
_DRAFT = ".tunetree-draft"


def transfer(source: str, target: str, *, keep: bool) -> None:
    """Bring a file to `target`, and with `keep` leave it at `source` too. Raises OSError."""
    if not os.path.lexists(target):
        os.stat(source)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        if keep or not _link(source, target):
            _copy(source, target)
    elif not os.path.lexists(source):
        return  # it was moved before the crash
    elif not _is_second_copy(source, target):
        raise FileExistsError(errno.EEXIST, "that name is taken", target)
    if not keep and os.path.lexists(source):
        try:
            os.unlink(source)
        except OSError:
            os.unlink(target)
            raise


def remove_copy(copy: str, original: str) -> None:
    """Delete a copy, but only while its original still holds the same bytes."""
    if not os.path.lexists(copy):
        return
    if not os.path.exists(original) or not _is_second_copy(original, copy):
        raise OSError(errno.EEXIST, "it is no longer a spare copy", copy)
    os.unlink(copy)


def _is_second_copy(first: str, second: str) -> bool:
    """A link, or another spelling of one name, is the same file and not a second copy of it."""
    one, other = os.stat(first), os.stat(second)
    if os.path.samestat(one, other):
        return one.st_nlink > 1 and os.path.realpath(first) != os.path.realpath(second)
    return filecmp.cmp(first, second, shallow=False)


def _link(source: str, target: str) -> bool:
    """Give a file a second name, which fails if the name is taken. False means another disk."""
    if os.path.islink(source):
        os.symlink(os.path.realpath(source), target)  # a relative link would break
        return True
    try:
        os.link(source, target)
    except OSError as error:
        if error.errno == errno.EXDEV:
            return False
        if error.errno not in _NO_LINKS or os.path.lexists(target):
            raise
        os.rename(source, target)
    return True


def _copy(source: str, target: str) -> None:
    draft = os.path.join(os.path.dirname(target), _DRAFT)
    try:
        shutil.copy2(source, draft)
        with open(draft, "rb") as file:
            os.fsync(file.fileno())
        _link(draft, target)
    finally:
        if os.path.lexists(draft):
            os.unlink(draft)
