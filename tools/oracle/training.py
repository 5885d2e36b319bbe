"""Store PyTorch's gradients, loss curves and logits of pairs. The Go tests build the same inputs by the same formulas."""

import argparse
import json
import math
from pathlib import Path
from typing import Any

import torch
from adapted import Adapted
from torch import Tensor
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

ROOT = Path(__file__).resolve().parents[2]
COMPACT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
STEPS, WINDOWS, WINDOW = 200, 4, 20


def wave(like: Tensor, size: float) -> Tensor:
    """Values that look random, and that any language can compute."""
    i = torch.arange(like.numel(), dtype=torch.float64)
    return (size * torch.sin(i * i * 0.37 + i + like.numel())).float().reshape(like.shape)


def rounded(values: Tensor) -> list[float]:
    return [float(f"{v:.5g}") for v in values.flatten().tolist()]


def gradients(folder: Path) -> dict[str, list[float]]:
    """The loss is a weighted sum of the wanted states of three inputs, with token types, marks and links."""
    model = Adapted(AutoModel.from_pretrained(folder, attn_implementation="eager"), rank=3, marks=3, link_kinds=2)
    for tensor in model.tensors.values():
        tensor.data = wave(tensor, 0.1)
    for tokens, wanted in [(5, 5), (70, 19), (33, 1)]:
        t = torch.arange(tokens)
        marks = torch.stack([(t >> bit) & 1 for bit in range(3)], dim=1).float()
        model.links = torch.zeros(2, tokens, tokens)
        model.links[t % 2, t, (3 * t + 1) % tokens] = 1
        types = (t >= tokens // 2).long() * (model.encoder.config.type_vocab_size - 1)
        words = model.encoder.get_input_embeddings()(5 + t * t % 400) + marks @ model.tensors["marks"]
        states = model.encoder(inputs_embeds=words[None], token_type_ids=types[None]).last_hidden_state[0, :wanted]
        (states * wave(states, 1)).sum().backward()
    return {name: rounded(tensor.grad) for name, tensor in model.tensors.items()}


def curve(name: str, ids: list[int], rate: float) -> list[float]:
    """A linear head on the mean state learns an arbitrary label for each window of a text."""
    model = Adapted(AutoModel.from_pretrained(name), rank=8)
    for part, tensor in model.tensors.items():
        tensor.data = wave(tensor, part.endswith(".a") / math.sqrt(tensor.shape[1]))
    head = model.add("head", 1, model.encoder.config.hidden_size)
    optimizer = torch.optim.AdamW(model.tensors.values(), lr=rate)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda s: min((s + 1) / (0.1 * STEPS), 1, (STEPS - s) / (0.35 * STEPS)))
    losses = []
    for step in range(STEPS):
        starts = [7 * n % (len(ids) - WINDOW) for n in range(step * WINDOWS, (step + 1) * WINDOWS)]
        states = model.encoder(torch.tensor([ids[start : start + WINDOW] for start in starts])).last_hidden_state
        labels = torch.tensor([float(start // 9 % 2) for start in starts])
        loss = torch.nn.functional.binary_cross_entropy_with_logits(states.mean(1) @ head[0], labels)
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.tensors.values(), 1.0)
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
    return rounded(torch.tensor(losses))


def pairs(name: str, texts: list[str], classify: bool) -> list[dict[str, Any]]:
    """Pairs of the test texts: whole, with one text cut, and with both cut to an odd and an even length."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSequenceClassification.from_pretrained(name) if classify else None
    rows = []
    for first, second, limit in [
        (0, 1, 512),
        (2, 3, 512),
        (0, 10, 512),
        (1, 11, 512),
        (10, 4, 64),
        (10, 11, 64),
        (11, 10, 63),
        (0, 0, 16),
    ]:
        inputs = tokenizer(
            texts[first], texts[second], truncation=True, max_length=limit, return_token_type_ids=True, return_tensors="pt"
        )
        row = {"first": first, "second": second, "limit": limit, "ids": inputs["input_ids"][0].tolist()}
        row["second_type"] = int(inputs["token_type_ids"][0].argmax())
        rows.append(row | ({"values": rounded(model(**inputs).logits)} if model else {}))
    return rows


def store(name: str, value: Any) -> None:
    path = ROOT / "testdata/pytorch/training" / f"{name}.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(value, separators=(",", ":")) + "\n")


def last_ids(model: str) -> list[int]:
    ids: list[int] = json.loads((ROOT / "testdata/pytorch" / f"{model}.json").read_text())[-1]["ids"]
    return ids


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", choices=["tiny", "real"])
    texts = json.loads((ROOT / "testdata/texts.json").read_text(encoding="utf-8"))
    tiny = ROOT / "testdata/models"
    if parser.parse_args().models == "tiny":
        for name in ["bert", "xlmr"]:
            store(f"gradients-{name}", gradients(tiny / name))
        store("curve-bert", curve(str(tiny / "bert"), last_ids("bert"), 1e-3))
        for name in ["one-logit", "xlmr", "unigram"]:
            store(f"pairs-{name}", pairs(str(tiny / name), texts, classify=name == "one-logit"))
    else:
        # At 1e-3 these small steps are chaotic: PyTorch cannot follow its own curve after a change of rounding.
        store("curve-compact", curve(COMPACT, last_ids(COMPACT), 2e-4))
        store("pairs-cross-encoder", pairs(CROSS_ENCODER, texts, classify=True))


if __name__ == "__main__":
    main()
