"""Ordinary ways of using files give in confinement what they give in a plain run."""

import pytest

from tests.execution.sandbox.tasks import run, values

# Each leaves 7 in `found`. The data file `in.txt` holds that digit.
USES = {
    "sqlite3": """
with sqlite3.connect("a.db") as db: db.executescript("create table t as select 7; vacuum")
((found,),) = sqlite3.connect("a.db").execute("select * from t")""",
    "sqlite3 with a write-ahead log": """
db = sqlite3.connect("w.db")
db.executescript("pragma journal_mode = wal; create table t as select 7")
((found,),) = sqlite3.connect("w.db").execute("select * from t")""",
    "shelve": """
with shelve.open("shelf") as shelf: shelf["key"] = 7
found = shelve.open("shelf")["key"]""",
    "dbm": """
with dbm.dumb.open("pairs", "c") as pairs: pairs["key"] = "7"
found = int(dbm.dumb.open("pairs")["key"])""",
    "tempfile": """
with tempfile.TemporaryDirectory() as folder: found = np.loadtxt(shutil.copy("in.txt", folder))""",
    "memmap": """
np.memmap("mapped", mode="w+", shape=1)[0] = 7
found = np.memmap("mapped")[0]""",
    "copying and moving": """
os.makedirs("a/b"); shutil.copy2("in.txt", "a/b"); shutil.copytree("a", "c")
shutil.move("c", "d"); os.replace("d/b/in.txt", "d/b/out.txt")
found = np.loadtxt("d/b/out.txt")""",
    "archives": """
os.mkdir("packed"); np.savetxt("packed/x.gz", [7])
for kind in ("zip", "gztar"): shutil.unpack_archive(shutil.make_archive("x", kind, "packed"), kind)
found = max(np.loadtxt("zip/x.gz"), np.loadtxt("gztar/x.gz"))""",
    "logging": """
log = logging.Logger("own")
log.addHandler(logging.handlers.RotatingFileHandler("log", maxBytes=1, backupCount=1))
log.error(7); log.error(8)
found = np.loadtxt("log.1")""",
    "modes and times": """
path = Path("touched"); path.touch(); path.chmod(0o600); os.utime(path, (0, 0))
found = 7 + path.stat().st_size""",
    "truncating": """
Path("long").write_text("789"); os.truncate("long", 1)
found = np.loadtxt("long")""",
    "locking": """
file = open("in.txt", "r+"); fcntl.flock(file, fcntl.LOCK_EX); fcntl.lockf(file, fcntl.LOCK_EX)
found = int(file.read())""",
    "types of file": """
mimetypes.init()
found = mimetypes.guess_type("a.csv")[0] == "text/csv" and 7""",
}
SCRIPT = """
import dbm.dumb, fcntl, logging.handlers, mimetypes, os, shelve, shutil, sqlite3, tempfile
from pathlib import Path
import numpy as np

def f(use):
    exec(use, globals())
    return int(found)
"""


@pytest.mark.parametrize("use", USES)
def test_student_code_can_use(sealed, use):
    assert values(run(sealed, SCRIPT, USES[use], data={"in.txt": b"7"})) == [7]
