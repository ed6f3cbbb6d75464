"""Speed and peak memory of method `contextual`, beside its encoder alone in 32-bit PyTorch.

    python benchmarks/contextual.py [--tokens N] [--threads N] [--text FILE]

Needs torch and transformers. Each row is a fresh process with the same threads, and speed leaves
out loading. PyTorch reads the same windows of word pieces, already split and padded, through only
the layers that pylex runs, in inference mode and at its best batch size.
"""

import argparse
import os
import sys
import time
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import PYLEX, SENTENCE, corpus, measure, opening

import pylex
from pylex.evaluation.summary import table


def tagging(text):
    """Return the seconds that the whole tagger takes."""
    tagger = pylex.Tagger("contextual")
    tagger.tag(SENTENCE)
    began = time.perf_counter()
    tagger.tag(text)
    return time.perf_counter() - began


def pytorch(text):
    """Return the seconds that the text's encoder takes at its best batch size."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    from pylex.features.encoder import windows
    from pylex.features.encoder.transformer import open_encoder
    from pylex.text import Reader, passages
    from pylex.training.contextual import ENCODERS

    reader, encoder = Reader(pylex.open_lexicon()), open_encoder(ENCODERS[0])
    segments = chain(*(reader.read(piece) for _, piece in passages(text)))
    tokenizer = AutoTokenizer.from_pretrained(ENCODERS[0])
    model = AutoModel.from_pretrained(
        ENCODERS[0], num_hidden_layers=max(windows.layers(encoder)), add_pooling_layer=False
    )
    windows = [
        [tokenizer.cls_token_id, *chain(*window), tokenizer.sep_token_id]
        for window in windows.windows([windows.spell(encoder, segment) for segment in segments])
    ]
    windows.sort(key=len)

    @torch.inference_mode()
    def seconds(windows, size):
        batches = [
            tokenizer.pad({"input_ids": windows[start : start + size]}, return_tensors="pt")
            for start in range(0, len(windows), size)
        ]
        began = time.perf_counter()
        for batch in batches:
            model(**batch)
        return time.perf_counter() - began

    seconds(windows[:2], 1)
    return seconds(windows, min((1, 4, 16), key=lambda size: seconds(windows[-16:], size)))


def main():
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, default=10_000)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--text", help="default: SemCor, from its held-out documents on")
    parser.add_argument("--row", nargs=2, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.row:
        work, folder = {"tagging": tagging, "pytorch": pytorch}[args.row[0]], Path(args.row[1])
        (folder / "seconds").write_text(str(work((folder / "text").read_text("utf-8"))))
        return

    with TemporaryDirectory() as name:
        folder = Path(name)
        whole = corpus(args.text)
        text = opening(whole, args.tokens)
        sequel = opening(whole[len(text) :], args.tokens)
        env = os.environ | {"OMP_NUM_THREADS": str(args.threads), "PYLEX_CACHE": f"{name}/cache"}
        first = [*PYLEX, "tag", "--method", "contextual", SENTENCE]
        # The other sources' tables are built first, so that the rest is the encoder's own cost.
        measure([*PYLEX, "tag", SENTENCE], env=env)
        starts = {"First sentence ever": measure(first, env=env), "Again": measure(first, env=env)}

        def run(work, text):
            (folder / "text").write_text(text, "utf-8")
            cost = measure([sys.executable, __file__, "--row", work, name], env=env)
            return float((folder / "seconds").read_text()), cost.megabytes

        runs = {
            "Encoder alone, 32-bit PyTorch": run("pytorch", text),
            "Whole tagger, definitions not yet cached": run("tagging", text),
            "Whole tagger, definitions cached": run("tagging", text),
            "Whole tagger, going on to as much new text": run("tagging", sequel),
        }
    base = next(iter(runs.values()))[0]
    rows = [
        (label, f"{args.tokens / seconds:,.0f}", f"{base / seconds:.2f}×", f"{megabytes:.0f}")
        for label, (seconds, megabytes) in runs.items()
    ]
    print(f"{args.tokens:,} tokens, threads: {args.threads}\n")
    print(table(("Run", "Tokens a second", "Multiple", "Peak MB"), rows), end="\n\n")
    rows = [(label, f"{c.seconds:.1f}", f"{c.megabytes:.0f}") for label, c in starts.items()]
    print(table(("`pylex tag`, encoders downloaded", "Seconds", "Peak MB"), rows))


if __name__ == "__main__":
    main()
