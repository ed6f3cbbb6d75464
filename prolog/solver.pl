:- module(pylex_solver,
          [ solve/3,                    % +Problem, +Options, -Solutions
            solve_settings/2,           % +Options, -Settings
            solutions/3                 % +Settings, +Problem, -Solutions
          ]).
:- reexport(problem, [chain_score/3]).
:- reexport(stems, [explain/4]).
:- reexport(model, [model/3]).
:- autoload(library(apply), [foldl/4]).
:- autoload(library(error), [must_be/2]).
:- autoload(library(lists), [nth1/3, nth1/4]).
:- autoload(library(option), [option/3]).
:- use_module(annealing).
:- use_module(exhaustive).
:- use_module(literal).
:- use_module(optimum).
:- use_module(problem).

/** <module> Choose the chain of senses with the most points

problem.pl says what a problem is.

    ?- solve(problem([[0,1], [0,0]], [pair(1, 2, [[0,3], [1,0]])]), [], Solutions).
    Solutions = [solution([1, 2], 3, optimal)].
*/

%!  solve(+Problem, +Options, -Solutions) is det.
%
%   Solutions is a list of solution(Chain, Score, Status), best first. Ties
%   go to the earlier senses, in word order. Status is `optimal` if the
%   chain's place is proved, and otherwise `unproven`. Solutions is empty
%   if there is proved to be no chain. Options:
%
%     - solver(+Name)
%       `clpfd` (the default), `exhaustive`, `annealing` or `literal`.
%     - chains(+Count)
%       How many chains to return, at most. The default is 1.
%     - seed(+Integer)
%       Seeds `annealing`. The default is 0.
%     - budget(+Count)
%       Limits the steps of each `clpfd` search (see best_chain/4), the chains
%       of `exhaustive` or the inferences of each `literal` search.
%
%   @error pylex(no_chain_found) if the search ends with neither a chain nor
%   a proof that there is none.

solve(Problem, Options, Solutions) :-
    must_be_problem(Problem),
    solve_settings(Options, Settings),
    solutions(Settings, Problem, Solutions).

%!  solve_settings(+Options, -Settings) is det.
%!  solutions(+Settings, +Problem, -Solutions) is det.
%
%   The two halves of solve/3, for many problems with the same options.
%   The caller sees to it that each sense's stems are distinct atoms.

solve_settings(Options, settings(Solver, Count, Seed, Budget)) :-
    must_be(list, Options),
    option(solver(Solver), Options, clpfd),
    must_be(atom, Solver),
    (   default_budget(Solver, Default) -> true ; throw(error(pylex(unknown_solver(Solver)), _)) ),
    option(chains(Count), Options, 1), must_be(positive_integer, Count),
    option(seed(Seed), Options, 0), must_be(integer, Seed),
    option(budget(Budget), Options, Default), must_be(nonneg, Budget),
    (   Solver == annealing, Count > 1 -> throw(error(pylex(annealing_ranks), _)) ; true ).

default_budget(clpfd, 1_000_000).
default_budget(exhaustive, 1_000_000).
default_budget(literal, 20_000_000).
default_budget(annealing, 0).

solutions(Settings, Problem, Solutions) :-
    must_fit(Problem),
    Settings = settings(Solver, Count, _, Budget),
    (   Solver == exhaustive
    ->  exhaustive_solutions(Problem, Count, Budget, Solutions)
    ;   enqueue(Settings, Problem, []-optimal, Queue-Status),
        (   Queue == [], Status == unproven
        ->  throw(error(pylex(no_chain_found), _))
        ;   ranked(Queue, Count, Status, Settings, Found),
            % A runner-up can beat a chain that was not proved.
            msort(Found, Ordered),
            sort(2, @>=, Ordered, Solutions)
        )
    ).

first_chain(settings(clpfd, _, _, Budget), Problem, Chain, Status) =>
    best_chain(Problem, Budget, Chain, Status).
first_chain(settings(literal, _, _, Budget), Problem, Chain, Status) =>
    literal_chain(Problem, Budget, Chain, Status).
first_chain(settings(annealing, _, Seed, _), Problem, Chain, Status) =>
    annealed_chain(Problem, Seed, Chain, Status).

% Runners-up are found by Lawler's method. The queue holds the best chain of
% each of some disjoint problems, which together have every chain not yet given.
enqueue(Settings, Problem, Queue0-Status0, Queue-Status) :-
    first_chain(Settings, Problem, Chain, Status1),
    (   Status1 == optimal -> Status = Status0 ; Status = unproven ),
    (   Chain == none
    ->  Queue = Queue0
    ;   chain_points(Problem, Chain, Score),
        Cost is -Score,
        Queue = [(Cost-Chain)-Problem|Queue0]
    ).

ranked([], _, _, _, []).
ranked([(Cost-Chain)-Problem|Queue0], Count, Status0, Settings, [Solution|Solutions]) :-
    Score is -Cost,
    Solution = solution(Chain, Score, Status0),
    (   Count =:= 1
    ->  Solutions = []
    ;   Problem = problem(Pointss, Factors),
        findall(Others, departure(Chain, Pointss, Others), Departures),
        foldl(enqueue_points(Settings, Factors), Departures, Queue0-Status0, Queue1-Status),
        keysort(Queue1, Queue),
        Left is Count - 1,
        ranked(Queue, Left, Status, Settings, Solutions)
    ).

enqueue_points(Settings, Factors, Pointss, State0, State) :-
    enqueue(Settings, problem(Pointss, Factors), State0, State).

% Allows only the chains that follow Chain up to some word, and leave it there.
departure([N|_], [Points0|Pointss], [Points|Pointss]) :-
    nth1(N, Points0, _, Others),
    nth1(N, Points, forbidden, Others),
    allowed_senses(Points, [_|_]).
departure([N|Chain], [Points0|Pointss0], [Points|Pointss]) :-
    findall(Cell,
            ( nth1(M, Points0, Cell0), ( M =:= N -> Cell = Cell0 ; Cell = forbidden ) ),
            Points),
    departure(Chain, Pointss0, Pointss).

:- multifile prolog:error_message//1.

prolog:error_message(pylex(unknown_solver(Name))) -->
    [ 'There is no solver called ~w. Choose clpfd, exhaustive or annealing.'-[Name] ].
prolog:error_message(pylex(annealing_ranks)) -->
    [ 'The annealing solver finds only one chain. Use the clpfd solver for more.' ].
prolog:error_message(pylex(too_many_chains(Chains, Budget))) -->
    [ 'Exhaustive search would try ~D chains, and its limit is ~D. '-[Chains, Budget],
      'Use the clpfd solver, which finds the same answer.' ].
prolog:error_message(pylex(no_chain_found)) -->
    [ 'The search ended before it found senses that meet every constraint. ',
      'Use the clpfd solver, with fewer constraints or a larger budget.' ].
