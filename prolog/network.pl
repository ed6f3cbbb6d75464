:- module(pylex_network, [problem_network/2]).
:- autoload(library(apply), [foldl/4, maplist/3]).
:- autoload(library(lists), [append/3, member/2]).
:- autoload(library(pairs), [group_pairs_by_key/2]).
:- use_module(problem).
:- use_module(stems).
:- set_prolog_flag(optimise, true).

/** <module> A problem as a sparse network of links

Few pairs of senses earn anything, so a network keeps only those that do:

  - word(Choice, Senses, Edges, Part)
    Senses are those still in the running, in order. Edges lead to later
    words. Choice is bound to the number of the sense that wins.
  - sense(Number, Value, Gone)
    Value is the sense's own points plus its shares in all edges. Gone is
    bound when the sense is removed.
  - edge(Word, Rows, Columns)
    A table, with a row(Sense, Share, Links) for each linked sense of the
    earlier word and a column(Sense, Share) for those of Word.
  - Points-Column
    A link: a cell of the table that is above zero. No cell is below.

Values, shares and the lists of a word change in place, and change back on
backtracking. All points are scaled up, so that they can be halved.
*/

scaled(Points, Scaled) :- Scaled is Points << 10.

goal_expansion(scaled(Points, Scaled), Scaled is Points << 10).

%!  problem_network(+Problem, -Network) is semidet.
%
%   Network is network(Words, Chain, Floor, Unit). Chain has the choices of
%   Problem's words, which come first in Words. The first best chain is the
%   same in both. Chains that take no forbidden pair, and only they, reach
%   Floor in the network, where scores differ by multiples of Unit. Fails
%   if a word has no allowed sense.

problem_network(Problem, network(Words, Chain, Floor, Unit)) :-
    Problem = problem(Pointss, Factors),
    words(Pointss, Words0, Chain, 0, Floor0),
    Index =.. [words|Words0],
    add_factors(Factors, Problem, Index, Extra, Floor0, Floor),
    append(Words0, Extra, Words),
    problem_unit(Problem, Unit).

words([], [], [], Floor, Floor).
words([Points|Pointss], [word(Choice, Senses, [], _)|Words], [Choice|Chain], Floor0, Floor) :-
    senses(Points, 1, Senses),
    Senses = [sense(_, First, _)|Others],
    lowest(Others, First, Lowest),
    Floor1 is Floor0 + Lowest,
    words(Pointss, Words, Chain, Floor1, Floor).

senses([], _, []).
senses([Cell|Cells], N, Senses0) :-
    (   Cell == forbidden
    ->  Senses0 = Senses
    ;   scaled(Cell, Value),
        Senses0 = [sense(N, Value, _)|Senses]
    ),
    Next is N + 1,
    senses(Cells, Next, Senses).

lowest([], Low, Low).
lowest([sense(_, Value, _)|Senses], Low0, Low) :-
    Low1 is min(Low0, Value),
    lowest(Senses, Low1, Low).

problem_unit(problem(Pointss, Factors), Unit) :-
    rows_divisor(Pointss, 0, Divisor0),
    factors_divisor(Factors, Divisor0, Divisor),
    scaled(max(1, Divisor), Unit).

factors_divisor([], Divisor, Divisor).
factors_divisor([Factor|Factors], Divisor0, Divisor) :-
    factor_numbers(Factor, Rows),
    rows_divisor(Rows, Divisor0, Divisor1),
    factors_divisor(Factors, Divisor1, Divisor).

factor_numbers(pair(_, _, Rows), Rows).
factor_numbers(overlap(Weight, _, _), [[Weight]]).
factor_numbers(repeats(_, Weightss, _), Weightss).

rows_divisor(Rows0, Divisor0, Divisor) :-
    (   Divisor0 \== 1, Rows0 = [Row|Rows]
    ->  row_divisor(Row, Divisor0, Divisor1),
        rows_divisor(Rows, Divisor1, Divisor)
    ;   Divisor = Divisor0
    ).

row_divisor([], Divisor, Divisor).
row_divisor([Cell|Cells], Divisor0, Divisor) :-
    (   ( Cell == 0 ; Cell == forbidden )
    ->  row_divisor(Cells, Divisor0, Divisor)
    ;   Divisor1 is gcd(Divisor0, Cell),
        row_divisor(Cells, Divisor1, Divisor)
    ).

