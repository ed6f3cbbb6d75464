"""The phrases that the table and the page share."""

from pylex.lexicons.sense import Sense
from pylex.results import Chain, Reason, Sentence, Unmatched, Word


def verdict(sentence: Sentence) -> str:
    """Say what the chain scores, and how far it can be trusted."""
    if not sentence.words:
        return "no word was given a sense"
    chains = _count(sentence.chains)
    if not sentence.optimal:
        return f"score {sentence.score}, not proved the best of {chains}"
    if not sentence.evidence:
        return f"score {sentence.score}, no evidence: these are the first senses allowed"
    if sentence.chains == 1:
        return f"score {sentence.score}, the only chain"
    return f"score {sentence.score}, proved the best of {chains}"


def in_order(sentence: Sentence) -> list[Word | Unmatched]:
    """Return a sentence's content words, with a sense or without."""
    words: list[Word | Unmatched] = [*sentence.words, *sentence.unmatched]
    return sorted(words, key=lambda word: word.start)


def spelling(word: Word | Unmatched, sentence: Sentence) -> str:
    """Return a word's text, with dots for any gap in it: `took … into account`."""
    if len(word.parts) < 2:
        return word.text
    at = sentence.start
    return " … ".join(sentence.text[start - at : end - at] for start, end in word.parts)


def percent(confidence: float | None) -> str:
    """Return a confidence as a percentage, or nothing if the method gives none."""
    return "" if confidence is None else f"{confidence:.0%}"


def contest(word: Word) -> list[tuple[str, int, int, str]]:
    """Compare a word's sense with the runner-up, the most decisive source first and the total last.

    Each row is a source, its points for the one and the other, and the words responsible.
    """
    rival = next(iter(word.alternatives), None)
    ours = {reason.source: reason for reason in word.reasons}
    theirs = {reason.source: reason for reason in rival.reasons} if rival else {}
    rows = []
    for source in ours | theirs:
        pro, con = ours.get(source), theirs.get(source)
        words = ", ".join(pro.words) if pro else ""
        if con and con.words and (not pro or set(con.words) != set(pro.words)):
            words = f"{words} (runner-up: {', '.join(con.words)})".lstrip()
        rows.append((source, pro.points if pro else 0, con.points if con else 0, words))
    rows.sort(key=lambda row: row[2] - row[1])
    tie = "a tie" if rival and rival.score == word.score else ""
    return [*rows, ("total", word.score, rival.score if rival else 0, tie)]


def reason_text(reason: Reason) -> str:
    """Return a reason in a few words, such as `overlap +3 (bank)`."""
    words = f" ({', '.join(reason.words)})" if reason.words else ""
    return f"{reason.source} {reason.points:+}{words}"


def links(sentence: Sentence) -> list[tuple[str, str, int, str]]:
    """Return each link's words, source, points and shared stems, the strongest first."""
    words = sentence.words
    rows = [
        (f"{words[first].text} + {words[second].text}", source, points, ", ".join(stems))
        for first, second, source, points, stems in sentence.links
    ]
    return sorted(rows, key=lambda row: -row[2])


def changes(sentence: Sentence, chain: Chain) -> list[tuple[Word, Sense]]:
    """Return the words to which another chain gives another sense, each with that sense."""
    pairs = zip(sentence.words, chain.senses, strict=True)
    return [(word, sense) for word, sense in pairs if sense != word.sense]


def _count(chains: int) -> str:
    if chains < 10**9:
        return f"{chains:,} chains"
    return f"at least 10^{len(str(chains)) - 1} chains"
