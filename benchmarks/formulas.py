"""CPU time to judge one typed formula, for each formula in the built-in bank.

Each is judged right and wrong in a fresh variant, so nothing of the typed text is cached. A wrong
answer costs most, since it is compared with every known mistake.
"""

import statistics
import time

from grader import Course
from grader.course.questions.kinds import Formula
from grader.course.questions.variants import draw

VARIANTS = 20


def main() -> None:
    course = Course(secret="benchmark")
    times: dict[str, list[float]] = {"right": [], "wrong": []}
    for question in course.assignments["derivations"].questions.candidates.values():
        for number in range(VARIANTS):
            for part in draw(question, course.seeds.branch(number)).parts:
                if isinstance(part.scheme, Formula):
                    key = part.scheme.key
                    for verdict, text in ("right", key), ("wrong", f"sin({key}) + {number}"):
                        start = time.process_time()
                        credit = part.scheme.mark(text).credit
                        times[verdict].append(1000 * (time.process_time() - start))
                        assert credit == (verdict == "right")
    for verdict, each in times.items():
        median, slow = statistics.median(each), statistics.quantiles(each, n=100)[-1]
        print(f"{verdict}: {len(each)} formulas, median {median:.2f} ms, 99% within {slow:.2f} ms")


if __name__ == "__main__":
    main()
