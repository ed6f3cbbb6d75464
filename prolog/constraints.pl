:- module(pylex_constraints,
          [ slots_problem/3,            % +Slots, +Constraints, -Problem
            named_sense/4               % +Word, +Senses, +Name, -Sense
          ]).
:- autoload(library(apply), [foldl/4, include/3, maplist/3, maplist/4]).
:- autoload(library(error), [must_be/2]).
:- autoload(library(lists), [member/2, nth1/3]).
:- autoload(library(ordsets), [ord_intersect/2, ord_intersection/3, ord_union/2]).
:- autoload(library(pairs), [pairs_keys_values/3]).
:- use_module(domains).
:- use_module(lexicon, [word_senses/2]).

/** <module> A sentence and its constraints as a problem for the solver

Each constraint has the rule of its namesake in Python. For slots, see
sentence.pl. A _rule_ is a constraint whose words have become places, whose
sense is Lemma-Number, and whose domains include their branches.
*/

%!  slots_problem(+Slots, +Constraints, -Problem) is det.
%
%   Problem has the 1993 score, and forbids what Constraints rule out.

slots_problem(Slots, Constraints, problem(Pointss, [overlap(1, 1, Stemsss)|Pairs])) :-
    maplist(constraint_rule(Slots), Constraints, Rules),
    maplist(slot_points(Rules), Slots, Pointss, Stemsss),
    findall(Pair, forbidding_pair(Rules, Slots, Pair), Pairs).

slot_place(slot(Place, _, _), Place).
slot_senses(slot(_, _, Senses), Senses).
slot_sense(slot(_, _, Senses), Sense) :- member(Sense, Senses).

sense_link(sense(Link, _, _, _, _, _), Link).
sense_stems(sense(_, _, _, Stems, _, _), Stems).

                 /*******************************
                 *             RULES            *
                 *******************************/

constraint_rule(Slots, Constraint, Rule) :-
    must_be(ground, Constraint),
    rule(Constraint, Slots, Rule).

rule(pin(Word, Name), Slots, Rule) =>
    sense_places(Slots, Word, Name, Link, Places),
    Rule = pin(Places, Link).
rule(forbid(Word, Name), Slots, Rule) =>
    sense_places(Slots, Word, Name, Link, Places),
    Rule = forbid(Places, Link).
rule(same(Word), Slots, Rule) =>
    (   placed(Word) -> placed_slots(Slots, Word, Found) ; word_uses(Slots, Word, Found) ),
    maplist(slot_place, Found, Repeated),
    sort(Repeated, Places),
    Rule = same(Places).
rule(domain(Names), _, Rule) =>
    named_domains(Names, Domains),
    Rule = domain(Domains).
rule(strict_domain(Names), _, Rule) =>
    named_domains(Names, Domains),
    Rule = strict_domain(Domains).
rule(one_subject, _, Rule) =>
    Rule = one_subject.
