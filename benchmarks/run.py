"""Run the benchmarks, or those named, on one thread, and print a table of ratios."""

import sys

from threadpoolctl import threadpool_limits

import recall  # noqa: F401
from harness import BENCHMARKS


def duration(seconds):
    for scale, unit in (1, "s"), (1e-3, "ms"), (1e-6, "µs"):
        if seconds >= scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def main():
    print("| Work | Against | Ours | Theirs | Ratio | Goal |\n|---|---|--:|--:|--:|--:|")
    for function in BENCHMARKS:
        if not sys.argv[1:] or function.__name__ in sys.argv[1:]:
            with threadpool_limits(1):
                for work, against, ours, theirs, goal in function():
                    times = f"{duration(ours)} | {duration(theirs)}"
                    cost = goal.startswith("≤")
                    ratio = ours / theirs if cost else theirs / ours
                    figure = (
                        f"{ratio:,.{2 if ratio < 10 else 0}f}× {'the time' if cost else 'as fast'}"
                    )
                    print(f"| {work} | {against} | {times} | {figure} | {goal} |", flush=True)


if __name__ == "__main__":
    main()
