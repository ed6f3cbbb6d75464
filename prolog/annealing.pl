:- module(pylex_annealing, [annealed_chain/4]).
:- autoload(library(apply), [foldl/4, include/3, maplist/2, maplist/3]).
:- autoload(library(lists), [member/2, nth1/3]).
:- use_module(problem).
:- use_module(stems).
:- use_module(twins).
:- set_prolog_flag(optimise, true).

/** <module> Simulated annealing, after Cowie, Guthrie and Guthrie (1992)

Start from the first senses. Try another sense for a word at random; take it
if the score does not fall, or else with probability exp(-Fall/Temperature).
Cool after each round of trials, and stop when a round changes nothing.
Repeated words change sense together, as one word (see twins.pl).

A word is word(Current, Alternatives, Options). Options has an option(Number,
Points, Terms) for each allowed sense, which is one more than Alternatives.
Terms say what else the sense earns. Each ends with the next, or with `end`,
so that a trial picks the clause for each term by indexing alone:

  - overlap(Held, Bit, Others, Weight, Next)
    A stem that earns Weight for each other word that holds it. Each sense
    that can hold the stem has a Bit, and Held is held(Bits) of those that
    are chosen. Others are the bits of other words' senses.
  - repeats(Held, Bit, Others, Weight, Weights, Next)
    A stem that earns the weight of its heaviest other holder, up to Weight.
    Weights has each bit's, in rising order.
  - cells(Word, Cells, Next)
    A cell for each sense of another word. A forbidden pair costs the
    problem's span, which nothing can make up for.
*/

goal_expansion(word_current(Word, Option),       Word = word(Option, _, _)).
goal_expansion(word_alternatives(Word, Count),   Word = word(_, Count, _)).
goal_expansion(word_options(Word, Options),      Word = word(_, _, Options)).
goal_expansion(set_word_current(Word, Option),   setarg(1, Word, Option)).
goal_expansion(option_number(Option, N),         Option = option(N, _, _)).
goal_expansion(option_points(Option, Points),    Option = option(_, Points, _)).
goal_expansion(option_terms(Option, Terms),      Option = option(_, _, Terms)).
goal_expansion(set_option_terms(Option, Terms),  setarg(3, Option, Terms)).
goal_expansion(flip(Held, Bit),
               ( Held = held(Bits0), Bits is Bits0 xor Bit, setarg(1, Held, Bits) )).
% Park and Miller's random numbers, which no other code can disturb.
goal_expansion(next_random(Random0, Random), Random is Random0 * 48271 mod 2147483647).

%!  annealed_chain(+Problem, +Seed, -Chain, -Status) is det.
%
%   As best_chain/4. Chain is the best that the search met. Status is
%   `unproven` unless there was nothing to choose.

annealed_chain(Problem, Seed, Chain, Status) :-
    problem_span(Problem, Span),
    (   merge_twins(Problem, Chain0, Merged, Choices)
    ->  true
    ;   Merged = Problem, Choices = Chain0
    ),
    (   problem_words(Merged, Span, Words)
    ->  include(ambiguous, Words, Open),
        (   Open == []
        ->  Status = optimal, current_chain(Words, Choices)
        ;   Status = unproven, anneal(Words, Open, Span, Seed, Choices)
        ),
        (   chain_points(Problem, Chain0, _) -> Chain = Chain0 ; Chain = none )
    ;   Chain = none, Status = optimal
    ).

ambiguous(Word) :- word_alternatives(Word, Count), Count > 0.

current_chain([], []).
current_chain([Word|Words], [N|Chain]) :-
    word_current(Word, Option),
    option_number(Option, N),
    current_chain(Words, Chain).

                 /*******************************
                 *             TERMS            *
                 *******************************/

problem_words(problem(Pointss, Factors), Span, Words) :-
    maplist(points_word, Pointss, Words),
    Index =.. [words|Words],
    maplist(add_terms(Index, Span), Factors),
    maplist(hold_first, Words).

points_word(Points, word(First, Alternatives, Options)) :-
    points_options(Points, 1, [First|Others]),
    length(Others, Alternatives),
    Options =.. [options, First|Others].

points_options([], _, []).
points_options([Cell|Cells], N, Options0) :-
    (   integer(Cell) -> Options0 = [option(N, Cell, end)|Options] ; Options0 = Options ),
    Next is N + 1,
    points_options(Cells, Next, Options).