add_factors([], _, _, [], Floor, Floor).
add_factors([Factor|Factors0], Problem, Index, Extra0, Floor0, Floor) :-
    (   Factor = pair(I, J, Table)
    ->  arg(I, Index, Word1), arg(J, Index, Word2),
        add_table(Table, Problem, Word1, Word2, Lift),
        Floor1 is Floor0 + Lift,
        add_factors(Factors0, Problem, Index, Extra0, Floor1, Floor)
    ;   Factor = overlap(Weight, _, _), Weight =< 0
    ->  overlap_pairs(Factor, Pairs),
        append(Pairs, Factors0, Factors),
        add_factors(Factors, Problem, Index, Extra0, Floor0, Floor)
    ;   add_stems(Factor, Problem, Index, Extra0, Extra),
        add_factors(Factors0, Problem, Index, Extra, Floor0, Floor)
    ).

add_edge(Word1, Word2, Rows, Columns) :-
    (   Rows == []
    ->  true
    ;   Word1 = word(_, _, Edges, _),
        setarg(3, Word1, [edge(Word2, Rows, Columns)|Edges])
    ).

                 /*******************************
                 *            TABLES            *
                 *******************************/

% Raising every cell alike changes no choice. A table is raised until its
% lowest cell is zero or, if it forbids a pair, by so much more (Lift) that
% nothing can make up for leaving that pair at zero.
add_table(Table, Problem, Word1, Word2, Lift) :-
    table_lowest(Table, 0, Lowest, Forbids),
    (   Forbids == true -> problem_span(Problem, Span) ; Span = 0 ),
    Raise is Span - Lowest,
    scaled(Span, Lift),
    Word1 = word(_, Senses1, _, _), Word2 = word(_, Senses2, _, _),
    columns(Senses2, Columns),
    table_rows(Senses1, 1, Table, Raise, Columns, Rows),
    add_edge(Word1, Word2, Rows, Columns).

table_lowest([], Low, Low, _).
table_lowest([Cells|Table], Low0, Low, Forbids) :-
    cells_lowest(Cells, Low0, Low1, Forbids),
    table_lowest(Table, Low1, Low, Forbids).

cells_lowest([], Low, Low, _).
cells_lowest([Cell|Cells], Low0, Low, Forbids) :-
    (   Cell == 0
    ->  cells_lowest(Cells, Low0, Low, Forbids)
    ;   Cell == forbidden
    ->  Forbids = true,
        cells_lowest(Cells, Low0, Low, Forbids)
    ;   Low1 is min(Low0, Cell),
        cells_lowest(Cells, Low1, Low, Forbids)
    ).

columns([], []).
columns([Sense|Senses], [column(Sense, 0)|Columns]) :- columns(Senses, Columns).

table_rows([], _, _, _, _, []).
table_rows([Sense|Senses], N, [Cells|Table], Raise, Columns, Rows0) :-
    Next is N + 1,
    (   Sense = sense(N, _, _)
    ->  table_links(Columns, 1, Cells, Raise, Links),
        (   Links == [] -> Rows0 = Rows ; Rows0 = [row(Sense, 0, Links)|Rows] ),
        table_rows(Senses, Next, Table, Raise, Columns, Rows)
    ;   table_rows([Sense|Senses], Next, Table, Raise, Columns, Rows0)
    ).

table_links([], _, _, _, []).
table_links([Column|Columns], N, [Cell|Cells], Raise, Links0) :-
    Next is N + 1,
    (   Column = column(sense(N, _, _), _)
    ->  (   Cell \== forbidden, scaled(Cell + Raise, Points), Points > 0
        ->  Links0 = [Points-Column|Links]
        ;   Links0 = Links
        ),
        table_links(Columns, Next, Cells, Raise, Links)
    ;   table_links([Column|Columns], Next, Cells, Raise, Links0)
    ).

                 /*******************************
                 *             STEMS            *
                 *******************************/

