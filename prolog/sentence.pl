:- module(pylex_sentence,
          [ words_slots/2,              % +Words, -Slots
            slots_problem/3,            % +Slots, +Constraints, -Problem
            slots_chain/3,              % +Slots, +Numbers, -Chain
            named_sense/4               % +Word, +Senses, +Name, -Sense
          ]).
:- autoload(library(apply), [exclude/3, include/3, maplist/3, maplist/4]).
:- autoload(library(error), [domain_error/2, existence_error/2, must_be/2]).
:- autoload(library(lists), [append/3, member/2, nth1/3]).
:- use_module(lexicon).

/** <module> A sentence and its constraints as a problem for the solver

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

%!  slots_problem(+Slots, +Constraints, -Problem) is det.
%
%   Problem has the 1993 score, and forbids what Constraints rule out.

slots_problem(Slots, Constraints, problem(Pointss, [overlap(1, 1, Stemsss)|Pairs])) :-
    maplist(resolved(Slots), Constraints, Rules),
    maplist(slot_points(Rules), Slots, Pointss, Stemsss),
    findall(Pair, forbidding_pair(Rules, Slots, Pair), Pairs).

slot_points(Rules, Slot, Points, Stemss) :-
    Slot = slot(_, _, Senses),
    maplist(sense_points(Rules, Slot), Senses, Points, Stemss).

sense_points(Rules, Slot, Sense, Points, Stems) :-
    Sense = sense(_, _, _, Stems, _, _),
    (   member(Rule, Rules), rules_out(Rule, Slot, Sense) -> Points = forbidden ; Points = 0 ).

forbidding_pair(Rules, Slots, pair(I, J, Rows)) :-
    member(Rule, Rules),
    nth1(I, Slots, Slot1), nth1(J, Slots, Slot2), I < J,
    joins(Rule, Slot1, Slot2),
    Slot1 = slot(_, _, Senses1), Slot2 = slot(_, _, Senses2),
    maplist(pair_row(Rule, Senses2), Senses1, Rows),
    once(( member(Row, Rows), memberchk(forbidden, Row) )).

pair_row(Rule, Senses2, Sense1, Row) :- maplist(pair_cell(Rule, Sense1), Senses2, Row).

pair_cell(Rule, Sense1, Sense2, Cell) :-
    (   clash(Rule, Sense1, Sense2) -> Cell = forbidden ; Cell = 0 ).

% A rule is a constraint whose words have become places, and whose sense is Lemma-Number.
resolved(Slots, Constraint, Rule) :-
    must_be(ground, Constraint),
    (   Constraint =.. [Kind, Word, Name], memberchk(Kind, [pin, forbid])
    ->  occurrences(Slots, Word, Places, Senses),
        named_sense(Word, Senses, Name, sense(Link, _, _, _, _, _)),
        Rule =.. [Kind, Places, Link]
    ;   Constraint = same(Word)
    ->  occurrences(Slots, Word, Places, _),
        Rule = same(Places)
    ;   Constraint = domain(Name)
    ->  downcase_atom(Name, Lower), split_string(Lower, " -", "", Parts),
        atomic_list_concat(Parts, '_', Domain),
        (   known_domain(Domain) -> Rule = domain(Domain) ; existence_error(domain, Name) )
    ;   Constraint == one_subject
    ->  Rule = one_subject
    ;   domain_error(constraint, Constraint)
    ).

occurrences(Slots, Word, Places, Senses) :-
    include(occurrence(Word), Slots, Found),
    (   Found == [] -> throw(error(pylex(no_occurrence(Word)), _)) ; true ),
    findall(Place, member(slot(Place, _, _), Found), Places),
    findall(Sense, ( member(slot(_, _, Some), Found), member(Sense, Some) ), Senses).

occurrence(at(Place), Slot) => Slot = slot(Place, _, _).
occurrence(Places, slot(Place, _, _)), is_list(Places) => memberchk(at(Place), Places).
occurrence(Word, slot(_, Given, Senses)) =>
    downcase_atom(Word, Lower),
    (   downcase_atom(Given, Lower) -> true ; memberchk(sense(Lower-_, _, _, _, _, _), Senses) ).

%!  named_sense(+Word, +Senses, +Name, -Sense) is det.
%
%   Sense is the one of Senses whose number, id or Lemma-Number is Name.
%
%   @error pylex(unknown_sense(Word, Name, Ids)) if there is none.

named_sense(Word, Senses, Name, Sense) :-
    (   Sense = sense(Link, Id, _, _, _, _),
        (   integer(Name) -> ( Link = Word-Name ; Link = _-Name )
        ;   atomic(Name) -> atom_string(Id, Name)
        ;   Link = Name
        ),
        memberchk(Sense, Senses)
    ->  true
    ;   findall(Link-Id, member(sense(Link, Id, _, _, _, _), Senses), Repeated),
        sort(Repeated, Known),
        throw(error(pylex(unknown_sense(Word, Name, Known)), _))
    ).

rules_out(pin(Places, Link), slot(Place, _, _), Sense) :-
    memberchk(Place, Places), \+ arg(1, Sense, Link).
rules_out(forbid(Places, Link), slot(Place, _, _), Sense) :-
    memberchk(Place, Places), arg(1, Sense, Link).
rules_out(domain(Domain), slot(_, _, Senses), Sense) :-
    \+ suits(Domain, Sense),
    once(( member(Other, Senses), suits(Domain, Other) )).

suits(Domain, Sense) :- ( sense_domains(Sense, Domains) -> memberchk(Domain, Domains) ; true ).

sense_domains(sense(_, _, _, _, _, Details), Domains) :- memberchk(domains(Domains), Details).

joins(same(Places), slot(Place1, _, _), slot(Place2, _, _)) :-
    memberchk(Place1, Places), memberchk(Place2, Places).
joins(one_subject, slot(_, _, Senses1), slot(_, _, Senses2)) :-
    once(( ( member(Sense, Senses1) ; member(Sense, Senses2) ), \+ sense_domains(Sense, _) )).

clash(same(_), Sense1, Sense2) :- Sense1 \== Sense2.
clash(one_subject, Sense1, Sense2) :-
    sense_domains(Sense1, Domains1), sense_domains(Sense2, Domains2),
    \+ ( member(Domain, Domains1), memberchk(Domain, Domains2) ).

:- multifile prolog:message//1, prolog:error_message//1.

prolog:message(pylex(unknown_words(Words))) -->
    [ 'Not in the lexicon, and left out: ~q'-[Words] ].

prolog:error_message(pylex(no_occurrence(Word))) -->
    [ 'A constraint names ~q, but no such word takes part.'-[Word] ].
prolog:error_message(pylex(unknown_sense(Word, Name, Known))) -->
    [ '~q has no sense ~q. Its senses are:'-[Word, Name] ],
    sense_lines(Known).

sense_lines([]) --> [].
sense_lines([Link-Id|Known]) --> [ nl, '  ~q  ~q'-[Link, Id] ], sense_lines(Known).
