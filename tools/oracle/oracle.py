"""Make the tiny test models, and store what PyTorch computes for the test texts."""

import argparse
import json
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

import tiny
import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForSequenceClassification, AutoTokenizer

TESTDATA = Path(__file__).resolve().parents[2] / "testdata"
TINY_CLASSIFIERS = {"one-logit": "one-logit", "two-logits": "two-logits", "paper-ns": "paper-tokenizer"}
REAL_ENCODERS = [
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "sentence-transformers/all-MiniLM-L6-v2",
    "google-bert/bert-base-multilingual-cased",
    "FacebookAI/xlm-roberta-base",
]
REAL_CLASSIFIER = "cross-encoder/ms-marco-MiniLM-L6-v2"

Output = tuple[list[int], list[float]]  # a text's token ids, and its embedding or logits


def embeddings(name: str, texts: list[str]) -> Iterable[Output]:
    model = SentenceTransformer(name, device="cpu", model_kwargs={"dtype": torch.float32})
    for text in texts:
        yield model.preprocess([text])["input_ids"][0].tolist(), model.encode(text).tolist()


def legacy_embeddings(folder: Path, texts: list[str]) -> Iterable[Output]:
    """transformers no longer opens the old format. PyTorch does, for a trusted file such as one that we just wrote."""
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(folder, copy, dirs_exist_ok=True)
        torch.save(torch.load(folder / "pytorch_model.bin", weights_only=False), Path(copy, "pytorch_model.bin"))
        yield from embeddings(copy, texts)


def logits(name: str, tokenizer_name: str, texts: list[str]) -> Iterable[Output]:
    model = AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(tokenizer_name)
    for text in texts:
        inputs = tokenizer(text, truncation=True, max_length=512, return_tensors="pt")
        yield inputs["input_ids"][0].tolist(), model(**inputs).logits[0].tolist()


def store(path: Path, outputs: Iterable[Output]) -> None:
    rows = [{"ids": ids, "values": [float(f"{v:.6g}") for v in values]} for ids, values in outputs]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("[\n" + ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows) + "\n]\n")


def store_folders(models: Path, out: Path, texts: list[str]) -> None:
    for folder in sorted(models.iterdir()):
        if tokenizer := TINY_CLASSIFIERS.get(folder.name):
            store(out / f"{folder.name}.json", logits(str(folder), str(models / tokenizer), texts))
        elif folder.name == "bin-legacy":
            store(out / f"{folder.name}.json", legacy_embeddings(folder, texts))
        elif folder.name not in TINY_CLASSIFIERS.values():
            store(out / f"{folder.name}.json", embeddings(str(folder), texts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", choices=["tiny", "real"])
    texts = json.loads((TESTDATA / "texts.json").read_text(encoding="utf-8"))
    out = TESTDATA / "pytorch"
    if parser.parse_args().models == "tiny":
        shutil.rmtree(TESTDATA / "models", ignore_errors=True)
        tiny.make(TESTDATA / "models", texts)
        store_folders(TESTDATA / "models", out, texts)
    else:
        for name in REAL_ENCODERS:
            store(out / f"{name}.json", embeddings(name, texts))
        store(out / f"{REAL_CLASSIFIER}.json", logits(REAL_CLASSIFIER, REAL_CLASSIFIER, texts))


if __name__ == "__main__":
    main()
