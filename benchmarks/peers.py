"""F1 of pywsd's default method on an all-words test. Run it with the peers' Python (see speed.py).

It gets the corpus's lemmas and parts of speech, as pylex does.
"""

import argparse
from pathlib import Path
from xml.etree import ElementTree

from pywsd.lesk import simple_lesk

POS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}


def main() -> None:
    """Print the F1."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="an all-words XML file")
    parser.add_argument("gold", type=Path, help="its key file")
    args = parser.parse_args()
    gold = {id: keys for id, *keys in map(str.split, args.gold.read_text().splitlines())}
    right = []
    for sentence in ElementTree.parse(args.data).iter("sentence"):
        context = " ".join(word.get("lemma") for word in sentence)
        for word in sentence.iter("instance"):
            lemma, pos = word.get("lemma"), POS[word.get("pos")]
            if synset := simple_lesk(context, lemma, pos, context_is_lemmatized=True):
                right.append(any(one.key() in gold[word.get("id")] for one in synset.lemmas()))
    print(f"pywsd: F1 {200 * sum(right) / (len(right) + len(gold)):.1f}, {len(right)} answered")


if __name__ == "__main__":
    main()
