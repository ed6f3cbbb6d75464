:- module(pylex_bound,
          [ add_edge/4,                 % +Word1, +Word2, +Rows, +Columns
            words_chain/2,              % +Words, -Chain
            sweep/2,                    % +Words, -Steps
            bound/2,                    % +Words, -Bound
            lower_bound/2,              % +Words, -Least
            settle_word/2,              % +Word, -Points
            best_sense/2,               % +Senses, -Sense
            good_chain/3,               % +Words, -Score, -Chain
            prune/5,                    % +Words, +Chain, +Gap, +Unit, -Removed
            fold/2                      % +Words, +Gap
          ]).
:- use_module(accessors).
:- set_prolog_flag(optimise, true).

/** <module> Bounds on a network's score

Each edge hands out shares to its senses, none below zero, so that the two
ends of every link hold at least its points between them. No chain can then
score more than the sum of each word's highest value. That is the bound.
See accessors.pl for the terms.
*/

goal_expansion(Goal, Body) :- inlined(Goal, Body).
goal_expansion(top(Word, Top),
               ( word_senses(Word, Senses), Senses = [Sense|Others], sense_value(Sense, First),
                 highest(Others, First, Top) )).
goal_expansion(decided(Word, N),
               ( word_senses(Word, Senses), Senses = [Sense], sense_number(Sense, N) )).

highest([], Top, Top).
highest([Sense|Senses], Top0, Top) :-
    sense_value(Sense, Value),
    (   Value > Top0 -> highest(Senses, Value, Top) ; highest(Senses, Top0, Top) ).

%!  add_edge(+Word1, +Word2, +Rows, +Columns) is det.
%
%   Joins Word1 to the later Word2, unless there are no links.

add_edge(Word1, Word2, Rows, Columns) :-
    word_edges(Word1, Edges),
    (   Rows == [] -> true ; set_word_edges(Word1, [edge(Word2, Rows, Columns)|Edges]) ).

%!  words_chain(+Words, -Chain) is det.
%
%   Chain has the choices of Words.

words_chain([], []).
words_chain([Word|Words], [Choice|Chain]) :- word_choice(Word, Choice), words_chain(Words, Chain).

%!  bound(+Words, -Bound) is det.
%
%   No chain of Words scores more than Bound, once they have been swept.

bound(Words, Bound) :- bound(Words, 0, Bound).

bound([], Bound, Bound).
bound([Word|Words], Bound0, Bound) :-
    top(Word, Top),
    Bound1 is Bound0 + Top,
    bound(Words, Bound1, Bound).

%!  lower_bound(+Words, -Least) is det.
%
%   No chain of Words scores less than Least: the sum of each word's lowest
%   value without its shares, since no link is below zero.

lower_bound(Words, Least) :-
    findall(Sum, own_lowest(Words, 0, Sum), [Least]).

own_lowest([], Sum, Sum).
own_lowest([Word|Words], Sum0, Sum) :-
    word_edges(Word, Edges),
    recall_edges(Edges),
    word_senses(Word, [First|Senses]),
    sense_value(First, Value),
    lowest(Senses, Value, Lowest),
    Sum1 is Sum0 + Lowest,
    own_lowest(Words, Sum1, Sum).

recall_edges([]).
recall_edges([edge(_, Rows, Columns)|Edges]) :-
    recall_rows(Rows),
    recall_columns(Columns),
    recall_edges(Edges).

lowest([], Lowest, Lowest).
lowest([Sense|Senses], Lowest0, Lowest) :-
    sense_value(Sense, Value),
    Lowest1 is min(Lowest0, Value),
    lowest(Senses, Lowest1, Lowest).

%!  sweep(+Words, -Steps) is det.
%
%   Deals the shares of each edge afresh, so that its two words add the
%   least possible to the bound. This is the MPLP++ update (Tourani et al.
%   2018), on links alone. Steps follow the time taken: one for each link,
%   and three for each edge.

sweep(Words, Steps) :- sweep(Words, 0, Steps).

sweep([], Steps, Steps).
sweep([Word|Words], Steps0, Steps) :-
    word_edges(Word, Edges),
    deal(Edges, Word, Steps0, Steps1),
    sweep(Words, Steps1, Steps).

deal([], _, Steps, Steps).
deal([edge(Word2, Rows, Columns)|Edges], Word1, Steps0, Steps) :-
    recall_rows(Rows),
    recall_columns(Columns),
    top(Word1, Top1),
    top(Word2, Top2),
    Lead is Top1 - Top2,
    offer(Rows, Lead, Steps0, Steps1),
    pay_columns(Columns),
    pay_rows(Rows),
    Steps2 is Steps1 + 3,
    deal(Edges, Word1, Steps2, Steps).

