"""The word model: logistic regression on the words of a turn and its neighbours. It is also the linear baseline."""

import numpy as np
import torch
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from torch import Tensor

from corpus import KINDS
from examples import Example

BUCKETS, SHARES = 1 << 14, torch.tensor([0.45, 0.25])  # as in agent/encoder/words.go
PLACE_SCALES = (1.0, 0.4, 0.3)  # a smaller scale holds the weights of the neighbours' words closer to zero
AMI_WEIGHT = 0.15  # AMI is long, and all on one subject


def features(example: Example) -> sparse.csr_matrix:
    """Give a row for each turn: its words, those of the turn before, and those of the three turns after."""
    words = [turn["words"] for turn in example.discussion.inputs]
    counts = np.array([len(turn) for turn in words])
    values = np.repeat(counts.clip(min=1) ** -0.5, counts)
    places = [bucket for turn in words for bucket in turn]
    own = sparse.csr_matrix((values, places, [0, *counts.cumsum()]), shape=(len(words), BUCKETS))
    after = sum(np.eye(len(words), k=k) for k in (1, 2, 3))
    return sparse.hstack([own, sparse.eye(len(words), k=-1) @ own, sparse.csr_matrix(after) @ own]).tocsr()


class WordModel:
    """One regression for each kind of outcome."""

    def __init__(self, examples: list[Example]) -> None:
        """Fit the regressions."""
        scales = np.repeat(PLACE_SCALES, BUCKETS)
        rows = sparse.vstack([features(example) for example in examples]) @ sparse.diags(scales)
        targets = torch.cat([e.targets for e in examples]).numpy()
        weights = torch.cat([e.weights * (AMI_WEIGHT if e.discussion.group == "ami" else 1) for e in examples]).numpy()
        fits = [
            LogisticRegression(C=2, solver="liblinear", random_state=0).fit(
                rows, targets[:, k] > 0, sample_weight=weights[:, k] * (1 + targets[:, k])
            )
            for k in range(len(KINDS))
        ]
        self.weight = torch.tensor(np.stack([fit.coef_[0] * scales for fit in fits], 1)).float()
        self.bias = torch.tensor([fit.intercept_[0] for fit in fits]).float()

    def logits(self, example: Example) -> Tensor:
        """Give each turn's logit for each kind."""
        return torch.tensor(features(example) @ self.weight.numpy()).float() + self.bias

    def blend(self, example: Example, network: Tensor) -> Tensor:
        """Mix its logits into the network's, for decisions and actions."""
        mixed = torch.lerp(network[:, : len(SHARES)], self.logits(example)[:, : len(SHARES)], SHARES)
        return torch.cat([mixed, network[:, len(SHARES) :]], 1)
