:- module(pylex_bound,
          [ add_edge/4,                 % +Word1, +Word2, +Rows, +Columns
            sweep/2,                    % +Words, -Work
            bound/2,                    % +Words, -Bound
            best_sense/2,               % +Senses, -Sense
            good_chain/3,               % +Words, -Score, -Chain
            prune/5,                    % +Words, +Chain, +Gap, +Unit, -Removed
            fold/2                      % +Words, +Gap
          ]).
:- set_prolog_flag(optimise, true).

/** <module> Bounds on a network's score

Each edge hands out shares to its senses, none below zero, so that the two
ends of every link hold at least its points between them. No chain can then
score more than the sum of each word's highest value. That is the bound.
See network.pl for the terms.
*/

% Expanded in line: these are the solver's innermost steps.
goal_expansion(add_value(Sense, Amount),
               ( Sense = sense(_, Value0, _), Value is Value0 + Amount, setarg(2, Sense, Value) )).
goal_expansion(top(Word, Top),
               ( Word = word(_, Senses, _, _), Senses = [sense(_, First, _)|Others],
                 highest(Others, First, Top) )).

highest([], Top, Top).
highest([sense(_, Value, _)|Senses], Top0, Top) :-
    (   Value > Top0 -> highest(Senses, Value, Top) ; highest(Senses, Top0, Top) ).

%!  add_edge(+Word1, +Word2, +Rows, +Columns) is det.
%
%   Joins Word1 to the later Word2, unless there are no links.

add_edge(Word1, Word2, Rows, Columns) :-
    Word1 = word(_, _, Edges, _),
    (   Rows == [] -> true ; setarg(3, Word1, [edge(Word2, Rows, Columns)|Edges]) ).

%!  bound(+Words, -Bound) is det.
%
%   No chain of Words scores more than Bound, once they have been swept.

bound(Words, Bound) :- bound(Words, 0, Bound).

bound([], Bound, Bound).
bound([Word|Words], Bound0, Bound) :-
    top(Word, Top),
    Bound1 is Bound0 + Top,
    bound(Words, Bound1, Bound).

%!  sweep(+Words, -Work) is det.
%
%   Deals the shares of each edge afresh, so that its two words add the
%   least possible to the bound. This is the MPLP++ update (Tourani et al.
%   2018), on links alone. Work follows the time taken: one step for each
%   link, and three for each edge.

sweep(Words, Work) :- sweep(Words, 0, Work).

sweep([], Work, Work).
sweep([Word|Words], Work0, Work) :-
    Word = word(_, _, Edges, _),
    deal(Edges, Word, Work0, Work1),
    sweep(Words, Work1, Work).

deal([], _, Work, Work).
deal([edge(Word2, Rows, Columns)|Edges], Word1, Work0, Work) :-
    recall_rows(Rows),
    recall_columns(Columns),
    top(Word1, Top1),
    top(Word2, Top2),
    Lead is Top1 - Top2,
    offer(Rows, Lead, Work0, Work1),
    pay_columns(Columns),
    pay_rows(Rows),
    Work2 is Work1 + 3,
    deal(Edges, Word1, Work2, Work).

recall_rows([]).
recall_rows([row(Sense, Share, _)|Rows]) :-
    (   Share == 0 -> true ; add_value(Sense, -Share) ),
    recall_rows(Rows).

recall_columns([]).
recall_columns([Column|Columns]) :-
    Column = column(Sense, Share),
    (   Share == 0 -> true ; add_value(Sense, -Share), setarg(2, Column, 0) ),
    recall_columns(Columns).

% A row offers the share that leaves it as far from its word's top as its
% best partner is from theirs. The columns take what the offers leave open.
offer([], _, Work, Work).
offer([row(sense(_, Value, _), _, Links)|Rows], Lead, Work0, Work) :-
    Behind is Lead - Value,
    fair_share(Links, Behind, 0, Share),
    cover(Links, Share, Work0, Work1),
    offer(Rows, Lead, Work1, Work).

fair_share([], _, Share, Share).
fair_share([Points-column(sense(_, Value, _), _)|Links], Behind, Share0, Share) :-
    Share1 is max(Share0, min(Points, (Points + Behind + Value) >> 1)),
    fair_share(Links, Behind, Share1, Share).

cover([], _, Work, Work).
cover([Points-Column|Links], Offer, Work0, Work) :-
    Column = column(_, Share),
    Open is Points - Offer,
    (   Open > Share -> setarg(2, Column, Open) ; true ),
    Work1 is Work0 + 1,
    cover(Links, Offer, Work1, Work).

