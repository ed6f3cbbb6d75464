:- module(pylex_sentence,
          [ words_slots/2,              % +Words, -Slots
            slots_chain/3               % +Slots, +Numbers, -Chain
          ]).
:- autoload(library(apply), [exclude/3, maplist/4]).
:- autoload(library(error), [must_be/2]).
:- autoload(library(lists), [append/3, member/2, nth1/3]).
:- use_module(lexicon).

/** <module> The words of a sentence that take part

A _slot_ is a word that takes part, written slot(Place, Word, Senses). Place
counts all the words given, and Senses are as word_senses/2 gives them.
*/

%!  words_slots(+Words, -Slots) is det.
%
%   Words is a list of words, or text. Stop words and unknown words get no
%   slot, and one warning names the unknown words.

words_slots(Given, Slots) :-
    given_words(Given, Words),
    findall(slot(Place, Word, Senses),
            ( nth1(Place, Words, Word),
              downcase_atom(Word, Lower), \+ stop_word(Lower),
              word_senses(Word, Senses)
            ), Found),
    exclude(unknown, Found, Slots),
    findall(Word, member(slot(_, Word, []), Found), Unknown),
    (   Unknown == [] -> true ; print_message(warning, pylex(unknown_words(Unknown))) ).

unknown(slot(_, _, [])).

given_words(Given, Words) :-
    (   ( atom(Given) ; string(Given) )
    ->  split_string(Given, " \t\r\n\u00A0\u2014\u2026", "", Parts),
        exclude(==(""), Parts, Chunks),
        chunks_words(Chunks, Words)
    ;   must_be(list(atomic), Given),
        Words = Given
    ).

% The longest run of up to five chunks that the lexicon knows is one word.
chunks_words([], []).
chunks_words([Chunk|Chunks], Words) :-
    (   member(Length, [4, 3, 2, 1, 0]), length(Run, Length), append(Run, Rest, Chunks),
        atomic_list_concat([Chunk|Run], ' ', Phrase),
        known_spelling(Phrase, Word)
    ->  Words = [Word|Later]
    ;   split_string(Chunk, "-/\u2013", "", Parts),
        findall(Bare, ( member(Part, Parts), bare(Part, Bare), Bare \== "" ), Pieces),
        append(Pieces, Later, Words),
        Rest = Chunks
    ),
    chunks_words(Rest, Later).

known_spelling(Phrase, Word) :-
    bare(Phrase, Bare),
    string_concat(Bare, ".", Abbreviation),
    ( Word = Phrase ; Word = Bare, \+ atom_string(Phrase, Bare) ; Word = Abbreviation ),
    known_word(Word).

% Without the punctuation around it, or a possessive ending.
bare(Text, Bare) :-
    split_string(Text, "", ".,;:!?()[]\"'\u2018\u2019\u201C\u201D\u00AB\u00BB\u00BF\u00A1", [Word]),
    (   member(Ending, ["'s", "\u2019s"]), string_concat(Bare, Ending, Word) -> true ; Bare = Word ).

%!  slots_chain(+Slots, +Numbers, -Chain) is semidet.
%
%   Chain has Lemma-Number for the sense that each of Numbers picks.

slots_chain(Slots, Numbers, Chain) :- maplist(slot_link, Slots, Numbers, Chain).

slot_link(slot(_, _, Senses), N, Link) :- nth1(N, Senses, sense(Link, _, _, _, _, _)).

:- multifile prolog:message//1.

prolog:message(pylex(unknown_words(Words))) -->
    [ 'Not in the lexicon, and left out: ~q'-[Words] ].
