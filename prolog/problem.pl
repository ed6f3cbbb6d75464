:- module(pylex_problem,
          [ must_be_problem/1,          % @Problem
            must_fit/1,                 % @Problem
            chain_score/3,              % +Problem, +Chain, -Score
            chain_points/3,             % +Problem, +Chain, -Score
            allowed_senses/2,           % +Points, -Senses
            problem_span/2              % +Problem, -Span
          ]).
:- autoload(library(apply), [foldl/4, maplist/2, maplist/3]).
:- autoload(library(error), [domain_error/2, must_be/2]).
:- autoload(library(lists), [is_set/1, member/2, nth1/3, same_length/2]).
:- use_module(stems).
:- set_prolog_flag(optimise, true).

/** <module> What a problem is, and what a chain scores

A problem is problem(Pointss, Factors). Words and senses count from 1.
Pointss has a list for each word, with an integer or `forbidden` for each
sense. A chain lists one sense for each word. It scores its senses' points
plus what each factor gives it:

  - pair(I, J, Rows)
    The cell, an integer or `forbidden`, in the row of word I's sense and
    the column of word J's. I < J.
  - overlap(Weight, First, Stemsss)
    Weight for each stem that each pair of words shares. Stemsss covers the
    words from First on, with a list of distinct atoms for each sense.
  - repeats(First, Weightss, Stemsss)
    For each stem, the weights of the senses that hold it, less the largest.
    Weights are positive integers.
*/

%!  must_be_problem(@Problem) is det.
%
%   @error domain_error, naming the part of Problem that is malformed.

must_be_problem(Problem) :-
    must_fit(Problem),
    Problem = problem(_, Factors),
    forall(( member(Factor, Factors), factor_parts(Factor, _, _, _, Stemsss),
             member(Stemss, Stemsss), member(Stems, Stemss)
           ),
           (   is_set(Stems), maplist(atom, Stems) -> true ; domain_error(stems, Stems) )).

%!  must_fit(@Problem) is det.
%
%   As must_be_problem/1, but quicker, since it takes the stems on trust.

must_fit(Problem) :-
    (   Problem = problem(Pointss, Factors), is_list(Pointss), is_list(Factors)
    ->  maplist(points_zeros, Pointss, Zeross),
        Shape =.. [zeros|Zeross],
        must_be_factors(Factors, Shape)
    ;   domain_error(problem, Problem)
    ).

points_zeros(Points, Zeros) :-
    (   is_list(Points), cells(Points, Zeros) -> true ; domain_error(points, Points) ).

% Python's None forbids too, so that its tables need no copying. The solvers
% therefore ask only whether a cell is an integer.
cells([], []).
cells([Cell|Cells], [0|Zeros]) :-
    (   integer(Cell) -> true ; Cell == forbidden -> true ; Cell == @(none) ),
    cells(Cells, Zeros).

must_be_factors([], _).
must_be_factors([Factor|Factors], Shape) :-
    (   nonvar(Factor), factor_fits(Factor, Shape)
    ->  must_be_factors(Factors, Shape)
    ;   domain_error(factor, Factor)
    ).

factor_fits(pair(I, J, Rows), Shape) :-
    integer(I), integer(J), 0 < I, I < J, is_list(Rows),
    arg(I, Shape, Zeros1), arg(J, Shape, Zeros2),
    rows_fit(Rows, Zeros1, Zeros2).
factor_fits(overlap(Weight, First, Stemsss), Shape) :-
    integer(Weight),
    stems_fit(Stemsss, First, Shape).
factor_fits(repeats(First, Weightss, Stemsss), Shape) :-
    stems_fit(Stemsss, First, Shape),
    maplist(maplist(weighs), Weightss, Stemsss).

rows_fit([], [], _).
rows_fit([Row|Rows], [_|Senses], Zeros) :-
    (   Row == Zeros -> true ; is_list(Row), cells(Row, Zeros) ),
    rows_fit(Rows, Senses, Zeros).