% Each holder's note is bits(Set): its shared stems, one bit for each.
add_stems(Factor, problem(_, Factors), Index, Extra0, Extra) :-
    factor_words(Factor, Rule, Words0),
    allowed_holders(Words0, Index, Words),
    shared_stems(Words, Groups),
    set_bits(Groups, 1),
    entries(Words, Factor, Factors, Index, Entries),
    (   Rule == overlap
    ->  Extra0 = Extra,
        link_entries(Entries, -1)
    ;   add_levels(Groups, Index, 1, 0, Private, Extra0, Extra),
        link_entries(Entries, Private)
    ).

allowed_holders([], _, []).
allowed_holders([Holders0|Words0], Index, [Holders|Words]) :-
    Holders0 = [sense(I, _, _, _)-_|_],
    arg(I, Index, word(_, Senses, _, _)),
    senses_holders(Senses, Holders0, Holders),
    allowed_holders(Words0, Index, Words).

senses_holders([], _, []).
senses_holders([Sense|Senses], [Holder|Holders0], Holders1) :-
    Sense = sense(N, _, _),
    (   Holder = sense(_, N, _, Note)-_
    ->  Note = bits(0, Sense),
        Holders1 = [Holder|Holders],
        senses_holders(Senses, Holders0, Holders)
    ;   senses_holders([Sense|Senses], Holders0, Holders1)
    ).

set_bits([], _).
set_bits([Holders|Groups], Bit) :-
    set_bit(Holders, Bit),
    Next is Bit << 1,
    set_bits(Groups, Next).

set_bit([], _).
set_bit([sense(_, _, _, Note)|Holders], Bit) :-
    Note = bits(Set0, _),
    Set is Set0 \/ Bit,
    setarg(1, Note, Set),
    set_bit(Holders, Bit).

% An entry(Word, Union, Sets) has a set(Bits, Weight, Sense) for each sense
% that shares a stem. Dominated senses are dropped first, unless another
% factor might tell them apart.
entries([], _, _, _, []).
entries([Holders|Words], Factor, Factors, Index, [entry(Word, Union, Sets)|Entries]) :-
    Holders = [sense(I, _, _, _)-_|_],
    arg(I, Index, Word),
    (   member(Other, Factors), \+ same_term(Other, Factor), covers(Other, I)
    ->  maplist(holder_set, Holders, Sets0)
    ;   Factors = [_, _|_], aggregate_all(count, (member(F, Factors), covers(F, I)), C), C > 1
    ->  maplist(holder_set, Holders, Sets0)
    ;   undominated(Holders, [], Sets0, Senses),
        setarg(2, Word, Senses)
    ),
    sharing(Sets0, Sets, 0, Union),
    entries(Words, Factor, Factors, Index, Entries).

covers(pair(I, J, _), K) :- ( K == I -> true ; K == J ).
covers(overlap(_, First, Stemsss), K) :- length(Stemsss, N), K >= First, K < First + N.
covers(repeats(First, _, Stemsss), K) :- covers(overlap(_, First, Stemsss), K).

holder_set(sense(_, _, Weight, bits(Bits, Sense))-_, set(Bits, Weight, Sense)).

undominated([], _, [], []).
undominated([Holder|Holders], Earlier, Sets0, Senses0) :-
    holder_set(Holder, Set),
    Set = set(Bits, Weight, Sense), Sense = sense(_, Value, Gone),
    (   dominated(Earlier, Bits, Weight, Value)
    ->  Gone = gone,
        undominated(Holders, Earlier, Sets0, Senses0)
    ;   Sets0 = [Set|Sets], Senses0 = [Sense|Senses],
        undominated(Holders, [Set|Earlier], Sets, Senses)
    ).

dominated([set(Bits0, Weight0, sense(_, Value0, _))|Sets], Bits, Weight, Value) :-
    (   Bits /\ Bits0 =:= Bits, Value0 >= Value, ( Weight0 >= Weight -> true ; Bits == 0 )
    ->  true
    ;   dominated(Sets, Bits, Weight, Value)
    ).

sharing([], [], Union, Union).
sharing([Set|Sets0], Sets1, Union0, Union) :-
    Set = set(Bits, _, _),
    (   Bits == 0
    ->  sharing(Sets0, Sets1, Union0, Union)
    ;   Sets1 = [Set|Sets],
        Union1 is Union0 \/ Bits,
        sharing(Sets0, Sets, Union1, Union)
    ).