recall_rows([]).
recall_rows([row(Sense, Share, _)|Rows]) :-
    (   Share == 0 -> true ; add_value(Sense, -Share) ),
    recall_rows(Rows).

recall_columns([]).
recall_columns([Column|Columns]) :-
    Column = column(Sense, Share),
    (   Share == 0 -> true ; add_value(Sense, -Share), set_column_share(Column, 0) ),
    recall_columns(Columns).

% A row offers the share that leaves it as far from its word's top as its
% best partner is from theirs. The columns take what the offers leave open.
offer([], _, Steps, Steps).
offer([row(Sense, _, Links)|Rows], Lead, Steps0, Steps) :-
    sense_value(Sense, Value),
    Behind is Lead - Value,
    fair_share(Links, Behind, 0, Share),
    cover(Links, Share, Steps0, Steps1),
    offer(Rows, Lead, Steps1, Steps).

fair_share([], _, Share, Share).
fair_share([Points-column(Sense, _)|Links], Behind, Share0, Share) :-
    sense_value(Sense, Value),
    Share1 is max(Share0, min(Points, (Points + Behind + Value) >> 1)),
    fair_share(Links, Behind, Share1, Share).

cover([], _, Steps, Steps).
cover([Points-Column|Links], Offer, Steps0, Steps) :-
    column_share(Column, Share),
    Open is Points - Offer,
    (   Open > Share -> set_column_share(Column, Open) ; true ),
    Steps1 is Steps0 + 1,
    cover(Links, Offer, Steps1, Steps).

pay_columns([]).
pay_columns([column(Sense, Share)|Columns]) :-
    (   Share == 0 -> true ; add_value(Sense, Share) ),
    pay_columns(Columns).

pay_rows([]).
pay_rows([Row|Rows]) :-
    Row = row(Sense, _, Links),
    uncovered(Links, 0, Share),
    set_row_share(Row, Share),
    (   Share == 0 -> true ; add_value(Sense, Share) ),
    pay_rows(Rows).

uncovered([], Open, Open).
uncovered([Points-column(_, Share)|Links], Open0, Open) :-
    Open1 is max(Open0, Points - Share),
    uncovered(Links, Open1, Open).

%!  good_chain(+Words, -Score, -Chain) is det.
%
%   Chain gives each word in turn its best sense, given those before it.

good_chain(Words, Score, Chain) :-
    findall(Score-Chain, dive(Words, 0, Score, Chain), [Score-Chain]).

dive([], Score, Score, []).
dive([Word|Words], Score0, Score, [N|Chain]) :-
    word_senses(Word, Senses),
    best_sense(Senses, Sense),
    sense_number(Sense, N),
    word_edges(Word, Edges),
    settle(Edges, N),
    sense_value(Sense, Value),
    Score1 is Score0 + Value,
    dive(Words, Score1, Score, Chain).

%!  settle_word(+Word, -Points) is det.
%
%   Word has one sense left, and no edge leads to it. Its own edges are
%   folded into the values of later words, and Points are what it keeps.

settle_word(Word, Points) :-
    word_senses(Word, [Sense]),
    sense_number(Sense, N),
    word_edges(Word, Edges),
    settle(Edges, N),
    sense_value(Sense, Points).

%!  best_sense(+Senses, -Sense) is det.
%
%   Sense is the first of those with the highest value.

best_sense([First|Senses], Best) :-
    sense_value(First, Value),
    best_sense(Senses, Value, First, Best).

best_sense([], _, Best, Best).
best_sense([Sense|Senses], Top, Best0, Best) :-
    sense_value(Sense, Value),
    (   Value > Top
    ->  best_sense(Senses, Value, Sense, Best)
    ;   best_sense(Senses, Top, Best0, Best)
    ).

% The earlier word has taken sense N, so the later words get true points for shares.
settle([], _).
settle([edge(_, Rows, Columns)|Edges], N) :-
    recall_columns(Columns),
    settle_row(Rows, N),
    settle(Edges, N).

settle_row([], _).
settle_row([row(Sense, Share, Links)|Rows], N) :-
    (   sense_number(Sense, N)
    ->  add_value(Sense, -Share),
        award(Links)
    ;   settle_row(Rows, N)
    ).

award([]).
award([Points-column(Sense, _)|Links]) :- add_value(Sense, Points), award(Links).

%!  prune(+Words, +Chain, +Gap, +Unit, -Removed) is det.
%
%   Removes each sense that is more than Gap below its word's top, and
%   notes that top. Chain is `none`, or scores Gap less than the bound. A
%   chain that comes after it is of use only if it scores a Unit more, which
%   removes later senses for as long as no earlier sense is left. Removed
%   counts the senses.