rule(Constraint, _, _) =>
    throw(error(domain_error(constraint, Constraint),
                context(_, 'use pin(Word, Sense), forbid(Word, Sense), same(Word), \c
                            domain(Name), strict_domain(Name) or one_subject'))).

% Unless places are given, a word's sense is meant wherever it can be taken.
sense_places(Slots, Word, Name, Link, Places) :-
    (   placed(Word)
    ->  placed_slots(Slots, Word, Found),
        findall(Sense, ( member(Slot, Found), slot_sense(Slot, Sense) ), Senses),
        named_link(Word, Senses, Name, Link)
    ;   known_senses(Word, Senses),
        named_link(Word, Senses, Name, Link),
        include(has_link(Link), Slots, Found)
    ),
    maplist(slot_place, Found, Places).

named_link(Word, Senses, Name, Link) :-
    named_sense(Word, Senses, Name, Sense),
    sense_link(Sense, Link).

has_link(Link, Slot) :- slot_sense(Slot, Sense), sense_link(Sense, Link), !.

placed(Word) :- ( Word = at(_) -> true ; is_list(Word) ).

placed_slots(Slots, Word, Found) :-
    (   is_list(Word) -> Ats = Word ; Ats = [Word] ),
    maplist(placed_slot(Slots), Ats, Found).

placed_slot(Slots, At, Slot) :-
    (   At = at(Place), member(Slot, Slots), slot_place(Slot, Place)
    ->  true
    ;   throw(error(pylex(no_occurrence(At)), _))
    ).

% The slots that are written as Word, and the other forms of their lemmas or of Word.
word_uses(Slots, Word, Found) :-
    known_senses(Word, _),
    downcase_atom(Word, Lower),
    findall(Lemma,
            ( member(slot(_, Given, [First|_]), Slots),
              downcase_atom(Given, Lower),
              sense_link(First, Lemma-_)
            ), Lemmas),
    include(has_lemma([Lower|Lemmas]), Slots, Found).

has_lemma(Lemmas, Slot) :- member(Lemma, Lemmas), has_link(Lemma-_, Slot), !.

known_senses(Word, Senses) :-
    (   atomic(Word), word_senses(Word, Senses), Senses \== []
    ->  true
    ;   throw(error(pylex(no_occurrence(Word)), _))
    ).

named_domains(Given, Domains) :-
    (   is_list(Given) -> Names = Given ; Names = [Given] ),
    maplist(domain_branches, Names, Domainss),
    ord_union(Domainss, Domains).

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

                 /*******************************
                 *         SINGLE WORDS         *
                 *******************************/

slot_points(Rules, Slot, Points, Stemss) :-
    slot_senses(Slot, Senses),
    maplist(sense_points(Rules, Slot), Senses, Points),
    maplist(sense_stems, Senses, Stemss).

sense_points(Rules, Slot, Sense, Points) :-
    (   allowed(Rules, Slot, Sense) -> Points = 0 ; Points = forbidden ).

allowed(Rules, Slot, Sense) :- \+ ( member(Rule, Rules), rules_out(Rule, Slot, Sense) ).

rules_out(pin(Places, Link), Slot, Sense) :- among(Places, Slot), \+ sense_link(Sense, Link).
rules_out(forbid(Places, Link), Slot, Sense) :- among(Places, Slot), sense_link(Sense, Link).
rules_out(domain(Domains), Slot, Sense) :-
    \+ suits(Domains, Sense),
    once(( slot_sense(Slot, Other), suits(Domains, Other) )).
rules_out(strict_domain(Domains), Slot, Sense) :-
    (   slot_sense(Slot, Other), inside(Domains, Other)
    ->  \+ inside(Domains, Sense)
    ;   rules_out(domain(Domains), Slot, Sense)
    ).

among(Places, Slot) :- slot_place(Slot, Place), memberchk(Place, Places).

inside(Domains, Sense) :- sense_domains(Sense, Own), ord_intersect(Own, Domains).

suits(Domains, Sense) :- ( sense_domains(Sense, []) -> true ; inside(Domains, Sense) ).

                 /*******************************
                 *        PAIRS OF WORDS        *
                 *******************************/

forbidding_pair(Rules, Slots, pair(I, J, Rows)) :-
    member(same(Places), Rules),
    two_slots(Slots, I-Slot1, J-Slot2),
    among(Places, Slot1), among(Places, Slot2),
    slot_senses(Slot1, Senses1), slot_senses(Slot2, Senses2),
    clash_table(\==, Senses1, Senses2, Rows).
forbidding_pair(Rules, Slots, pair(I, J, Rows)) :-
    memberchk(one_subject, Rules),
    excused_places(Rules, Slots, Excused),
    maplist(slot_subjects, Slots, Subjects),
    two_slots(Subjects, I-(Place1-Domainss1), J-(Place2-Domainss2)),
    \+ ( memberchk(Place1, Excused), memberchk(Place2, Excused) ),
    clash_table(other_subjects, Domainss1, Domainss2, Rows).

two_slots(Slots, I-Slot1, J-Slot2) :- nth1(I, Slots, Slot1), nth1(J, Slots, Slot2), I < J.

slot_subjects(Slot, Place-Domainss) :-
    slot_place(Slot, Place),
    slot_senses(Slot, Senses),
    maplist(sense_domains, Senses, Domainss).

other_subjects(Domains1, Domains2) :-
    Domains1 \== [], Domains2 \== [], \+ ord_intersect(Domains1, Domains2).

% Fails if nothing clashes.
clash_table(Clash, Items1, Items2, Rows) :-
    maplist(clash_row(Clash, Items2), Items1, Rows),
    once(( member(Row, Rows), memberchk(forbidden, Row) )).

clash_row(Clash, Items2, Item1, Row) :- maplist(clash_cell(Clash, Item1), Items2, Row).

clash_cell(Clash, Item1, Item2, Cell) :-
    (   call(Clash, Item1, Item2) -> Cell = forbidden ; Cell = 0 ).

% Words that have no neutral sense left, and no subject common to them all, need
% not agree with each other. A word that another constraint names is never excused.
excused_places(Rules, Slots, Excused) :-
    findall(Place-Domains,
            ( member(Slot, Slots), \+ named(Rules, Slot),
              findall(Own,
                      ( slot_sense(Slot, Sense), allowed(Rules, Slot, Sense),
                        sense_domains(Sense, Own)
                      ), Domainss),
              \+ memberchk([], Domainss),
              ord_union(Domainss, Domains),
              slot_place(Slot, Place)
            ), Pairs),
    pairs_keys_values(Pairs, Places, Subjects),
    (   Subjects = [First|Others], foldl(ord_intersection, Others, First, Common), Common == []
    ->  Excused = Places
    ;   Excused = []
    ).

named(Rules, Slot) :-
    member(Rule, Rules),
    (   Rule = pin(Places, _) ; Rule = forbid(Places, _) ; Rule = same(Places), Places = [_, _|_] ),
    among(Places, Slot).

:- multifile prolog:error_message//1.

prolog:error_message(pylex(no_occurrence(Word))) -->
    [ 'A constraint names ~q, but no such word takes part.'-[Word] ].
prolog:error_message(pylex(unknown_sense(Word, Name, Known))) -->
    [ '~q has no sense ~q. Its senses are:'-[Word, Name] ],
    sense_lines(Known).

sense_lines([]) --> [].
sense_lines([Link-Id|Known]) --> [ nl, '  ~q  ~q'-[Link, Id] ], sense_lines(Known).
