:- module(pylex_model,
          [ model/3,                    % +Problem, -Chain, -Score
            literal_chain/4,            % +Problem, +Budget, -Chain, -Status
            label_network/3             % +Words, +Floor, -Score
          ]).
:- use_module(library(clpfd)).
:- autoload(library(apply), [foldl/4, maplist/2, maplist/4]).
:- autoload(library(lists), [member/2, nth1/3]).
:- use_module(problem).
:- use_module(stems).

/** <module> Problems and networks as CLP(FD) constraints

A word is a variable over its sense numbers, and each table of points is a
tuples_in/2 constraint.
*/

%!  model(+Problem, -Chain, -Score) is semidet.
%
%   Constrains Chain to be a chain of Problem that scores Score. Does not
%   search: add constraints, then call labeling([max(Score)], Chain).

model(Problem, Chain, Score) :-
    must_be_problem(Problem),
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

%!  literal_chain(+Problem, +Budget, -Chain, -Status) is det.
%
%   As best_chain/4, by labeling model/3 with no bounding. Budget counts
%   inferences, because labeling/2 would hide a time limit. Labeling that
%   is cut off loses its best chain, so Chain is then the first allowed.

literal_chain(Problem, Budget, Chain, Status) :-
    (   model(Problem, Chain0, Score),
        call_with_inference_limit(labeling([max(Score)], Chain0), Budget, Result)
    ->  (   Result \== inference_limit_exceeded
        ->  Chain = Chain0, Status = optimal
        ;   Status = unproven,
            (   maplist(take_first, Chain0) -> Chain = Chain0 ; Chain = none )
        )
    ;   Chain = none, Status = optimal
    ).

take_first(Sense) :- fd_inf(Sense, First), Sense = First.

%!  label_network(+Words, +Floor, -Score) is semidet.
%
%   Binds the choices of a network's Words to the first of its best chains,
%   if that reaches Floor. The model counts what a chain loses against the
%   bound, so that no term is negative and each limits the others.

label_network(Words, Floor, Score) :-
    word_losses(Words, Chain, Losses0, 0, Bound),
    Gap is Bound - Floor,
    foldl(edge_losses(Gap), Words, Losses0, Losses),
    sum(Losses, #=, Loss),
    Loss #=< Gap,
    once(labeling([min(Loss)], Chain)),
    Score is Bound - Loss.

word_losses([], [], [], Bound, Bound).
word_losses([word(Choice, Senses, _, _)|Words], Chain0, Losses0, Bound0, Bound) :-
    (   Senses = [sense(Choice, Top, _)]
    ->  Chain0 = Chain, Losses0 = Losses
    ;   sort(2, @>=, Senses, [sense(_, Top, _)|_]),
        findall([N, Cell], ( member(sense(N, Value, _), Senses), Cell is Top - Value ), Tuples),
        tuples_in([[Choice, Loss]], Tuples),
        Chain0 = [Choice|Chain], Losses0 = [Loss|Losses]
    ),
    Bound1 is Bound0 + Top,
    word_losses(Words, Chain, Losses, Bound1, Bound).

edge_losses(Gap, word(Choice, Senses, Edges, _), Losses0, Losses) :-
    foldl(edge_loss(Gap, Choice, Senses), Edges, Losses0, Losses).

edge_loss(Gap, Choice1, Senses1, edge(Word, Rows, Columns), Losses, [Loss|Losses]) :-
    Word = word(Choice2, Senses2, _, _),
    findall([A, B, Cell],
            ( member(sense(A, _, _), Senses1), member(sense(B, _, _), Senses2),
              cell_loss(Rows, Columns, A, B, Cell), Cell =< Gap
            ), Tuples),
    tuples_in([[Choice1, Choice2, Loss]], Tuples).

cell_loss(Rows, Columns, A, B, Loss) :-
    (   memberchk(row(sense(A, _, _), Share1, Links), Rows) -> true ; Share1 = 0, Links = [] ),
    (   memberchk(column(sense(B, _, _), Share2), Columns) -> true ; Share2 = 0 ),
    (   memberchk(Points-column(sense(B, _, _), _), Links) -> true ; Points = 0 ),
    Loss is Share1 + Share2 - Points.
