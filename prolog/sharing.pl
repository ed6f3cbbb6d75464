:- module(pylex_sharing, [add_sharing/6]).
:- autoload(library(apply), [foldl/4, maplist/2, maplist/3, maplist/4]).
:- autoload(library(lists), [member/2, same_length/2]).
:- autoload(library(pairs), [group_pairs_by_key/2]).
:- use_module(accessors).
:- use_module(bound, [add_edge/4]).
:- use_module(stems).
:- set_prolog_flag(optimise, true).

/** <module> Shared stems as the edges of a network

Each stem that several words may hold gets a bit. A holder's note is
set(Bits, Weight, Sense): those of its stems, its weight (in an overlap, how many
twins its word stands for) and its sense in the network. Two senses are linked
by the bits that they have in common.
*/

goal_expansion(Goal, Body) :- inlined(Goal, Body).

%!  add_sharing(+Factor, +Covers, +Index, +Scale, -Extra0, ?Extra) is det.
%
%   Adds an overlap/3, counted/4 or repeats/3 Factor to a network, with its
%   points, all positive, multiplied by Scale. For each word, Index has it
%   as an argument and the dict Covers says how many factors cover it.
%   If Covers is `all`, no sense is dropped. Extra0-Extra are new words.

add_sharing(overlap(Weight, First, Stemsss), Covers, Index, Scale, Extra0, Extra) :-
    add_sharing(counted(Weight, First, 1, Stemsss), Covers, Index, Scale, Extra0, Extra).
add_sharing(counted(Weight, First, Counts, Stemsss), Covers, Index, Scale, Extra, Extra) :-
    words_groups(counted(Weight, First, Counts, Stemsss), Index, 1, Words, Groups0),
    Points is Weight * Scale,
    uncertain_stems(Groups0, Index, Points, Groups),
    foldl(set_bits, Groups, 1, _),
    maplist(entry(Covers, Index), Words, Entries),
    link_entries(Entries, -1, Points).
add_sharing(repeats(First, Weightss, Stemsss), Covers, Index, Scale, Extra0, Extra) :-
    words_groups(repeats(First, Weightss, Stemsss), Index, Scale, Words, Groups),
    foldl(set_bits, Groups, 1, _),
    maplist(entry(Covers, Index), Words, Entries),
    add_levels(Groups, Index, 1, 0, Mask, Extra0, Extra),
    link_entries(Entries, Mask, lesser).

words_groups(Factor, Index, Scale, Words, Groups) :-
    factor_words(Factor, _, Words0),
    maplist(allowed_word(Index, Scale), Words0, Words),
    shared_stems(Words, Groups).

allowed_word(Index, Scale, Holders0, Holders) :-
    Holders0 = [sense(I, _, _, _)-_|_],
    arg(I, Index, Word), word_senses(Word, Senses),
    allowed(Senses, Holders0, Scale, Holders).

allowed([], _, _, []).
allowed([Sense|Senses], [Holder|Holders0], Scale, Holders1) :-
    sense_number(Sense, N),
    (   Holder = sense(_, N, Weight, Note)-_
    ->  Scaled is Weight * Scale,
        Note = set(0, Scaled, Sense),
        Holders1 = [Holder|Holders],
        allowed(Senses, Holders0, Scale, Holders)
    ;   allowed([Sense|Senses], Holders0, Scale, Holders1)
    ).

% A stem that all of a word's senses hold, such as its headword, needs no
% links to that word: each other holder is sure of the points.
uncertain_stems([], _, _, []).
uncertain_stems([Holders0|Groups0], Index, Points, Groups1) :-
    uncertain_holders(Holders0, Index, Points, Holders, 0, Sure),
    (   Sure > 0 -> Each is Sure * Points, credit(Holders, Each) ; true ),
    (   Holders = [sense(I, _, _, _)|Others], skip_word(Others, I, _, _, [_|_])
    ->  Groups1 = [Holders|Groups]
    ;   Groups1 = Groups
    ),
    uncertain_stems(Groups0, Index, Points, Groups).

uncertain_holders([], _, _, [], Sure, Sure).
uncertain_holders([Holder|Holders0], Index, Points, Kept0, Sure0, Sure) :-
    Holder = sense(I, _, Count, _),
    arg(I, Index, Word), word_senses(Word, [_|Senses]),
    (   all_hold(Senses, I, Holders0, Holders)
    ->  (   Sure0 > 0 -> Each is Sure0 * Count * Points, credit_word(Word, Each) ; true ),
        Sure1 is Sure0 + Count,
        uncertain_holders(Holders, Index, Points, Kept0, Sure1, Sure)
    ;   Kept0 = [Holder|Kept1],
        skip_word(Holders0, I, Kept1, Kept, Holders),
        uncertain_holders(Holders, Index, Points, Kept, Sure0, Sure)
    ).

