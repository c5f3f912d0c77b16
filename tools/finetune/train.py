"""Trains the model of the built-in second look, and writes it into agent/encoder.

The command also prints how the network, the word model and their blend rank the
turns of held-out discussions, and can write those discussions out for `synapse eval`.
"""

import argparse
import json
import logging
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from sklearn.metrics import average_precision_score
from torch import Tensor

import corpus
import export
from examples import Example, Window
from fit import LAST_ROUND, LAST_ROUND_RATE, SAMPLING, fit
from model import BASE, BASE_REVISION, Context, Encoder
from vocabulary import prune
from words import WordModel

EPOCHS = 3


def precisions(logits: list[Tensor], examples: list[Example]) -> str:
    """Give the average precision for each kind, over the turns that are sure labels or no labels."""
    scores, targets = torch.cat(logits), torch.cat([example.targets for example in examples])
    cells = []
    for k, kind in enumerate(corpus.KINDS):
        counted = (targets[:, k] == 0) | (targets[:, k] == 1)
        cells.append(f"{kind} {average_precision_score(targets[counted, k], scores[counted, k]):.2f}")
    return ", ".join(cells)


def compare(encoder: Encoder, context: Context, words: WordModel, examples: list[Example]) -> None:
    """Log how well each part of the model does on the examples."""
    windows = [Window(example, 0, len(example.counts)) for example in examples]
    with torch.no_grad():
        network = [window.scores(context.eval(), encoder.eval()(window.ids()))[0] for window in windows]
    logging.info("word model: %s", precisions([words.logits(example) for example in examples], examples))
    logging.info("network: %s", precisions(network, examples))
    logging.info("blend: %s", precisions(list(map(words.blend, examples, network)), examples))


def write_held_out(folder: Path, discussions: list[corpus.Discussion]) -> None:
    """Write the held-out discussions as outcome gold, one file for each group."""
    folder.mkdir(parents=True, exist_ok=True)
    for group in ("real", "community", "spanish", "ami", "chat"):
        lines = [json.dumps(d.gold) + "\n" for d in discussions if d.held_out and d.group == group]
        (folder / f"{group}.jsonl").write_text("".join(lines), encoding="utf-8")


def main() -> None:
    """Run the command."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("meetings", type=Path, help="the folder of labelled.jsonl, unlabelled.jsonl and ami.jsonl")
    parser.add_argument("--translations", type=Path, help="a folder of Spanish translations, as es-*.jsonl")
    parser.add_argument("--held-out", type=Path, help="a folder to write the held-out discussions to")
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    torch.manual_seed(0)
    torch.set_flush_denormal(True)

    discussions = corpus.load(options.meetings, options.translations)
    if options.held_out:
        write_held_out(options.held_out, discussions)
    base = Path(snapshot_download(BASE, revision=BASE_REVISION, allow_patterns=["model.safetensors", "tokenizer.json"]))
    vocabulary, rows = prune(base, [text for d in discussions if not d.held_out for text in d.sentences()])
    examples = [Example(discussion, vocabulary.encode) for discussion in discussions]
    training = [example for example in examples if not example.discussion.held_out]

    encoder, context = Encoder(base, rows), Context()
    fit(encoder, context, training, [SAMPLING] * options.epochs, 1)
    fit(encoder, context, training, [LAST_ROUND] * 2, LAST_ROUND_RATE)
    encoder.use_full_precision()
    words = WordModel(training)

    package = corpus.REPOSITORY / "agent/encoder"
    export.write_weights(package / "weights.safetensors", vocabulary, encoder, context, words)
    export.write_reference(package / "testdata", vocabulary, encoder, context, words)
    real = [e for e in examples if e.discussion.held_out and e.discussion.group in ("real", "community")]
    compare(encoder, context, words, real)


if __name__ == "__main__":
    main()
