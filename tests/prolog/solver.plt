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

% Four words of three senses, with a factor of each kind. The first two words may be twins.
random_problem(problem(Pointss, Factors)) :-
    random_member(Scale, [1, 3]),
    random_table(4, random_cell(Scale), Pointss),
    random_table(3, random_cell(Scale), Rows),
    random_table(4, random_stems, [First, Other|Later]),
    random_member(Second, [First, Other]),
    random_table(4, random_weight(Scale), Weightss),
    Stemsss = [First, Second|Later],
    random_subseq([pair(2, 4, Rows), overlap(Scale, 1, Stemsss), repeats(1, Weightss, Stemsss)],
                  Factors, _).

random_table(Count, Cell, Rows) :-
    findall(Row, ( between(1, Count, _), length(Row, 3), maplist(Cell, Row) ), Rows).

random_cell(Scale, Cell) :-
    (   maybe(0.1) -> Cell = forbidden ; random_between(-2, 2, N), Cell is N * Scale ).

random_weight(Scale, Weight) :- random_between(1, 3, N), Weight is N * Scale.

random_stems(Stems) :- random_subseq([a, b, c, d], Stems, _).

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
    problem_network(Problem, all, network(Words, _, _, Unit)),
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

test(the_constraint_limits_the_score, Least-Most == 0-3) :-
    zeros(Pointss), stems(Stemsss),
    model(problem(Pointss, [overlap(1, 1, Stemsss)]), _, Score),
    fd_inf(Score, Least), fd_sup(Score, Most).

test(a_floor_removes_senses, Chain == [2, 1, 2]) :-
    zeros(Pointss), stems(Stemsss),
    model(problem(Pointss, [overlap(1, 1, Stemsss)]), Chain, Score),
    Score #> 2.

test(a_lost_sense_lowers_the_score, Most == 2) :-
    zeros(Pointss), stems(Stemsss),
    model(problem(Pointss, [overlap(1, 1, Stemsss)]), [_, _, Third], Score),
    Third #\= 2,
    fd_sup(Score, Most).

test(the_constraint_is_shown_once_and_can_be_posted_again, Score == 2) :-
    triangle(Problem),
    model(Problem, Chain0, Score0),
    copy_term(Chain0-Score0, Chain-Score, Goals),
    exclude([Goal]>>( Goal = clpfd:_ ), Goals, [pylex_model:model(Problem, _, _)]),
    maplist(call, Goals),
    once(labeling([max(Score)], Chain)).

test(the_model_has_every_chain_under_any_constraint,
     [forall(between(1, 150, Seed)), Found == All]) :-
    set_random(seed(Seed)),
    random_problem(Problem),
    Chain = [A, B, C, D],
    random_between(-5, 15, Limit),
    random_member(Extra, [ true, A = D, B #\= C, A + C #> D, all_distinct([A, B, C]),
                           Score #< Limit, Score #> Limit, Score #= 2 * B + C ]),
    random_member(Options, [[], [ff], [down], [bisect], [max(Score)], [min(Score)]]),
    findall(Chain-Score,
            ( model(Problem, Chain, Score), Extra, labeling(Options, Chain) ),
            Labeled),
    msort(Labeled, Found),
    findall(Chain-Score,
            ( maplist(between(1, 3), Chain), chain_score(Problem, Chain, Score), Extra ),
            All).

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
