"""Changes that let libraries work under confinement. They protect nothing."""

import errno
import os
import shutil
from typing import Any

_ABOUT_THE_MACHINE = ("/proc/", "/sys/")


def install_shims() -> None:
    """Call it before packages are imported, as some look around only then."""
    real_stat = os.stat

    # Libraries such as scikit-learn's cope with these being absent, but not with their being shut.
    def stat(path: Any, **options: Any) -> os.stat_result:
        if f"{path}/".startswith(_ABOUT_THE_MACHINE):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        return real_stat(path, **options)

    os.stat = stat
    # No file's mode or times can be changed, and that must not stop a file being copied.
    shutil.copymode = shutil.copystat = lambda *paths, **options: None
