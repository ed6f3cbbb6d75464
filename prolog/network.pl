:- module(pylex_network, [problem_network/2]).
:- autoload(library(lists), [append/3, member/2]).
:- use_module(bound, [add_edge/4]).
:- use_module(problem).
:- use_module(sharing).
:- use_module(stems, [factor_parts/5, overlap_pairs/2]).
:- use_module(twins).
:- set_prolog_flag(optimise, true).

/** <module> A problem as a sparse network of links

Few pairs of senses earn anything, so a network keeps only those that do:

  - word(Choice, Senses, Edges, Note)
    Senses are those still in the running, in order. Edges lead to later
    words. Choice is bound to the number of the sense that wins. Note is
    scratch space for one pass over the words.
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

goal_expansion(scaled(Points, Scaled), Scaled is Points * 1024).

%!  problem_network(+Problem, -Network) is semidet.
%
%   Network is network(Words, Chain, Floor, Unit). Binding the choices of
%   Words to their first best chain binds Chain to Problem's. Chains that
%   take no forbidden pair, and only they, reach Floor in the network, where
%   scores differ by multiples of Unit. Fails if a word has no allowed sense.

problem_network(Problem0, network(Words, Chain0, Floor, Unit)) :-
    (   merge_twins(Problem0, Chain0, Problem, Chain)
    ->  true
    ;   Problem = Problem0, Chain = Chain0
    ),
    Problem = problem(Pointss, Factors),
    words(Pointss, Words0, Chain, 0, Floor0),
    Index =.. [words|Words0],
    problem_unit(Problem0, Unit),
    add_factors(Factors, build(Problem, Index, Unit, _Lift, _Covers), Extra, Floor0, Floor),
    append(Words0, Extra, Words).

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

% The greatest common divisor of all points.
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

% Extra are the words that factors add of their own.
add_factors([], _, [], Floor, Floor).
add_factors([Factor|Factors0], Build, Extra0, Floor0, Floor) :-
    (   Factor = pair(I, J, Table)
    ->  add_table(I, J, Table, Build, Lift),
        Floor1 is Floor0 + Lift,
        add_factors(Factors0, Build, Extra0, Floor1, Floor)
    ;   Factor = overlap(Weight, _, _), Weight =< 0
    ->  overlap_pairs(Factor, Pairs),
        append(Pairs, Factors0, Factors),
        add_factors(Factors, Build, Extra0, Floor0, Floor)
    ;   Build = build(_, Index, _, _, _),
        covers(Build, Covers),
        scaled(1, Scale),
        add_sharing(Factor, Covers, Index, Scale, Extra0, Extra),
        add_factors(Factors0, Build, Extra, Floor0, Floor)
    ).

% How many factors cover each word. Like Lift, it is worked out on first need.
covers(build(problem(Pointss, Factors), _, _, _, Covers), Covers) :-
    (   var(Covers)
    ->  zeros(Pointss, Zeros),
        Covers =.. [covers|Zeros],
        forall(( member(Factor, Factors), covered(Factor, I) ),
               ( arg(I, Covers, Count0), Count is Count0 + 1, nb_setarg(I, Covers, Count) ))
    ;   true
    ).

zeros([], []).
zeros([_|Items], [0|Zeros]) :- zeros(Items, Zeros).

covered(Factor, I) :-
    (   Factor = pair(First, Second, _)
    ->  ( I = First ; I = Second )
    ;   factor_parts(Factor, _, First, _, Stemsss),
        length(Stemsss, Count),
        Last is First + Count - 1,
        between(First, Last, I)
    ).

% Raising every cell alike changes no choice. A table is raised until no cell
% is below zero and, if it forbids a pair, by so much more (Lift) that
% nothing can make up for leaving that pair at zero.
add_table(I, J, Table, Build, Lift) :-
    table_lowest(Table, 0, Lowest, Forbids),
    (   Forbids == true -> lift(Build, Lift) ; Lift = 0 ),
    scaled(Lowest, Depth),
    Raise is Lift - Depth,
    Build = build(_, Index, _, _, _),
    arg(I, Index, Word1), Word1 = word(_, Senses1, _, _),
    arg(J, Index, Word2), Word2 = word(_, Senses2, _, _),
    columns(Senses2, Columns),
    table_rows(Senses1, 1, Table, Raise, Columns, Rows),
    add_edge(Word1, Word2, Rows, Columns).

lift(build(Problem, _, Unit, Lift, _), Lift) :-
    (   var(Lift) -> problem_span(Problem, Span), Lift is Span * Unit ; true ).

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
    ->  (   Cell \== forbidden, scaled(Cell, Scaled), Scaled + Raise > 0
        ->  Points is Scaled + Raise,
            Links0 = [Points-Column|Links]
        ;   Links0 = Links
        ),
        table_links(Columns, Next, Cells, Raise, Links)
    ;   table_links([Column|Columns], Next, Cells, Raise, Links0)
    ).
