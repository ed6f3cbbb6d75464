:- module(pylex_labeling, [labeled_best/5]).
:- use_module(library(clpfd)).
:- autoload(library(apply), [foldl/4, maplist/2, maplist/3]).
:- autoload(library(lists), [append/3, member/2]).
:- autoload(library(pairs), [pairs_values/2]).
:- use_module(accessors).
:- use_module(bound).
:- use_module(budget).
:- use_module(propagator).

/** <module> The choice among a network's chains, by labeling/2

One labeling finds the best score, in the order that proves it soonest. A
second takes the words and senses in their own order, and so finds the first
chain with that score.
*/

goal_expansion(Goal, Body) :- inlined(Goal, Body).

%!  labeled_best(+Words, +Floor, +Unit, +Budget, -Points) is semidet.
%
%   Binds the choices of Words to the first of their best chains, which
%   scores Points, or fails if that is below Floor. If Budget runs out, it
%   is given up, and the chain is the best that labeling had met, if any.

labeled_best(Words, Floor, Unit, Budget, Points) :-
    words_chain(Words, Chain),
    Least is Floor div Unit,
    Incumbent = incumbent(none),
    Note = pylex_labeling:note_incumbent(Incumbent, Score-Chain),
    catch(( network_score(Words, Unit, Chain, Score,
                          [floor(Least), budget(Budget), on_solution(Note)]),
            first_best(Words, Chain, Score)
          ),
          budget_spent,
          ( give_up(Budget), Incumbent = incumbent(Score-Chain) )),
    Points is Score * Unit.

% Labeling that is cut off loses its best chain, so each is noted as it is met.
note_incumbent(Incumbent, Solution) :- nb_setarg(1, Incumbent, Solution).

% The score's lower limit is often the best score, so it is cheaper to look only above it.
first_best(Words, Chain, Score) :-
    fd_inf(Score, Least),
    (   findall(Score, ( Score #> Least, maximum(Words, Score) ), [Best])
    ->  Score #>= Best
    ;   true
    ),
    once(label(Chain)).

% Labeling restarts after each improvement, however slight, so it is tried on
% the highest scores first. There it has few chains to meet, and prunes most.
maximum(Words, Score) :-
    branching_variables(Words, Variables),
    fd_inf(Score, Least),
    fd_sup(Score, Most),
    setof(Depth, Part^( member(Part, [16, 4, 1]), Depth is (Most - Least) // Part ), Depths),
    once(( member(Depth, Depths),
           Score #>= Most - Depth,
           labeling([max(Score)], Variables)
         )).

% First whether each word departs from its best sense, and then which sense it
% takes. The words with the most at stake in their edges come first.
branching_variables(Words, Variables) :-
    maplist(add_stakes, Words),
    maplist(staked_word, Words, Pairs0),
    sort(1, @>=, Pairs0, Pairs),
    pairs_values(Pairs, Ranked),
    maplist(departure, Ranked, Departures),
    words_chain(Ranked, Choices),
    append(Departures, Choices, Variables).

staked_word(Word, Stake-Word) :- word_stake(Word, Stake).

departure(Word, Departs) :-
    word_choice(Word, Choice),
    word_senses(Word, Senses),
    best_sense(Senses, Sense),
    sense_number(Sense, Best),
    Departs #<==> Choice #\= Best.

add_stakes(Word) :- word_edges(Word, Edges), maplist(add_edge_stake(Word), Edges).

% An edge's stake is the largest share that it hands to each of its words.
add_edge_stake(Word1, Edge) :-
    edge_word(Edge, Word2),
    edge_rows(Edge, Rows),
    edge_columns(Edge, Columns),
    foldl(larger_row_share, Rows, 0, Share1),
    foldl(larger_column_share, Columns, 0, Share2),
    Stake is Share1 + Share2,
    add_stake(Word1, Stake),
    add_stake(Word2, Stake).

larger_row_share(Row, Share0, Share) :- row_share(Row, Own), Share is max(Share0, Own).

larger_column_share(Column, Share0, Share) :- column_share(Column, Own), Share is max(Share0, Own).

add_stake(Word, Amount) :-
    word_stake(Word, Stake0),
    Stake is Stake0 + Amount,
    set_word_stake(Word, Stake).
