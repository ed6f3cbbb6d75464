:- module(pylex_network, [problem_network/3, problem_divisor/2]).
:- autoload(library(apply), [foldl/4]).
:- autoload(library(lists), [append/3, clumped/2, member/2]).
:- use_module(accessors).
:- use_module(bound, [add_edge/4, lower_bound/2]).
:- use_module(problem).
:- use_module(sharing).
:- use_module(stems, [factor_parts/5, overlap_pairs/2]).
:- use_module(twins).
:- set_prolog_flag(optimise, true).

/** <module> A problem as a sparse network of links

See accessors.pl for the terms.
*/

% Expanded in line, since they run for each cell.
goal_expansion(Goal, Body) :- inlined(Goal, Body).
goal_expansion(scaled(Points, Scaled), Scaled is Points * 1024).
goal_expansion(priced(Cell, Build, Points),
               ( integer(Cell) -> Points = Cell ; forbidden_points(Build, Points) )).
goal_expansion(credit(Sense, Points),
               ( Points == 0 -> true ; scaled(Points, Gain), add_value(Sense, Gain) )).

% What the building of a network needs. Index has the words as its arguments.
% Span and Covers are worked out on first need.
goal_expansion(build_problem(Build, Problem), Build = build(Problem, _, _, _, _)).
goal_expansion(build_index(Build, Index),     Build = build(_, Index, _, _, _)).
goal_expansion(build_divisor(Build, Divisor), Build = build(_, _, Divisor, _, _)).
goal_expansion(build_span(Build, Span),       Build = build(_, _, _, Span, _)).
goal_expansion(build_covers(Build, Covers),   Build = build(_, _, _, _, Covers)).

%!  problem_network(+Problem, +Keep, -Network) is semidet.
%
%   Network is network(Words, Chain, Floor, Unit), where Chain has Problem's
%   senses in terms of the choices of Words. A chain reaches Floor in the
%   network unless it takes a forbidden pair, and Unit is what the greatest
%   common divisor of Problem's points is worth there. Keep is `all` to keep
%   every chain, or `best` to be sure of only the first best one. Fails if a
%   word has no allowed sense.

problem_network(Problem0, Keep, network(Words, Chain0, Floor, Unit)) :-
    (   Keep == best, merge_twins(Problem0, Chain0, Problem, Chain)
    ->  true
    ;   Problem = Problem0, Chain = Chain0
    ),
    Problem = problem(Pointss, Factors),
    words(Pointss, Words0, Chain),
    Index =.. [words|Words0],
    problem_divisor(Problem0, Divisor),
    scaled(Divisor, Unit),
    (   Keep == all -> Covers = all ; true ),
    add_factors(Factors, build(Problem, Index, Divisor, Span, Covers), Extra),
    append(Words0, Extra, Words),
    (   var(Span) -> lower_bound(Words, Floor) ; scaled(-Span, Floor) ).

words([], [], []).
words([Points|Pointss], [Word|Words], [Choice|Chain]) :-
    senses(Points, 1, Senses),
    Senses \== [],
    new_word(Choice, Senses, Word),
    words(Pointss, Words, Chain).

senses([], _, []).
senses([Cell|Cells], N, Senses0) :-
    (   integer(Cell)
    ->  scaled(Cell, Value),
        new_sense(N, Value, Sense),
        Senses0 = [Sense|Senses]
    ;   Senses0 = Senses
    ),
    Next is N + 1,
    senses(Cells, Next, Senses).

%!  problem_divisor(+Problem, -Divisor) is det.
%
%   Divisor is the greatest common divisor of all points, or 1 if all are 0.

problem_divisor(problem(Pointss, Factors), Divisor) :-
    rows_divisor(Pointss, 0, Divisor0),
    foldl(factor_divisor, Factors, Divisor0, Divisor1),
    Divisor is max(1, Divisor1).

factor_divisor(Factor, Divisor0, Divisor) :-
    factor_numbers(Factor, Rows),
    rows_divisor(Rows, Divisor0, Divisor).

factor_numbers(pair(_, _, Rows), Rows).
factor_numbers(overlap(Weight, _, _), [[Weight]]).
factor_numbers(repeats(_, Weightss, _), Weightss).

rows_divisor(Rows0, Divisor0, Divisor) :-
    (   Divisor0 \== 1, Rows0 = [Row|Rows]
    ->  foldl(cell_divisor, Row, Divisor0, Divisor1),
        rows_divisor(Rows, Divisor1, Divisor)
    ;   Divisor = Divisor0
    ).

cell_divisor(Cell, Divisor0, Divisor) :-
    (   integer(Cell) -> Divisor is gcd(Divisor0, Cell) ; Divisor = Divisor0 ).

