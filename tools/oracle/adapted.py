"""gattina's adapter, built on transformers' own encoder: low-rank updates, marks and links."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

LINK_GAIN = 10
PARTS = {
    "qkv": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "out": ["attention.output.dense"],
    "up": ["intermediate.dense"],
    "down": ["output.dense"],
}


class Adapted:
    """A frozen encoder with trainable tensors, named and ordered as in internal/bert."""

    def __init__(self, encoder: Any, rank: int, marks: int = 0, link_kinds: int = 0) -> None:
        self.encoder = encoder.eval().requires_grad_(False)
        self.tensors: dict[str, Tensor] = {}
        self.links = torch.zeros(0)
        config = encoder.config
        if marks:
            self.add("marks", marks, config.hidden_size)
        for i, layer in enumerate(encoder.encoder.layer):
            if link_kinds:
                bonus = self.add(f"{i}.bonus", config.num_attention_heads, link_kinds)
                layer.attention.self.register_forward_pre_hook(self.follow_links(bonus), with_kwargs=True)
            for part, names in PARTS.items():
                linears = [layer.get_submodule(name) for name in names]
                width = linears[0].out_features
                a = self.add(f"{i}.{part}.a", rank, linears[0].in_features)
                b = self.add(f"{i}.{part}.b", rank, width * len(linears))
                for n, linear in enumerate(linears):
                    linear.register_forward_hook(update(a, b, slice(n * width, (n + 1) * width)))

    def add(self, name: str, rows: int, columns: int) -> Tensor:
        self.tensors[name] = torch.zeros(rows, columns, requires_grad=True)
        return self.tensors[name]

    def follow_links(self, bonus: Tensor) -> Callable[..., Any]:
        def hook(_: nn.Module, args: Any, kwargs: dict[str, Any]) -> Any:
            return args, kwargs | {"attention_mask": LINK_GAIN * torch.einsum("hk,kij->hij", bonus, self.links)[None]}

        return hook


def update(a: Tensor, b: Tensor, columns: slice) -> Callable[..., Tensor]:
    def hook(_: nn.Module, args: tuple[Tensor], output: Tensor) -> Tensor:
        return output + args[0] @ a.T @ b[:, columns]

    return hook
