"""The training loop."""

import itertools
import logging
import random
import time
from collections.abc import Iterator

import torch

from examples import Example, Window
from model import Context, Encoder

# For each group: the turns in a window, and how often an epoch takes a window
# that has a sure outcome and one that has none. Most talk has none, and AMI is
# long and all on one subject, so this spends the time where there is most to learn.
# The chats are few and short, and each is taken three times.
SAMPLING = {
    "real": (40, 0.9, 0.35),
    "joined": (26, 0.6, 0.3),
    "spanish": (40, 1.0, 0.7),
    "chat": (60, 1.0, 1.0),
    "debate": (24, 0.5, 0.5),
    "ami": (16, 0.2, 0.05),
}
# Real meetings are most of the data, and crowd out the plain chat that rooms mostly hold.
# So a last, short round is mainly chats, with enough of the rest that it is not forgotten.
LAST_ROUND = {
    "real": (40, 0.12, 0.04),
    "spanish": (40, 0.5, 0.3),
    "chat": (60, 1.0, 1.0),
    "debate": (24, 1.0, 1.0),
    "ami": (16, 0.1, 0.02),
}
LAST_ROUND_RATE = 0.4  # of the rates below
Sampling = dict[str, tuple[int, float, float]]
STEP_TOKENS = 1600
ENCODER_RATE, CONTEXT_RATE = 1.2e-4, 1.5e-3


def steps_of_epoch(examples: list[Example], sampling: Sampling, chance: random.Random) -> Iterator[list[Window]]:
    """Cut the examples into windows at random places, sample them, and group them into steps."""
    windows = []
    for example in examples:
        size, with_outcome, without = sampling.get(example.discussion.group, (40, 0, 0))
        length = len(example.counts)
        cuts = [0, *range(chance.randrange(size // 2, size * 3 // 2), length - size // 3, size), length]
        for start, end in itertools.pairwise(cuts):
            has_outcome = bool((example.targets[start:end, :4] == 1).any())
            if chance.random() < (with_outcome if has_outcome else without):
                windows += [Window(example, start, end)] * (3 if example.discussion.group == "chat" else 1)
    chance.shuffle(windows)
    step: list[Window] = []
    for window in windows:
        step.append(window)
        if sum(len(ids) for taken in step for ids in taken.ids()) >= STEP_TOKENS:
            yield step
            step = []


def fit(encoder: Encoder, context: Context, examples: list[Example], epochs: list[Sampling], rate: float) -> None:
    """Train both parts together, with an epoch for each sampling, at a share of the usual rates."""
    chance = random.Random(0)
    plan = [list(steps_of_epoch(examples, sampling, chance)) for sampling in epochs]
    total = sum(map(len, plan))
    trained = [p for p in encoder.parameters() if p.requires_grad]
    groups = [
        {"params": trained, "lr": rate * ENCODER_RATE},
        {"params": list(context.parameters()), "lr": rate * CONTEXT_RATE},
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, [lambda n: min(n / 100, 1) * (1 - n / total), lambda n: min(n / 10, 1) * (1 - n / total)]
    )
    began = time.monotonic()
    for epoch, steps in enumerate(plan, 1):
        encoder.train()
        context.train()
        for number, step in enumerate(steps):
            vectors = encoder([ids for window in step for ids in window.ids()])
            parts = vectors.split([len(window.ids()) for window in step])
            loss = torch.stack([w.loss(context, part) for w, part in zip(step, parts, strict=True)]).sum() / 50
            loss.backward()
            torch.nn.utils.clip_grad_norm_([*trained, *context.parameters()], 2.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            if number % 50 == 10:
                logging.info("epoch %d, step %d of %d, %.0f s", epoch, number, len(steps), time.monotonic() - began)
