"""Tiny seeded models, each with some of the oddities of published folders."""

import zlib
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors.torch import save_file
from sentence_transformers import SentenceTransformer
from vocabularies import SIZE, unigram, wordpiece, write_json

Tensors = dict[str, torch.Tensor]

SHAPE = {"vocab_size": SIZE, "hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
XLMR = {"max_position_embeddings": 514, "type_vocab_size": 1, "layer_norm_eps": 1e-5}


def network(folder: Path, architecture: str, **settings: Any) -> Tensors:
    """Write config.json, and return weights so large that attention is far from uniform."""
    kind = getattr(transformers, architecture)
    config = kind.config_class(architectures=[architecture], **(SHAPE | settings))
    config.save_pretrained(folder)
    torch.manual_seed(zlib.crc32(folder.name.encode()))
    return {name: draw(name, tensor.shape) for name, tensor in sorted(kind(config).state_dict().items())}


def draw(name: str, shape: torch.Size) -> torch.Tensor:
    noise = torch.randn(shape)
    if name.endswith("LayerNorm.weight"):
        return 1 + 0.1 * noise
    if name.endswith("bias"):
        return 0.1 * noise
    gain = 3 if "word_embeddings" in name else 1.3 if "query" in name or "key" in name else 0.7
    return noise * gain * float(shape[-1] ** -0.5)


def save(folder: Path, tensors: Tensors, dtype: torch.dtype = torch.float32) -> None:
    folder.mkdir(exist_ok=True)
    stored = {name: t.to(dtype) if t.is_floating_point() else t for name, t in tensors.items()}
    save_file(stored, folder / "model.safetensors", metadata={"format": "pt"})


def modules(folder: Path, pooling: str, limit: int, *more: str, width: int = 32, lower: bool = False) -> None:
    """Describe a sentence model as sentence-transformers 2 to 5 do."""
    kinds = ["Transformer", "Pooling", *more]
    listed = [
        {"idx": i, "name": str(i), "path": f"{i}_{kind}" if i else "", "type": f"sentence_transformers.models.{kind}"}
        for i, kind in enumerate(kinds)
    ]
    flags = {f"pooling_mode_{mode}": mode == pooling for mode in ("cls_token", "mean_tokens", "max_tokens")}
    write_json(folder / "modules.json", listed)
    write_json(folder / "sentence_bert_config.json", {"max_seq_length": limit, "do_lower_case": lower})
    write_json(folder / "1_Pooling/config.json", {"word_embedding_dimension": width} | flags)


def position_ids(prefix: str = "") -> Tensors:
    return {prefix + "embeddings.position_ids": torch.arange(512).expand(1, -1)}


def make_sentence_models(root: Path, texts: list[str]) -> None:
    folder = root / "bert"
    save(folder, network(folder, "BertModel", hidden_size=64))
    wordpiece(folder, texts, lower=True)
    modules(folder, "mean_tokens", 512, width=64)

    folder = root / "bert-cls"  # saved again, for the layout of the current sentence-transformers
    save(folder, network(folder, "BertModel"))
    wordpiece(folder, texts, lower=False)
    modules(folder, "cls_token", 256, "Normalize")
    SentenceTransformer(str(folder)).save(str(folder), create_model_card=False)

    folder = root / "bert-dense"
    save(folder, network(folder, "BertModel"))
    wordpiece(folder, texts, lower=False)
    modules(folder, "mean_tokens", 64, "Dense", "Normalize", lower=True)
    dense = {"in_features": 32, "out_features": 24, "bias": True, "activation_function": "torch.nn.modules.activation.Tanh"}
    write_json(folder / "2_Dense/config.json", dense)
    save(folder / "2_Dense", {"linear.weight": torch.randn(24, 32) / 4, "linear.bias": torch.randn(24) / 4})

    folder = root / "unigram"
    save(folder, network(folder, "BertModel") | position_ids())
    unigram(folder, texts)
    modules(folder, "mean_tokens", 128)

    folder = root / "xlmr"  # a bare encoder, with sizes that fill no vector register
    save(folder, network(folder, "XLMRobertaModel", hidden_size=36, intermediate_size=50, num_attention_heads=3, **XLMR))
    unigram(folder, texts)


def make_classifiers(root: Path, texts: list[str]) -> None:
    folder = root / "one-logit"
    save(folder, network(folder, "BertForSequenceClassification", num_labels=1))
    wordpiece(folder, texts, lower=True)

    folder = root / "two-logits"
    save(folder, network(folder, "XLMRobertaForSequenceClassification", id2label={0: "generated", 1: "human"}, **XLMR))
    unigram(folder, texts)


def make_formats(root: Path, texts: list[str]) -> None:
    for name in ("f16", "bf16", "bin", "bin-legacy"):
        folder = root / name
        tensors = network(folder, "BertModel", max_position_embeddings=64)
        wordpiece(folder, texts, lower=True, fast=False)
        if name == "f16":
            save(folder, tensors, torch.float16)
        elif name == "bf16":
            save(folder, tensors, torch.bfloat16)
        elif name == "bin":  # views into one storage
            parts = torch.split(torch.cat([t.flatten() for t in tensors.values()]), [t.numel() for t in tensors.values()])
            views = {key: part.view(t.shape) for (key, t), part in zip(tensors.items(), parts, strict=True)}
            torch.save(views | position_ids(), folder / "pytorch_model.bin")
        else:  # as converted from TensorFlow: old names, and matrices stored by column
            old = {
                "bert." + key.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): (
                    t if "embeddings" in key else t.t().contiguous().t()
                )
                for key, t in tensors.items()
            }
            torch.save(old | position_ids("bert."), folder / "pytorch_model.bin", _use_new_zipfile_serialization=False)


def make_paper_stand_ins(root: Path, texts: list[str], **shape: int) -> None:
    """Stand in for GATTINA's models. Like the Italian BERT, they have more embedding rows than words."""
    shape = {"vocab_size": SIZE + 100, "hidden_size": 32} | shape
    for name in ("paper-sbert", "paper-ha"):
        folder = root / name
        save(folder, network(folder, "BertModel", **shape) | position_ids())
        wordpiece(folder, texts, lower=True)
        modules(folder, "mean_tokens", 512, width=shape["hidden_size"])
    folder = root / "paper-ns"  # its tokenizer is in another repository
    save(folder, network(folder, "BertForSequenceClassification", num_labels=1, **shape))
    folder = root / "paper-tokenizer"
    wordpiece(folder, texts, lower=True, fast=False)
    write_json(folder / "tokenizer_config.json", {"do_lower_case": True, "max_len": 512, "init_inputs": []})
    transformers.BertConfig(**shape).save_pretrained(folder)


def make(root: Path, texts: list[str]) -> None:
    for make_some in (make_sentence_models, make_classifiers, make_formats, make_paper_stand_ins):
        make_some(root, texts)
