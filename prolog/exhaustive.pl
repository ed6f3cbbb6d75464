:- module(pylex_exhaustive, [exhaustive_solutions/4]).
:- autoload(library(apply), [foldl/4, maplist/3]).
:- autoload(library(lists), [member/2]).
:- autoload(library(solution_sequences), [limit/2]).
:- use_module(problem).

/** <module> The conventional search that the 1993 paper compares with

It generates every chain and scores each from scratch. It shares nothing
with the other solvers but the definition of the score, so it can check them.
*/

%!  exhaustive_solutions(+Problem, +Count, +Budget, -Solutions) is det.
%
%   Solutions are the Count best, in order.
%
%   @error pylex(too_many_chains(Chains, Budget))

exhaustive_solutions(Problem, Count, Budget, Solutions) :-
    Problem = problem(Pointss, _),
    maplist(allowed_senses, Pointss, Sensess),
    foldl(times_length, Sensess, 1, Chains),
    (   Chains > Budget
    ->  throw(error(pylex(too_many_chains(Chains, Budget)), _))
    ;   findall(solution(Chain, Score, optimal),
                ( Chains > 0, maplist(member, Chain, Sensess), chain_score(Problem, Chain, Score) ),
                All),
        sort(2, @>=, All, Ranked),
        findall(Solution, limit(Count, member(Solution, Ranked)), Solutions)
    ).

times_length(List, Product0, Product) :-
    length(List, Length),
    Product is Product0 * Length.
