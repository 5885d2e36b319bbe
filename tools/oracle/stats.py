"""Print SciPy's answers for internal/stats.

python tools/oracle/stats.py > internal/stats/testdata/scipy.jsonl
"""

import json

import numpy as np
import scipy.stats  # type: ignore[import-untyped]


def case(rng: np.random.Generator, n: int, shift: float, decimals: int) -> dict[str, object]:
    """Two related samples, rounded so that some values tie, and their statistics."""
    a = rng.beta(2, 3, n).round(decimals)
    b = (a + rng.normal(shift, 0.1, n)).round(decimals)
    mean = scipy.stats.ttest_1samp(a, 0).confidence_interval()
    paired = scipy.stats.ttest_rel(a, b)
    wins = int((a > b).sum())
    share = scipy.stats.binomtest(wins, n).proportion_ci(method="wilson")
    return {
        "a": a.tolist(),
        "b": b.tolist(),
        "mean": [a.mean(), *mean],
        "difference": [(a - b).mean(), *paired.confidence_interval()],
        "p": paired.pvalue,
        "wins": wins,
        "share": [wins / n, *share],
        "median": np.median(a),
        "spearman": scipy.stats.spearmanr(a, b).statistic,
        "auc": scipy.stats.mannwhitneyu(a, b[1:]).statistic / (n * (n - 1)),
    }


def main() -> None:
    rng = np.random.default_rng(0)
    sizes = [(2, 0.1, 3), (3, -0.2, 3), (5, 0.5, 2), (12, 0.0, 1), (31, 0.04, 2), (100, -0.2, 1), (400, 0.01, 2)]
    for n, shift, decimals in sizes:
        print(json.dumps(case(rng, n, shift, decimals)))


if __name__ == "__main__":
    main()
