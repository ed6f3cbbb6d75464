:- use_module(library(clpfd)).
:- use_module(library(plunit)).
:- use_module(library(prolog_wrap)).
:- use_module('../../prolog/bound').
:- use_module('../../prolog/network').
:- use_module('../../prolog/solver').

% Three words that can all hold `money`, or else agree in pairs.
stems([[[river, side], [money]], [[money], [side, river]], [[tale], [money]]]).

zeros([[0, 0], [0, 0], [0, 0]]).

% Every two of three words gain by differing, which the bound cannot settle.
triangle(problem(Pointss, [pair(1, 2, Differ), pair(1, 3, Differ), pair(2, 3, Differ)])) :-
    zeros(Pointss),
    Differ = [[0, 1], [1, 0]].

exact(Solver) :- member(Solver, [clpfd, exhaustive, literal]).

:- begin_tests(solver).

test(overlap_counts_every_pair,
     [forall(exact(Solver)), Found == [solution([2, 1, 2], 3, optimal)]]) :-
    zeros(Pointss), stems(Stemsss),
    solve(problem(Pointss, [overlap(1, 1, Stemsss)]), [solver(Solver)], Found).

test(repeats_count_one_less, [forall(exact(Solver)), Found == [solution([1, 2, 1], 2, optimal)]]) :-
    zeros(Pointss), stems(Stemsss),
    Ones = [[1, 1], [1, 1], [1, 1]],
    solve(problem(Pointss, [repeats(1, Ones, Stemsss)]), [solver(Solver)], Found).

test(largest_weight_earns_nothing, Score == 5) :-
    zeros(Pointss), stems(Stemsss),
    Weightss = [[1, 2], [7, 1], [1, 3]],
    chain_score(problem(Pointss, [repeats(1, Weightss, Stemsss)]), [2, 1, 2], Score).

test(ties_go_to_earlier_senses,
     [forall(exact(Solver)), Chains == [[1, 1, 2], [1, 2, 1], [1, 2, 2]]]) :-
    triangle(Problem),
    solve(Problem, [solver(Solver), chains(3)], Solutions),
    maplist(arg(1), Solutions, Chains).

test(no_words,
     [forall(( exact(Solver) ; Solver = annealing )), Found == [solution([], 0, optimal)]]) :-
    solve(problem([], []), [solver(Solver)], Found).

test(odd_cycle_is_unsatisfiable, [forall(exact(Solver)), Found == []]) :-
    zeros(Pointss),
    Differ = [[forbidden, 0], [0, forbidden]],
    Pairs = [pair(1, 2, Differ), pair(1, 3, Differ), pair(2, 3, Differ)],
    solve(problem(Pointss, Pairs), [solver(Solver)], Found).

test(labeling_decides_what_bounding_leaves,
     [ setup(wrap_predicate(clpfd:labeling(_, Vs), spy, Labeling,
                            ( term_variables(Vs, Open), length(Open, N),
                              flag(open, _, N), Labeling ))),
       cleanup(unwrap_predicate(clpfd:labeling/2, spy)),
       true(Count > 0)
     ]) :-
    triangle(Problem),
    solve(Problem, [], _),
    flag(open, Count, 0).

test(spent_budget_is_reported, [forall(member(Solver, [clpfd, literal])), Status == unproven]) :-
    triangle(Problem),
    solve(Problem, [solver(Solver), budget(1)], [solution(Chain, Score, Status)]),
    chain_score(Problem, Chain, Score).

test(sweeps_leave_a_valid_bound) :-
    triangle(Problem),
    problem_network(Problem, network(Words, _, _, Unit)),
    sweep(Words, _),
    bound(Words, Bound),
    good_chain(Words, Score, _),
    Score =< 2 * Unit, 2 * Unit =< Bound, Bound =< 3 * Unit.

test(model_does_not_search, Sizes == [2, 2, 2]) :-
    triangle(Problem),
    model(Problem, Chain, _),
    maplist(fd_size, Chain, Sizes).

test(model_takes_further_constraints, Chain-Score == [1, 2, 1]-2) :-
    zeros(Pointss), stems(Stemsss),
    model(problem(Pointss, [overlap(1, 1, Stemsss)]), Chain, Score),
    Chain = [First|_],
    First #\= 2,
    once(labeling([max(Score)], Chain)).

test(explain, Pointss-Links == [[2, 1], [1, 2], [0, 0]]-[link(1, 2, 2, [river, side])]) :-
    stems(Stemsss),
    explain(overlap(1, 1, Stemsss), [1, 2, 2], Pointss, Links).

test(annealing_leaves_the_global_random_stream_alone, After == Expected) :-
    triangle(Problem),
    set_random(seed(1)), random(Expected),
    set_random(seed(1)), solve(Problem, [solver(annealing)], _), random(After).

test(malformed,
     [ forall(member(Problem,
                     [ _, problem([[0.5]], []), problem([[0], [0]], [pair(2, 1, [[0]])]),
                       problem([[0], [0]], [pair(1, 2, [[0, 0]])]),
                       problem([[0]], [overlap(1, 2, [[[a]]])]),
                       problem([[0]], [overlap(1, 1, [[a]])]),
                       problem([[0]], [overlap(1, 1, [[[a, a]]])]),
                       problem([[0]], [overlap(1, 1, _)]),
                       problem([[0]], [repeats(1, [[0]], [[[a]]])])
                     ])),
       error(domain_error(_, _))
     ]) :-
    solve(Problem, [], _).

test(chain_score_checks_its_problem, error(domain_error(problem, _))) :-
    chain_score(sentence, [1], _).

:- end_tests(solver).
