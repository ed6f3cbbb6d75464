:- module(pylex_twins, [merge_twins/4]).
:- autoload(library(apply), [foldl/6, maplist/2]).
:- autoload(library(lists), [same_length/2]).
:- autoload(library(pairs), [group_pairs_by_key/2]).
:- use_module(stems, [factor_parts/5, next_weight/3]).
:- set_prolog_flag(optimise, true).

/** <module> Repeated words

Under one score over stems, twins (words with the same points, weights and
stems) take the same sense. If they took senses A and B, then either A for
both or B for both would score more, or as much and come earlier.
*/

%!  merge_twins(+Problem0, -Chain0, -Problem, -Chain) is semidet.
%
%   Problem has one word for each set of twins in Problem0. An overlap
%   becomes counted(Weight, 1, Counts, Stemsss), in which each word stands
%   for so many. Binding Chain, of Problem, binds Chain0. Fails unless
%   Problem0 has twins and just one factor, which rewards all its words' stems.

merge_twins(problem(Pointss0, [Factor0]), Chain0, problem(Pointss, [Factor]), Chain) :-
    factor_parts(Factor0, Rule, 1, Weightss0, Stemsss0),
    (   Rule == overlap
    ->  Weightss0 > 0, Factor = counted(Weightss0, 1, Counts, Stemsss)
    ;   Factor = repeats(1, Weightss, Stemsss)
    ),
    keyed_words(Stemsss0, Weightss0, Pointss0, 1, Chain0, Pairs0),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Groups0),
    \+ same_length(Pairs, Groups0),
    sort(2, @<, Groups0, Groups),
    merged_words(Groups, Rule, Pointss, Counts, Weightss, Stemsss, Chain).

keyed_words([], _, [], _, [], []).
keyed_words([Stemss|Stemsss], Weightss0, [Points|Pointss], I, [N|Chain],
            [word(Stemss, Weights, Points)-(I-N)|Pairs]) :-
    next_weight(Weightss0, Weights, Weightss),
    Next is I + 1,
    keyed_words(Stemsss, Weightss, Pointss, Next, Chain, Pairs).

merged_words([], _, [], [], [], [], []).
merged_words([word(Stemss, Weights, Points0)-Twins|Groups], Rule, [Points|Pointss],
             [Count|Counts], [Weights|Weightss], [Stemss|Stemsss], [N|Chain]) :-
    maplist(choice(N), Twins),
    length(Twins, Count),
    (   Count =:= 1
    ->  Points = Points0
    ;   foldl(twins_points(Rule, Count), Points0, Stemss, Points, Weights, _)
    ),
    merged_words(Groups, Rule, Pointss, Counts, Weightss, Stemsss, Chain).

choice(N, _-N).

% The twins share all their stems: each two of them, or each but the first.
twins_points(Rule, Count, Cell, Stems, Points, Weights0, Weights) :-
    next_weight(Weights0, Weight, Weights),
    (   Rule == overlap -> Times is Count * (Count - 1) // 2 ; Times is Count - 1 ),
    length(Stems, Length),
    (   integer(Cell) -> Points is Count * Cell + Times * Weight * Length ; Points = Cell ).
