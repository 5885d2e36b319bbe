"""PyTorch's side of the training benchmark. It reads a job on standard input, and prints the seconds of its fastest step."""

import json
import sys
import time
from pathlib import Path

import torch
from protocol import Training
from transformers import AutoModel

sys.path.append(str(Path(__file__).resolve().parents[1] / "oracle"))
from adapted import Adapted


def main() -> None:
    job: Training = json.load(sys.stdin)
    torch.set_num_threads(job["threads"])
    half = job["precision"] == "bfloat16"
    encoder = AutoModel.from_pretrained(job["model"], dtype=torch.bfloat16 if half else torch.float32, add_pooling_layer=False)
    model = Adapted(encoder, job["rank"])
    head = model.add("head", 1, encoder.config.hidden_size)
    for tensor in model.tensors.values():
        torch.nn.init.normal_(tensor, std=0.01)
    optimizer = torch.optim.AdamW(model.tensors.values(), lr=1e-4, fused=True)
    labels = (torch.arange(job["texts"]) % 2).float()
    seconds = []
    for _ in range(job["steps"]):
        start = time.perf_counter()
        with torch.autocast("cpu", enabled=half):
            states = encoder(torch.randint(encoder.config.vocab_size, (job["texts"], job["tokens"]))).last_hidden_state
        loss = torch.nn.functional.binary_cross_entropy_with_logits(states.float().mean(1) @ head[0], labels)
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.tensors.values(), 1.0)
        optimizer.step()
        seconds.append(time.perf_counter() - start)
    print(min(seconds))


if __name__ == "__main__":
    main()
