"""What the benchmark and its workers say to each other, as JSON."""

from typing import TypedDict


class Workload(TypedDict):
    texts: list[str]  # for ROUGE: a reference, a line break and a candidate
    singly: bool  # a call for each text
    batches: list[int]  # the sizes for a peer to try


class Job(TypedDict):
    engine: str
    precision: str
    threads: int
    folder: str  # the model as published
    exports: str
    limit: int  # in tokens
    workloads: list[Workload]
    once: bool  # one pass with no tuning; else two or more, for at least `seconds`
    seconds: float


class Timing(TypedDict):
    """The fastest pass over a workload."""

    seconds: float
    variant: str
    batch: int
    rows: list[list[float]]


class Result(TypedDict):
    loading: float  # seconds for the model and the tokenizer, without imports
    first: float  # Unix time of the first result
    timings: list[Timing]


class Training(TypedDict):
    """Steps of AdamW on a low-rank adapter of every linear layer, with a linear head on the mean state."""

    model: str  # a hub id
    precision: str  # PyTorch's
    threads: int
    rank: int
    texts: int  # in a step
    tokens: int  # in a text
    steps: int
