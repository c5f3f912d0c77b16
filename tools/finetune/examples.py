"""Turns a labelled discussion into tensors, and gives the loss on a window of its turns."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from corpus import KINDS, Discussion
from model import OUTPUTS, PAIR_FEATURES, REACH, Context

UNSURE = 0.55  # the target for a turn on which good minute-takers would differ
POSITIVE_WEIGHT = 3.0
OUTPUT_WEIGHTS = torch.tensor([1.5, 1.0, 1.0, 1.0, 0.3, 0.5, 0.5])


class Example:
    """A discussion's inputs and targets. A weight of zero marks a target that is not known."""

    def __init__(self, discussion: Discussion, encode: Callable[[str], list[int]]) -> None:
        """Convert the discussion, with a function that gives a sentence's token ids."""
        self.discussion = discussion
        turns = discussion.inputs
        self.counts = [len(turn["sentences"]) for turn in turns]
        self.starts = [0, *itertools.accumulate(self.counts)]
        self.ids = [tuple(encode(text)) for text in discussion.sentences()]
        self.features = torch.tensor([s["features"] for turn in turns for s in turn["sentences"]]).float()
        blank = [[0.0] * PAIR_FEATURES] * REACH
        self.pairs = torch.tensor([((turn["pairs"] or []) + blank)[:REACH] for turn in turns]).float()
        self.targets = torch.zeros(len(turns), len(OUTPUTS))
        self.weights = torch.zeros(len(turns), len(OUTPUTS))
        self.opposes = torch.zeros(len(turns), REACH, dtype=torch.bool)
        self.same = torch.full((len(turns), REACH), -1.0)
        self.label_turns()
        self.label_pairs()

    def label_turns(self) -> None:
        """Fill in the targets of single turns."""
        gold = self.discussion.gold
        for column, name in enumerate(OUTPUTS):
            self.weights[:, column] = float(name in gold["outcomes"])
        self.label("substance", self.discussion.positions(gold["outcomes"].get("substance", [])), 1)
        for kind in KINDS:
            for item, turns in sorted(self.discussion.items(kind), key=lambda found: found[0]["sure"]):
                if item["sure"]:
                    self.label(kind, turns, 1, max(1, POSITIVE_WEIGHT / len(turns) ** 0.5))
                else:
                    self.label(kind, turns, UNSURE)
                if "stands" in item:
                    self.label("stands", turns, item["stands"])
                for turn in turns if item.get("owner") else []:
                    self.label("ownTask", [turn], gold["turns"][turn]["speaker"] == item["owner"])

    def label(self, output: str, turns: list[int], target: float, weight: float = 1) -> None:
        """Set one output's target for some turns."""
        self.targets[turns, OUTPUTS.index(output)] = float(target)
        self.weights[turns, OUTPUTS.index(output)] = weight

    def label_pairs(self) -> None:
        """Mark what each objection opposes, and which turns belong to one decision or action."""
        for item, (turn,) in self.discussion.items("objections"):
            for target in self.discussion.positions(item["to"]):
                if 0 < turn - target <= REACH and self.pairs[turn, turn - target - 1, 3] == 0:
                    self.opposes[turn, turn - target - 1] = True
        for kind in ("decisions", "actions", "openQuestions"):
            turns = [(n, turn) for n, (_, turns) in enumerate(self.discussion.items(kind)) for turn in turns]
            for (one, later), (other, earlier) in itertools.product(turns, turns):
                if 0 < later - earlier <= REACH:
                    at = (later, later - earlier - 1)
                    self.same[at] = max(float(self.same[at]), float(one == other))


@dataclass
class Window:
    """A run of an example's turns."""

    example: Example
    start: int
    end: int

    def sentences(self) -> slice:
        """Give the window's place among the example's sentences."""
        return slice(self.example.starts[self.start], self.example.starts[self.end])

    def ids(self) -> list[tuple[int, ...]]:
        """Give the token ids of its sentences."""
        return self.example.ids[self.sentences()]

    def scores(self, context: Context, vectors: Tensor) -> tuple[Tensor, ...]:
        """Run the context model over the vectors of its sentences."""
        example, turns = self.example, slice(self.start, self.end)
        scores: tuple[Tensor, ...] = context(
            vectors, example.features[self.sentences()], example.counts[turns], example.pairs[turns]
        )
        return scores

    def loss(self, context: Context, vectors: Tensor) -> Tensor:
        """Sum the losses of its turns and pairs."""
        example, turns = self.example, slice(self.start, self.end)
        logits, target, same = self.scores(context, vectors)
        entropy = functional.binary_cross_entropy_with_logits
        loss = entropy(logits, example.targets[turns], example.weights[turns] * OUTPUT_WEIGHTS, reduction="sum")
        inside = torch.arange(len(logits))[:, None] > torch.arange(REACH)
        opposes = example.opposes[turns] & inside
        loss -= 0.7 * target.masked_fill(~opposes, -1e4)[opposes.any(1)].logsumexp(1).sum()
        known = inside & (example.same[turns] >= 0)
        return loss + 0.3 * entropy(same[known], example.same[turns][known], reduction="sum")