credit_word(Word, Points) :- word_senses(Word, Senses), maplist(credit_sense(Points), Senses).

credit_sense(Points, Sense) :- add_value(Sense, Points).

all_hold([], _, Holders, Holders).
all_hold([_|Senses], I, [sense(I, _, _, _)|Holders0], Holders) :-
    all_hold(Senses, I, Holders0, Holders).

skip_word(Holders0, I, Skipped0, Skipped, Holders) :-
    (   Holders0 = [Holder|Holders1], Holder = sense(I, _, _, _)
    ->  Skipped0 = [Holder|Skipped1],
        skip_word(Holders1, I, Skipped1, Skipped, Holders)
    ;   Skipped0 = Skipped, Holders = Holders0
    ).

credit([], _).
credit([sense(_, _, Count, set(_, _, Sense))|Holders], Points) :-
    add_value(Sense, Count * Points),
    credit(Holders, Points).

set_bits(Holders, Bit, Next) :- set_bit(Holders, Bit), Next is Bit << 1.

set_bit([], _).
set_bit([sense(_, _, _, Set)|Holders], Bit) :-
    Set = set(Bits0, _, _),
    Bits is Bits0 \/ Bit,
    setarg(1, Set, Bits),
    set_bit(Holders, Bit).

% An entry(Word, Union, Sets) has the sets that are not empty. Dominated
% senses are dropped first, unless another factor might tell them apart.
entry(Covers, Index, Holders, entry(Word, Union, Sets)) :-
    Holders = [sense(I, _, _, _)-_|_],
    arg(I, Index, Word),
    maplist(valued_set, Holders, Pairs0),
    (   ( Covers == all ; get_dict(I, Covers, Count), Count > 1 )
    ->  Pairs = Pairs0
    ;   sort(1, @>=, Pairs0, Ranked),
        undominated(Ranked, [], Pairs, Senses0),
        sort(1, @<, Senses0, Senses),
        set_word_senses(Word, Senses)
    ),
    filled_sets(Pairs, Sets, 0, Union).

valued_set(sense(_, _, _, Set)-_, Value-Set) :- Set = set(_, _, Sense), sense_value(Sense, Value).

% A sense is dominated by one that has its stems, at no less weight, and has
% a higher value or wins the tie. The sets come ranked in that order.
undominated([], Pairs, Pairs, []).
undominated([Pair|Ranked], Pairs0, Pairs, Senses0) :-
    Pair = _-set(Bits, Weight, Sense),
    (   dominated(Pairs0, Bits, Weight)
    ->  remove_sense(Sense),
        undominated(Ranked, Pairs0, Pairs, Senses0)
    ;   Senses0 = [Sense|Senses],
        undominated(Ranked, [Pair|Pairs0], Pairs, Senses)
    ).

dominated([_-set(Bits0, Weight0, _)|Pairs], Bits, Weight) :-
    (   Bits /\ Bits0 =:= Bits, ( Weight0 >= Weight ; Bits == 0 )
    ->  true
    ;   dominated(Pairs, Bits, Weight)
    ).

filled_sets([], [], Union, Union).
filled_sets([_-Set|Pairs], Sets0, Union0, Union) :-
    Set = set(Bits, _, _),
    (   Bits == 0 -> Sets0 = Sets ; Sets0 = [Set|Sets] ),
    Union1 is Union0 \/ Bits,
    filled_sets(Pairs, Sets, Union1, Union).

% For each stem of Mask that they share, two senses earn Rate times the product
% of their weights or, if Rate is `lesser`, the lesser weight.
link_entries([], _, _).
link_entries([entry(Word, Union, Sets)|Entries], Mask, Rate) :-
    Stems is Union /\ Mask,
    (   Stems == 0 -> true ; link_entry(Entries, entry(Word, Stems, Sets), Rate) ),
    link_entries(Entries, Mask, Rate).

link_entry([], _, _).
link_entry([entry(Word2, Union2, Sets2)|Entries], Entry, Rate) :-
    Entry = entry(Word1, Union1, Sets1),
    Common is Union1 /\ Union2,
    (   Common == 0
    ->  true
    ;   set_columns(Sets2, Common, Sets, Columns),
        set_rows(Sets1, Common, Sets, Rate, Rows),
        add_edge(Word1, Word2, Rows, Columns)
    ),
    link_entry(Entries, Entry, Rate).

