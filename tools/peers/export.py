"""Export a model for ONNX Runtime and OpenVINO, in float32 and int8: export.py HUB_ID FOLDER."""

import json
import math
import sys
from pathlib import Path
from typing import Any

import nncf
import onnx
import openvino
import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from sentence_transformers import SentenceTransformer
from transformers import BertConfig, BertModel

INPUTS = ["input_ids", "attention_mask", "token_type_ids"]
CALIBRATION = Path(__file__).resolve().parents[2] / "testdata" / "texts.json"


class Encoder(torch.nn.Module):  # type: ignore[misc]  # torch is not type-checked
    """BERT without its pooler."""

    def __init__(self, model: BertModel) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor, token_type_ids: torch.Tensor) -> torch.Tensor:
        mask = (1.0 - attention_mask.unsqueeze(1).unsqueeze(2).float()) * -10000.0
        x: torch.Tensor = self.model.embeddings(input_ids=input_ids, token_type_ids=token_type_ids)
        for layer in self.model.encoder.layer:
            x = layer.feed_forward_chunk(layer.attention.output(self.attend(layer.attention.self, x, mask), x))
        return x

    def attend(self, attention: Any, x: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """In the steps that ONNX Runtime recognises and fuses. It misses those of transformers 5."""
        heads, size = attention.num_attention_heads, attention.attention_head_size
        q, k, v = (
            y.view(y.size(0), y.size(1), heads, size).permute(0, 2, 1, 3)
            for y in (attention.query(x), attention.key(x), attention.value(x))
        )
        weights = torch.softmax(q @ k.transpose(-1, -2) / math.sqrt(size) + mask, -1)
        mixed = torch.matmul(weights, v).permute(0, 2, 1, 3).contiguous()
        return mixed.view(mixed.size(0), mixed.size(1), heads * size)


def to_onnx(encoder: Encoder, example: tuple[torch.Tensor, ...], plain: Path) -> None:
    axes = {name: {0: "batch", 1: "tokens"} for name in [*INPUTS, "states"]}
    torch.onnx.export(
        encoder, example, plain, input_names=INPUTS, output_names=["states"], dynamic_axes=axes, opset_version=17, dynamo=False
    )


def to_onnx_runtime(plain: Path, config: BertConfig, out: Path) -> None:
    fused = optimize_model(str(plain), "bert", config.num_attention_heads, config.hidden_size, opt_level=0)
    found = fused.get_fused_operator_statistics()
    if found["Attention"] != config.num_hidden_layers:
        sys.exit(f"ONNX Runtime did not fuse attention, so it would not be at its best: {found}")
    fused.save_model_to_file(str(out / "float32.onnx"))
    untyped = {"DefaultTensorType": onnx.TensorProto.FLOAT}  # shape inference does not know the fused operators
    quantize_dynamic(out / "float32.onnx", out / "int8.onnx", per_channel=True, weight_type=QuantType.QInt8, extra_options=untyped)


def to_openvino(plain: Path, examples: list[tuple[torch.Tensor, ...]], out: Path) -> None:
    model = openvino.convert_model(plain)
    openvino.save_model(model, out / "float32.xml", compress_to_fp16=False)
    data = nncf.Dataset([dict(zip(INPUTS, (t.numpy() for t in example), strict=True)) for example in examples])
    quantized = nncf.quantize(model, data, model_type=nncf.ModelType.TRANSFORMER, subset_size=len(examples))
    openvino.save_model(quantized, out / "int8.xml", compress_to_fp16=False)


def main(hub_id: str, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    model = SentenceTransformer(hub_id, device="cpu")
    folder = Path(hf_hub_download(hub_id, "config.json")).parent
    texts = json.loads(CALIBRATION.read_text(encoding="utf-8"))
    features = [model.tokenizer(t, truncation=True, return_token_type_ids=True, return_tensors="pt") for t in texts]
    examples = [tuple(f[name] for name in INPUTS) for f in features]
    bert, plain = BertModel.from_pretrained(folder), out / "plain.onnx"
    to_onnx(Encoder(bert).eval(), examples[0], plain)
    to_onnx_runtime(plain, bert.config, out)
    to_openvino(plain, examples, out)
    plain.unlink()
    (out / "model.json").write_text(json.dumps({"folder": str(folder), "limit": model.max_seq_length}))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
