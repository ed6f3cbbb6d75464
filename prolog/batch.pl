:- module(pylex_batch, [solve_batch/6, batch_problem/2]).
:- autoload(library(apply), [convlist/3, maplist/3]).
:- autoload(library(lists), [append/2, member/2]).
:- use_module(solver).
:- set_prolog_flag(optimise, true).

/** <module> The solver as Python sees it

Python counts words and senses from 0. janus turns its tuples into terms named
`-`, and its None, which forbids, into @(none). Answers are made of lists,
because janus 1.5.3 never frees the items of a tuple that it returns.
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
    maplist(python_solution(Factors), Solutions, Answer).

%!  batch_problem(+Given, -Problem) is det.
%
%   Problem is the Prolog form of a problem from Python.

batch_problem(-(Pointss, Pairs0, Overlaps0, Repeats0), problem(Pointss, Factors)) :-
    factors(pair, Pairs0, Pairs),
    factors(overlap, Overlaps0, Overlaps),
    factors(repeats, Repeats0, Repeats),
    append([Pairs, Overlaps, Repeats], Factors).

factors(Kind, Sequence, Factors) :- items(Sequence, Items), maplist(Kind, Items, Factors).

items(Sequence, Items) :-
    (   is_list(Sequence) -> Items = Sequence ; compound_name_arguments(Sequence, -, Items) ).

pair(-(I0, J0, Rows), pair(I, J, Rows)) :- I is I0 + 1, J is J0 + 1.

overlap(-(Weight, First0, Stems), overlap(Weight, First, Stemsss)) :-
    First is First0 + 1,
    maplist(maplist(items), Stems, Stemsss).

repeats(-(First0, Weightss, Stems), repeats(First, Weightss, Stemsss)) :-
    First is First0 + 1,
    maplist(maplist(items), Stems, Stemsss).

python_solution(Factors, solution(Chain, Score, Status), [Indexes, Score, @(Optimal), Reasons]) :-
    maplist(succ, Indexes, Chain),
    (   Status == optimal -> Optimal = true ; Optimal = false ),
    convlist(reasons(Chain), Factors, Reasons).

% Fails for a pair, whose reasons Python has already.
reasons(Chain, Factor, [Pointss, Links]) :-
    Factor \= pair(_, _, _),
    explain(Factor, Chain, Pointss, Links0),
    maplist(link, Links0, Links).

link(link(I, J, Points, Stems), [I0, J0, Points, Stems]) :- I0 is I - 1, J0 is J - 1.
