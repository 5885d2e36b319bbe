"""Record the ids of Hugging Face's AutoTokenizer for internal/tokenizer's tests.

Run from the repository's root: python tools/oracle/tokens.py DATA_FOLDER

It writes tiny tokenizer folders, each with the ids of some awkward texts, and
digests of the ids that published tokenizers give. No data text is stored.
"""

import gzip
import hashlib
import io
import json
import shutil
import string
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import sentencepiece
from sentencepiece import sentencepiece_model_pb2
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import AutoTokenizer

OUT = Path("internal/tokenizer/testdata")

PUBLISHED = {
    "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
    "google-bert/bert-base-multilingual-cased": "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}

# Each text, and how many times it is repeated.
TEXTS = [
    ("", 1),
    ("Il Papa e il papà", 1),
    ("Il Papa e il papa\u0300", 1),
    ("il [SEP] papa[PAD][MASK] [sep] [UNK][CLS]", 1),
    ("<s>il</s> papa <mask> e<pad> <unk>☃ ＜mask＞", 1),
    ("İstanbul ΟΔΟΣ Straße", 1),
    ("ﬁne ﬂuido ½ ＡＢ… ﬁ\u0301", 1),
    ("papa 🙂🙂 👩\u200d👩\u200d👧 🇮🇹 🥰", 1),
    ("\u0301", 1),
    ("il \u0301 papa\u00a0\u0301e", 1),
    ("il\r\npapa\te\x0bil\x85pa\x00pa\u00adpa\ufffd\u2028e", 1),
    ("  il    papa   ", 1),
    ("dell'Arno, l’ex-papa: «+5%» $3", 1),
    ("il北京papa", 1),
    ("▁il▁▁papa▁ ▁", 1),
    ("Covid19 COVID19 precovid19 New York", 1),
    ("1000000 ....... !!!!! aaaaaaa 0000000 ------- 999999999", 1),
    ("a", 100),
    ("a", 101),
    ("a", 10_000),
    ("il papà [SEP] <mask> New York è \u0301", 200),
]


def save(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def digest(tokenizer: Any, texts: Iterable[str]) -> str:
    """Hash one line of ids for each text."""
    lines = (" ".join(map(str, ids)) + "\n" for ids in tokenizer(list(texts), verbose=False)["input_ids"])
    return hashlib.sha256("".join(lines).encode()).hexdigest()[:16]


def awkward(tokenizer: Any) -> list[str]:
    return [digest(tokenizer, [text * repeats]) for text, repeats in TEXTS]


def characters() -> list[str]:
    """Every character of the first three planes, within a word, 256 to a text."""
    points = [c for c in range(0x30000) if not 0xD800 <= c <= 0xDFFF]
    return ["".join(f"a{chr(c)}b " for c in points[i : i + 256]) for i in range(0, len(points), 256)]


def word_pieces() -> list[str]:
    letters = [*string.ascii_letters, *string.digits, *"àèßσςοδ\u0300\u0301\u0307"]
    words = ["il", "Il", "papa", "Papa", "papà", "##pa", "aaaa", "##aaaa", "北", *",'’-:«»+%$[]<>"]
    return ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters), *words]


def tiny_wordpiece() -> Any:
    vocabulary = {piece: i for i, piece in enumerate(word_pieces())}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]", max_input_chars_per_word=8))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=False)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.TemplateProcessing("[CLS] $A [SEP]", None, [("[CLS]", 2), ("[SEP]", 3)])
    tokenizer.add_special_tokens(word_pieces()[:5])
    return tokenizer


def tiny_charsmap() -> bytes:
    """Have SentencePiece compile a few rules, since its full map takes 240 kB."""
    rules = {"ﬁ": "fi", "…": "...", "a\u0300": "à", "\u00a0": " ", "\r": " ", "\x0b": "", "＜": "<", "＞": ">"}
    with tempfile.NamedTemporaryFile("w") as table:
        for rule in rules.items():
            print(*(" ".join(f"{ord(c):X}" for c in side) for side in rule), sep="\t", file=table, flush=True)
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(["a"]), model_writer=model, model_type="char", normalization_rule_tsv=table.name
        )
    return bytes(sentencepiece_model_pb2.ModelProto.FromString(model.getvalue()).normalizer_spec.precompiled_charsmap)


