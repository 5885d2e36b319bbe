"""Small tokenizers, fitted to the test texts and saved as published models have them."""

import io
import json
import re
import string
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path

import sentencepiece
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers.convert_slow_tokenizer import import_protobuf

SIZE = 500


def write_json(path: Path, value: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8")


def wordpiece(folder: Path, texts: list[str], *, lower: bool, fast: bool = True) -> None:
    """Write vocab.txt and its settings, and tokenizer.json too if fast."""
    normalizer = normalizers.BertNormalizer(lowercase=lower)
    letters = string.ascii_lowercase + string.digits + ("" if lower else string.ascii_uppercase + "àèéìòù")
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    words = Counter(re.findall(r"\w\w+", normalizer.normalize_str(" ".join(texts))))
    endings = Counter("##" + word[-n:] for word in words for n in (2, 3))
    pieces = [*special, *string.punctuation, *"«»’", *letters, *("##" + c for c in letters)]
    pieces += [ending for ending, _ in endings.most_common(40)]
    pieces += [word for word, _ in words.most_common(SIZE - len(pieces))]
    settings = {"do_lower_case": lower, "strip_accents": None, "model_max_length": 512}
    write_json(folder / "tokenizer_config.json", settings | {"tokenizer_class": "BertTokenizer"})
    (folder / "vocab.txt").write_text("\n".join(pieces) + "\n", encoding="utf-8")
    if fast:
        tokenizer = Tokenizer(models.WordPiece({piece: i for i, piece in enumerate(pieces)}, unk_token="[UNK]"))
        tokenizer.normalizer = normalizer
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        tokenizer.post_processor = template(("[CLS]", 2), ("[SEP]", 3))
        tokenizer.add_special_tokens(special)
        tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


def unigram(folder: Path, texts: list[str]) -> None:
    """Write a tokenizer like XLM-R's. Its character map has a few rules, as all of NFKC takes 300 kB."""
    rules = dict.fromkeys("\t\n\r\xa0", " ") | {c: unicodedata.normalize("NFKC", c) for c in ["ﬁ", "…", "a\u0300"]}
    trained = io.BytesIO()
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch, "rules.tsv")
        table.write_text("".join(f"{code_points(old)}\t{code_points(new)}\n" for old, new in rules.items()))
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(line for text in texts for line in text.split(". ") if "<" not in line),
            model_writer=trained,
            vocab_size=400,
            normalization_rule_tsv=str(table),
            num_threads=1,
            minloglevel=2,
        )
    proto = import_protobuf().ModelProto.FromString(trained.getvalue())
    special = ["<s>", "<pad>", "</s>", "<unk>"]
    pieces = [(p, 0.0) for p in special] + [(p.piece, p.score) for p in proto.pieces[3:]] + [("<mask>", 0.0)]
    tokenizer = Tokenizer(models.Unigram(pieces, unk_id=3))
    charsmap = normalizers.Precompiled(proto.normalizer_spec.precompiled_charsmap)
    tokenizer.normalizer = charsmap
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()])
    tokenizer.post_processor = template(("<s>", 0), ("</s>", 2))
    tokenizer.add_special_tokens([*special, "<mask>"])
    names = {"cls_token": "<s>", "sep_token": "</s>", "pad_token": "<pad>", "unk_token": "<unk>"}
    mask = {"content": "<mask>", "__type": "AddedToken"}
    settings = {"do_lower_case": True, "model_max_length": 512, "tokenizer_class": "PreTrainedTokenizerFast"}
    write_json(folder / "tokenizer_config.json", names | {"mask_token": mask} | settings)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


def template(first: tuple[str, int], last: tuple[str, int]) -> processors.TemplateProcessing:
    return processors.TemplateProcessing(single=f"{first[0]} $A {last[0]}", special_tokens=[first, last])


def code_points(text: str) -> str:
    return " ".join(f"{ord(c):X}" for c in text)
