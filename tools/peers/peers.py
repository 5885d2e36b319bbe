"""Run gattina and its peers in turn on the same models, texts and threads, and print Markdown tables.

Needs Go, Python 3.11 or later, Linux or macOS, a quiet machine and about 12 GB of disk.
"""

import argparse
import itertools
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import report
from protocol import Job, Result, Training, Workload
from report import Side
from texts import Corpus

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
MODELS = {
    "base": "google-bert/bert-base-multilingual-cased",
    "compact": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
SIDES = [
    *(Side(engine) for engine in ("gattina", "pytorch", "onnxruntime", "openvino", "cybertron")),
    *(Side(engine, "int8") for engine in ("gattina", "onnxruntime", "openvino")),
]
PEERS = ["pytorch", "onnxruntime", "openvino", "cybertron", "rouge-score"]
PARTS = ["start", "speed", "threads", "training"]
TRAINING = {"headlines": (32, 22), "pairs": (8, 128)}  # the texts in a step, and the tokens in a text


class Process(NamedTuple):
    output: bytes
    started: float
    seconds: float
    megabytes: float  # peak resident memory


class Bench:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args, self.corpus = args, Corpus(args.texts)
        self.cache: Path = args.cache.resolve()
        self.python: Path = (args.venv or self.cache / "venv").absolute() / "bin" / "python"
        self.sides = [side for side in SIDES if side.engine in [*args.peers, "gattina"]]
        threads = {name: str(args.threads) for name in ("OMP_NUM_THREADS", "RAYON_NUM_THREADS")}
        quiet = {"TRANSFORMERS_VERBOSITY": "error", "TQDM_DISABLE": "1", "CI": "true"}  # CI turns OpenVINO's telemetry off
        self.environment = os.environ | threads | quiet | {"OPENBLAS_NUM_THREADS": "1"}

    def prepare(self) -> None:
        steps: list[list[object]] = [] if self.python.exists() else [[sys.executable, "-m", "venv", self.python.parents[1]]]
        steps.append([self.python, "-m", "pip", "install", "--quiet", "-r", HERE / "requirements.txt"])
        programs = ["./tools/peers/worker", "./tools/peers/trainer", *(["./cmd/gattina"] if "start" in self.args.parts else [])]
        steps.append(["go", "build", "-o", f"{self.cache}/bin/", *programs])
        for model in self.args.models:
            if self.args.parts != ["training"] and not (self.cache / model / "model.json").exists():
                steps.append([self.python, HERE / "export.py", MODELS[model], self.cache / model])
        for step in steps:
            subprocess.run([str(word) for word in step], cwd=ROOT, env=self.environment, stdout=sys.stderr, check=True)

    def execute(self, command: list[object], stdin: str = "") -> Process:
        with tempfile.TemporaryFile("w+") as source, tempfile.TemporaryFile() as sink:
            source.write(stdin)
            source.seek(0)
            started = time.time()
            child = subprocess.Popen([str(word) for word in command], stdin=source, stdout=sink, cwd=ROOT, env=self.environment)
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.time() - started
            if status != 0:
                sys.exit(f"{command} failed")
            sink.seek(0)
            return Process(sink.read(), started, seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)

    def work(self, side: Side, model: str, workloads: list[Workload], *, once: bool = False, threads: int = 0) -> Process:
        print(f"running {side} on {model}", file=sys.stderr)
        exported = json.loads((self.cache / model / "model.json").read_text())
        job: Job = {
            "engine": side.engine,
            "precision": side.precision,
            "threads": threads or self.args.threads,
            "folder": exported["folder"],
            "exports": str(self.cache / model),
            "limit": exported["limit"],
            "workloads": workloads,
            "once": once,
            "seconds": 0 if self.args.smoke else 1,
        }
        in_go = side.engine in ("gattina", "cybertron", "rouge")
        return self.execute([self.cache / "bin/worker"] if in_go else [self.python, HERE / "worker.py"], json.dumps(job))

    def workloads(self, model: str, most: tuple[int, int, int] = (32, 256, 32)) -> list[Workload]:
        """(a), (b) and (c). With smaller counts, they are the first texts of the whole ones."""
        most = (2, 4, 1) if self.args.smoke else most
        headlines, articles = self.corpus.headlines(256), self.corpus.articles(8 if model == "base" else 32)
        return [
            {"texts": headlines[: most[0]], "singly": True, "batches": [1]},
            {"texts": headlines[: most[1]], "singly": False, "batches": [8, 24, 64]},
            {"texts": articles[: most[2]], "singly": False, "batches": [1, 4] if model == "base" else [1, 4, 16]},
        ]

    def start(self) -> None:
        rows = []
        for model in self.args.models:
            for side in (side for side in self.sides if side.engine in ("gattina", "onnxruntime")):
                # The first run warms the file cache, and has the work that the memory is measured on.
                first = self.work(side, model, self.workloads(model, (1, 64, 2)), once=True)
                runs = [self.work(side, model, self.workloads(model, (1, 1, 1))[:1], once=True) for _ in range(2)]
                ready = min(result(run)["first"] - run.started for run in runs)
                loading = min(result(run)["loading"] for run in runs)
                rows.append([f"{model}, {side}", f"{1000 * ready:.0f}", f"{1000 * loading:.0f}", f"{first.megabytes:.0f}"])
        header = ["", "process start to first embedding, ms", "loading alone, ms", "peak memory at work, MB"]
        report.table("Start and memory, files cached", header, rows)

        headline, reference = self.corpus.headlines(2)
        score = ["score", "--headline", headline, "--reference", reference, "--article", "examples/article.txt"]
        commands = {"--help": ["--help"], "score --profile builtin": [*score, "--profile", "builtin"]}
        if "compact" in self.args.models:
            commands |= {"score": score, "score --precision fast": [*score, "--precision", "fast"]}
        rows = []
        for name, arguments in commands.items():
            best = min((self.execute([self.cache / "bin/gattina", *arguments]) for _ in range(5)), key=lambda p: p.seconds)
            rows.append([f"`gattina {name}`", f"{1000 * best.seconds:.0f}"])
        report.table("The command on one item", ["", "start to exit, ms"], rows)

    def speed(self, model: str) -> None:
        results = {}
        for side in self.sides:
            slow = side.engine == "cybertron"  # one pass over a small sample
            workloads = self.workloads(model, (4, 8, 1 if model == "base" else 2)) if slow else self.workloads(model)
            results[side] = result(self.work(side, model, workloads, once=slow))
        report.speeds(MODELS[model], results)

    def threads(self) -> None:
        rows = []
        for model in self.args.models:
            workloads = self.workloads(model, (16, 64, 2 if model == "base" else 16))
            for side in (side for side in self.sides if side.engine == "gattina"):
                one, two = (report.rates(result(self.work(side, model, workloads, threads=n))) for n in (1, 2))
                rows.append([f"{model}, {side}", *report.ratios(two, one)])
        report.table("Two threads over one", ["", *report.WORKLOADS, "geometric mean"], rows)

    def training(self) -> None:
        rows = []
        for model, (workload, (texts, tokens)) in itertools.product(self.args.models, TRAINING.items()):
            job = Training(model=MODELS[model], precision="", threads=self.args.threads, rank=16, texts=texts, tokens=tokens, steps=4)
            ours = self.execute([self.cache / "bin/trainer"], json.dumps(job))
            precisions = ["float32", "bfloat16"] if has_bfloat16() else ["float32"]
            peers = {p: self.execute([self.python, HERE / "torch_trainer.py"], json.dumps(job | {"precision": p})) for p in precisions}
            best = min(peers, key=lambda precision: float(peers[precision].output))
            a, b = (texts * tokens / float(side.output) for side in (ours, peers[best]))
            memory = [f"{side.megabytes:.0f}" for side in (ours, peers[best])]
            rows.append([f"{model}, {workload}", f"{a:.0f}", f"{b:.0f} ({best})", f"{a / b:.2f}×", *memory])
        report.table("Training", ["", "gattina, tokens/s", "PyTorch, tokens/s", "ratio", "gattina, MB", "PyTorch, MB"], rows)

    def rouge(self) -> None:
        headlines = self.corpus.headlines(512)
        pairs = {
            "two headlines": zip(headlines[:256], headlines[256:], strict=True),
            "60 words against 800": zip(self.corpus.articles(16, 800), self.corpus.articles(16, 60), strict=True),
        }
        workloads: list[Workload] = [{"texts": ["\n".join(p) for p in ps], "singly": False, "batches": [1]} for ps in pairs.values()]
        ours, theirs = (
            report.rates(result(self.work(Side(engine), self.args.models[0], workloads, threads=1)))
            for engine in ("rouge", "rouge-score")
        )
        rows = [[name, f"{1e6 / a:.2f}", f"{1e6 / b:.0f}", f"{a / b:.0f}×"] for name, a, b in zip(pairs, ours, theirs, strict=True)]
        report.table("ROUGE-L, one thread", ["", "gattina, µs", "rouge-score, µs", "ratio"], rows)


def result(process: Process) -> Result:
    parsed: Result = json.loads(process.output)
    return parsed


def has_bfloat16() -> bool:
    """Without the instructions, PyTorch emulates them, and a step takes minutes."""
    return sys.platform == "darwin" or "bf16" in Path("/proc/cpuinfo").read_text()


def cpu_name() -> str:
    if sys.platform == "darwin":
        return subprocess.check_output(["sysctl", "-n", "machdep.cpu.brand_string"], text=True).strip()
    info = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    flags = info.get("flags", info.get("Features", "")).split()
    details = [f"{key} {info[key]}" for key in ("cpu family", "model") if key in info]
    details += [flag for flag in ("avx2", "avx_vnni", "avx512_vnni", "amx_int8", "asimddp") if flag in flags]
    return f"{info.get('model name', platform.machine())} ({', '.join(details)})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--texts", type=Path, default=ROOT / "examples/news.jsonl", help="JSON Lines with title and text")
    parser.add_argument("--threads", type=int, default=2, help="for each side")
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS), help="the encoders")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS, help="errors are given only with pytorch")
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS, help="the tables on encoders")
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/gattina-peers", help="for exported models")
    parser.add_argument("--venv", type=Path, help="a virtual environment to install into, instead of one in the cache")
    parser.add_argument("--smoke", action="store_true", help="a few texts, to see that it runs; the figures mean nothing")
    args = parser.parse_args()

    bench = Bench(args)
    bench.prepare()
    print(f"{cpu_name()}, {args.threads} threads, texts from {args.texts.name}{', SMOKE RUN' if args.smoke else ''}.")
    if "start" in args.parts:  # first, while this process is small: a child's peak memory starts from its parent's
        bench.start()
    if "speed" in args.parts:
        for model in args.models:
            bench.speed(model)
    if "threads" in args.parts:
        bench.threads()
    if "training" in args.parts:
        bench.training()
    if "rouge-score" in args.peers:
        bench.rouge()


if __name__ == "__main__":
    main()
