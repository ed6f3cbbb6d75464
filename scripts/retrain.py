"""Rebuild every trained file in `lexicon/`. Each step builds on the ones before it.

After an interruption, run it again: finished steps are skipped, and encodings are in the cache.
"""

import argparse
import hashlib
import multiprocessing
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from pylex import corpora, open_lexicon
from pylex._support import cache
from pylex._support.files import LEXICON
from pylex._support.model import Model
from pylex.training import contextual, ngrams, reading, shipped, teaching
from pylex.training.corpora import written
from pylex.training.word_vectors import learn_word_vectors


def sure_labels(path: Path, ewt: Path) -> None:
    """Label recent text with `contextual` as it stands, before any of its files is replaced."""
    Model(arrays=teaching.teach(contextual.CONTEXTUAL)).save(path)


def text_weights(path: Path, ewt: Path) -> None:
    """Train the text stage."""
    wordnet, examples = open_lexicon(), defaultdict(list)
    for (text, labels), held_out in written():
        for label in () if held_out else labels.values():
            examples[min(label.senses)].append(text)
    illustrated = (s._replace(examples=tuple(examples[s.id])) for s in wordnet if s.id in examples)
    reading.train(ewt, path, senses=[*open_lexicon("modern"), *illustrated])


def neighbours(path: Path, ewt: Path) -> None:
    """Count words for choosing among a recogniser's."""
    ngrams.train(corpora.semcor("train"), open_lexicon(), path)


def word_vectors(path: Path, ewt: Path) -> None:
    """Make the word vectors."""
    lexicon = open_lexicon(["wordnet", "modern"])
    Model(arrays=learn_word_vectors(lexicon, contextual.Encoders().definer)).save(path)


def combined(path: Path, ewt: Path) -> None:
    """Train `combined`, whose file need not repeat the word vectors."""
    model = shipped.train_combined()
    arrays = {name: array for name, array in model.arrays.items() if not name.startswith("words.")}
    Model(model.profiles, arrays, model.notes).save(path)


def contextual_head(path: Path, ewt: Path) -> None:
    """Train `contextual`."""
    shipped.train_contextual().save(path)


STEPS: dict[str, Callable[[Path, Path], None]] = {
    "sure_labels": sure_labels,
    "text_weights": text_weights,
    "neighbours": neighbours,
    "word_vectors": word_vectors,
    "combined": combined,
    "contextual": contextual_head,
}


def inputs_digest(ewt: Path) -> str:
    """Return a digest of the code and the data that the steps read."""
    code = sorted(Path(corpora.__file__).parent.rglob("*.py"))
    data = sorted(file for file in LEXICON.iterdir() if file.suffix != ".npz")
    return hashlib.sha256(b"".join(f.read_bytes() for f in (*code, *data, ewt))).hexdigest()[:16]


def main() -> None:
    """Run the steps that have not been done for these inputs."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ewt", type=Path, help="the English Web Treebank's training file")
    parser.add_argument("--only", choices=STEPS, action="append", help="run just this step")
    args = parser.parse_args()
    done = cache.folder(f"retrain-{inputs_digest(args.ewt)}", lambda _: None)
    for name in args.only or STEPS:
        path, copy = LEXICON / f"{name}.npz", done / f"{name}.sha256"
        if copy.exists() and path.exists() and copy.read_text() == _digest(path):
            continue
        print(f"Making {path.name}", flush=True)
        # A new process reads the files that were just written.
        spawn = multiprocessing.get_context("spawn")
        step = spawn.Process(target=STEPS[name], args=(path, args.ewt))
        step.start()
        step.join()
        if step.exitcode:
            raise SystemExit(step.exitcode)
        copy.write_text(_digest(path))


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


if __name__ == "__main__":
    main()
