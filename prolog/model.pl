:- module(pylex_model, [model/3]).
:- use_module(library(clpfd)).
:- use_module(network).
:- use_module(problem).
:- use_module(propagator).

/** <module> A problem as a CLP(FD) constraint
*/

%!  model(+Problem, ?Chain, ?Score) is semidet.
%
%   Constrains Chain to be a chain of Problem that scores Score. Does not
%   search: add constraints, then call labeling([max(Score)], Chain).

model(Problem, Chain, Score) :-
    must_be_problem(Problem),
    problem_network(Problem, all, network(Words, Choices, Floor, Unit)),
    Least is Floor div Unit,
    Residual = pylex_model:model(Problem, Choices, Points),
    network_score(Words, Unit, Choices, Units, [floor(Least), residual(Residual)]),
    problem_divisor(Problem, Divisor),
    (   Divisor =:= 1 -> Points = Units ; Points #= Divisor * Units ),
    Chain-Score = Choices-Points.
