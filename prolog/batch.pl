:- module(pylex_batch, [solve_batch/6, batch_problem/2]).
:- autoload(library(apply), [maplist/3]).
:- autoload(library(lists), [member/2]).
:- use_module(solver).
:- set_prolog_flag(optimise, true).

/** <module> The solver as Python sees it

Python counts words and senses from 0 and writes None for `forbidden`. janus
turns its tuples into terms named `-`, and back.
*/

%!  solve_batch(+Batch, +Solver, +Count, +Seed, +Budget, -Answers) is det.
%
%   Answers has a list of solutions for each problem of Batch. The shapes
%   are those of Problem and Solution in pylex/bridge.py.

solve_batch(Batch, Solver, Count, Seed, Budget, Answers) :-
    (   Budget == @(none) -> Options = [] ; Options = [budget(Budget)] ),
    solve_settings([solver(Solver), chains(Count), seed(Seed)|Options], Settings),
    findall(Answer, ( member(Given, Batch), answer(Settings, Given, Answer) ), Answers).

answer(Settings, Given, Answer) :-
    batch_problem(Given, Problem),
    solutions(Settings, Problem, Solutions),
    Problem = problem(_, Factors),
    answers(Solutions, Factors, Answer).

%!  batch_problem(+Given, -Problem) is det.
%
%   Problem is the Prolog form of a problem from Python.

batch_problem(-(Pointss, Pairs0, Overlaps0, Repeats0), problem(Pointss, Factors)) :-
    items(Pairs0, Pairs), pairs(Pairs, Factors, Factors1),
    items(Overlaps0, Overlaps), overlaps(Overlaps, Factors1, Factors2),
    items(Repeats0, Repeats), maplist(repeats, Repeats, Factors2).

items(Sequence, Items) :-
    (   is_list(Sequence) -> Items = Sequence ; compound_name_arguments(Sequence, -, Items) ).

lists([], []).
lists([Sequence|Sequences], [List|Lists]) :- items(Sequence, List), lists(Sequences, Lists).

pairs([], Factors, Factors).
pairs([-(I0, J0, Rows)|Pairs], [pair(I, J, Rows)|Factors0], Factors) :-
    I is I0 + 1, J is J0 + 1,
    pairs(Pairs, Factors0, Factors).

overlaps([], Factors, Factors).
overlaps([-(Weight, First0, Stems)|Overlaps], [Overlap|Factors0], Factors) :-
    Overlap = overlap(Weight, First, Stemsss),
    First is First0 + 1,
    maplist(lists, Stems, Stemsss),
    overlaps(Overlaps, Factors0, Factors).

repeats(-(First0, Weightss, Stems), repeats(First, Weightss, Stemsss)) :-
    First is First0 + 1,
    maplist(lists, Stems, Stemsss).

answers([], _, []).
answers([solution(Chain, Score, Status)|Solutions], Factors,
        [-(Indexes, Score, @(Optimal), Explained)|Answers]) :-
    indexes(Chain, Indexes),
    (   Status == optimal -> Optimal = true ; Optimal = false ),
    explained(Factors, Chain, Explained),
    answers(Solutions, Factors, Answers).

indexes([], []).
indexes([N|Ns], [Index|Indexes]) :- Index is N - 1, indexes(Ns, Indexes).

explained([], _, []).
explained([Factor|Factors], Chain, Explained0) :-
    (   Factor = pair(_, _, _)
    ->  Explained0 = Explained
    ;   explain(Factor, Chain, Pointss, Links0),
        maplist(link, Links0, Links),
        Explained0 = [Pointss-Links|Explained]
    ),
    explained(Factors, Chain, Explained).

link(link(I, J, Points, Stems), -(I0, J0, Points, Stems)) :- I0 is I - 1, J0 is J - 1.
