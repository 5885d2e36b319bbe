"""Stores the logits that PyTorch gives the tiny classifiers for pairs of texts."""

import json
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, BertTokenizer, XLMRobertaTokenizer

TESTDATA = Path(__file__).resolve().parents[2] / "testdata"


def main() -> None:
    texts: list[str] = json.loads((TESTDATA / "texts.json").read_text(encoding="utf-8"))
    # The tiny XLM-R's own tokenizer has no template for pairs, so it takes the class of the published ones.
    for name, family in (("one-logit", BertTokenizer), ("two-logits", XLMRobertaTokenizer)):
        folder = TESTDATA / "models" / name
        tokenizer = family.from_pretrained(folder)
        model = AutoModelForSequenceClassification.from_pretrained(folder).eval()
        outputs = []
        for first in texts:  # each with the first text second; the last pairs are cut
            pair = tokenizer([first], [texts[0]], truncation=True, max_length=512, return_tensors="pt")
            with torch.no_grad():
                outputs.append({"values": [round(x, 6) for x in model(**pair).logits[0].tolist()]})
        (TESTDATA / "pytorch" / f"{name}-pairs.json").write_text(json.dumps(outputs) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
