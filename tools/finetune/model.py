"""The network of the second look. agent/encoder computes the same in Go."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from vocabulary import MAX_TOKENS

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BASE_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
LAYERS = 8  # of the base model's twelve; the later ones serve paraphrase, and score worse here
FROZEN = 3
WIDTH, HEADS, INNER = 384, 12, 1536
SENTENCE_FEATURES, PAIR_FEATURES, REACH = 13, 12, 20
SUMMARY, MEMORY, PAIR = 128, 96, 64
OUTPUTS = ("decisions", "actions", "objections", "openQuestions", "substance", "stands", "ownTask")


class Layer(nn.Module):
    """One transformer layer of BERT."""

    def __init__(self, base: dict[str, Tensor], number: int) -> None:
        """Start from a layer of the base model."""
        super().__init__()
        self.project = nn.Linear(WIDTH, 3 * WIDTH)
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.mix_norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.widen = nn.Linear(WIDTH, INNER)
        self.narrow = nn.Linear(INNER, WIDTH)
        self.narrow_norm = nn.LayerNorm(WIDTH, eps=1e-12)
        sources = {
            "project": [f"attention.self.{part}" for part in ("query", "key", "value")],
            "mix": ["attention.output.dense"],
            "mix_norm": ["attention.output.LayerNorm"],
            "widen": ["intermediate.dense"],
            "narrow": ["output.dense"],
            "narrow_norm": ["output.LayerNorm"],
        }
        self.load_state_dict(
            {
                f"{name}.{field}": torch.cat([base[f"encoder.layer.{number}.{p}.{field}"] for p in parts])
                for name, parts in sources.items()
                for field in ("weight", "bias")
            }
        )

    def forward(self, x: Tensor, visible: Tensor) -> Tensor:
        """Transform rows of tokens, each of which attends only to the tokens visible to it."""
        query, key, value = self.project(x).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        # On a CPU this trains several times as fast as scaled_dot_product_attention does.
        attention = (query @ key.mT * query.shape[-1] ** -0.5).masked_fill(~visible, -1e4).softmax(-1)
        mixed = self.mix((attention @ value).transpose(1, 2).flatten(2))
        x = self.mix_norm(x + mixed)
        inner = functional.gelu(self.widen(x))
        result: Tensor = self.narrow_norm(x + self.narrow(inner))
        return result


def run_layers(layers: nn.ModuleList, sentences: list[Tensor], *, quickly: bool) -> list[Tensor]:
    """Run layers over sentences, which are packed into rows so that little work goes on padding."""
    rows: list[list[int]] = []
    free: list[int] = []
    for i in sorted(range(len(sentences)), key=lambda i: -len(sentences[i])):
        row = next((r for r, room in enumerate(free) if room >= len(sentences[i])), len(rows))
        if row == len(rows):
            rows.append([])
            free.append(MAX_TOKENS)
        rows[row].append(i)
        free[row] -= len(sentences[i])
    order = [i for row in rows for i in [*row, -1]]
    padding = iter(free)
    parts = [sentences[i].float() if i >= 0 else torch.zeros(next(padding), WIDTH) for i in order]
    lengths = [len(part) for part in parts]
    owner = torch.tensor(order).repeat_interleave(torch.tensor(lengths)).view(-1, 1, MAX_TOKENS)
    visible = owner.unsqueeze(-1) == owner.unsqueeze(-2)
    x = torch.cat(parts).view(-1, MAX_TOKENS, WIDTH)
    with torch.autocast("cpu", torch.bfloat16, enabled=quickly):
        for layer in layers:
            x = layer(x, visible)
    results = dict(zip(order, x.flatten(0, 1).split(lengths), strict=True))
    return [results[i] for i in range(len(sentences))]


class Encoder(nn.Module):
    """Turns each sentence into one vector. Its embeddings and lower layers are not trained."""

    def __init__(self, base: Path, rows: list[int]) -> None:
        """Start from the base model, keeping the given rows of its embeddings."""
        super().__init__()
        weights = load_file(base / "model.safetensors")
        self.pieces = nn.Parameter(weights["embeddings.word_embeddings.weight"][rows])
        positions = weights["embeddings.position_embeddings.weight"][:MAX_TOKENS]
        self.positions = nn.Parameter(positions + weights["embeddings.token_type_embeddings.weight"][0])
        self.norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.norm.load_state_dict({field: weights[f"embeddings.LayerNorm.{field}"] for field in ("weight", "bias")})
        self.layers = nn.ModuleList(Layer(weights, number) for number in range(LAYERS))
        self.requires_grad_(requires_grad=False)
        self.layers[FROZEN:].requires_grad_()
        # Training takes its products in bfloat16 where the processor has them, which is five times as fast.
        self.quickly = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        self.cache: dict[tuple[int, ...], Tensor] = {}  # the frozen layers' output for each sentence

    def use_full_precision(self) -> None:
        """Compute in float32 from here on, as the reference outputs need."""
        self.quickly, self.cache = False, {}

    def forward(self, sentences: list[tuple[int, ...]]) -> Tensor:
        """Give the mean of each sentence's token vectors."""
        if new := sorted(set(sentences) - self.cache.keys()):
            embedded = [self.norm(self.pieces[list(ids)] + self.positions[: len(ids)]) for ids in new]
            frozen = run_layers(self.layers[:FROZEN], embedded, quickly=self.quickly)
            for ids, tokens in zip(new, frozen, strict=True):
                self.cache[ids] = tokens.half()
        encoded = run_layers(self.layers[FROZEN:], [self.cache[ids] for ids in sentences], quickly=self.quickly)
        return torch.stack([tokens.mean(0) for tokens in encoded])


