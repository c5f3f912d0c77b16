"""Writes the trained model as agent/encoder embeds it, and the outputs that its tests expect."""

import hashlib
import json
from pathlib import Path

import torch
from safetensors.torch import save
from torch import Tensor, nn
from torch.nn import functional

from corpus import HERE, Discussion, inputs_of
from examples import Example, Window
from model import Context, Encoder
from vocabulary import Vocabulary
from words import SHARES, WordModel

BLOCK_OUTPUTS, BLOCK_INPUTS, LANES = 16, 4, 32  # as in agent/encoder/kernel.go


def quantize(rows: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """Round each row to whole units from -limit to limit, and give the size of each row's unit."""
    unit = rows.abs().amax(1).clamp(min=1e-8) / limit
    return (rows / unit[:, None]).round().to(torch.int8), unit


def quantized_layer(name: str, layer: nn.Linear) -> dict[str, Tensor]:
    """Give a layer's weights in seven bits, in the order in which the kernel reads them."""
    whole, unit = quantize(layer.weight, 63)
    blocks = whole.unflatten(1, (-1, BLOCK_INPUTS)).unflatten(0, (-1, BLOCK_OUTPUTS)).transpose(1, 2)
    fields = {"weight": blocks, "unit": unit, "sum": whole.float().sum(1), "bias": layer.bias}
    return {f"{name}.{field}": value for field, value in fields.items()}


def dense_layer(name: str, weight: Tensor, bias: Tensor) -> dict[str, Tensor]:
    """Give a layer of the context model, with a padded row for each input."""
    return {f"context.{name}.weight": functional.pad(weight.T, (0, -len(bias) % LANES)), f"context.{name}.bias": bias}


def as_bytes(data: bytes) -> Tensor:
    """Wrap bytes, since the file holds only tensors."""
    return torch.tensor(list(data), dtype=torch.uint8)


def write_weights(path: Path, vocabulary: Vocabulary, encoder: Encoder, context: Context, words: WordModel) -> None:
    """Write the weights, with a digest of the files in data/ that they were trained on."""
    data = b"".join(file.read_bytes() for file in sorted((HERE / "data").glob("*.jsonl")))
    tensors = {
        "data.sha256": as_bytes(hashlib.sha256(data).digest()),
        "vocabulary": as_bytes("\n".join(text for text, _ in vocabulary.pieces).encode()),
        "vocabulary.scores": torch.tensor([score for _, score in vocabulary.pieces]),
        "words.weight": words.weight[:, : len(SHARES)],
        "words.bias": words.bias[: len(SHARES)],
        "positions": encoder.positions,
        **context.norm.state_dict(prefix="context.norm."),
    }
    tensors["pieces"], tensors["pieces.units"] = quantize(encoder.pieces, 127)
    for name, part in encoder.named_modules():
        if isinstance(part, nn.Linear):
            tensors |= quantized_layer(name, part)
        elif isinstance(part, nn.LayerNorm):
            tensors |= part.state_dict(prefix=f"{name}.")
    for name, part in context.named_children():
        if isinstance(part, nn.Linear):
            tensors |= dense_layer(name, part.weight, part.bias)
    memory = context.memory.state_dict()
    for direction, suffix in (("forward", "l0"), ("backward", "l0_reverse")):
        for source, code in (("input", "ih"), ("hidden", "hh")):
            weight, bias = memory[f"weight_{code}_{suffix}"], memory[f"bias_{code}_{suffix}"]
            tensors |= dense_layer(f"{direction}.{source}", weight, bias)
    path.write_bytes(save({name: value.detach().contiguous() for name, value in tensors.items()}))


def write_reference(folder: Path, vocabulary: Vocabulary, encoder: Encoder, context: Context, words: WordModel) -> None:
    """Write what the model reads and says, before it is quantised, for the turns of discussion.json."""
    gold = json.loads((folder / "discussion.json").read_text(encoding="utf-8")) | {"outcomes": {}}
    example = Example(Discussion("reference", "chat", True, gold, inputs_of([gold])[0]), vocabulary.encode)
    window = Window(example, 0, len(example.counts))
    with torch.no_grad():
        turns, target, same = window.scores(context.eval(), encoder.eval()(window.ids()))
    chances = {"chances": words.blend(example, turns).sigmoid(), "targets": target.exp(), "sameItem": same.sigmoid()}
    reference = {name: values.double().round(decimals=3).tolist() for name, values in chances.items()}
    reference |= {"input": {"turns": example.discussion.inputs}, "ids": example.ids}
    (folder / "reference.json").write_text(json.dumps(reference, ensure_ascii=False) + "\n", encoding="utf-8")