set_columns([], _, [], []).
set_columns([set(Bits0, Weight, Sense)|Sets0], Common, Sets1, Columns0) :-
    Bits is Bits0 /\ Common,
    (   Bits == 0
    ->  set_columns(Sets0, Common, Sets1, Columns0)
    ;   Column = column(Sense, 0),
        Sets1 = [set(Bits, Weight, Column)|Sets], Columns0 = [Column|Columns],
        set_columns(Sets0, Common, Sets, Columns)
    ).

set_rows([], _, _, _, []).
set_rows([set(Bits0, Weight, Sense)|Sets], Common, Columns, Rate, Rows0) :-
    Bits is Bits0 /\ Common,
    (   Bits == 0
    ->  Rows0 = Rows
    ;   set_links(Columns, Bits, Weight, Rate, Links),
        Rows0 = [row(Sense, 0, Links)|Rows]
    ),
    set_rows(Sets, Common, Columns, Rate, Rows).

set_links([], _, _, _, []).
set_links([set(Bits2, Weight2, Column)|Sets], Bits1, Weight1, Rate, Links0) :-
    Count is popcount(Bits1 /\ Bits2),
    (   Count == 0
    ->  Links0 = Links
    ;   Links0 = [Points-Column|Links],
        (   Rate == lesser
        ->  Points is Count * min(Weight1, Weight2)
        ;   Points is Count * Rate * Weight1 * Weight2
        )
    ),
    set_links(Sets, Bits1, Weight1, Rate, Links).

% A repeated stem that only two words can hold is a matter for that pair, and
% its bit goes into Mask. Any other becomes an extra word, whose senses are
% levels: it pays its level, and each holder earns its weight up to that
% level. At the best level, this comes to the weights less the largest.
add_levels([], _, _, Mask, Mask, Extra, Extra).
add_levels([Holders|Groups], Index, Bit, Mask0, Mask, Extra0, Extra) :-
    live_holders(Holders, Pairs),
    group_pairs_by_key(Pairs, Words),
    (   Words = [_, _, _|_]
    ->  Mask1 = Mask0, Extra0 = [Word|Extra1],
        level_word(Words, Index, Word)
    ;   Mask1 is Mask0 \/ Bit, Extra0 = Extra1
    ),
    Next is Bit << 1,
    add_levels(Groups, Index, Next, Mask1, Mask, Extra1, Extra).

live_holders([], []).
live_holders([sense(I, _, _, set(_, Weight, Sense))|Holders], Pairs0) :-
    (   live_sense(Sense) -> Pairs0 = [I-set(1, Weight, Sense)|Pairs] ; Pairs0 = Pairs ),
    live_holders(Holders, Pairs).

% Any level from the second largest weight held to the largest is a best one. So
% the levels start at the weight that is sure to be held, and go up through
% those that two words can reach.
level_word(Words, Index, Word) :-
    foldl(sure_weight(Index), Words, 0, Sure),
    findall(Weight-I, ( member(I-Sets, Words), member(set(_, Weight, _), Sets) ), Pairs0),
    sort(0, @>, Pairs0, [_-Heaviest|Pairs]),
    once(( member(Second-Other, Pairs), Other \== Heaviest )),
    findall(Weight, ( member(Weight-_, Pairs), Sure < Weight, Weight =< Second ), Weights0),
    sort([Sure|Weights0], Weights),
    maplist(level, Weights, Levels0, Senses),
    (   Sure =:= 0 -> Levels0 = [_|Levels] ; Levels = Levels0 ),
    new_word(_, Senses, Word),
    maplist(link_levels(Index, entry(Word, 1, Levels)), Words).

sure_weight(Index, I-Sets, Sure0, Sure) :-
    arg(I, Index, Word), word_senses(Word, Senses),
    (   same_length(Sets, Senses)
    ->  sort(2, @<, Sets, [set(_, Least, _)|_]),
        Sure is max(Sure0, Least)
    ;   Sure = Sure0
    ).

level(Weight, set(1, Weight, Sense), Sense) :-
    Value is -Weight,
    new_sense(Weight, Value, Sense).

link_levels(Index, Entry, I-Sets) :-
    arg(I, Index, Word),
    link_entry([Entry], entry(Word, 1, Sets), lesser).