pay_columns([]).
pay_columns([column(Sense, Share)|Columns]) :-
    (   Share == 0 -> true ; add_value(Sense, Share) ),
    pay_columns(Columns).

pay_rows([]).
pay_rows([Row|Rows]) :-
    Row = row(Sense, _, Links),
    uncovered(Links, 0, Share),
    setarg(2, Row, Share),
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
dive([word(_, Senses, Edges, _)|Words], Score0, Score, [N|Chain]) :-
    best_sense(Senses, Sense),
    Sense = sense(N, _, _),
    settle(Edges, N),
    Sense = sense(_, Value, _),
    Score1 is Score0 + Value,
    dive(Words, Score1, Score, Chain).

%!  best_sense(+Senses, -Sense) is det.
%
%   Sense is the first of those with the highest value.

best_sense([First|Senses], Best) :-
    First = sense(_, Value, _),
    best_sense(Senses, Value, First, Best).

best_sense([], _, Best, Best).
best_sense([Sense|Senses], Top, Best0, Best) :-
    Sense = sense(_, Value, _),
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
    (   Sense = sense(N, _, _)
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
    Word = word(_, Senses0, _, _),
    Least is Top - Gap,
    (   Chain0 = [N|Chain1]
    ->  Better is Least + Unit,
        survivors(Senses0, N, Least, Better, Senses, Removed0, Removed1),
        (   Senses = [sense(N, _, _)|_] -> Chain = Chain1 ; Chain = none )
    ;   survivors(Senses0, 0, Least, Least, Senses, Removed0, Removed1),
        Chain = none
    ),
    setarg(2, Word, Senses),
    setarg(4, Word, Top),
    prune(Words, Chain, Gap, Unit, Removed1, Removed).

survivors([], _, _, _, [], Removed, Removed).
survivors([Sense|Senses0], Last, Least, Better, Senses1, Removed0, Removed) :-
    Sense = sense(N, Value, Gone),
    (   ( N > Last -> Value >= Better ; Value >= Least )
    ->  Senses1 = [Sense|Senses], Removed1 = Removed0
    ;   Senses1 = Senses, Removed1 is Removed0 + 1, Gone = gone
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
    Word = word(_, Senses, Edges0, Top),
    (   Edges0 == []
    ->  true
    ;   Senses = [sense(N, _, _)]
    ->  settle(Edges0, N),
        setarg(3, Word, [])
    ;   live_edges(Edges0, Top, Gap, Edges),
        setarg(3, Word, Edges)
    ),
    fold(Words, Gap).

live_edges([], _, _, []).
live_edges([edge(Word, Rows0, Columns0)|Edges0], Top1, Gap, Edges1) :-
    Word = word(_, Senses, _, Top2),
    (   Senses = [sense(N, _, _)]
    ->  recall_columns(Columns0),
        absorb(Rows0, N),
        Edges1 = Edges
    ;   (   Gap == none -> Least = none ; Least is Top1 + Top2 - Gap ),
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
link_points([Points0-column(sense(M, _, _), _)|Links], N, Points) :-
    (   M == N -> Points = Points0 ; link_points(Links, N, Points) ).

live_rows([], _, []).
live_rows([row(Sense, Share, Links0)|Rows0], Least, Rows1) :-
    Sense = sense(_, Value, Gone),
    (   nonvar(Gone)
    ->  Rows1 = Rows
    ;   (   Least == none -> Need = none ; Need is Least - Value + Share ),
        live_links(Links0, Need, Links),
        (   Links == []
        ->  add_value(Sense, -Share),
            Rows1 = Rows
        ;   Rows1 = [row(Sense, Share, Links)|Rows]
        )
    ),
    live_rows(Rows0, Least, Rows).

live_links([], _, []).
live_links([Link|Links0], Need, Links1) :-
    Link = Points-column(sense(_, Value, Gone), Share),
    (   var(Gone), ( Need == none -> true ; Value - Share + Points >= Need )
    ->  Links1 = [Link|Links]
    ;   Links1 = Links
    ),
    live_links(Links0, Need, Links).

live_columns([], []).
live_columns([Column|Columns0], Columns1) :-
    Column = column(sense(_, _, Gone), _),
    (   var(Gone) -> Columns1 = [Column|Columns] ; Columns1 = Columns ),
    live_columns(Columns0, Columns).
