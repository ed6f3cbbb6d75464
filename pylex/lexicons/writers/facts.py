"""Write a lexicon as Prolog facts, in one file with the solver."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from pylex._support.files import PROLOG
from pylex.lexicons import english
from pylex.lexicons.lexicon import Lexicon
from pylex.lexicons.sense import Sense

VERSION = 1

_PREAMBLE = """\
% A lexicon written by pylex: first the solver, then the facts. It needs only SWI-Prolog.
%
%     swipl FILE.pl
%     ?- senses(Word, Senses).
%     ?- disambiguate([bank, arrange, overdraft, account], Chain, Score), show_chain(Chain).
%
% For a form that loads quickly, run  swipl -g "qcompile('FILE.pl')" -t halt  and use FILE.qlf.

:- encoding(utf8).

% A file can hold only one module, so these are unpacked for as long as loading takes.
:- Modules = [
{modules}
   ],
   (   module_property(pylex, file(_))
   ->  true
   ;   tmp_file(pylex, Folder),
       setup_call_cleanup(
           make_directory(Folder),
           ( forall(member(Name-Text, Modules),
                    ( directory_file_path(Folder, Name, File),
                      open(File, write, Out, [encoding(utf8), bom(true)]),
                      call_cleanup(write(Out, Text), close(Out))
                    )),
             directory_file_path(Folder, 'pylex.pl', Main),
             use_module(user:Main)
           ),
           delete_directory_and_contents(Folder))
   ).

"""
_IMPORT = re.compile(r"^:- (?:use_module|reexport)\((\w+)[,)]", re.MULTILINE)
_BARE = re.compile(r"[a-z][a-zA-Z0-9_]*")
_CONTROLS = {code: f"\\x{code:x}\\" for code in (*range(32), *range(127, 160), 0xFEFF)}
_IN_ATOM = {**_CONTROLS, ord("\\"): "\\\\", ord("'"): "\\'"}
_IN_STRING = {**_CONTROLS, ord("\\"): "\\\\", ord('"'): '\\"'}


def lines(lexicon: Lexicon, entries: Iterable[list[Sense]]) -> Iterator[str]:
    """Yield the text of the file, given each lemma's senses."""
    sources = _sources("pylex", {})
    modules = (f"'{name}.pl'-\"\n{_escaped(text)}\"" for name, text in sources.items())
    yield _PREAMBLE.format(modules=",\n".join(modules))
    stops = _list(map(_atom, sorted(lexicon.stop_words)))
    yield f"pylex_lexicon({VERSION}, {lexicon.language}, {stops}).\n\n"
    # Loading takes quadratic time if the clauses of one predicate are not together.
    descriptions, inflections = ["\n"], ["\n"]
    for senses in entries:
        # Spellings that fold together (set-up, set up) get a fact each.
        spellings: dict[str, list[Sense]] = {}
        for sense in senses:
            word = sense.headword.lower().replace(" ", "_")
            spellings.setdefault(word, []).append(sense)
            descriptions.append(_description(word, len(spellings[word]), sense))
        for word, own in spellings.items():
            yield f"{_atom(word)}({_list(_list(map(_atom, sense.stems)) for sense in own)}).\n"
            if lexicon.language == "english":
                inflections += _inflections(word, own)
    yield from descriptions
    yield from inflections


def _sources(name: str, found: dict[str, str]) -> dict[str, str]:
    """Add the text of a module and of all that it needs."""
    if name not in found:
        found[name] = (PROLOG / f"{name}.pl").read_text(encoding="utf-8")
        for needed in _IMPORT.findall(found[name]):
            _sources(needed, found)
    return found


def _description(word: str, number: int, sense: Sense) -> str:
    names = f"{_atom(word)}, {number}, {_atom(sense.id)}, {sense.pos or 'none'}"
    return f"sense({names}, {_string(sense.definition)}, {_list(_details(sense, word))}).\n"


def _inflections(word: str, senses: list[Sense]) -> Iterator[str]:
    for pos in dict.fromkeys(sense.pos for sense in senses):
        for form in english.inflections(word, pos):
            yield f"inflection({_atom(form)}, {_atom(word)}, {pos or 'none'}).\n"


def _details(sense: Sense, word: str) -> Iterator[str]:
    if sense.headword != word.replace("_", " "):
        yield f"headword({_string(sense.headword)})"
    if sense.concept != sense.id:
        yield f"concept({_atom(sense.concept)})"
    if sense.homograph:
        yield f"homograph({_atom(sense.homograph)})"
    if sense.supersense:
        yield f"supersense({_atom(sense.supersense)})"
    if sense.frequency is not None:
        yield f"frequency({sense.frequency!r})"
    if sense.domains:
        yield f"domains({_list(map(_atom, sense.domains))})"
    if sense.examples:
        yield f"examples({_list(map(_string, sense.examples))})"
    if sense.frames:
        yield f"frames({_list(map(_atom, sense.frames))})"
    if sense.relations:
        yield f"relations({_list(f'{kind}({_atom(end)})' for kind, end in sense.relations)})"


@lru_cache(maxsize=1 << 16)
def _atom(text: str) -> str:
    return text if _BARE.fullmatch(text) else f"'{text.translate(_IN_ATOM)}'"


def _string(text: str) -> str:
    return f'"{text.translate(_IN_STRING)}"'


def _escaped(source: str) -> str:
    return source.replace("\\", "\\\\").replace('"', '\\"')


def _list(items: Iterable[str]) -> str:
    return f"[{','.join(items)}]"
