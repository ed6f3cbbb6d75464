:- module(pylex_exhaustive, [exhaustive_solutions/4]).
:- autoload(library(apply), [foldl/4, maplist/3]).
:- autoload(library(lists), [append/3, member/2, nth1/3]).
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
    ;   Kept = kept([]),
        forall(( Chains > 0, maplist(member, Chain, Sensess),
                 chain_points(Problem, Chain, Score)
               ),
               keep(solution(Chain, Score, optimal), Count, Kept)),
        Kept = kept(Solutions)
    ).

% Chains arrive in order, so a newcomer goes after those that it ties with.
keep(Solution, Count, Kept) :-
    Kept = kept(Solutions0),
    Solution = solution(_, Score, _),
    (   nth1(Count, Solutions0, solution(_, Lowest, _)), Lowest >= Score
    ->  true
    ;   append(Solutions0, [Solution], Solutions1),
        sort(2, @>=, Solutions1, Ranked),
        findall(Best, limit(Count, member(Best, Ranked)), Solutions),
        nb_setarg(1, Kept, Solutions)
    ).

times_length(List, Product0, Product) :-
    length(List, Length),
    Product is Product0 * Length.
