:- module(pylex_annealing, [annealed_chain/4]).
:- autoload(library(apply), [foldl/4, include/3, maplist/2, maplist/3]).
:- autoload(library(lists), [member/2, nth1/3]).
:- use_module(problem).
:- use_module(stems).
:- set_prolog_flag(optimise, true).

/** <module> Simulated annealing, after Cowie, Guthrie and Guthrie (1992)

Start from the first senses. Try another sense for a word at random; take it
if the score does not fall, or else with probability exp(-Fall/Temperature).
Cool after each round of trials, and stop when a round changes nothing.

A word is word(Current, Options), where Options has an option(Number, Points,
Terms) for each allowed sense. Terms say what else the sense earns:

  - stem(Rule, Holder, Held), where Held is held(Holders) of chosen senses
  - cells(Word, Cells), with a cell for each sense of another word

A forbidden pair costs the problem's span, which nothing can make up for.
*/

%!  annealed_chain(+Problem, +Seed, -Chain, -Status) is det.
%
%   As best_chain/4. Chain is the best that the search met. Status is
%   `unproven` unless there was nothing to choose.

annealed_chain(Problem, Seed, Chain, Status) :-
    problem_span(Problem, Span),
    (   problem_words(Problem, Span, Words)
    ->  include(ambiguous, Words, Open),
        (   Open == []
        ->  Status = optimal, maplist(current, Words, Chain0)
        ;   Status = unproven, anneal(Words, Open, Span, Seed, Chain0)
        ),
        (   chain_points(Problem, Chain0, _) -> Chain = Chain0 ; Chain = none )
    ;   Chain = none, Status = optimal
    ).

ambiguous(word(_, Options)) :- arg(2, Options, _).

current(word(option(N, _, _), _), N).

problem_words(problem(Pointss, Factors), Span, Words) :-
    maplist(points_word, Pointss, Words),
    Index =.. [words|Words],
    maplist(add_terms(Index, Span), Factors),
    maplist(start, Words).

points_word(Points, word(none, Options)) :-
    findall(option(N, Cell, []), ( nth1(N, Points, Cell), integer(Cell) ), [First|Others]),
    Options =.. [options, First|Others].

start(Word) :- Word = word(_, Options), arg(1, Options, First), take(Word, First).

add_terms(Index, Span, Factor) :-
    (   Factor = pair(I, J, Rows)
    ->  Rows = [Row|_],
        findall(Column, ( nth1(N, Row, _), maplist(nth1(N), Rows, Column) ), Columns),
        foldl(add_cells(Index, Span, I, J), Rows, 1, _),
        foldl(add_cells(Index, Span, J, I), Columns, 1, _)
    ;   factor_words(Factor, Rule, Words),
        shared_stems(Words, Groups),
        maplist(add_stem(Index, Rule), Groups)
    ).

add_cells(Index, Span, I, J, Row, N, Next) :-
    maplist(priced(Span), Row, Prices),
    Cells =.. [cells|Prices],
    arg(J, Index, Other),
    add_term(Index, I, N, cells(Other, Cells)),
    Next is N + 1.

priced(Span, Cell, Price) :- ( integer(Cell) -> Price = Cell ; Price is -Span ).

add_stem(Index, Rule, Holders) :- maplist(add_holder(Index, Rule, held([])), Holders).

add_holder(Index, Rule, Held, Holder) :-
    Holder = sense(I, N, _, _),
    add_term(Index, I, N, stem(Rule, Holder, Held)).

add_term(Index, I, N, Term) :-
    arg(I, Index, word(_, Options)),
    (   arg(_, Options, Option), Option = option(N, _, Terms)
    ->  setarg(3, Option, [Term|Terms])
    ;   true
    ).

take(Word, Option) :-
    setarg(1, Word, Option),
    Option = option(_, _, Terms),
    hold(Terms).

hold([]).
hold([Term|Terms]) :-
    (   Term = stem(_, Holder, Held)
    ->  Held = held(Holders), setarg(1, Held, [Holder|Holders])
    ;   true
    ),
    hold(Terms).

release([]).
release([Term|Terms]) :-
    (   Term = stem(_, sense(I, _, _, _), Held)
    ->  Held = held(Holders0), without(Holders0, I, Holders), setarg(1, Held, Holders)
    ;   true
    ),
    release(Terms).