stems_fit(Stemsss, First, Shape) :-
    integer(First), First > 0, is_list(Stemsss),
    foldl(word_fits(Shape), Stemsss, First, _).

word_fits(Shape, Stemss, I, Next) :-
    is_list(Stemss), arg(I, Shape, Zeros), same_length(Stemss, Zeros),
    Next is I + 1.

weighs(Weight, _) :- integer(Weight), Weight > 0.

%!  chain_score(+Problem, +Chain, -Score) is semidet.
%
%   Score is what Chain scores. Fails if Chain takes a sense, or a pair of
%   senses, that is forbidden or does not exist.

chain_score(Problem, Chain, Score) :-
    must_be_problem(Problem),
    must_be(list(integer), Chain),
    chain_points(Problem, Chain, Score).

%!  chain_points(+Problem, +Chain, -Score) is semidet.
%
%   As chain_score/3, for arguments that are known to be well formed.

chain_points(problem(Pointss, Factors), Chain, Score) :-
    add_points(Chain, Pointss, 0, Score0),
    Choices =.. [chain|Chain],
    add_factors(Factors, Choices, Score0, Score).

add_points([], [], Score, Score).
add_points([N|Chain], [Points|Pointss], Score0, Score) :-
    add_cell(N, Points, Score0, Score1),
    add_points(Chain, Pointss, Score1, Score).

add_factors([], _, Score, Score).
add_factors([Factor|Factors], Choices, Score0, Score) :-
    (   Factor = pair(I, J, Rows)
    ->  arg(I, Choices, A), arg(J, Choices, B),
        item(A, Rows, Row),
        add_cell(B, Row, Score0, Score1)
    ;   stems_score(Factor, Choices, Points),
        Score1 is Score0 + Points
    ),
    add_factors(Factors, Choices, Score1, Score).

add_cell(N, Cells, Score0, Score) :-
    item(N, Cells, Cell),
    integer(Cell),
    Score is Score0 + Cell.

% As nth1/3, without the checks that cost more than a short list does.
item(N, [First|Items], Item) :-
    (   N =:= 1 -> Item = First ; M is N - 1, item(M, Items, Item) ).

%!  allowed_senses(+Points, -Senses) is det.
%
%   Senses are the numbers of a word's senses that are not forbidden.

allowed_senses(Points, Senses) :-
    findall(N, ( nth1(N, Points, Cell), integer(Cell) ), Senses).

%!  problem_span(+Problem, -Span) is det.
%
%   Span exceeds the difference between the scores of any two chains, so
%   it can stand in as the price of a forbidden pair.

problem_span(problem(Pointss, Factors), Span) :-
    add_magnitudes(Pointss, 1, Span0),
    foldl(add_factor_span, Factors, Span0, Span).

add_factor_span(pair(_, _, Rows), Span0, Span) => add_magnitudes(Rows, Span0, Span).
add_factor_span(overlap(Weight, _, Stemsss), Span0, Span) =>
    stems_limit([[Weight]], Stemsss, Most),
    Span is Span0 + Most.
add_factor_span(repeats(_, Weightss, Stemsss), Span0, Span) =>
    stems_limit(Weightss, Stemsss, Most),
    Span is Span0 + Most.

stems_limit(Weightss, Stemsss, Most) :-
    add_magnitudes(Weightss, 0, Weight),
    foldl(foldl(add_length), Stemsss, 0, Count),
    length(Stemsss, Words),
    Most is Weight * Count * Words.

add_length(List, Sum0, Sum) :- length(List, Length), Sum is Sum0 + Length.

add_magnitudes([], Sum, Sum).
add_magnitudes([Row|Rows], Sum0, Sum) :- add_row(Row, Sum0, Sum1), add_magnitudes(Rows, Sum1, Sum).

add_row([], Sum, Sum).
add_row([Cell|Cells], Sum0, Sum) :-
    (   integer(Cell) -> Sum1 is Sum0 + abs(Cell) ; Sum1 = Sum0 ),
    add_row(Cells, Sum1, Sum).