prune(Words, Chain, Gap, Unit, Removed) :- prune(Words, Chain, Gap, Unit, 0, Removed).

prune([], _, _, _, Removed, Removed).
prune([Word|Words], Chain0, Gap, Unit, Removed0, Removed) :-
    top(Word, Top),
    word_senses(Word, Senses0),
    Least is Top - Gap,
    (   Chain0 = [N|Chain1]
    ->  Better is Least + Unit,
        survivors(Senses0, N, Least, Better, Senses, Removed0, Removed1),
        (   Senses = [First|_], sense_number(First, N) -> Chain = Chain1 ; Chain = none )
    ;   survivors(Senses0, 0, Least, Least, Senses, Removed0, Removed1),
        Chain = none
    ),
    set_word_senses(Word, Senses),
    set_word_top(Word, Top),
    prune(Words, Chain, Gap, Unit, Removed1, Removed).

survivors([], _, _, _, [], Removed, Removed).
survivors([Sense|Senses0], Last, Least, Better, Senses1, Removed0, Removed) :-
    sense_number(Sense, N),
    sense_value(Sense, Value),
    (   ( N > Last -> Value >= Better ; Value >= Least )
    ->  Senses1 = [Sense|Senses], Removed1 = Removed0
    ;   Senses1 = Senses, Removed1 is Removed0 + 1, remove_sense(Sense)
    ),
    survivors(Senses0, Last, Least, Better, Senses, Removed1, Removed).

%!  fold(+Words, +Gap) is det.
%
%   Takes removed senses out of the edges, and folds the edges of each word
%   with one sense left into the values of its neighbours. Gap is `none`,
%   or that of the prune/5 just before. Then links go too, if a chain loses
%   more than Gap by taking both their ends.

fold([], _).
fold([Word|Words], Gap) :-
    word_edges(Word, Edges0),
    (   Edges0 == []
    ->  true
    ;   decided(Word, N)
    ->  settle(Edges0, N),
        set_word_edges(Word, [])
    ;   word_top(Word, Top),
        live_edges(Edges0, Top, Gap, Edges),
        set_word_edges(Word, Edges)
    ),
    fold(Words, Gap).

live_edges([], _, _, []).
live_edges([edge(Word, Rows0, Columns0)|Edges0], Top1, Gap, Edges1) :-
    (   decided(Word, N)
    ->  recall_columns(Columns0),
        absorb(Rows0, N),
        Edges1 = Edges
    ;   (   Gap == none -> Least = none ; word_top(Word, Top2), Least is Top1 + Top2 - Gap ),
        live_rows(Rows0, Least, Rows),
        (   Rows == []
        ->  recall_columns(Columns0),
            Edges1 = Edges
        ;   live_columns(Columns0, Columns),
            Edges1 = [edge(Word, Rows, Columns)|Edges]
        )
    ),
    live_edges(Edges0, Top1, Gap, Edges).

% The later word has taken sense N, so the earlier word gets true points for shares.
absorb([], _).
absorb([row(Sense, Share, Links)|Rows], N) :-
    link_points(Links, N, Points),
    (   Points == Share -> true ; add_value(Sense, Points - Share) ),
    absorb(Rows, N).

link_points([], _, 0).
link_points([Points0-column(Sense, _)|Links], N, Points) :-
    sense_number(Sense, M),
    (   M == N -> Points = Points0 ; link_points(Links, N, Points) ).

live_rows([], _, []).
live_rows([row(Sense, Share, Links0)|Rows0], Least, Rows1) :-
    (   live_sense(Sense)
    ->  sense_value(Sense, Value),
        (   Least == none -> Need = none ; Need is Least - Value + Share ),
        live_links(Links0, Need, Links),
        (   Links == []
        ->  add_value(Sense, -Share),
            Rows1 = Rows
        ;   Rows1 = [row(Sense, Share, Links)|Rows]
        )
    ;   Rows1 = Rows
    ),
    live_rows(Rows0, Least, Rows).

live_links([], _, []).
live_links([Link|Links0], Need, Links1) :-
    Link = Points-column(Sense, Share),
    sense_value(Sense, Value),
    (   live_sense(Sense), ( Need == none -> true ; Value - Share + Points >= Need )
    ->  Links1 = [Link|Links]
    ;   Links1 = Links
    ),
    live_links(Links0, Need, Links).

live_columns([], []).
live_columns([Column|Columns0], Columns1) :-
    column_sense(Column, Sense),
    (   live_sense(Sense) -> Columns1 = [Column|Columns] ; Columns1 = Columns ),
    live_columns(Columns0, Columns).
