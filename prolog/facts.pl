:- module(pylex_facts,
          [ read_fact/3,                % +Stream, -Line, -Fact
            stem_lists/1,               % @Senses
            open_facts/2,               % +File, -Alias
            fact_rows/3                 % +Alias, +Count, -Rows
          ]).
:- autoload(library(apply), [maplist/2, maplist/3]).
:- autoload(library(gensym), [gensym/2]).

/** <module> Read a lexicon's facts as terms, without running anything

A lexicon is a file of facts in the form of the 1993 paper: a word, with a
list of stems for each sense.

    bank([[bank, land, river], [bank, place, money]]).

It may also hold these, which `pylex export` writes:

  - pylex_lexicon(Version, Language, StopWords)
  - sense(Word, Number, Id, PartOfSpeech, Definition, Details)
  - inflection(Form, Word, PartOfSpeech)
*/

format_version(1).

%!  read_fact(+Stream, -Line, -Fact) is det.
%
%   Fact is the next of the terms above, with a word's fact written
%   entry(Word, Senses), or else `end_of_file` or fault(Cause). Directives
%   are passed over.

read_fact(Stream, Line, Fact) :-
    % Asking for the quasi quotations keeps the reader from calling their parsers.
    Options = [term_position(Start), variable_names(Names), quasi_quotations(_), module(system)],
    catch(read_term(Stream, Term, Options), error(Error, Where), true),
    (   nonvar(Error)
    ->  unreadable(Error, Where, Stream, Line, Fact)
    ;   term_fact(Term, Names, Fact0)
    ->  stream_position_data(line_count, Start, Line),
        (   Fact0 == end_of_file, \+ at_end_of_stream(Stream)
        ->  Fact = fault("end_of_file would hide the rest of the file. Remove it")
        ;   Fact = Fact0
        )
    ;   read_fact(Stream, Line, Fact)
    ).

unreadable(Error, Where, Stream, Line, fault(Cause)) :-
    (   compound(Where), arg(2, Where, Line), integer(Line) -> true ; line_count(Stream, Line) ),
    (   Error = syntax_error(What)
    ->  format(string(Cause), "syntax error (~w). Check the brackets, commas and quotes", [What])
    ;   Cause = "the term is too large or too deeply nested"
    ).

% Fails for a directive.
term_fact(Term, Names, Fact) :-
    (   ground(Term), known_fact(Term, Fact)
    ->  true
    ;   ( subsumes_term((:- _), Term) ; subsumes_term((?- _), Term) )
    ->  fail
    ;   fault(Term, Names, Format, Arguments),
        format(string(Cause), Format, Arguments),
        Fact = fault(Cause)
    ).

known_fact(end_of_file, end_of_file).
known_fact(sense(Word, N, Id, Pos, Text, Details), sense(Word, N, Id, Pos, Text, Details)) :-
    atom(Word), integer(N), atomic(Id), atom(Pos), atomic(Text), is_list(Details).
known_fact(inflection(Form, Word, Pos), inflection(Form, Word, Pos)).
known_fact(pylex_lexicon(Version, Language, Stops), pylex_lexicon(Version, Language, Stops)) :-
    format_version(Version), atom(Language), is_list(Stops).
known_fact(Term, entry(Word, Senses)) :-
    compound(Term),
    compound_name_arguments(Term, Word, [Senses]),
    atom(Word),
    stem_lists(Senses).

%!  stem_lists(@Senses) is semidet.
%
%   Senses has a list of stems for each of one or more senses.

stem_lists(Senses) :- ground(Senses), Senses = [_|_], maplist(stems, Senses).

stems(Stems) :- Stems = [_|_], maplist(stem, Stems).

stem(Stem) :- atomic(Stem), Stem \== [].

fault(Term, Names, Format, Arguments) :-
    (   subsumes_term((_ :- _), Term)
    ->  Format = "a lexicon holds facts, not rules", Arguments = []
    ;   Names = [Name=_|_]
    ->  Format = "~w is a variable in Prolog. Write it in lower case", Arguments = [Name]
    ;   compound(Term), compound_name_arguments(Term, pylex_lexicon, [Version|_]),
        \+ format_version(Version)
    ->  Format = "the file has format ~q, which needs a later pylex", Arguments = [Version]
    ;   Format = "expected a fact such as bank([[bank,land,river], [bank,money]]) but found ~W. \c
                  Put quotes around a word such as 'ice-cream'",
        Arguments = [Term, [quoted(true), max_depth(6)]]
    ).

%!  open_facts(+File, -Alias) is det.
%!  fact_rows(+Alias, +Count, -Rows) is det.
%
%   For Python: Rows has the next Count facts of File, each with its line.
%   The last is `end_of_file` or a fault. The caller closes Alias.

open_facts(File, Alias) :-
    gensym(pylex_facts_, Alias),
    open(File, read, _, [encoding(utf8), alias(Alias)]).

fact_rows(_, 0, []) :- !.
fact_rows(Alias, Count, Rows) :-
    read_fact(Alias, Line, Fact),
    (   Fact = inflection(_, _, _)
    ->  fact_rows(Alias, Count, Rows)
    ;   plain(Fact, Plain),
        (   ( Fact = end_of_file ; Fact = fault(_) )
        ->  Rows = [[Line, Plain]]
        ;   Rows = [[Line, Plain]|Rest],
            Left is Count - 1,
            fact_rows(Alias, Left, Rest)
        )
    ).

% Python sees a compound as a list of None, its name and its arguments,
% because janus never frees the items of a tuple.
plain(Term, Plain) :-
    (   is_list(Term)
    ->  maplist(plain, Term, Plain)
    ;   compound(Term)
    ->  compound_name_arguments(Term, Name, Arguments0),
        maplist(plain, Arguments0, Arguments),
        Plain = [@(none), Name|Arguments]
    ;   Plain = Term
    ).
