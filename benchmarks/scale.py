"""The built-in headline assignment at 1,000 and 10,000 students, and a rerun of each."""

import argparse
import sys
import tempfile
from pathlib import Path

from .classroom import make_class, write_class
from .measure import GRADER, measure, median_cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[1000, 10_000])
    numpy = median_cost([measure(sys.executable, "-c", "import numpy") for _ in range(11)])
    print(f'python -c "import numpy": {1000 * numpy.cpu:.0f} ms of CPU')
    for size in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as scratch:
            inbox = write_class(Path(scratch, "class"), make_class(size))
            command = (GRADER, "grade", "headline", inbox, "--out", Path(scratch, "out"))
            cost, rerun = measure(*command), measure(*command)
            Path(scratch, "out", "staff.html").unlink()
            staff_page = measure(*command)
        print(
            f"{size} students: {cost.wall:.1f} s, {1000 * cost.cpu / size:.1f} ms of CPU each, "
            f"coordinator {cost.root_mb:.0f} MB, all processes {cost.memory_mb:.0f} MB; "
            f"rerun {rerun.wall:.2f} s, with the staff page and tables {staff_page.wall:.2f} s"
        )


if __name__ == "__main__":
    main()