hold_first(Word) :- word_current(Word, Option), option_terms(Option, Terms), flip_stems(Terms).

add_terms(Index, Span, Factor) :-
    (   Factor = pair(I, J, Rows)
    ->  Rows = [Row|_],
        findall(Column, ( nth1(N, Row, _), maplist(nth1(N), Rows, Column) ), Columns),
        foldl(add_cells(Index, Span, I, J), Rows, 1, _),
        foldl(add_cells(Index, Span, J, I), Columns, 1, _)
    ;   factor_words(Factor, Rule0, Words),
        (   Factor = counted(Rate, _, _, _) -> Rule = twins(Rate) ; Rule = Rule0 ),
        shared_stems(Words, Groups),
        maplist(add_stem(Index, Rule), Groups)
    ).

add_cells(Index, Span, I, J, Row, N, Next) :-
    maplist(priced(Span), Row, Prices),
    Cells =.. [cells|Prices],
    arg(J, Index, Other),
    add_term(Index, I, N, cells(Other, Cells, Terms), Terms),
    Next is N + 1.

priced(Span, Cell, Price) :- ( integer(Cell) -> Price = Cell ; Price is -Span ).

add_stem(Index, Rule, Senses) :-
    maplist(sense_holder, Senses, Holders),
    sort(3, @=<, Holders, Ranked),
    holder_bits(Ranked, Rule, 0, Rising),
    Weights =.. [weights|Rising],
    add_holders(Holders, Index, Rule, held(0), Weights).

sense_holder(sense(I, N, Weight, _), holder(I, N, Weight, _Bits)).

% Where a word stands for several twins, its senses have a bit for each.
holder_bits([], _, _, []).
holder_bits([holder(_, _, Weight, Bits)|Holders], Rule, Place, [Weight|Weights]) :-
    (   Rule = twins(_) -> Width = Weight ; Width = 1 ),
    Bits is ((1 << Width) - 1) << Place,
    Next is Place + Width,
    holder_bits(Holders, Rule, Next, Weights).

add_holders([], _, _, _, _).
add_holders([Holder|Holders0], Index, Rule, Held, Weights) :-
    Holder = holder(I, _, _, _),
    word_holders([Holder|Holders0], I, Own, 0, Bits, Holders),
    Others is \ Bits,
    maplist(add_holder(Index, Rule, Held, Others, Weights), Own),
    add_holders(Holders, Index, Rule, Held, Weights).

word_holders(Holders0, I, Own0, Bits0, Bits, Holders) :-
    (   Holders0 = [Holder|Holders1], Holder = holder(I, _, _, Bit)
    ->  Own0 = [Holder|Own],
        Bits1 is Bits0 \/ Bit,
        word_holders(Holders1, I, Own, Bits1, Bits, Holders)
    ;   Own0 = [], Bits = Bits0, Holders = Holders0
    ).

add_holder(Index, Rule, Held, Others, Weights, holder(I, N, Weight, Bit)) :-
    (   Rule == repeats
    ->  Term = repeats(Held, Bit, Others, Weight, Weights, Terms)
    ;   (   Rule = twins(Rate) -> Points is Rate * Weight ; Points = Weight ),
        Term = overlap(Held, Bit, Others, Points, Terms)
    ),
    add_term(Index, I, N, Term, Terms).

% Puts Term before the Terms of sense N of word I, unless that is forbidden.
add_term(Index, I, N, Term, Terms) :-
    arg(I, Index, Word),
    word_options(Word, Options),
    (   ( arg(N, Options, Option) ; arg(_, Options, Option) ), option_number(Option, N)
    ->  option_terms(Option, Terms),
        set_option_terms(Option, Term)
    ;   true
    ).

% A sense takes up its stems, or lets them go.
flip_stems(end).
flip_stems(overlap(Held, Bit, _, _, Terms)) :- flip(Held, Bit), flip_stems(Terms).
flip_stems(repeats(Held, Bit, _, _, _, Terms)) :- flip(Held, Bit), flip_stems(Terms).
flip_stems(cells(_, _, Terms)) :- flip_stems(Terms).

% What a sense adds to the score, with the other words as they are.
worth(end, Worth, Worth).
worth(overlap(held(Bits), _, Others, Weight, Terms), Worth0, Worth) :-
    Worth1 is Worth0 + Weight * popcount(Bits /\ Others),
    worth(Terms, Worth1, Worth).
