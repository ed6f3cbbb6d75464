:- module(pylex_search, [best_chain/4]).
:- autoload(library(apply), [foldl/4, maplist/3]).
:- autoload(library(lists), [max_member/2, member/2]).
:- autoload(library(pairs), [group_pairs_by_key/2, pairs_values/2]).
:- use_module(bound).
:- use_module(model).
:- use_module(network).
:- set_prolog_flag(optimise, true).

/** <module> The exact solver: bound, prune, split and label

Below, a search succeeds with the first of the best chains that reach a
floor, and binds the words' choices to it. Search is search(Unit, Budget,
Status). Its last two arguments change in place, and survive backtracking.
*/

%!  best_chain(+Problem, +Budget, -Chain, -Status) is det.
%
%   Chain is the first of Problem's best chains, or `none` if it has no
%   chain, and Status is `optimal`. If more than Budget steps were needed,
%   Chain is the best found, or `none`, and Status is `unproven`.

best_chain(Problem, Budget, Chain, Status) :-
    Search = search(Unit, Budget, optimal),
    (   problem_network(Problem, network(Words, Chain0, Floor, Unit)),
        network_best(Words, Floor, none, Search, _)
    ->  Chain = Chain0
    ;   Chain = none
    ),
    arg(3, Search, Status).

network_best(Words, Floor, Gap0, Search, Score) :-
    fold(Words),
    parts(Words, Parts0, 0, Score0),
    swept(Parts0, Search, Parts, Score0, Bound),
    Slack is Bound - Floor,
    Slack >= 0,
    parts_best(Parts, Slack, Gap0, Search, Score0, Score).

swept([], _, [], Sum, Sum).
swept([Words|Parts0], Search, [Bound-Words|Parts], Sum0, Sum) :-
    tighten(Words, Search, Bound),
    Sum1 is Sum0 + Bound,
    swept(Parts0, Search, Parts, Sum1, Sum).

tighten(Words, Search, Bound) :-
    sweep(Words, Work),
    spend(Search, Work),
    bound(Words, Bound).

spend(Search, Work) :-
    Search = search(_, Budget0, _),
    Budget is Budget0 - Work,
    nb_setarg(2, Search, Budget).

% Slack is how far the parts together may fall short of their bounds.
parts_best([], _, _, _, Score, Score).
parts_best([Bound-Words|Parts], Slack0, Gap0, Search, Score0, Score) :-
    Floor is Bound - Slack0,
    part_best(Words, Bound, Floor, Gap0, Search, Points),
    Slack is Points - Floor,
    Score1 is Score0 + Points,
    parts_best(Parts, Slack, Gap0, Search, Score1, Score).

part_best(Words, Bound, Floor0, Gap0, Search, Score) :-
    Search = search(Unit, Budget, _),
    Floor1 is Floor0 + (-Floor0) mod Unit,
    Bound >= Floor1,
    good_chain(Words, Score0, Chain0),
    (   Score0 >= Floor1 -> Floor = Score0, Chain = Chain0 ; Floor = Floor1, Chain = none ),
    Gap is Bound - Floor,
    (   prune(Words, Chain, Gap, Unit, Pruned),
        (   Pruned == true
        ->  ( Budget < 0, undecided(Words) -> give_up(Search) ; true ),
            network_best(Words, Floor, Gap, Search, Score)
        ;   Budget < 0
        ->  give_up(Search)
        ;   ( Gap0 == none -> true ; Gap * 10 < Gap0 * 9 )
        ->  tighten(Words, Search, Bound1),
            part_best(Words, Bound1, Floor, Gap, Search, Score)
        ;   few_chains(Words, 1)
        ->  spend(Search, 200),
            label_network(Words, Floor, Score)
        ;   split(Words, Floor, Search, Score)
        )
    ->  true
    ;   Chain \== none,
        Score = Score0,
        choices(Words, Chain)
    ).

undecided(Words) :- memberchk(word(_, [_, _|_], _, _), Words).

give_up(Search) :- nb_setarg(3, Search, unproven), fail.

few_chains([], _).
few_chains([word(_, Senses, _, _)|Words], Count0) :-
    length(Senses, Size),
    Count is Count0 * Size,
    Count =< 32,
    few_chains(Words, Count).

choices([], []).
choices([word(N, _, _, _)|Words], [N|Chain]) :- choices(Words, Chain).

% Tries a contested word's best sense, and then its other senses.
split(Words, Floor, Search, Score) :-
    contested(Words, Word),
    Word = word(_, Senses, _, _),
    best_sense(Senses, Best),
    exclude(same_term(Best), Senses, Others),
    half_best(Words, Word, [Best], Floor, Search, Found1),
    (   Found1 = [Cost1-_] -> Floor1 is -Cost1 ; Floor1 = Floor ),
    half_best(Words, Word, Others, Floor1, Search, Found2),
    append(Found1, Found2, Found),
    msort(Found, [Cost-Chain|_]),
    Score is -Cost,
    choices(Words, Chain).

half_best(Words, Word, Senses, Floor, Search, Found) :-
    findall(Cost-Chain,
            ( keep_senses(Word, Senses),
              network_best(Words, Floor, none, Search, Score),
              Cost is -Score,
              choices(Words, Chain)
            ), Found).

contested(Words, Word) :-
    maplist(contest, Words, Pairs),
    sort(1, @>=, Pairs, [_-Word|_]).

contest(Word, Key-Word) :-
    Word = word(_, Senses, _, _),
    sort(2, @>=, Senses, [sense(_, V1, _), sense(_, V2, _)|_]),
    Key is V2 - 0*V1.

% Parts are the groups of words that edges join. A word without edges takes
% its best sense at once, which adds to Score.
parts(Words, Parts, Score0, Score) :-
    fresh_parts(Words),
    join_parts(Words),
    linked_words(Words, 1, Pairs0, Score0, Score),
    (   Pairs0 == []
    ->  Parts = []
    ;   keysort(Pairs0, Pairs),
        group_pairs_by_key(Pairs, Groups),
        pairs_values(Groups, Parts)
    ).

fresh_parts([]).
fresh_parts([Word|Words]) :- setarg(4, Word, part(_, _)), fresh_parts(Words).

join_parts([]).
join_parts([word(_, _, Edges, Part)|Words]) :- join(Edges, Part), join_parts(Words).

join([], _).
join([edge(word(_, _, _, Part), _, _)|Edges], Part) :-
    Part = part(_, linked),
    join(Edges, Part).

linked_words([], _, [], Score, Score).
linked_words([Word|Words], I, Pairs0, Score0, Score) :-
    Word = word(Choice, Senses, _, part(Key, Linked)),
    Next is I + 1,
    (   var(Linked)
    ->  best_sense(Senses, sense(Choice, Value, _)),
        Score1 is Score0 + Value,
        linked_words(Words, Next, Pairs0, Score1, Score)
    ;   ( var(Key) -> Key = I ; true ),
        Pairs0 = [Key-Word|Pairs],
        linked_words(Words, Next, Pairs, Score0, Score)
    ).
