:- module(pylex,
          [ disambiguate/3,             % +Words, -Chain, -Score
            disambiguate/4,             % +Words, +Constraints, -Chain, -Score
            best_chains/4,              % +Words, +Constraints, +Count, -Solutions
            chain_score/2,              % +Chain, -Score
            sense_model/3,              % +Words, -Numbers, -Score
            numbers_chain/3,            % +Words, +Numbers, -Chain
            show_chain/1,               % +Chain
            show_senses/1               % +Word
          ]).
:- reexport(library(clpfd)).
:- reexport(lexicon, [load_lexicon/1, senses/2, sense/6, stop_word/1]).
:- autoload(library(apply), [foldl/4, maplist/2, maplist/3]).
:- autoload(library(error), [existence_error/2, must_be/2]).
:- autoload(library(lists), [append/3, intersection/3, member/2, select/3]).
:- use_module(constraints).
:- use_module(lexicon, [word_senses/2]).
:- use_module(sentence).
:- use_module(solver).

/** <module> Demetriou's disambiguator at the Prolog prompt

Words is a list of words, which may be inflected, or a sentence as text. A
chain has a pair Lemma-Number for each word that takes part. It scores a
point for each stem that two of its senses share.

    ?- disambiguate([bank, arrange, overdraft, account], Chain, Score).
    Chain = [bank-10, arrange-1, overdraft-1, account-1],
    Score = 9.
*/

%!  disambiguate(+Words, -Chain, -Score) is det.
%!  disambiguate(+Words, +Constraints, -Chain, -Score) is det.
%
%   Chain has the highest Score; ties go to the earlier senses. Warns if
%   that is not proved. Constraints are as for best_chains/4.

disambiguate(Words, Chain, Score) :- disambiguate(Words, [], Chain, Score).

disambiguate(Words, Constraints, Chain, Score) :-
    best_chains(Words, Constraints, 1, [solution(Best, Top, Status)]),
    (   Status == optimal -> true ; print_message(warning, pylex(unproven)) ),
    Chain-Score = Best-Top.

%!  best_chains(+Words, +Constraints, +Count, -Solutions) is det.
%
%   Solutions has solution(Chain, Score, Status) for the Count best chains,
%   in order. Status is `optimal` or `unproven`. In a constraint, Word is a
%   word, a lemma, at(Place) or a list of at(Place), and Sense is a number, an
%   id or Lemma-Number:
%
%     - pin(Word, Sense)
%     - forbid(Word, Sense)
%     - same(Word)
%       The occurrences share a sense.
%     - domain(Names)
%       A word keeps its senses of these domains, of their branches or of
%       none, if it has any. Names is a name or a list.
%     - strict_domain(Names)
%       The same, but a word that has a sense in the domains must take one.
%     - one_subject
%       Any two senses that have domains share one. Words that have no
%       sense without, and no domain common to them all, are excused.
%
%   @error pylex(conflict(Some)) if the constraints cannot all hold.

best_chains(Words, Constraints, Count, Solutions) :-
    must_be(list, Constraints),
    words_slots(Words, Slots),
    slots_problem(Slots, Constraints, Problem),
    solve(Problem, [chains(Count)], Found),
    (   Found == []
    ->  foldl(drop_needless(Slots), Constraints, Constraints, Conflict),
        throw(error(pylex(conflict(Conflict)), _))
    ;   maplist(named_solution(Slots), Found, Solutions)
    ).

named_solution(Slots, solution(Numbers, Score, Status), solution(Chain, Score, Status)) :-
    slots_chain(Slots, Numbers, Chain).

drop_needless(Slots, Constraint, Conflict0, Conflict) :-
    once(select(Constraint, Conflict0, Others)),
    slots_problem(Slots, Others, Problem),
    (   solve(Problem, [], []) -> Conflict = Others ; Conflict = Conflict0 ).

%!  chain_score(+Chain, -Score) is det.
%
%   Score is that of Chain, in which a sense may also be named by its id.

chain_score(Chain, Score) :-
    chain_senses(Chain, Senses),
    findall(slot(_, _, [Sense]), member(Sense, Senses), Slots),
    findall(1, member(_, Senses), Firsts),
    slots_problem(Slots, [], Problem),
    chain_score(Problem, Firsts, Score).

chain_senses(Chain, Senses) :-
    must_be(list(pair), Chain), must_be(ground, Chain),
    maplist(link_sense, Chain, Senses).

link_sense(Word-Name, Sense) :-
    known_senses(Word, Senses),
    named_sense(Word, Senses, Name, Sense).

known_senses(Word, Senses) :-
    must_be(atomic, Word),
    word_senses(Word, Senses),
    (   Senses == [] -> existence_error(word, Word) ; true ).

%!  sense_model(+Words, -Numbers, -Score) is semidet.
%
%   Numbers has a CLP(FD) variable for each word that takes part, over the
%   places of its senses in show_senses/1, and Score is their chain's. Does
%   not search: add constraints, then call labeling([max(Score)], Numbers).

sense_model(Words, Numbers, Score) :-
    words_slots(Words, Slots),
    slots_problem(Slots, [], Problem),
    model(Problem, Numbers, Score).

%!  numbers_chain(+Words, +Numbers, -Chain) is semidet.
%
%   Chain is what the labeled Numbers of sense_model/3 stand for.

numbers_chain(Words, Numbers, Chain) :-
    must_be(list(integer), Numbers),
    words_slots(Words, Slots),
    slots_chain(Slots, Numbers, Chain).

%!  show_chain(+Chain) is det.
%
%   Prints each sense's definition, the stems that pairs share, and the score.

show_chain(Chain) :-
    chain_senses(Chain, Senses),
    maplist(show_sense, Senses),
    forall(( append(_, [Sense1|Later], Senses), member(Sense2, Later) ),
           show_shared(Sense1, Sense2)),
    chain_score(Chain, Score),
    format("score ~d~n", [Score]).

show_shared(sense(Word1-_, _, _, Stems1, _, _), sense(Word2-_, _, _, Stems2, _, _)) :-
    intersection(Stems1, Stems2, Shared),
    (   Shared == []
    ->  true
    ;   atomic_list_concat(Shared, ', ', Text),
        format("  ~w + ~w: ~w~n", [Word1, Word2, Text])
    ).

%!  show_senses(+Word) is det.
%
%   Prints the senses that Word could have in a text, with their definitions.

show_senses(Word) :-
    known_senses(Word, Senses),
    maplist(show_sense, Senses).

show_sense(sense(Lemma-N, Id, Pos, _, Definition, _)) :-
    (   Pos == none -> Class = '' ; Class = Pos ),
    format("~w-~d ~t~14|~w ~t~24|~w ~t~46|~w~n", [Lemma, N, Class, Id, Definition]).

:- multifile prolog:message//1, prolog:error_message//1.

prolog:message(pylex(unproven)) -->
    [ 'The search ran out of its budget: this chain is the best found, not proved the best.' ].

prolog:error_message(pylex(conflict(Constraints))) -->
    [ 'These constraints cannot all hold: ~q. Drop one of them.'-[Constraints] ].
