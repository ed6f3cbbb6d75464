:- module(pylex_literal, [literal_chain/4]).
:- use_module(library(clpfd)).
:- autoload(library(apply), [foldl/4, maplist/2, maplist/4]).
:- autoload(library(lists), [nth1/3]).
:- use_module(problem).
:- use_module(stems).

/** <module> The literal CLP(FD) model, as the 1993 paper has it

A word is a variable over its sense numbers, and each table of points is a
tuples_in/2 constraint. Its only bound is the sum of each table's largest cell.
*/

%!  literal_chain(+Problem, +Budget, -Chain, -Status) is det.
%
%   As best_chain/4, by labeling the literal model. Budget counts
%   inferences, because labeling/2 would hide a time limit. Labeling that
%   is cut off loses its best chain, so Chain is then the first allowed.

literal_chain(Problem, Budget, Chain, Status) :-
    (   literal_model(Problem, Chain0, Score),
        call_with_inference_limit(labeling([max(Score)], Chain0), Budget, Result)
    ->  (   Result \== inference_limit_exceeded
        ->  Chain = Chain0, Status = optimal
        ;   Status = unproven,
            (   maplist(take_first, Chain0) -> Chain = Chain0 ; Chain = none )
        )
    ;   Chain = none, Status = optimal
    ).

take_first(Sense) :- fd_inf(Sense, First), Sense = First.

literal_model(Problem, Chain, Score) :-
    Problem = problem(Pointss, Factors),
    maplist(sense_points, Pointss, Chain, Terms0),
    foldl(factor_terms(Chain), Factors, Terms0, Terms),
    sum(Terms, #=, Score).

sense_points(Cells, Sense, Points) :-
    findall([N, Cell], allowed_cell(Cells, N, Cell), Tuples),
    tuples_in([[Sense, Points]], Tuples).

allowed_cell(Cells, N, Cell) :- nth1(N, Cells, Cell), integer(Cell).

factor_terms(Chain, Factor, Terms0, Terms) :- terms(Factor, Chain, Terms0, Terms).

terms(pair(I, J, Rows), Chain, Terms, [Points|Terms]) :-
    nth1(I, Chain, Sense1), nth1(J, Chain, Sense2),
    findall([A, B, Cell], ( nth1(A, Rows, Row), allowed_cell(Row, B, Cell) ), Tuples),
    tuples_in([[Sense1, Sense2, Points]], Tuples).
terms(overlap(Weight, First, Stemsss), Chain, Terms0, Terms) :-
    overlap_pairs(overlap(Weight, First, Stemsss), Pairs),
    foldl(factor_terms(Chain), Pairs, Terms0, Terms).
terms(repeats(First, Weightss, Stemsss), Chain, Terms0, Terms) :-
    factor_words(repeats(First, Weightss, Stemsss), _, Words),
    shared_stems(Words, Groups),
    foldl(stem_term(Chain), Groups, Terms0, Terms).

stem_term(Chain, Holders, Terms, [Points|Terms]) :-
    foldl(add_holder(Chain), Holders, 0-0, Sum-Largest),
    Points #>= 0,
    Points #= Sum - Largest.

add_holder(Chain, sense(I, N, Weight, _), Sum-Largest, (Sum + Held)-max(Largest, Held)) :-
    nth1(I, Chain, Sense),
    Chosen #<==> Sense #= N,
    Held #= Weight * Chosen.
