#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail

source=$(cd "$(dirname "$0")" && pwd)
root=$(dirname "$source")
python="$root/venv/bin/python"

if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
    echo "This autograder needs Python 3.10 or later. Choose Ubuntu 22.04 or later as its image." >&2
    exit 1
fi
if ! python3 -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes python3-venv libseccomp2
fi

# An environment of its own, because Gradescope's harness needs the system's Python as it is.
python3 -m venv "$root/venv"
if grep --quiet --ignore-case torch "$source/requirements.txt"; then
    # pip would take the CUDA build, of several GB, and work is graded on the CPU.
    "$python" -m pip install --no-cache-dir "uv>=0.8"
    "$python" -m uv pip install --no-cache --compile-bytecode --python "$python" \
        --torch-backend cpu --requirement "$source/requirements.txt"
else
    "$python" -m pip install --no-cache-dir --requirement "$source/requirements.txt"
fi
"$python" -m compileall -q "$source/package"
chmod go-rwx "$source"

# A course that cannot be graded here fails the build, and not a student.
cd "$source/package"
"$python" -m grader.lms.gradescope check "$root"