% Extra are the words that factors add of their own.
add_factors([], _, []).
add_factors([Factor|Factors0], Build, Extra0) :-
    (   Factor = pair(I, J, Table)
    ->  add_table(I, J, Table, Build),
        add_factors(Factors0, Build, Extra0)
    ;   Factor = overlap(Weight, _, _), Weight =< 0
    ->  overlap_pairs(Factor, Pairs),
        append(Pairs, Factors0, Factors),
        add_factors(Factors, Build, Extra0)
    ;   build_index(Build, Index),
        covers(Build, Covers),
        scaled(1, Scale),
        add_sharing(Factor, Covers, Index, Scale, Extra0, Extra),
        add_factors(Factors0, Build, Extra)
    ).

% How many factors cover each word.
covers(Build, Covers) :-
    build_covers(Build, Covers),
    (   var(Covers)
    ->  build_problem(Build, problem(_, Factors)),
        findall(I, ( member(Factor, Factors), covered(Factor, I) ), Words0),
        msort(Words0, Words),
        clumped(Words, Counts),
        dict_pairs(Covers, covers, Counts)
    ;   true
    ).

covered(Factor, I) :-
    (   Factor = pair(First, Second, _)
    ->  ( I = First ; I = Second )
    ;   factor_parts(Factor, _, First, _, Stemsss),
        length(Stemsss, Count),
        Last is First + Count - 1,
        between(First, Last, I)
    ).

                 /*******************************
                 *            TABLES            *
                 *******************************/

% What a sense earns whatever the other word takes goes to its value: first the
% least of each column, then of each row. That leaves few cells, none below zero.
add_table(I, J, Table, Build) :-
    build_index(Build, Index),
    arg(I, Index, Word1), word_senses(Word1, Senses1),
    arg(J, Index, Word2), word_senses(Word2, Senses2),
    Table = [First|_],
    slots(First, 1, Senses2, Slots, Zeros),
    (   memberchk(Zeros, Table) -> Base = Zeros ; column_minima(Table, Build, Base) ),
    table_rows(Senses1, 1, Table, Base, Slots, Build, Rows),
    slots_columns(Slots, Base, Columns),
    add_edge(Word1, Word2, Rows, Columns).

% A slot is `none` for a forbidden sense, or else Sense-Column, with Column
% unbound until a link needs it.
slots([], _, _, [], []).
slots([_|Cells], N, Senses0, [Slot|Slots], [0|Zeros]) :-
    (   Senses0 = [Sense|Senses], sense_number(Sense, N)
    ->  Slot = Sense-_
    ;   Slot = none, Senses = Senses0
    ),
    Next is N + 1,
    slots(Cells, Next, Senses, Slots, Zeros).

slots_columns([], [], []).
slots_columns([Slot|Slots], [Least|Base], Columns0) :-
    (   Slot = Sense-Column
    ->  credit(Sense, Least),
        (   var(Column) -> Columns0 = Columns ; Columns0 = [Column|Columns] )
    ;   Columns0 = Columns
    ),
    slots_columns(Slots, Base, Columns).

column_minima([Cells|Table], Build, Minima) :-
    (   Table == [] -> Minima0 = Cells ; column_minima(Table, Build, Minima0) ),
    minima(Cells, Minima0, Build, Minima).

minima([], [], _, []).
minima([Cell1|Cells1], [Cell2|Cells2], Build, [Least|Minima]) :-
    priced(Cell1, Build, Points1), priced(Cell2, Build, Points2),
    Least is min(Points1, Points2),
    minima(Cells1, Cells2, Build, Minima).

table_rows([], _, _, _, _, _, []).
table_rows([Sense|Senses], N, [Cells|Table], Base, Slots, Build, Rows0) :-
    Next is N + 1,
    (   sense_number(Sense, N)
    ->  (   Cells == Base
        ->  Rows0 = Rows
        ;   excesses(Cells, Base, Build, Excesses, inf, Least),
            credit(Sense, Least),
            table_links(Excesses, Slots, Least, Links),
            (   Links == [] -> Rows0 = Rows ; Rows0 = [row(Sense, 0, Links)|Rows] )
        ),
        table_rows(Senses, Next, Table, Base, Slots, Build, Rows)
    ;   table_rows([Sense|Senses], Next, Table, Base, Slots, Build, Rows0)
    ).

excesses([], [], _, [], Least, Least).
excesses([Cell|Cells], [Minimum|Base], Build, [Excess|Excesses], Least0, Least) :-
    priced(Cell, Build, Points),
    Excess is Points - Minimum,
    Least1 is min(Least0, Excess),
    excesses(Cells, Base, Build, Excesses, Least1, Least).

table_links([], [], _, []).
table_links([Excess|Excesses], [Slot|Slots], Least, Links0) :-
    (   Excess > Least, Slot = Sense-Column
    ->  scaled(Excess - Least, Points),
        Column = column(Sense, 0),
        Links0 = [Points-Column|Links]
    ;   Links0 = Links
    ),
    table_links(Excesses, Slots, Least, Links).

% A forbidden pair costs so much that even a small part of it breaks the floor.
forbidden_points(Build, Points) :-
    build_span(Build, Span),
    build_divisor(Build, Divisor),
    (   var(Span) -> build_problem(Build, Problem), problem_span(Problem, Span) ; true ),
    Points is -64 * Span * Divisor.
