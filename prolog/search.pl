:- module(pylex_search, [best_chain/4]).
:- autoload(library(apply), [convlist/3, foldl/4, maplist/2, maplist/3]).
:- autoload(library(lists), [append/3, selectchk/3]).
:- autoload(library(pairs), [group_pairs_by_key/2, pairs_values/2]).
:- use_module(bound).
:- use_module(model).
:- use_module(network).
:- set_prolog_flag(optimise, true).

/** <module> The exact solver: bound, prune, split and label

Each search below binds its words' choices to the first of their best chains,
or fails if that does not reach a floor. The gap is how far the bound is above
the floor. Search is search(Unit, Budget, Status), whose last two arguments
change in place and survive backtracking.
*/

%!  best_chain(+Problem, +Budget, -Chain, -Status) is det.
%
%   Chain is the first of Problem's best chains, or `none` if it has no
%   chain, and Status is `optimal`. If it needs more than Budget steps for
%   every 100 words or part of that, Chain is the best found, or `none`, and
%   Status is `unproven`. For a step, see sweep/2.

best_chain(Problem, Budget, Chain, Status) :-
    Problem = problem(Pointss, _),
    length(Pointss, Count),
    Steps is Budget * ((Count + 99) // 100),
    Search = search(Unit, Steps, optimal),
    (   problem_network(Problem, network(Words, Chain0, Floor, Unit)),
        fold(Words, none),
        network_best(Words, Floor, none, Search, _)
    ->  Chain = Chain0
    ;   Chain = none
    ),
    arg(3, Search, Status).

network_best(Words, Floor, Gap0, Search, Score) :-
    parts(Words, Parts0, Score0),
    swept(Parts0, Search, Parts, Score0, Bound),
    Slack is Bound - Floor,
    Slack >= 0,
    parts_best(Parts, Slack, Gap0, Search, Score0, Score).

swept([], _, [], Sum, Sum).
swept([Words|Parts0], Search, [Bound-Words|Parts], Sum0, Sum) :-
    sweep(Words, Work),
    spend(Search, Work),
    bound(Words, Bound),
    Sum1 is Sum0 + Bound,
    swept(Parts0, Search, Parts, Sum1, Sum).

spend(Search, Work) :-
    Search = search(_, Budget0, _),
    Budget is Budget0 - Work,
    nb_setarg(2, Search, Budget).

% Slack is how far the parts together may fall short of their bounds.
parts_best([], _, _, _, Score, Score).
parts_best([Bound-Words|Parts], Slack0, Gap0, Search, Score0, Score) :-
    Floor is Bound - Slack0,
    part_best(Words, Bound, Floor, Gap0, Search, Points),
    Slack is Points - Floor,
    Score1 is Score0 + Points,
    parts_best(Parts, Slack, Gap0, Search, Score1, Score).

% A good chain raises the floor, and is the answer if the budget runs out.
part_best(Words, Bound, Floor0, Gap0, Search, Score) :-
    Search = search(Unit, _, _),
    Floor1 is Floor0 + (-Floor0) mod Unit,
    Bound >= Floor1,
    good_chain(Words, Score0, Chain0),
    (   Score0 >= Floor1 -> Floor = Score0, Chain = Chain0 ; Floor = Floor1, Chain = none ),
    Gap is Bound - Floor,
    (   prune(Words, Chain, Gap, Unit, Removed),
        ( Removed == 0 -> true ; fold(Words, Gap) ),
        pruned_best(Words, Floor, Gap0, Gap, Removed, Search, Score)
    ->  true
    ;   Score = Score0,
        choices(Words, Chain)
    ).

% CLP(FD) chooses among the chains that are left, once they are few enough.
pruned_best(Words, Floor, Gap0, Gap, Removed, Search, Score) :-
    Search = search(Unit, Budget, _),
    (   chains_within(Words, 1, 1)
    ->  label_network(Words, Floor, Score)
    ;   Budget < 0
    ->  nb_setarg(3, Search, unproven),
        fail
    ;   ( closing(Gap0, Gap, Unit) -> true ; length(Words, Count), Removed * 2 > Count )
    ->  network_best(Words, Floor, Gap, Search, Score)
    ;   chains_within(Words, 16, 1)
    ->  spend(Search, 500),
        label_network(Words, Floor, Score)
    ;   split(Words, Floor, Gap, Search, Score)
    ).

% Sweeps pay while they close a fifth of the gap, and more than ties are left.
closing(Gap0, Gap, Unit) :-
    (   Gap0 == none -> true ; Gap * 5 < Gap0 * 4, Gap0 * 4 > Unit ).

chains_within([], _, _).
chains_within([word(_, Senses, _, _)|Words], Limit, Count0) :-
    length(Senses, Size),
    Count is Count0 * Size,
    Count =< Limit,
    chains_within(Words, Limit, Count).

choices(Words, Chain) :- maplist(arg(1), Words, Chain).

                 /*******************************
                 *           SPLITTING          *
                 *******************************/

% Tries a contested word's best sense, and then its other senses.
split(Words, Floor, Gap, Search, Score) :-
    contested(Words, Gap, Word),
    Word = word(_, Senses, _, _),
    best_sense(Senses, Best),
    selectchk(Best, Senses, Others),
    half_best(Words, Word, [Best], Others, Floor, Search, Found1),
    (   Found1 = [Cost1-_] -> Floor1 is -Cost1 ; Floor1 = Floor ),
    half_best(Words, Word, Others, [Best], Floor1, Search, Found2),
    append(Found1, Found2, Found),
    msort(Found, [Cost-Chain|_]),
    Score is -Cost,
    choices(Words, Chain).

half_best(Words, Word, Kept, Dropped, Floor, Search, Found) :-
    findall(Cost-Chain,
            ( setarg(2, Word, Kept),
              maplist(drop, Dropped),
              bound(Words, Bound),
              Gap is Bound - Floor,
              Gap >= 0,
              prune(Words, none, Gap, 0, _),
              fold(Words, Gap),
              network_best(Words, Floor, none, Search, Score),
              Cost is -Score,
              choices(Words, Chain)
            ), Found).

drop(sense(_, _, gone)).

% The word with the most at stake in its edges, discounted by its best sense's lead.
contested(Words, Gap, Word) :-
    maplist(note(0), Words),
    maplist(note_stakes, Words),
    convlist(contest(Gap), Words, Pairs),
    sort(1, @>=, Pairs, [_-Word|_]).

note(Note, Word) :- setarg(4, Word, Note).

note_stakes(Word) :- Word = word(_, _, Edges, _), maplist(note_stake(Word), Edges).

note_stake(Word1, edge(Word2, Rows, Columns)) :-
    foldl(larger_share, Rows, 0, Share1),
    foldl(larger_share, Columns, 0, Share2),
    maplist(add_stake(Share1 + Share2), [Word1, Word2]).

larger_share(End, Share0, Share) :- arg(2, End, Own), Share is max(Share0, Own).

add_stake(Amount, Word) :- arg(4, Word, Stake0), Stake is Stake0 + Amount, note(Stake, Word).

contest(Gap, Word, Key-Word) :-
    Word = word(_, Senses, _, Stake),
    sort(2, @>=, Senses, [sense(_, First, _), sense(_, Second, _)|_]),
    Key is (Stake << 10) // (First - Second + Gap + 1).

                 /*******************************
                 *       INDEPENDENT PARTS      *
                 *******************************/

% Parts are the groups of words that edges join, found by unifying their
% notes. A word without edges takes its best sense at once, for Score.
parts(Words, Parts, Score) :-
    maplist(fresh_note, Words),
    maplist(join_note, Words),
    linked_words(Words, 1, Pairs0, 0, Score),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Groups),
    pairs_values(Groups, Parts).

fresh_note(Word) :- setarg(4, Word, part(_, _)).

join_note(word(_, _, Edges, Part)) :- join(Edges, Part).

join([], _).
join([edge(word(_, _, _, Part), _, _)|Edges], Part) :-
    Part = part(_, linked),
    join(Edges, Part).

linked_words([], _, [], Score, Score).
linked_words([Word|Words], I, Pairs0, Score0, Score) :-
    Word = word(Choice, Senses, _, part(Key, Linked)),
    Next is I + 1,
    (   var(Linked)
    ->  best_sense(Senses, sense(Choice, Value, _)),
        Score1 is Score0 + Value,
        linked_words(Words, Next, Pairs0, Score1, Score)
    ;   ( var(Key) -> Key = I ; true ),
        Pairs0 = [Key-Word|Pairs],
        linked_words(Words, Next, Pairs, Score0, Score)
    ).
