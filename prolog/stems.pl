:- module(pylex_stems,
          [ stems_score/3,              % +Factor, +Choices, -Score
            explain/4,                  % +Factor, +Chain, -Pointss, -Links
            factor_parts/5,             % +Factor, -Rule, -First, -Weightss, -Stemsss
            next_weight/3,              % +Weights0, -Weight, -Weights
            factor_words/3,             % +Factor, -Rule, -Words
            stem_gain/5,                % +Rule, +Holders, +I, +Weight, -Gain
            shared_stems/2,             % +Words, -Groups
            overlap_pairs/2             % +Overlap, -Pairs
          ]).
:- autoload(library(apply), [foldl/4, maplist/3]).
:- autoload(library(lists), [append/3, intersection/3, member/2, nth1/3, sum_list/2]).
:- autoload(library(pairs), [group_pairs_by_key/2, pairs_keys_values/3]).
:- set_prolog_flag(optimise, true).

/** <module> The two scores over shared stems

overlap/3 is Demetriou's score (1993) and repeats/3 is that of Cowie,
Guthrie and Guthrie (1992). Both are sums over stems, and differ only in the
_rule_ that says what a stem earns from its _holders_: the senses that have
it, each written sense(Word, Number, Weight, Note). Note is a free variable
for the caller's use.
*/

%!  factor_parts(+Factor, -Rule, -First, -Weightss, -Stemsss) is det.
%
%   Takes a factor apart. In Weightss, a number in place of a list is the
%   weight of every sense in it. For counted/4, see twins.pl.

factor_parts(overlap(Weight, First, Stemsss), overlap, First, Weight, Stemsss).
factor_parts(counted(_, First, Counts, Stemsss), overlap, First, Counts, Stemsss).
factor_parts(repeats(First, Weightss, Stemsss), repeats, First, Weightss, Stemsss).

%!  next_weight(+Weights0, -Weight, -Weights) is det.
%
%   Takes the first item of a list of weights, or of a number that stands for one.

next_weight(Weights0, Weight, Weights) :-
    (   integer(Weights0) -> Weight = Weights0, Weights = Weights0 ; Weights0 = [Weight|Weights] ).

%!  factor_words(+Factor, -Rule, -Words) is det.
%
%   Words has a list for each word that Factor covers, with a pair
%   Holder-Stems for each sense.

factor_words(Factor, Rule, Words) :-
    factor_parts(Factor, Rule, First, Weightss, Stemsss),
    words(Stemsss, Weightss, First, Words).

words([], _, _, []).
words([Stemss|Stemsss], Weightss0, I, [Senses|Words]) :-
    next_weight(Weightss0, Weights, Weightss),
    senses(Stemss, Weights, I, 1, Senses),
    Next is I + 1,
    words(Stemsss, Weightss, Next, Words).

senses([], _, _, _, []).
senses([Stems|Stemss], Weights0, I, N, [sense(I, N, Weight, _)-Stems|Senses]) :-
    next_weight(Weights0, Weight, Weights),
    Next is N + 1,
    senses(Stemss, Weights, I, Next, Senses).

%!  stem_gain(+Rule, +Holders, +I, +Weight, -Gain) is det.
%
%   Gain is what a stem adds to the score when a sense of word I, with
%   Weight, joins those of Holders that belong to other words.

stem_gain(overlap, Holders, I, Weight, Gain) :-
    count_others(Holders, I, 0, Count),
    Gain is Weight * Count.
stem_gain(repeats, Holders, I, Weight, Gain) :-
    heaviest_other(Holders, I, Weight, 0, Gain).

count_others([], _, Count, Count).
count_others([sense(J, _, _, _)|Holders], I, Count0, Count) :-
    (   I == J -> Count1 = Count0 ; Count1 is Count0 + 1 ),
    count_others(Holders, I, Count1, Count).

% The weight of the heaviest, up to Limit.
heaviest_other([], _, _, Weight, Weight).
heaviest_other([sense(J, _, Own, _)|Holders], I, Limit, Weight0, Weight) :-
    (   I == J
    ->  heaviest_other(Holders, I, Limit, Weight0, Weight)
    ;   Own >= Limit
    ->  Weight = Limit
    ;   Weight1 is max(Weight0, Own),
        heaviest_other(Holders, I, Limit, Weight1, Weight)
    ).

%!  shared_stems(+Words, -Groups) is det.
%
%   Groups has the list of holders, in word order, of each stem that
%   occurs in more than one of Words.

shared_stems(Words, Groups) :-
    occurrences(Words, Pairs),
    shared_groups(Pairs, Groups).

shared_groups([], []).
shared_groups([Stem-Holder|Pairs0], Groups0) :-
    (   Pairs0 = [Next-_|_], Next == Stem
    ->  same_stem(Pairs0, Stem, Holder, Last, Holders, Pairs),
        Holder = sense(I, _, _, _), Last = sense(J, _, _, _),
        (   I == J -> Groups0 = Groups ; Groups0 = [[Holder|Holders]|Groups] ),
        shared_groups(Pairs, Groups)
    ;   shared_groups(Pairs0, Groups0)
    ).

same_stem(Pairs0, Stem, Last0, Last, Holders0, Pairs) :-
    (   Pairs0 = [Next-Holder|Pairs1], Next == Stem
    ->  Holders0 = [Holder|Holders],
        same_stem(Pairs1, Stem, Holder, Last, Holders, Pairs)
    ;   Last = Last0, Holders0 = [], Pairs = Pairs0
    ).

