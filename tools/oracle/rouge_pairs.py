"""Write rouge-score's results for 1,000 seeded ASCII pairs, for the tests of package rouge.

Run from the repository root: python tools/oracle/rouge_pairs.py
"""

import gzip
import json
import random
from pathlib import Path

from rouge_score.rouge_scorer import RougeScorer

WORDS = ["il", "Il", "la", "di", "ROMA", "roma", "museo", "apre", "2024", "1.500", "l'ex", "a_b", "x2", "&amp;", "<b>"]
GAPS = [" "] * 8 + [", ", ". ", "\n", "-", "\t", ": ", ""]


def sample(rng: random.Random) -> str:
    length = rng.randint(0, rng.choice([4, 12, 12, 12, 140]))
    return "".join(rng.choice(WORDS) + rng.choice(GAPS) for _ in range(length))


def main() -> None:
    rng = random.Random(0)
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"])
    lines = []
    for _ in range(1000):
        candidate, reference = sample(rng), sample(rng)
        row: dict[str, object] = {"candidate": candidate, "reference": reference}
        for name, score in scorer.score(reference, candidate).items():
            row[name] = {"precision": score.precision, "recall": score.recall, "f": score.fmeasure}
        lines.append(json.dumps(row) + "\n")
    Path("rouge/testdata/rouge_score.jsonl.gz").write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main()