without([Holder|Holders0], I, Holders) :-
    (   Holder = sense(I, _, _, _)
    ->  Holders = Holders0
    ;   Holders = [Holder|Holders1],
        without(Holders0, I, Holders1)
    ).

% What a sense adds to the score, with the other words as they are.
worth([], Worth, Worth).
worth([Term|Terms], Worth0, Worth) :-
    (   Term = stem(Rule, sense(I, _, Weight, _), held(Holders))
    ->  (   Holders == [] -> Gain = 0 ; stem_gain(Rule, Holders, I, Weight, Gain) )
    ;   Term = cells(word(option(N, _, _), _), Cells),
        arg(N, Cells, Gain)
    ),
    Worth1 is Worth0 + Gain,
    worth(Terms, Worth1, Worth).

anneal(Words, Open, Span, Seed, Chain) :-
    Pool =.. [words|Open],
    foldl(add_options, Open, 0, Count),
    Trials is min(1000, max(50, 3 * Count)),
    temperature(Open, Span, Temperature),
    maplist(current, Words, Chain0),
    Random is 1 + (Seed * 2654435761 + 1013904223) mod 2147483646,
    rounds(36, Temperature, Trials, Pool, Words, state(Random, 0, 0-Chain0), _-Chain).

add_options(word(_, Options), Count0, Count) :-
    functor(Options, _, Size),
    Count is Count0 + Size - 1.

% The search starts at four times the median size of the problem's points.
temperature(Words, Span, Temperature) :-
    findall(Size,
            ( member(word(_, Options), Words), step(Options, Step),
              Step =\= 0, Step =\= -Span, Size is abs(Step)
            ), Sizes0),
    msort([1|Sizes0], Sizes),
    length(Sizes, Count),
    Middle is Count // 2 + 1,
    nth1(Middle, Sizes, Median),
    Temperature is 4 * Median.

step(Options, Step) :-
    arg(1, Options, option(_, First, _)),
    arg(_, Options, option(_, Points, Terms)),
    (   Step is Points - First
    ;   member(stem(_, sense(_, _, Step, _), _), Terms)
    ;   member(cells(_, Cells), Terms), arg(_, Cells, Step)
    ).

% State is state(Random, Score, Best). Scores count from that of the first senses.
rounds(Left, Temperature, Trials, Pool, Words, State0, Best) :-
    State0 = state(Random0, Score0, Best0),
    functor(Pool, _, Size),
    trials(Trials, round(Pool, Size, Temperature, Words, Changed), Random0, Score0, Best0, State),
    (   Changed == true, Left > 1
    ->  Cooler is Temperature * 0.9,
        Fewer is Left - 1,
        rounds(Fewer, Cooler, Trials, Pool, Words, State, Best)
    ;   State = state(_, _, Best)
    ).

% Random numbers are Park and Miller's, so that no other code can disturb them.
trials(0, _, Random, Score, Best, state(Random, Score, Best)) :- !.
trials(Left, Round, Random0, Score0, Best0, State) :-
    Round = round(Pool, Size, Temperature, Words, Changed),
    Pick is Random0 * 48271 mod 2147483647,
    Random is Pick * 48271 mod 2147483647,
    I is Pick mod Size + 1,
    arg(I, Pool, Word),
    Word = word(option(N0, Points0, Terms0), Options),
    functor(Options, _, Count),
    K is Pick // Size mod (Count - 1) + 1,
    arg(K, Options, Option0),
    (   Option0 = option(N0, _, _) -> arg(Count, Options, Option) ; Option = Option0 ),
    Option = option(_, Points, Terms),
    worth(Terms0, Points0, Old),
    worth(Terms, Points, New),
    (   ( New >= Old -> true ; Old - New < Temperature * log(2147483647.0 / Random) )
    ->  release(Terms0),
        take(Word, Option),
        Changed = true,
        Score is Score0 + New - Old,
        Best0 = Top-_,
        (   Score > Top -> maplist(current, Words, Chain), Best = Score-Chain ; Best = Best0 )
    ;   Score = Score0, Best = Best0
    ),
    Fewer is Left - 1,
    trials(Fewer, Round, Random, Score, Best, State).
