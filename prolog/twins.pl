:- module(pylex_twins, [merge_twins/4]).
:- autoload(library(apply), [maplist/2, maplist/4]).
:- autoload(library(lists), [same_length/2]).
:- autoload(library(pairs), [group_pairs_by_key/2]).
:- set_prolog_flag(optimise, true).

/** <module> Repeated words

Under the overlap score alone, twins (words with the same points and stems)
take the same sense. If they took senses A and B, then either A for both or B
for both would score more, or as much and come earlier.
*/

%!  merge_twins(+Problem0, -Chain0, -Problem, -Chain) is semidet.
%
%   Problem has one word for each set of twins in Problem0, and the factor
%   counted(Weight, 1, Counts, Stemsss): an overlap in which each word
%   stands for so many. Binding Chain, of Problem, binds Chain0. Fails unless
%   Problem0 has twins and just one factor, an overlap of all its words.

merge_twins(problem(Pointss0, [overlap(Weight, 1, Stemsss0)]), Chain0,
            problem(Pointss, [counted(Weight, 1, Counts, Stemsss)]), Chain) :-
    Weight > 0,
    keyed_words(Stemsss0, Pointss0, 1, Chain0, Pairs0),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Groups0),
    \+ same_length(Pairs, Groups0),
    sort(2, @<, Groups0, Groups),
    merged_words(Groups, Weight, Pointss, Counts, Stemsss, Chain).

keyed_words([], [], _, [], []).
keyed_words([Stemss|Stemsss], [Points|Pointss], I, [N|Chain], [(Stemss-Points)-(I-N)|Pairs]) :-
    Next is I + 1,
    keyed_words(Stemsss, Pointss, Next, Chain, Pairs).

merged_words([], _, [], [], [], []).
merged_words([(Stemss-Points0)-Twins|Groups], Weight,
             [Points|Pointss], [Count|Counts], [Stemss|Stemsss], [N|Chain]) :-
    maplist(choice(N), Twins),
    length(Twins, Count),
    (   Count =:= 1
    ->  Points = Points0
    ;   maplist(twins_points(Weight, Count), Points0, Stemss, Points)
    ),
    merged_words(Groups, Weight, Pointss, Counts, Stemsss, Chain).

choice(N, _-N).

% Every two of the twins share all their stems.
twins_points(Weight, Count, Cell, Stems, Points) :-
    (   Cell == forbidden
    ->  Points = forbidden
    ;   length(Stems, Length),
        Points is Count * Cell + Weight * Length * Count * (Count - 1) // 2
    ).