worth(repeats(held(Bits), Bit, Others, Weight, Weights, Terms), Worth0, Worth) :-
    Holders is Bits /\ Others,
    (   Holders == 0
    ->  worth(Terms, Worth0, Worth)
    ;   Holders > Bit
    ->  Worth1 is Worth0 + Weight,
        worth(Terms, Worth1, Worth)
    ;   Heaviest is msb(Holders) + 1,
        arg(Heaviest, Weights, Lighter),
        Worth1 is Worth0 + Lighter,
        worth(Terms, Worth1, Worth)
    ).
worth(cells(Word, Cells, Terms), Worth0, Worth) :-
    word_current(Word, Option),
    option_number(Option, N),
    arg(N, Cells, Cell),
    Worth1 is Worth0 + Cell,
    worth(Terms, Worth1, Worth).

                 /*******************************
                 *            SEARCH            *
                 *******************************/

anneal(Words, Open, Span, Seed, Chain) :-
    Pool =.. [words|Open],
    foldl(add_alternatives, Open, 0, Count),
    Trials is min(1000, max(50, 3 * Count)),
    median_points(Open, Span, Median),
    Temperature is Median * 0.7,
    current_chain(Words, Chain0),
    Random is 1 + (Seed * 2654435761 + 1013904223) mod 2147483646,
    rounds(14, Temperature, Trials, Pool, Words, state(Random, 0, 0-Chain0), _-Chain).

add_alternatives(Word, Count0, Count) :- word_alternatives(Word, Own), Count is Count0 + Own.

median_points(Words, Span, Median) :-
    findall(Size,
            ( member(Word, Words), word_options(Word, Options), step(Options, Step),
              Step =\= 0, Step =\= -Span, Size is abs(Step)
            ), Sizes0),
    msort([1|Sizes0], Sizes),
    length(Sizes, Count),
    Middle is Count // 2 + 1,
    nth1(Middle, Sizes, Median).

step(Options, Step) :-
    arg(1, Options, First), option_points(First, Base),
    arg(_, Options, Option), option_points(Option, Points), option_terms(Option, Terms),
    (   Step is Points - Base ; term_step(Terms, Step) ).

term_step(overlap(_, _, _, Weight, Terms), Step) :- ( Step = Weight ; term_step(Terms, Step) ).
term_step(repeats(_, _, _, Weight, _, Terms), Step) :- ( Step = Weight ; term_step(Terms, Step) ).
term_step(cells(_, Cells, Terms), Step) :- ( arg(_, Cells, Step) ; term_step(Terms, Step) ).

% State is state(Random, Score, Best), and Best is Score-Chain. Scores count
% from that of the first senses.
rounds(Left, Temperature, Trials, Pool, Words, state(Random, Score, Best0), Best) :-
    functor(Pool, _, Size),
    trials(Trials, round(Pool, Size, Temperature, Words, Changed), Random, Score, Best0, State),
    (   Changed == true, Left > 1
    ->  Cooler is Temperature * 0.9,
        Fewer is Left - 1,
        rounds(Fewer, Cooler, Trials, Pool, Words, State, Best)
    ;   State = state(_, _, Best)
    ).

trials(0, _, Random, Score, Best, State) :- !, State = state(Random, Score, Best).
trials(Left, Round, Random0, Score0, Best0, State) :-
    Round = round(Pool, Size, Temperature, Words, Changed),
    next_random(Random0, Pick),
    I is Pick mod Size + 1,
    arg(I, Pool, Word),
    Word = word(option(N0, Points0, Terms0), Alternatives, Options),
    K is Pick // Size mod Alternatives + 1,
    arg(K, Options, Drawn),
    (   option_number(Drawn, N), N == N0
    ->  Last is Alternatives + 1, arg(Last, Options, Option)
    ;   Option = Drawn
    ),
    Option = option(_, Points, Terms),
    worth(Terms0, Points0, Old),
    worth(Terms, Points, New),
    next_random(Pick, Random),
    Fewer is Left - 1,
    (   ( New >= Old -> true ; Old - New < Temperature * log(2147483647.0 / Random) )
    ->  flip_stems(Terms0),
        flip_stems(Terms),
        set_word_current(Word, Option),
        Changed = true,
        Score is Score0 + New - Old,
        Best0 = Top-_,
        (   Score > Top -> current_chain(Words, Chain), Best = Score-Chain ; Best = Best0 ),
        trials(Fewer, Round, Random, Score, Best, State)
    ;   trials(Fewer, Round, Random, Score0, Best0, State)
    ).
