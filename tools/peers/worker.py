"""Time one Python peer: a Job on standard input, a Result on standard output. worker/main.go is our side."""

import functools
import json
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from protocol import Job, Result, Timing, Workload

Array = np.typing.NDArray[Any]
Run = Callable[[list[str], int], Array]  # texts and a batch size, to a row for each text
Infer = Callable[[dict[str, Array]], Array]  # a padded batch, to its hidden states
Variants = dict[str, Callable[[], Run]]  # ways to set a peer up; the first is the usual one

STREAMS = "a stream to a thread"


def pytorch(job: Job) -> Variants:
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(job["threads"])
    model = SentenceTransformer(job["folder"], device="cpu")
    return {"": lambda: lambda texts, size: np.asarray(model.encode(texts, batch_size=size))}


def onnx_runtime(job: Job) -> Variants:
    import onnxruntime

    def start(streams: int) -> Run:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = job["threads"] // streams
        session = onnxruntime.InferenceSession(Path(job["exports"], job["precision"] + ".onnx"), options, ["CPUExecutionProvider"])
        kind = np.int32 if "int32" in session.get_inputs()[0].type else np.int64
        return batched(job, lambda inputs: session.run(None, {k: v.astype(kind) for k, v in inputs.items()})[0], streams)

    return {"": lambda: start(1), STREAMS: lambda: start(job["threads"])}


def open_vino(job: Job) -> Variants:
    import queue

    import openvino

    def start(streams: int, *, float32: bool = True) -> Run:
        config = {"INFERENCE_NUM_THREADS": job["threads"], "NUM_STREAMS": streams, "ENABLE_HYPER_THREADING": True}
        precision = {"INFERENCE_PRECISION_HINT": "f32"} if float32 else {}  # else bfloat16, where the CPU has it
        model = openvino.Core().compile_model(Path(job["exports"], job["precision"] + ".xml"), "CPU", config | precision)
        idle: queue.SimpleQueue[Any] = queue.SimpleQueue()
        for _ in range(streams):
            idle.put(model.create_infer_request())

        def infer(inputs: dict[str, Array]) -> Array:
            request = idle.get()
            states: Array = request.infer(inputs, share_inputs=True)[0]
            idle.put(request)
            return states

        return batched(job, infer, streams)

    variants: Variants = {"": lambda: start(1), STREAMS: lambda: start(job["threads"])}
    if job["precision"] == "int8":
        variants["default float type"] = lambda: start(1, float32=False)
        variants["default float type, " + STREAMS] = lambda: start(job["threads"], float32=False)
    return variants


def batched(job: Job, infer: Infer, streams: int) -> Run:
    """Tokenise, sort by length so as to pad little, infer and pool by the mean."""
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(Path(job["folder"], "tokenizer.json")))
    tokenizer.enable_truncation(job["limit"])
    tokenizer.no_padding()
    spread = ThreadPoolExecutor(streams).map if streams > 1 else map

    def embed(batch: list[list[int]]) -> Array:
        ids, mask = np.zeros((2, len(batch), len(batch[0])), np.int64)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)], mask[row, : len(tokens)] = tokens, 1
        states = infer({"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)})
        shares = (mask / mask.sum(1, keepdims=True)).astype(np.float32)
        return np.asarray(shares[:, None, :] @ states)[:, 0]

    def run(texts: list[str], size: int) -> Array:
        tokens = [encoding.ids for encoding in tokenizer.encode_batch_fast(texts)]
        order = np.argsort([-len(t) for t in tokens])
        batches = [[tokens[i] for i in order[at : at + size]] for at in range(0, len(order), size)]
        return np.concatenate(list(spread(embed, batches)))[np.argsort(order)]

    return run


def rouge_score(_: Job) -> Variants:
    from rouge_score.rouge_scorer import RougeScorer

    scorer = RougeScorer(["rougeL"])
    return {"": lambda: lambda texts, _: np.array([[scorer.score(*text.split("\n"))["rougeL"].fmeasure] for text in texts])}


def measure(job: Job, work: Workload, variants: Variants) -> Timing:
    """Find the best batch size, then the best variant at that size, then repeat the best."""
    texts = work["texts"]

    def attempt(variant: str, size: int) -> Timing:
        run = variants[variant]()
        start = time.perf_counter()
        rows = [run([text], 1)[0] for text in texts] if work["singly"] else list(run(texts, size))
        seconds = time.perf_counter() - start
        return {"seconds": seconds, "variant": variant, "batch": size, "rows": [row.tolist() for row in rows]}

    def fastest(timings: list[Timing]) -> Timing:
        return min(timings, key=lambda timing: timing["seconds"])

    if job["once"]:
        return attempt("", work["batches"][0])
    usable = [name for name in variants if not (work["singly"] and STREAMS in name)]
    for name in usable:
        variants[name]()(texts[:1], 1)
    best = fastest([attempt("", size) for size in work["batches"]])
    best = fastest([best, *(attempt(name, best["batch"]) for name in usable[1:])])
    timings = [best]
    while len(timings) < 2 or sum(timing["seconds"] for timing in timings) < job["seconds"]:
        timings.append(attempt(best["variant"], best["batch"]))
    return fastest(timings)


def main() -> None:
    job: Job = json.load(sys.stdin)
    peer = {"pytorch": pytorch, "onnxruntime": onnx_runtime, "openvino": open_vino, "rouge-score": rouge_score}[job["engine"]]
    variants: Variants = {name: functools.cache(start) for name, start in peer(job).items()}
    start = time.perf_counter()
    run = variants[""]()
    loading = time.perf_counter() - start
    run(job["workloads"][0]["texts"][:1], 1)
    first = time.time()
    result: Result = {"loading": loading, "first": first, "timings": [measure(job, w, variants) for w in job["workloads"]]}
    json.dump(result, sys.stdout)


if __name__ == "__main__":
    main()
