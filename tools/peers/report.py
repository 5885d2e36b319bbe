"""Markdown tables of the benchmark's results."""

import itertools
import math
import statistics
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from protocol import Result, Timing

WORKLOADS = ["(a) one headline", "(b) many headlines", "(c) articles"]


class Side(NamedTuple):
    engine: str
    precision: str = "float32"  # the class that it competes in

    def __str__(self) -> str:
        if self.engine == "gattina":
            return "gattina " + ("fast" if self.precision == "int8" else "accurate")
        return f"{self.engine} {self.precision}"


def table(title: str, header: list[str], rows: Sequence[Sequence[object]]) -> None:
    if rows:
        print(f"\n### {title}\n")
        for row in [header, ["---"] + ["--:"] * (len(header) - 1), *rows]:
            print("| " + " | ".join(map(str, row)) + " |", flush=True)


def rate(timing: Timing) -> float:
    return len(timing["rows"]) / timing["seconds"]


def ratios(ours: Iterable[float], theirs: Iterable[float]) -> list[str]:
    each = [a / b for a, b in zip(ours, theirs, strict=True)]
    return [f"{ratio:.2f}×" for ratio in [*each, statistics.geometric_mean(each)]]


def rates(result: Result) -> list[float]:
    return [rate(timing) for timing in result["timings"]]


def cosine(a: list[float], b: list[float]) -> float:
    return math.fsum(x * y for x, y in zip(a, b, strict=True)) / math.hypot(*a) / math.hypot(*b)


def errors(result: Result, reference: Result | None) -> list[str]:
    """The largest 1 − cos of an embedding, and the largest change in the cosine of two neighbouring texts."""
    if reference is None or reference is result:
        return ["", ""]
    timings = zip(result["timings"], reference["timings"], strict=True)
    pairs = [pair for got, want in timings for pair in zip(got["rows"], want["rows"], strict=False)]
    embedding = max(1 - cosine(got, want) for got, want in pairs)
    score = max(abs(cosine(a[0], b[0]) - cosine(a[1], b[1])) for a, b in itertools.pairwise(pairs))
    return [f"{embedding:.1e}", f"{score:.1e}"]


def settings(result: Result) -> str:
    return "; ".join(f"batch {t['batch']} {t['variant']}".strip() for t in result["timings"] if t["batch"])


def speeds(model: str, results: dict[Side, Result]) -> None:
    rows = []
    for side, result in results.items():
        one, many, articles = rates(result)
        error = errors(result, results.get(Side("pytorch")))
        rows.append([side, f"{1000 / one:.2f}", f"{many:.1f}", f"{articles:.2f}", *error, settings(result)])
    header = ["", "(a) ms", "(b) headlines/s", "(c) articles/s", "worst 1 − cos", "worst cosine error", "best settings"]
    table(f"{model}: speed, and error against PyTorch float32", header, rows)

    rows = []
    for ours in (side for side in results if side.engine == "gattina"):
        peers = {str(s): rates(r) for s, r in results.items() if s.precision == ours.precision and s != ours}
        if peers:
            peers["**the fastest on each**"] = [max(column) for column in zip(*peers.values(), strict=True)]
        rows += [[f"{ours} against {name}", *ratios(rates(results[ours]), theirs)] for name, theirs in peers.items()]
    table(f"{model}: our speed over each peer's", ["", *WORKLOADS, "geometric mean"], rows)