% Pairs has Stem-Holder for every stem of every sense, in order of stem.
occurrences(Words, Pairs) :-
    foldl(sense_occurrences, Words, Pairs0, []),
    keysort(Pairs0, Pairs).

sense_occurrences([], Pairs, Pairs).
sense_occurrences([Holder-Stems|Senses], Pairs0, Pairs) :-
    stem_occurrences(Stems, Holder, Pairs0, Pairs1),
    sense_occurrences(Senses, Pairs1, Pairs).

stem_occurrences([], _, Pairs, Pairs).
stem_occurrences([Stem|Stems], Holder, [Stem-Holder|Pairs0], Pairs) :-
    stem_occurrences(Stems, Holder, Pairs0, Pairs).

%!  stems_score(+Factor, +Choices, -Score) is det.
%
%   Score is what an overlap/3 or repeats/3 factor gives the chain whose
%   senses are the arguments of Choices.

stems_score(Factor, Choices, Score) :-
    chosen_senses(Factor, Choices, Rule, Senses),
    shared_stems([Senses], Groups),
    foldl(add_holders(Rule), Groups, 0, Score).

add_holders(Rule, [sense(I, _, Weight, _)|Holders], Score0, Score) :-
    (   Holders == []
    ->  Score = Score0
    ;   stem_gain(Rule, Holders, I, Weight, Gain),
        Score1 is Score0 + Gain,
        add_holders(Rule, Holders, Score1, Score)
    ).

chosen_senses(Factor, Choices, Rule, Senses) :-
    factor_parts(Factor, Rule, First, Weightss, Stemsss),
    chosen(Stemsss, Weightss, First, Choices, Senses).

chosen([], _, _, _, []).
chosen([Stemss|Stemsss], Weightss0, I, Choices, [sense(I, N, Weight, _)-Stems|Senses]) :-
    arg(I, Choices, N),
    nth1(N, Stemss, Stems),
    next_weight(Weightss0, Weights, Weightss),
    (   integer(Weights) -> Weight = Weights ; nth1(N, Weights, Weight) ),
    Next is I + 1,
    chosen(Stemsss, Weightss, Next, Choices, Senses).

% The points of one stem, as links between words. A repeated stem links its
% heaviest holder, which earns nothing, to each of the others.
link(overlap, Holders, I-J, Weight) :-
    append(_, [sense(I, _, Weight, _)|Later], Holders),
    member(sense(J, _, _, _), Later).
link(repeats, Holders, I-J, Weight) :-
    sort(3, @>=, Holders, [sense(Heaviest, _, _, _)|Others]),
    member(sense(Other, _, Weight, _), Others),
    I is min(Heaviest, Other),
    J is max(Heaviest, Other).

%!  explain(+Factor, +Chain, -Pointss, -Links) is det.
%
%   For each word that an overlap/3 or repeats/3 factor covers, Pointss
%   lists what each of its senses adds to the factor's score while the
%   other words keep their senses in Chain. Links is an ordered list of
%   link(I, J, Points, Stems), whose points add up to the factor's score.

explain(Factor, Chain, Pointss, Links) :-
    Choices =.. [chain|Chain],
    chosen_senses(Factor, Choices, Rule, Chosen),
    occurrences([Chosen], Occurrences),
    group_pairs_by_key(Occurrences, Groups),
    dict_pairs(Held, held, Groups),
    factor_words(Factor, Rule, Words),
    maplist(maplist(sense_gain(Rule, Held)), Words, Pointss),
    findall(Pair-(Stem-Points),
            ( member(Stem-Holders, Groups), Holders = [_, _|_],
              link(Rule, Holders, Pair, Points)
            ), Shares0),
    keysort(Shares0, Shares),
    group_pairs_by_key(Shares, Pairs),
    maplist(pair_link, Pairs, Links).

sense_gain(Rule, Held, sense(I, _, Weight, _)-Stems, Gain) :-
    gain(Stems, Held, Rule, I, Weight, 0, Gain).

gain([], _, _, _, _, Sum, Sum).
gain([Stem|Stems], Held, Rule, I, Weight, Sum0, Sum) :-
    (   get_dict(Stem, Held, Holders)
    ->  stem_gain(Rule, Holders, I, Weight, Gain),
        Sum1 is Sum0 + Gain
    ;   Sum1 = Sum0
    ),
    gain(Stems, Held, Rule, I, Weight, Sum1, Sum).

pair_link((I-J)-Shares, link(I, J, Points, Stems)) :-
    pairs_keys_values(Shares, Stems, Pointss),
    sum_list(Pointss, Points).

%!  overlap_pairs(+Overlap, -Pairs) is det.
%
%   Pairs are the pair/3 factors, one for every two words, that give each
%   chain the same score as the overlap/3 factor.

overlap_pairs(overlap(Weight, First, Stemsss), Pairs) :-
    findall(pair(I, J, Rows),
            ( nth1(M, Stemsss, Stemss1), nth1(N, Stemsss, Stemss2), M < N,
              I is First + M - 1, J is First + N - 1,
              maplist(overlap_row(Weight, Stemss2), Stemss1, Rows)
            ), Pairs).

overlap_row(Weight, Stemss, Stems, Row) :- maplist(overlap_cell(Weight, Stems), Stemss, Row).

overlap_cell(Weight, Stems1, Stems2, Points) :-
    intersection(Stems1, Stems2, Shared),
    length(Shared, Count),
    Points is Weight * Count.
