"""Reads the labelled discussions, converts them to one form, and holds some out."""

import json
import subprocess
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parents[1]
KINDS = ("decisions", "actions", "objections", "openQuestions")

Json = dict[str, Any]


@dataclass
class Discussion:
    """A discussion in outcome gold, with the model's inputs for each turn."""

    id: str
    group: str  # real, joined, community, spanish, ami, chat or debate
    held_out: bool
    gold: Json
    inputs: list[Json] = field(default_factory=list)

    def items(self, kind: str) -> Iterator[tuple[Json, list[int]]]:
        """Yield each label of a kind with the positions of its turns."""
        for item in self.gold["outcomes"].get(kind, []):
            yield item, self.positions(item.get("turns") or [item["turn"]])

    def positions(self, numbers: list[int]) -> list[int]:
        """Convert turn numbers to positions in the list of turns."""
        return [i for i, turn in enumerate(self.gold["turns"]) if turn["n"] in numbers]

    def sentences(self) -> list[str]:
        """List the masked sentences of all the turns."""
        return [sentence["text"] for turn in self.inputs for sentence in turn["sentences"]]


def read_lines(*paths: Path) -> Iterator[Json]:
    """Yield the JSON value on each line of the files."""
    for path in paths:
        for line in path.read_text(encoding="utf-8").split("\n"):
            if line:
                yield json.loads(line)


def one_in(count: int, name: str) -> bool:
    """Choose about one name in `count`, the same ones every time."""
    return zlib.crc32(name.encode()) % count == 0


def outcomes_of_debate(debate: Json) -> Json:
    """Convert graph gold to the outcomes that it shows: decisions, objections and substance."""
    speakers = {turn["n"]: turn["speaker"] for turn in debate["turns"]}
    said = {e["id"]: e for e in debate["entities"] if e["type"] not in ("Person", "Concept")}
    opposed: dict[int, list[int]] = {}
    for edge in debate["relations"]:
        if edge["type"] == "CONTRADICTS" and edge["from"] in said and edge["to"] in said:
            turn, target = said[edge["from"]]["firstTurn"], said[edge["to"]]["firstTurn"]
            if target < turn and speakers[turn] != speakers[target]:
                opposed.setdefault(turn, []).append(target)
    decided = [e["firstTurn"] for e in said.values() if e["type"] == "Decision"]
    return {
        "decisions": [{"turns": [turn], "sure": True} for turn in decided],
        "objections": [{"turn": turn, "to": to, "sure": True} for turn, to in opposed.items()],
        "substance": sorted({e["firstTurn"] for e in said.values()}),
    }


def labelled_here(meetings: Path) -> Iterator[Json]:
    """Yield the unlabelled discussions, with the outcomes that data/outcome-labels.jsonl gives them."""
    whole = {gold["id"]: gold for gold in read_lines(meetings / "unlabelled.jsonl")}
    for labels in read_lines(HERE / "data/outcome-labels.jsonl"):
        yield whole[labels["id"]] | {"outcomes": {kind: labels[kind] for kind in KINDS}}


def with_joined_turns(gold: Json) -> Json:
    """Join each speaker's consecutive turns into one.

    Nearly all that may be trained on is typed in short lines, while speech and threads have long turns.
    """
    turns: list[Json] = []
    joined: dict[int, int] = {}
    for turn in gold["turns"]:
        if turns and turns[-1]["speaker"] == turn["speaker"]:
            turns[-1]["text"] += (" " if turns[-1]["text"].endswith((".", "?", "!")) else ". ") + turn["text"]
        else:
            turns.append(dict(turn))
        joined[turn["n"]] = turns[-1]["n"]

    def moved(item: Json) -> Json:
        lists = {field: [joined[n] for n in item[field]] for field in ("turns", "to") if field in item}
        return item | lists | ({"turn": joined[item["turn"]]} if "turn" in item else {})

    outcomes: Json = {kind: [moved(item) for item in gold["outcomes"][kind]] for kind in KINDS}
    if "substance" in gold["outcomes"]:
        outcomes["substance"] = [joined[n] for n in gold["outcomes"]["substance"]]
    return gold | {"turns": turns, "outcomes": outcomes}


def load(meetings: Path, translations: Path | None) -> list[Discussion]:
    """Read every corpus. A discussion that may not be trained on is always held out."""
    found = []
    for gold in [*read_lines(meetings / "labelled.jsonl"), *labelled_here(meetings)]:
        group = "real" if gold["mayTrain"] else "community"
        found.append(Discussion(gold["id"], group, not gold["mayTrain"] or one_in(5, gold["id"]), gold))
    trained = {d.id for d in found if not d.held_out}
    found += [Discussion(d.id, "joined", False, with_joined_turns(d.gold)) for d in found if not d.held_out]
    for gold in read_lines(*sorted(translations.glob("es-*.jsonl") if translations else [])):
        found.append(Discussion(gold["id"], "spanish", gold["id"].removesuffix("-es") not in trained, gold))
    for gold in read_lines(meetings / "ami.jsonl"):
        team = gold["id"][:-1]  # a team's four meetings end in a, b, c and d
        found.append(Discussion(gold["id"], "ami", one_in(6, team), gold))
    chats = read_lines(*sorted((REPOSITORY / "gold/chats").glob("*.jsonl")), HERE / "data/chats.jsonl")
    for gold in sorted(chats, key=lambda chat: str(chat["id"])):
        found.append(Discussion(gold["id"], "chat", one_in(8, gold["id"][: -len("-en")]), gold))
    for folder in ("extra", "dev"):
        for path in sorted((REPOSITORY / "gold/debates" / folder).glob("*.json")):
            gold = json.loads(path.read_text(encoding="utf-8"))
            gold["outcomes"] = outcomes_of_debate(gold)
            found.append(Discussion(path.stem, "debate", folder == "dev", gold))
    for discussion, inputs in zip(found, inputs_of([d.gold for d in found]), strict=True):
        discussion.inputs = inputs
    return found


def inputs_of(discussions: list[Json]) -> list[list[Json]]:
    """Run the product's own code that cuts sentences, masks names and computes features."""
    lines = "".join(json.dumps({"turns": gold["turns"]}) + "\n" for gold in discussions)
    command = ["go", "run", "./inputs"]
    done = subprocess.run(command, cwd=HERE, input=lines.encode(), stdout=subprocess.PIPE, check=True)
    return [json.loads(line)["turns"] for line in done.stdout.splitlines()]
