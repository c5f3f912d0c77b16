"""Prunes the base model's 250,000 pieces to those that English and Spanish use."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from wordfreq import get_frequency_dict, top_n_list

SIZE = 20_000
MAX_TOKENS = 64
START, END, UNKNOWN = 0, 2, 3  # the first four pieces are special, and keep their places


class Vocabulary:
    """The kept pieces, and a tokenizer that cuts text as agent/encoder does."""

    def __init__(self, pieces: list[tuple[str, float]]) -> None:
        """Take the pieces with their log probabilities."""
        self.pieces = pieces
        self.tokenizer = Tokenizer(models.Unigram(pieces, UNKNOWN, byte_fallback=False))
        self.tokenizer.normalizer = normalizers.NFKC()
        self.tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
        )

    def encode(self, text: str) -> list[int]:
        """Give the ids of a sentence, between the marks of its start and end."""
        return [START, *self.tokenizer.encode(text).ids[: MAX_TOKENS - 2], END]


def prune(base: Path, sentences: Iterable[str]) -> tuple[Vocabulary, list[int]]:
    """Keep the pieces that are most frequent in the sentences and in both languages at large.

    The second result gives each kept piece's row in the base model's embeddings.
    """
    described = json.loads((base / "tokenizer.json").read_text(encoding="utf-8"))
    pieces = [(text, score) for text, score in described["model"]["vocab"]]
    whole = Vocabulary(pieces).tokenizer
    share: defaultdict[int, float] = defaultdict(float)
    seen = [piece for sentence in sentences for piece in whole.encode(sentence).ids]
    for piece in seen:
        share[piece] += 1 / len(seen)
    for language in ("en", "es"):
        frequency = get_frequency_dict(language)
        for word in top_n_list(language, 40_000):
            for written, weight in ((word, 1.0), (word.capitalize(), 0.1)):
                for piece in whole.encode(written).ids:
                    share[piece] += weight * frequency[word]
    for piece, (text, _) in enumerate(pieces):
        letter = text.removeprefix("▁")
        if piece <= UNKNOWN or (len(letter) <= 1 and letter <= "ÿ"):
            share[piece] = 1  # any word in Latin letters can then be spelled
    rows = sorted(sorted(share, key=lambda piece: (-share[piece], piece))[:SIZE])
    return Vocabulary([pieces[row] for row in rows]), rows
