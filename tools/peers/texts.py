"""The benchmark's texts. None comes twice in a workload, since our engine would encode it once."""

import gzip
import itertools
import json
import sys
from collections.abc import Iterable
from pathlib import Path


class Corpus:
    """The titles and articles of a JSON Lines file. A file with too few is stretched with runs of its articles' words."""

    def __init__(self, path: Path) -> None:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            rows = [json.loads(line) for line in itertools.islice(lines, 300) if line.strip()]
        self.titles = [" ".join(row["title"].split()) for row in rows if row.get("title")]
        self.words = " ".join(dict.fromkeys(row["text"] for row in rows if row.get("text"))).split()
        if len(self.words) < 1000:
            sys.exit(f'{path}: the "text" fields of the first rows must hold at least 1,000 words')

    def headlines(self, count: int) -> list[str]:
        made_up = (self.passage(at, 8 + at % 9) for at in range(len(self.words)))
        return distinct(itertools.chain(self.titles, made_up), count)

    def articles(self, count: int, words: int = 400) -> list[str]:
        """400 Italian words are past the limit of both models."""
        step = max(1, (len(self.words) - words) // (2 * count))
        return distinct((self.passage(at, words) for at in range(0, len(self.words) - words, step)), count)

    def passage(self, at: int, words: int) -> str:
        return " ".join(self.words[at : at + words])


def distinct(texts: Iterable[str], count: int) -> list[str]:
    found: dict[str, None] = {}
    for text in texts:
        found[text] = None
        if len(found) == count:
            return list(found)
    sys.exit(f"the file has too little text for {count} different samples")
