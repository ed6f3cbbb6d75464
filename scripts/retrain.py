"""Rebuild every trained file in `lexicon/`. Each step builds on the ones before it.

Its argument is the training file of the English Web Treebank, in CoNLL-U.
"""

import subprocess
import sys

from pylex import corpora, open_lexicon
from pylex._support.files import LEXICON
from pylex.lattice import ngrams
from pylex.training import ngrams as lattice
from pylex.training import reading as text


def main() -> None:
    """Train the text stage, the counts for candidate words, and then both methods."""
    text.train(sys.argv[1])
    lattice.train(corpora.semcor("train"), open_lexicon(), ngrams.FILE)
    # A new process reads the files that were just written.
    for method in ("combined", "contextual"):
        train = ("train", "--method", method, "-o", str(LEXICON / f"{method}.npz"))
        subprocess.run([sys.executable, "-m", "pylex", *train], check=True)


if __name__ == "__main__":
    main()