% Two senses earn the lesser of their weights for each stem in Mask that they share.
link_entries([], _).
link_entries([entry(Word, Union, Sets)|Entries], Mask) :-
    Stems is Union /\ Mask,
    link_entry(Entries, Word, Stems, Sets),
    link_entries(Entries, Mask).

link_entry([], _, _, _).
link_entry([entry(Word2, Union, Sets2)|Entries], Word1, Stems, Sets1) :-
    Common is Stems /\ Union,
    (   Common == 0
    ->  true
    ;   set_columns(Sets2, Common, Sets, Columns),
        set_rows(Sets1, Common, Sets, Rows),
        add_edge(Word1, Word2, Rows, Columns)
    ),
    link_entry(Entries, Word1, Stems, Sets1).

set_columns([], _, [], []).
set_columns([set(Bits0, Weight, Sense)|Sets0], Common, Sets1, Columns0) :-
    Bits is Bits0 /\ Common,
    (   Bits == 0
    ->  set_columns(Sets0, Common, Sets1, Columns0)
    ;   Column = column(Sense, 0),
        Sets1 = [set(Bits, Weight, Column)|Sets], Columns0 = [Column|Columns],
        set_columns(Sets0, Common, Sets, Columns)
    ).

set_rows([], _, _, []).
set_rows([set(Bits, Weight, Sense)|Sets], Common, Columns, Rows0) :-
    (   Bits /\ Common =:= 0
    ->  set_rows(Sets, Common, Columns, Rows0)
    ;   set_links(Columns, Bits, Weight, Links),
        Rows0 = [row(Sense, 0, Links)|Rows],
        set_rows(Sets, Common, Columns, Rows)
    ).

set_links([], _, _, []).
set_links([set(Bits2, Weight2, Column)|Sets], Bits1, Weight1, Links0) :-
    Count is popcount(Bits1 /\ Bits2),
    (   Count == 0
    ->  set_links(Sets, Bits1, Weight1, Links0)
    ;   scaled(Count * min(Weight1, Weight2), Points),
        Links0 = [Points-Column|Links],
        set_links(Sets, Bits1, Weight1, Links)
    ).

% A repeated stem that only two words can hold is a matter for that pair,
% and its bit goes into Private. Any other becomes an extra word, whose
% senses are levels: it pays its level, and each holder earns its weight up
% to that level. At the best level this is the weights less the largest.
add_levels([], _, _, Private, Private, Extra, Extra).
add_levels([Holders|Groups], Index, Bit, Private0, Private, Extra0, Extra) :-
    live_holders(Holders, Pairs),
    group_pairs_by_key(Pairs, Words),
    (   Words = [_, _, _|_]
    ->  Private1 = Private0,
        Extra0 = [Word|Extra1],
        level_word(Words, Index, Word)
    ;   Private1 is Private0 \/ Bit,
        Extra0 = Extra1
    ),
    Next is Bit << 1,
    add_levels(Groups, Index, Next, Private1, Private, Extra1, Extra).

live_holders([], []).
live_holders([sense(I, _, Weight, bits(_, Sense))|Holders], Pairs0) :-
    (   Sense = sense(_, _, Gone), var(Gone)
    ->  Pairs0 = [I-set(1, Weight, Sense)|Pairs]
    ;   Pairs0 = Pairs
    ),
    live_holders(Holders, Pairs).

level_word(Words, Index, Word) :-
    findall(Weight, ( member(_-Sets, Words), member(set(_, Weight, _), Sets) ), Weights0),
    sort(Weights0, Weights),
    maplist(level, Weights, Levels, Senses),
    Word = word(_, [sense(0, 0, _)|Senses], [], _),
    maplist(link_levels(Index, Word, Levels), Words).

level(Weight, set(1, Weight, Sense), Sense) :-
    scaled(-Weight, Value),
    Sense = sense(Weight, Value, _).

link_levels(Index, Word2, Levels, I-Sets) :-
    arg(I, Index, Word1),
    link_entry([entry(Word2, 1, Levels)], Word1, 1, Sets).