def tiny_unigram() -> Any:
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    pieces = ["▁", "▁il", "▁pa", "pa", "pà", "▁papa", "aa", "aaa", "00", "..", "fi", *string.ascii_letters, *'à0.<>"\\']
    scored = [(piece, 0.0) for piece in special] + [(piece, -2 - i * 37 % 64 / 8) for i, piece in enumerate(pieces)]
    tokenizer = Tokenizer(models.Unigram(scored, 3))
    tokenizer.normalizer = normalizers.Precompiled(tiny_charsmap())
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()])
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", None, [("<s>", 0), ("</s>", 2)])
    tokenizer.add_special_tokens(special)
    return tokenizer


def setups() -> Iterable[tuple[str, dict[str, object]]]:
    """Yield a vocabulary's file, and the JSON files that go beside it."""
    config = "tokenizer_config.json"
    generic = {"tokenizer_class": "PreTrainedTokenizerFast"}
    for lower in (True, False):
        for strip in (None, True, False):
            yield "lines/vocab.txt", {config: {"do_lower_case": lower, "strip_accents": strip}}
    yield "lines/vocab.txt", {}
    yield "lines/vocab.txt", {config: {"tokenize_chinese_chars": False, "split_special_tokens": True}}
    yield "lines/vocab.txt", {"special_tokens_map.json": {"cls_token": {"content": "[MASK]"}, "mask_token": "<mask>"}}
    first = len(word_pieces())
    yield "lines/vocab.txt", {"added_tokens.json": {"covid19": first, "New York": first + 1}}
    added = {first: {"content": "Covid19", "normalized": False}, first + 1: {"content": "Covid", "normalized": True}}
    yield "lines/vocab.txt", {config: {"added_tokens_decoder": added}}
    yield "wordpiece/tokenizer.json", {config: {"tokenizer_class": "BertTokenizerFast"}}
    yield "wordpiece/tokenizer.json", {config: generic | {"do_lower_case": True}}
    yield "unigram/tokenizer.json", {config: generic | {"do_lower_case": True}}
    for space in (True, False):
        yield "unigram/tokenizer.json", {config: {"tokenizer_class": "XLMRobertaTokenizer", "add_prefix_space": space}}


def record_tiny() -> list[object]:
    for name in ("lines", "wordpiece", "unigram"):
        (OUT / name).mkdir(parents=True, exist_ok=True)
    (OUT / "lines/vocab.txt").write_text("\n".join(word_pieces()) + "\n", encoding="utf-8")
    tiny_wordpiece().save(str(OUT / "wordpiece/tokenizer.json"), pretty=False)
    tiny_unigram().save(str(OUT / "unigram/tokenizer.json"), pretty=False)
    recorded: list[object] = []
    for vocabulary, files in setups():
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(OUT / vocabulary, folder)
            for name, content in (files | {"config.json": {"model_type": "bert"}}).items():
                save(Path(folder, name), content)
            tokenizer = AutoTokenizer.from_pretrained(folder)
        recorded.append({"vocabulary": vocabulary, "files": files, "size": len(tokenizer), "texts": awkward(tokenizer)})
    return recorded


def record_published(data: Path) -> list[object]:
    with gzip.open(data / "it_articles.jsonl.gz", "rt", encoding="utf-8") as lines:
        articles = [row[field] for row in map(json.loads, lines) for field in ("title", "text")]
    recorded: list[object] = []
    for model, commit in PUBLISHED.items():
        tokenizer = AutoTokenizer.from_pretrained(model, revision=commit)
        recorded.append(
            {
                "id": model,
                "revision": commit,
                "size": len(tokenizer),
                "texts": awkward(tokenizer),
                "characters": digest(tokenizer, characters()),
                "articles": digest(tokenizer, articles),
            }
        )
    return recorded


if __name__ == "__main__":
    save(
        OUT.joinpath("expected.json"),
        {
            "texts": [{"text": text, "repeats": repeats} for text, repeats in TEXTS],
            "tiny": record_tiny(),
            "published": record_published(Path(sys.argv[1])),
        },
    )
