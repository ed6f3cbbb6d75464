:- module(pylex_accessors, [inlined/2]).

/** <module> The terms of a network, and their accessors

Few pairs of senses earn anything, so a network keeps only those that do:

  - word(Choice, Senses, Edges, Top, Part, Stake)
    Choice is the variable for the number of the word's sense. Senses are
    those still in the running, in order. Edges lead to later words. Top is
    the highest value of Senses, as the last prune/5 found it. Part is
    the same term for words that edges join, once parts are found. Stake ranks
    the word for labeling.
  - sense(Number, Value, Gone)
    Value is the sense's own points plus its shares in all edges. Gone is
    bound when the sense is removed.
  - edge(Word, Rows, Columns)
    A table, with a row(Sense, Share, Links) for each linked sense of the
    earlier word and a column(Sense, Share) for those of Word. The shares
    are the messages of the bound.
  - Points-Column
    A link: a cell of the table that is above zero. No cell is below.

Values, shares and the lists of a word change in place, and change back on
backtracking. All points are scaled up, so that they can be halved.

The accessors run in the solver's innermost loops, so they are expanded in
line. A module gets them with

    goal_expansion(Goal, Body) :- inlined(Goal, Body).
*/

%!  inlined(+Accessor, -Body) is semidet.
%
%   Body is what a call of Accessor stands for.

inlined(new_word(Choice, Senses, Word),  Word = word(Choice, Senses, [], none, none, 0)).
inlined(word_choice(Word, Choice),       Word = word(Choice, _, _, _, _, _)).
inlined(word_senses(Word, Senses),       Word = word(_, Senses, _, _, _, _)).
inlined(word_edges(Word, Edges),         Word = word(_, _, Edges, _, _, _)).
inlined(word_top(Word, Top),             Word = word(_, _, _, Top, _, _)).
inlined(word_part(Word, Part),           Word = word(_, _, _, _, Part, _)).
inlined(word_stake(Word, Stake),         Word = word(_, _, _, _, _, Stake)).
inlined(set_word_senses(Word, Senses),   setarg(2, Word, Senses)).
inlined(set_word_edges(Word, Edges),     setarg(3, Word, Edges)).
inlined(set_word_top(Word, Top),         setarg(4, Word, Top)).
inlined(set_word_part(Word, Part),       setarg(5, Word, Part)).
inlined(set_word_stake(Word, Stake),     setarg(6, Word, Stake)).

inlined(new_sense(Number, Value, Sense), Sense = sense(Number, Value, _)).
inlined(sense_number(Sense, Number),     Sense = sense(Number, _, _)).
inlined(sense_value(Sense, Value),       Sense = sense(_, Value, _)).
inlined(live_sense(Sense),               ( Sense = sense(_, _, Gone), var(Gone) )).
inlined(remove_sense(Sense),             Sense = sense(_, _, gone)).
inlined(add_value(Sense, Amount),
        ( Sense = sense(_, Value0, _), Value is Value0 + Amount, setarg(2, Sense, Value) )).

inlined(edge_word(Edge, Word),           Edge = edge(Word, _, _)).
inlined(edge_rows(Edge, Rows),           Edge = edge(_, Rows, _)).
inlined(edge_columns(Edge, Columns),     Edge = edge(_, _, Columns)).
inlined(row_share(Row, Share),           Row = row(_, Share, _)).
inlined(set_row_share(Row, Share),       setarg(2, Row, Share)).
inlined(column_sense(Column, Sense),     Column = column(Sense, _)).
inlined(column_share(Column, Share),     Column = column(_, Share)).
inlined(set_column_share(Column, Share), setarg(2, Column, Share)).
