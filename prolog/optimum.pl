:- module(pylex_optimum, [best_chain/4]).
:- autoload(library(pairs), [group_pairs_by_key/2, pairs_values/2]).
:- use_module(accessors).
:- use_module(bound).
:- use_module(budget).
:- use_module(labeling).
:- use_module(network).
:- set_prolog_flag(optimise, true).

/** <module> The exact solver: simplify, post and label

Simplifying removes only senses that the first best chain cannot have, and
never branches. Whatever choice it leaves is made by labeling/2.

Each predicate below that ends in `_best` binds its words' choices to the first
of their best chains, or fails if that does not reach a floor. The gap is how
far the bound is above the floor.
*/

goal_expansion(Goal, Body) :- inlined(Goal, Body).

%!  best_chain(+Problem, +Steps, -Chain, -Status) is det.
%
%   Chain is the first of Problem's best chains, or `none` if it has no
%   chain, and Status is `optimal`. If it needs more than Steps for every
%   100 words or part of that, Chain is the best found, or `none`, and
%   Status is `unproven`. For a step, see sweep/2.

best_chain(Problem, Steps, Chain, Status) :-
    Problem = problem(Pointss, _),
    length(Pointss, Count),
    Allowed is Steps * ((Count + 99) // 100),
    new_budget(Allowed, Budget),
    (   problem_network(Problem, best, network(Words, Chain0, Floor, Unit)),
        fold(Words, none),
        network_best(Words, Floor, none, Unit, Budget, _)
    ->  Chain = Chain0
    ;   Chain = none
    ),
    budget_status(Budget, Status).

% Gap0 is the gap before these sweeps, or `none`.
network_best(Words, Floor, Gap0, Unit, Budget, Score) :-
    parts(Words, Parts0, Score0),
    swept(Parts0, Budget, Parts, Score0, Bound),
    Slack is Bound - Floor,
    Slack >= 0,
    parts_best(Parts, Slack, Gap0, Unit, Budget, Score0, Score).

swept([], _, [], Sum, Sum).
swept([Words|Parts0], Budget, [Bound-Words|Parts], Sum0, Sum) :-
    sweep(Words, Steps),
    spend(Budget, Steps),
    bound(Words, Bound),
    Sum1 is Sum0 + Bound,
    swept(Parts0, Budget, Parts, Sum1, Sum).

% Slack is how far the parts together may fall short of their bounds.
parts_best([], _, _, _, _, Score, Score).
parts_best([Bound-Words|Parts], Slack0, Gap0, Unit, Budget, Score0, Score) :-
    Floor is Bound - Slack0,
    part_best(Words, Bound, Floor, Gap0, Unit, Budget, Points),
    Slack is Points - Floor,
    Score1 is Score0 + Points,
    parts_best(Parts, Slack, Gap0, Unit, Budget, Score1, Score).

% A good chain raises the floor, and is the answer if the budget runs out.
part_best(Words, Bound, Floor0, Gap0, Unit, Budget, Score) :-
    Floor1 is Floor0 + (-Floor0) mod Unit,
    Bound >= Floor1,
    good_chain(Words, Score0, Chain0),
    (   Score0 >= Floor1 -> Floor = Score0, Chain = Chain0 ; Floor = Floor1, Chain = none ),
    Gap is Bound - Floor,
    (   prune(Words, Chain, Gap, Unit, Removed),
        (   Removed == 0 -> true ; fold(Words, Gap) ),
        (   all_decided(Words)
        ->  take_best_senses(Words, 0, Score),
            Score >= Floor
        ;   spent(Budget)
        ->  give_up(Budget),
            fail
        ;   worth_sweeping(Words, Removed, Gap0, Gap, Unit)
        ->  network_best(Words, Floor, Gap, Unit, Budget, Score)
        ;   labeled_best(Words, Floor, Unit, Budget, Score)
        )
    ->  true
    ;   Score = Score0,
        words_chain(Words, Chain)
    ).

all_decided([]).
all_decided([Word|Words]) :- word_senses(Word, [_]), word_edges(Word, []), all_decided(Words).

take_best_senses([], Score, Score).
take_best_senses([Word|Words], Score0, Score) :-
    take_best_sense(Word, Score0, Score1),
    take_best_senses(Words, Score1, Score).

take_best_sense(Word, Score0, Score) :-
    word_senses(Word, Senses),
    best_sense(Senses, Sense),
    sense_number(Sense, N),
    word_choice(Word, N),
    sense_value(Sense, Value),
    Score is Score0 + Value.

% Sweeps pay while they remove many senses, or narrow a gap that holds more than ties.
worth_sweeping(Words, Removed, Gap0, Gap, Unit) :-
    (   Gap0 == none -> true
    ;   (Gap0 - Gap) * 30 > Gap0, Gap0 * 4 > Unit -> true
    ;   length(Words, Count), Removed * 2 > Count
    ).

                 /*******************************
                 *       INDEPENDENT PARTS      *
                 *******************************/

% Parts are the groups of words that edges join. A word without edges takes its
% best sense at once, for Score. Each word gets a part(Key, Linked), and these are
% unified along the edges.
parts(Words, Parts, Score) :-
    mark_parts(Words),
    join_parts(Words),
    linked_words(Words, 1, Pairs0, 0, Score),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Groups),
    pairs_values(Groups, Parts).

mark_parts([]).
mark_parts([Word|Words]) :- set_word_part(Word, part(_, _)), mark_parts(Words).

join_parts([]).
join_parts([Word|Words]) :-
    word_edges(Word, Edges),
    word_part(Word, Part),
    join(Edges, Part),
    join_parts(Words).

join([], _).
join([Edge|Edges], Part) :-
    Part = part(_, linked),
    edge_word(Edge, Word),
    word_part(Word, Part),
    join(Edges, Part).

linked_words([], _, [], Score, Score).
linked_words([Word|Words], I, Pairs0, Score0, Score) :-
    word_part(Word, part(Key, Linked)),
    Next is I + 1,
    (   var(Linked)
    ->  take_best_sense(Word, Score0, Score1),
        linked_words(Words, Next, Pairs0, Score1, Score)
    ;   ( var(Key) -> Key = I ; true ),
        Pairs0 = [Key-Word|Pairs],
        linked_words(Words, Next, Pairs, Score0, Score)
    ).