class Context(nn.Module):
    """Reads the sentence vectors of a discussion in both directions, and scores its turns and their pairs."""

    def __init__(self) -> None:
        """Start from random weights."""
        super().__init__()
        state = SUMMARY + 2 * MEMORY
        self.norm = nn.LayerNorm(WIDTH, eps=1e-12)
        self.summarise = nn.Linear(WIDTH, SUMMARY)
        self.features = nn.Linear(SENTENCE_FEATURES, SUMMARY)
        self.memory = nn.GRU(SUMMARY, MEMORY, bidirectional=True)
        self.score = nn.Linear(state, len(OUTPUTS))
        self.later = nn.Linear(state, PAIR)
        self.earlier = nn.Linear(state, PAIR)
        self.pair_features = nn.Linear(PAIR_FEATURES, PAIR)
        self.pair_score = nn.Linear(2 * PAIR + PAIR_FEATURES, 3)
        self.score.bias.data[:4] = -3  # outcomes are rare

    def forward(self, vectors: Tensor, features: Tensor, counts: list[int], pairs: Tensor) -> tuple[Tensor, ...]:
        """Give logits for each turn's OUTPUTS, then for what it opposes and repeats among the turns before it.

        `counts` holds the number of sentences in each turn.
        """
        vectors = functional.dropout(self.norm(vectors), 0.15, self.training)
        summary = torch.tanh(self.summarise(vectors) + self.features(features))
        states = functional.dropout(torch.cat([summary, self.memory(summary)[0]], 1), 0.15, self.training)
        turns = torch.stack([scores.logsumexp(0) for scores in self.score(states).split(counts)])

        means = torch.stack([turn.mean(0) for turn in states.split(counts)])
        before = torch.arange(len(counts))[:, None] - 1 - torch.arange(REACH)
        later, earlier = self.later(means)[:, None], self.earlier(means)[before.clamp(min=0)]
        joint = torch.relu(later + earlier + self.pair_features(pairs))
        target, clash, same = self.pair_score(torch.cat([joint, later * earlier, pairs], -1)).unbind(-1)
        others = (before >= 0) & (pairs[..., 3] == 0)  # the fourth feature is "the same speaker"
        target = target.masked_fill(~others, -1e4).log_softmax(-1)
        # An objection's score rests also on how the turn clashes with its likely targets.
        clashes = (target.exp() * clash * others).sum(-1, keepdim=True)
        turns = turns + clashes * torch.tensor([name == "objections" for name in OUTPUTS])
        return turns, target, same
