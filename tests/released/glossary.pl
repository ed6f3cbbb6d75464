% A lexicon written by pylex: first the solver, then the facts. It needs only SWI-Prolog.
%
%     swipl FILE.pl
%     ?- senses(Word, Senses).
%     ?- disambiguate([bank, arrange, overdraft, account], Chain, Score), show_chain(Chain).
%
% For a form that loads quickly, run  swipl -g "qcompile('FILE.pl')" -t halt  and use FILE.qlf.

:- encoding(utf8).

% A file can hold only one module, so these are unpacked for as long as loading takes.
:- Modules = [
'pylex.pl'-"
:- module(pylex,
          [ disambiguate/3,             % +Words, -Chain, -Score
            disambiguate/4,             % +Words, +Constraints, -Chain, -Score
            best_chains/4,              % +Words, +Constraints, +Count, -Solutions
            chain_score/2,              % +Chain, -Score
            sense_model/3,              % +Words, -Numbers, -Score
            numbers_chain/3,            % +Words, +Numbers, -Chain
            show_chain/1,               % +Chain
            show_senses/1               % +Word
          ]).
:- reexport(library(clpfd)).
:- reexport(lexicon, [load_lexicon/1, senses/2, sense/6, stop_word/1]).
:- autoload(library(apply), [foldl/4, maplist/2, maplist/3]).
:- autoload(library(error), [existence_error/2, must_be/2]).
:- autoload(library(lists), [append/3, intersection/3, member/2, select/3]).
:- use_module(lexicon, [word_senses/2]).
:- use_module(sentence).
:- use_module(solver).

/** <module> Demetriou's disambiguator at the Prolog prompt

Words is a list of words, which may be inflected, or a sentence as text. A
chain has a pair Lemma-Number for each word that takes part. It scores a
point for each stem that two of its senses share.

    ?- disambiguate([bank, arrange, overdraft, account], Chain, Score).
    Chain = [bank-10, arrange-1, overdraft-1, account-1],
    Score = 9.
*/

%!  disambiguate(+Words, -Chain, -Score) is det.
%!  disambiguate(+Words, +Constraints, -Chain, -Score) is det.
%
%   Chain has the highest Score; ties go to the earlier senses. Warns if
%   that is not proved. Constraints are as for best_chains/4.

disambiguate(Words, Chain, Score) :- disambiguate(Words, [], Chain, Score).

disambiguate(Words, Constraints, Chain, Score) :-
    best_chains(Words, Constraints, 1, [solution(Best, Top, Status)]),
    (   Status == optimal -> true ; print_message(warning, pylex(unproven)) ),
    Chain-Score = Best-Top.

%!  best_chains(+Words, +Constraints, +Count, -Solutions) is det.
%
%   Solutions has solution(Chain, Score, Status) for the Count best chains,
%   in order. Status is `optimal` or `unproven`. In a constraint, Word is a
%   word, a lemma, at(Place) or a list of at(Place), and Sense is a number, an
%   id or Lemma-Number:
%
%     - pin(Word, Sense)
%     - forbid(Word, Sense)
%     - same(Word)
%       The occurrences share a sense.
%     - domain(Name)
%       A word keeps its senses of that domain or of none, if it has any.
%     - one_subject
%       Any two senses that have domains share one, unless neither word
%       has a sense without.
%
%   @error pylex(conflict(Some)) if the constraints cannot all hold.

best_chains(Words, Constraints, Count, Solutions) :-
    must_be(list, Constraints),
    words_slots(Words, Slots),
    slots_problem(Slots, Constraints, Problem),
    solve(Problem, [chains(Count)], Found),
    (   Found == []
    ->  foldl(drop_needless(Slots), Constraints, Constraints, Conflict),
        throw(error(pylex(conflict(Conflict)), _))
    ;   maplist(named_solution(Slots), Found, Solutions)
    ).

named_solution(Slots, solution(Numbers, Score, Status), solution(Chain, Score, Status)) :-
    slots_chain(Slots, Numbers, Chain).

drop_needless(Slots, Constraint, Conflict0, Conflict) :-
    once(select(Constraint, Conflict0, Others)),
    slots_problem(Slots, Others, Problem),
    (   solve(Problem, [], []) -> Conflict = Others ; Conflict = Conflict0 ).

%!  chain_score(+Chain, -Score) is det.
%
%   Score is that of Chain, in which a sense may also be named by its id.

chain_score(Chain, Score) :-
    chain_senses(Chain, Senses),
    findall(slot(_, _, [Sense]), member(Sense, Senses), Slots),
    findall(1, member(_, Senses), Firsts),
    slots_problem(Slots, [], Problem),
    chain_score(Problem, Firsts, Score).

chain_senses(Chain, Senses) :-
    must_be(list(pair), Chain), must_be(ground, Chain),
    maplist(link_sense, Chain, Senses).

link_sense(Word-Name, Sense) :-
    known_senses(Word, Senses),
    named_sense(Word, Senses, Name, Sense).

known_senses(Word, Senses) :-
    must_be(atomic, Word),
    word_senses(Word, Senses),
    (   Senses == [] -> existence_error(word, Word) ; true ).

%!  sense_model(+Words, -Numbers, -Score) is semidet.
%
%   Numbers has a CLP(FD) variable for each word that takes part, over the
%   places of its senses in show_senses/1, and Score is their chain's. Does
%   not search: add constraints, then call labeling([max(Score)], Numbers).

sense_model(Words, Numbers, Score) :-
    words_slots(Words, Slots),
    slots_problem(Slots, [], Problem),
    model(Problem, Numbers, Score).

%!  numbers_chain(+Words, +Numbers, -Chain) is semidet.
%
%   Chain is what the labeled Numbers of sense_model/3 stand for.

numbers_chain(Words, Numbers, Chain) :-
    must_be(list(integer), Numbers),
    words_slots(Words, Slots),
    slots_chain(Slots, Numbers, Chain).

%!  show_chain(+Chain) is det.
%
%   Prints each sense's definition, the stems that pairs share, and the score.

show_chain(Chain) :-
    chain_senses(Chain, Senses),
    maplist(show_sense, Senses),
    forall(( append(_, [Sense1|Later], Senses), member(Sense2, Later) ),
           show_shared(Sense1, Sense2)),
    chain_score(Chain, Score),
    format(\"score ~d~n\", [Score]).

show_shared(sense(Word1-_, _, _, Stems1, _, _), sense(Word2-_, _, _, Stems2, _, _)) :-
    intersection(Stems1, Stems2, Shared),
    (   Shared == []
    ->  true
    ;   atomic_list_concat(Shared, ', ', Text),
        format(\"  ~w + ~w: ~w~n\", [Word1, Word2, Text])
    ).

%!  show_senses(+Word) is det.
%
%   Prints the senses that Word could have in a text, with their definitions.

show_senses(Word) :-
    known_senses(Word, Senses),
    maplist(show_sense, Senses).

show_sense(sense(Lemma-N, Id, Pos, _, Definition, _)) :-
    (   Pos == none -> Class = '' ; Class = Pos ),
    format(\"~w-~d ~t~14|~w ~t~24|~w ~t~46|~w~n\", [Lemma, N, Class, Id, Definition]).

:- multifile prolog:message//1, prolog:error_message//1.

prolog:message(pylex(unproven)) -->
    [ 'The search ran out of its budget: this chain is the best found, not proved the best.' ].

prolog:error_message(pylex(conflict(Constraints))) -->
    [ 'These constraints cannot all hold: ~q. Drop one of them.'-[Constraints] ].
",
'lexicon.pl'-"
:- module(pylex_lexicon,
          [ load_lexicon/1,             % +File
            senses/2,                   % ?Word, ?Senses
            sense/6,                    % ?Word, ?Number, ?Id, ?Pos, ?Definition, ?Details
            word_senses/2,              % +Word, -Senses
            known_word/1,               % +Word
            stop_word/1,                % ?Word
            known_domain/1              % +Domain
          ]).
:- autoload(library(apply), [maplist/2, maplist/3]).
:- autoload(library(error), [must_be/2]).
:- autoload(library(lists), [append/2, list_to_set/2, member/2, nth1/3]).
:- autoload(library(solution_sequences), [distinct/2]).
:- use_module(facts).

/** <module> The lexicons that are loaded

Each lexicon's words are predicates of a module of its own, from which `user`
inherits. So bank(S) works at the prompt, yet any predicate that a program
defines or imports comes first. A word that Prolog itself uses, such as
`write` or `time`, is no predicate at all. No word is ever called here.
*/

:- multifile layer/1, stop_list/2, reserved/3, described/4, inflection/4.
:- dynamic
    layer/1,                            % Module
    stop_list/2,                        % Module, StopWords
    reserved/3,                         % Word, Module, Senses
    described/4,                        % Word, Module, Number, Packed
    inflection/4.                       % Form, Module, Word, Pos

%!  load_lexicon(+File) is det.
%
%   Loads a file of facts such as bank([[bank,land,river], ...]) as a layer
%   over any other lexicon. Unlike consult/1, it runs nothing in File.
%
%   @error pylex(bad_fact(File, Line, Cause)) if File is malformed.

load_lexicon(File) :-
    absolute_file_name(File, Module, [access(read), extensions(['', pl])]),
    setup_call_cleanup(open(Module, read, In, [encoding(utf8), bom(true)]),
                       findall(Clause, stream_clause(In, Module, Clause), Clauses),
                       close(In)),
    forget(Module),
    inherit(Module),
    maplist(assertz, [layer(Module)|Clauses]).

forget(Module) :-
    unload_file(Module),
    forall(( current_predicate(Module:Word/1), own_head(Module, Word, _, Head) ),
           retractall(Module:Head)),
    maplist(retractall, [ layer(Module), stop_list(Module, _), reserved(_, Module, _),
                          inflection(_, Module, _, _), described(_, Module, _, _)
                        ]).

inherit(Module) :-
    set_module(Module:base(system)),
    add_import_module(user, Module, end).

% An export's first fact takes over the reading of the rest, which is quicker
% than expanding every term, and still suits qcompile/1.
:- multifile user:term_expansion/2.

user:term_expansion(pylex_lexicon(_, _, Stops),
                    [ pylex_lexicon:layer(Module), pylex_lexicon:stop_list(Module, Stops),
                      (:- pylex_lexicon:inherit(Module))
                    ]) :-
    prolog_load_context(stream, In),
    prolog_load_context(source, Module),
    forall(stream_clause(In, Module, Clause), compile_aux_clauses([Clause])).

stream_clause(In, Module, Clause) :-
    repeat,
    read_fact(In, Line, Fact),
    (   Fact == end_of_file
    ->  !, fail
    ;   Fact = fault(Cause)
    ->  throw(error(pylex(bad_fact(Module, Line, Cause)), _))
    ;   fact_clause(Fact, Module, Clause)
    ).

fact_clause(entry(Word, Senses), Module, Clause) :-
    compound_name_arguments(Head, Word, [Senses]),
    (   sub_atom(Word, 0, 1, _, First), char_type(First, alnum),
        \\+ predicate_property(system:Head, visible)
    ->  Clause = Module:Head
    ;   Clause = pylex_lexicon:reserved(Word, Module, Senses)
    ).
fact_clause(sense(Word, N, Id, Pos, Definition, Details), Module,
            pylex_lexicon:described(Word, Module, N, Packed)) :-
    % One string loads from a .qlf file much sooner than the atoms that it holds.
    fast_term_serialized(about(Id, Pos, Definition, Details), Packed).
fact_clause(inflection(Form, Word, Pos), Module, pylex_lexicon:inflection(Form, Module, Word, Pos)).
fact_clause(pylex_lexicon(_, _, Stops), Module, pylex_lexicon:stop_list(Module, Stops)).

%!  senses(?Word, ?Senses) is nondet.
%
%   Senses lists the stems of each of Word's senses, as Word's fact does. A
%   given Word that has no fact may be inflected, or in another case.

senses(Word, Senses) :-
    (   var(Word)
    ->  distinct(Word, ( layer_module(Module), fact(Module, Word, _) )),
        own_senses(Word, Senses)
    ;   must_be(atomic, Word),
        spelling(Word, Name),
        (   own_senses(Name, Own)
        ->  Senses = Own
        ;   word_senses(Name, Found), Found = [_|_],
            findall(Stems, member(sense(_, _, _, Stems, _, _), Found), Senses)
        )
    ).

own_senses(Word, Senses) :-
    findall(Some, ( layer_module(Module), fact(Module, Word, Some) ), Sensess),
    append(Sensess, Senses),
    Senses = [_|_].

% Facts that were consulted or typed as ordinary clauses are the top layer.
layer_module(Module) :- layer(Module).
layer_module(user).

fact(Module, Word, Senses) :-
    current_predicate(Module:Word/1),
    own_head(Module, Word, Senses, Head),
    clause(Module:Head, true),
    stem_lists(Senses).
fact(Module, Word, Senses) :-
    reserved(Word, Module, Senses).

own_head(Module, Word, Senses, Head) :-
    compound_name_arguments(Head, Word, [Senses]),
    predicate_property(Module:Head, implementation_module(Module)).

%!  sense(?Word, ?Number, ?Id, ?Pos, ?Definition, ?Details) is nondet.
%
%   Describes the sense that has this Number among Word's. Pos is `none` if
%   the lexicon gives no part of speech.

sense(Word, N, Id, Pos, Definition, Details) :-
    (   var(Word) -> senses(Word, _) ; true ),
    lemma_senses(Word, Senses),
    member(sense(Word-N, Id, Pos, _, Definition, Details), Senses).

lemma_senses(Word, Senses) :-
    findall(Module-N-Stems,
            ( layer_module(Module),
              findall(Own, ( fact(Module, Word, Some), member(Own, Some) ), Stemss),
              nth1(N, Stemss, Stems)
            ), Found),
    findall(Sense, ( nth1(N, Found, One), numbered_sense(Word, N, One, Sense) ), Senses).

numbered_sense(Word, N, Module-Own-Stems0, sense(Word-N, Id, Pos, Stems, Definition, Details)) :-
    maplist(atom_string, Atoms, Stems0),
    list_to_set(Atoms, Stems),
    (   described(Word, Module, Own, Packed)
    ->  fast_term_serialized(about(Id, Pos, Definition, Details), Packed)
    ;   atomic_list_concat([Word, N], '.', Id),
        atomic_list_concat(Stems, ' ', Text), atom_string(Text, Definition),
        Pos = none, Details = []
    ).

%!  word_senses(+Word, -Senses) is det.
%
%   Senses are those that Word could have in a text: its own, then those of
%   the lemmas that it is an inflection of. Each is written
%   sense(Lemma-Number, Id, Pos, Stems, Definition, Details), and its Stems
%   have no repeats.

word_senses(Word, Senses) :-
    findall(Sense,
            ( spelling(Word, Name),
              (   lemma_senses(Name, Own), member(Sense, Own)
              ;   inflection(Name, _, Lemma, Pos), lemma_senses(Lemma, Inflected),
                  Sense = sense(_, _, Pos, _, _, _), member(Sense, Inflected)
              )
            ), Repeated),
    list_to_set(Repeated, Senses).

%!  known_word(+Word) is semidet.
%
%   Word is a lemma or an inflection of one, in some spelling.

known_word(Word) :- spelling(Word, _).

% The first spelling that is known: as given, in lower case, or joined otherwise.
spelling(Word, Name) :-
    atom_string(Given, Word),
    downcase_atom(Given, Lower),
    split_string(Lower, \" _-\", \"\", Parts),
    (   Name = Given
    ;   Name = Lower, Lower \\== Given
    ;   Parts = [_, _|_], member(Joint, ['_', -]), atomic_list_concat(Parts, Joint, Name)
    ),
    ( layer_module(Module), fact(Module, Name, [_|_]) ; inflection(Name, _, _, _) ),
    !.

%!  known_domain(+Domain) is semidet.
%
%   Some sense belongs to Domain.

known_domain(Domain) :-
    described(_, _, _, Packed),
    fast_term_serialized(about(_, _, _, Details), Packed),
    memberchk(domains(Domains), Details),
    memberchk(Domain, Domains),
    !.

%!  stop_word(?Word) is nondet.
%
%   Word is on the stop list of a lexicon.

stop_word(Word) :- distinct(Word, ( stop_list(_, Stops), member(Word, Stops) )).

:- multifile prolog:error_message//1.

prolog:error_message(pylex(bad_fact(File, Line, Cause))) -->
    [ '~w, line ~d: ~w.'-[File, Line, Cause] ].
",
'facts.pl'-"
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
        (   Fact0 == end_of_file, \\+ at_end_of_stream(Stream)
        ->  Fact = fault(\"end_of_file would hide the rest of the file. Remove it\")
        ;   Fact = Fact0
        )
    ;   read_fact(Stream, Line, Fact)
    ).

unreadable(Error, Where, Stream, Line, fault(Cause)) :-
    (   compound(Where), arg(2, Where, Line), integer(Line) -> true ; line_count(Stream, Line) ),
    (   Error = syntax_error(What)
    ->  format(string(Cause), \"syntax error (~w). Check the brackets, commas and quotes\", [What])
    ;   Cause = \"the term is too large or too deeply nested\"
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

stem(Stem) :- atomic(Stem), Stem \\== [].

fault(Term, Names, Format, Arguments) :-
    (   subsumes_term((_ :- _), Term)
    ->  Format = \"a lexicon holds facts, not rules\", Arguments = []
    ;   Names = [Name=_|_]
    ->  Format = \"~w is a variable in Prolog. Write it in lower case\", Arguments = [Name]
    ;   compound(Term), compound_name_arguments(Term, pylex_lexicon, [Version|_]),
        \\+ format_version(Version)
    ->  Format = \"the file has format ~q, which needs a later pylex\", Arguments = [Version]
    ;   Format = \"expected a fact such as bank([[bank,land,river], [bank,money]]) but found ~W. \\c
                  Put quotes around a word such as 'ice-cream'\",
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
",
'sentence.pl'-"
:- module(pylex_sentence,
          [ words_slots/2,              % +Words, -Slots
            slots_problem/3,            % +Slots, +Constraints, -Problem
            slots_chain/3,              % +Slots, +Numbers, -Chain
            named_sense/4               % +Word, +Senses, +Name, -Sense
          ]).
:- autoload(library(apply), [exclude/3, include/3, maplist/3, maplist/4]).
:- autoload(library(error), [domain_error/2, existence_error/2, must_be/2]).
:- autoload(library(lists), [append/3, member/2, nth1/3]).
:- use_module(lexicon).

/** <module> A sentence and its constraints as a problem for the solver

A _slot_ is a word that takes part, written slot(Place, Word, Senses). Place
counts all the words given, and Senses are as word_senses/2 gives them.
*/

%!  words_slots(+Words, -Slots) is det.
%
%   Words is a list of words, or text. Stop words and unknown words get no
%   slot, and one warning names the unknown words.

words_slots(Given, Slots) :-
    given_words(Given, Words),
    findall(slot(Place, Word, Senses),
            ( nth1(Place, Words, Word),
              downcase_atom(Word, Lower), \\+ stop_word(Lower),
              word_senses(Word, Senses)
            ), Found),
    exclude(unknown, Found, Slots),
    findall(Word, member(slot(_, Word, []), Found), Unknown),
    (   Unknown == [] -> true ; print_message(warning, pylex(unknown_words(Unknown))) ).

unknown(slot(_, _, [])).

given_words(Given, Words) :-
    (   ( atom(Given) ; string(Given) )
    ->  split_string(Given, \" \\t\\r\\n\\u00A0\\u2014\\u2026\", \"\", Parts),
        exclude(==(\"\"), Parts, Chunks),
        chunks_words(Chunks, Words)
    ;   must_be(list(atomic), Given),
        Words = Given
    ).

% The longest run of up to five chunks that the lexicon knows is one word.
chunks_words([], []).
chunks_words([Chunk|Chunks], Words) :-
    (   member(Length, [4, 3, 2, 1, 0]), length(Run, Length), append(Run, Rest, Chunks),
        atomic_list_concat([Chunk|Run], ' ', Phrase),
        known_spelling(Phrase, Word)
    ->  Words = [Word|Later]
    ;   split_string(Chunk, \"-/\\u2013\", \"\", Parts),
        findall(Bare, ( member(Part, Parts), bare(Part, Bare), Bare \\== \"\" ), Pieces),
        append(Pieces, Later, Words),
        Rest = Chunks
    ),
    chunks_words(Rest, Later).

known_spelling(Phrase, Word) :-
    bare(Phrase, Bare),
    string_concat(Bare, \".\", Abbreviation),
    ( Word = Phrase ; Word = Bare, \\+ atom_string(Phrase, Bare) ; Word = Abbreviation ),
    known_word(Word).

% Without the punctuation around it, or a possessive ending.
bare(Text, Bare) :-
    split_string(Text, \"\", \".,;:!?()[]\\\"'\\u2018\\u2019\\u201C\\u201D\\u00AB\\u00BB\\u00BF\\u00A1\", [Word]),
    (   member(Ending, [\"'s\", \"\\u2019s\"]), string_concat(Bare, Ending, Word) -> true ; Bare = Word ).

%!  slots_chain(+Slots, +Numbers, -Chain) is semidet.
%
%   Chain has Lemma-Number for the sense that each of Numbers picks.

slots_chain(Slots, Numbers, Chain) :- maplist(slot_link, Slots, Numbers, Chain).

slot_link(slot(_, _, Senses), N, Link) :- nth1(N, Senses, sense(Link, _, _, _, _, _)).

%!  slots_problem(+Slots, +Constraints, -Problem) is det.
%
%   Problem has the 1993 score, and forbids what Constraints rule out.

slots_problem(Slots, Constraints, problem(Pointss, [overlap(1, 1, Stemsss)|Pairs])) :-
    maplist(resolved(Slots), Constraints, Rules),
    maplist(slot_points(Rules), Slots, Pointss, Stemsss),
    findall(Pair, forbidding_pair(Rules, Slots, Pair), Pairs).

slot_points(Rules, Slot, Points, Stemss) :-
    Slot = slot(_, _, Senses),
    maplist(sense_points(Rules, Slot), Senses, Points, Stemss).

sense_points(Rules, Slot, Sense, Points, Stems) :-
    Sense = sense(_, _, _, Stems, _, _),
    (   member(Rule, Rules), rules_out(Rule, Slot, Sense) -> Points = forbidden ; Points = 0 ).

forbidding_pair(Rules, Slots, pair(I, J, Rows)) :-
    member(Rule, Rules),
    nth1(I, Slots, Slot1), nth1(J, Slots, Slot2), I < J,
    joins(Rule, Slot1, Slot2),
    Slot1 = slot(_, _, Senses1), Slot2 = slot(_, _, Senses2),
    maplist(pair_row(Rule, Senses2), Senses1, Rows),
    once(( member(Row, Rows), memberchk(forbidden, Row) )).

pair_row(Rule, Senses2, Sense1, Row) :- maplist(pair_cell(Rule, Sense1), Senses2, Row).

pair_cell(Rule, Sense1, Sense2, Cell) :-
    (   clash(Rule, Sense1, Sense2) -> Cell = forbidden ; Cell = 0 ).

% A rule is a constraint whose words have become places, and whose sense is Lemma-Number.
resolved(Slots, Constraint, Rule) :-
    must_be(ground, Constraint),
    (   Constraint =.. [Kind, Word, Name], memberchk(Kind, [pin, forbid])
    ->  occurrences(Slots, Word, Places, Senses),
        named_sense(Word, Senses, Name, sense(Link, _, _, _, _, _)),
        Rule =.. [Kind, Places, Link]
    ;   Constraint = same(Word)
    ->  occurrences(Slots, Word, Places, _),
        Rule = same(Places)
    ;   Constraint = domain(Name)
    ->  downcase_atom(Name, Lower), split_string(Lower, \" -\", \"\", Parts),
        atomic_list_concat(Parts, '_', Domain),
        (   known_domain(Domain) -> Rule = domain(Domain) ; existence_error(domain, Name) )
    ;   Constraint == one_subject
    ->  Rule = one_subject
    ;   domain_error(constraint, Constraint)
    ).

occurrences(Slots, Word, Places, Senses) :-
    include(occurrence(Word), Slots, Found),
    (   Found == [] -> throw(error(pylex(no_occurrence(Word)), _)) ; true ),
    findall(Place, member(slot(Place, _, _), Found), Places),
    findall(Sense, ( member(slot(_, _, Some), Found), member(Sense, Some) ), Senses).

occurrence(at(Place), Slot) => Slot = slot(Place, _, _).
occurrence(Places, slot(Place, _, _)), is_list(Places) => memberchk(at(Place), Places).
occurrence(Word, slot(_, Given, Senses)) =>
    downcase_atom(Word, Lower),
    (   downcase_atom(Given, Lower) -> true ; memberchk(sense(Lower-_, _, _, _, _, _), Senses) ).

%!  named_sense(+Word, +Senses, +Name, -Sense) is det.
%
%   Sense is the one of Senses whose number, id or Lemma-Number is Name.
%
%   @error pylex(unknown_sense(Word, Name, Ids)) if there is none.

named_sense(Word, Senses, Name, Sense) :-
    (   Sense = sense(Link, Id, _, _, _, _),
        (   integer(Name) -> ( Link = Word-Name ; Link = _-Name )
        ;   atomic(Name) -> atom_string(Id, Name)
        ;   Link = Name
        ),
        memberchk(Sense, Senses)
    ->  true
    ;   findall(Link-Id, member(sense(Link, Id, _, _, _, _), Senses), Repeated),
        sort(Repeated, Known),
        throw(error(pylex(unknown_sense(Word, Name, Known)), _))
    ).

rules_out(pin(Places, Link), slot(Place, _, _), Sense) :-
    memberchk(Place, Places), \\+ arg(1, Sense, Link).
rules_out(forbid(Places, Link), slot(Place, _, _), Sense) :-
    memberchk(Place, Places), arg(1, Sense, Link).
rules_out(domain(Domain), slot(_, _, Senses), Sense) :-
    \\+ suits(Domain, Sense),
    once(( member(Other, Senses), suits(Domain, Other) )).

suits(Domain, Sense) :- ( sense_domains(Sense, Domains) -> memberchk(Domain, Domains) ; true ).

sense_domains(sense(_, _, _, _, _, Details), Domains) :- memberchk(domains(Domains), Details).

joins(same(Places), slot(Place1, _, _), slot(Place2, _, _)) :-
    memberchk(Place1, Places), memberchk(Place2, Places).
joins(one_subject, slot(_, _, Senses1), slot(_, _, Senses2)) :-
    once(( ( member(Sense, Senses1) ; member(Sense, Senses2) ), \\+ sense_domains(Sense, _) )).

clash(same(_), Sense1, Sense2) :- Sense1 \\== Sense2.
clash(one_subject, Sense1, Sense2) :-
    sense_domains(Sense1, Domains1), sense_domains(Sense2, Domains2),
    \\+ ( member(Domain, Domains1), memberchk(Domain, Domains2) ).

:- multifile prolog:message//1, prolog:error_message//1.

prolog:message(pylex(unknown_words(Words))) -->
    [ 'Not in the lexicon, and left out: ~q'-[Words] ].

prolog:error_message(pylex(no_occurrence(Word))) -->
    [ 'A constraint names ~q, but no such word takes part.'-[Word] ].
prolog:error_message(pylex(unknown_sense(Word, Name, Known))) -->
    [ '~q has no sense ~q. Its senses are:'-[Word, Name] ],
    sense_lines(Known).

sense_lines([]) --> [].
sense_lines([Link-Id|Known]) --> [ nl, '  ~q  ~q'-[Link, Id] ], sense_lines(Known).
",
'solver.pl'-"
:- module(pylex_solver,
          [ solve/3,                    % +Problem, +Options, -Solutions
            solve_settings/2,           % +Options, -Settings
            solutions/3                 % +Settings, +Problem, -Solutions
          ]).
:- reexport(problem, [chain_score/3]).
:- reexport(stems, [explain/4]).
:- reexport(model, [model/3]).
:- autoload(library(apply), [foldl/4]).
:- autoload(library(error), [must_be/2]).
:- autoload(library(lists), [nth1/3, nth1/4]).
:- autoload(library(option), [option/3]).
:- use_module(annealing).
:- use_module(exhaustive).
:- use_module(model).
:- use_module(problem).
:- use_module(search).

/** <module> Choose the chain of senses with the most points

problem.pl says what a problem is.

    ?- solve(problem([[0,1], [0,0]], [pair(1, 2, [[0,3], [1,0]])]), [], Solutions).
    Solutions = [solution([1, 2], 3, optimal)].
*/

%!  solve(+Problem, +Options, -Solutions) is det.
%
%   Solutions is a list of solution(Chain, Score, Status), best first. Ties
%   go to the earlier senses, in word order. Status is `optimal` if the
%   chain's place is proved, and otherwise `unproven`. Solutions is empty
%   if there is proved to be no chain. Options:
%
%     - solver(+Name)
%       `clpfd` (the default), `exhaustive`, `annealing` or `literal`.
%     - chains(+Count)
%       How many chains to return, at most. The default is 1.
%     - seed(+Integer)
%       Seeds `annealing`. The default is 0.
%     - budget(+Count)
%       Limits the steps of each `clpfd` search (see best_chain/4), the chains
%       of `exhaustive` or the inferences of each `literal` search.
%
%   @error pylex(no_chain_found) if the search ends with neither a chain nor
%   a proof that there is none.

solve(Problem, Options, Solutions) :-
    must_be_problem(Problem),
    solve_settings(Options, Settings),
    solutions(Settings, Problem, Solutions).

%!  solve_settings(+Options, -Settings) is det.
%!  solutions(+Settings, +Problem, -Solutions) is det.
%
%   The two halves of solve/3, for many problems with the same options.
%   The caller sees to it that each sense's stems are distinct atoms.

solve_settings(Options, settings(Solver, Count, Seed, Budget)) :-
    must_be(list, Options),
    option(solver(Solver), Options, clpfd),
    must_be(atom, Solver),
    (   default_budget(Solver, Default) -> true ; throw(error(pylex(unknown_solver(Solver)), _)) ),
    option(chains(Count), Options, 1), must_be(positive_integer, Count),
    option(seed(Seed), Options, 0), must_be(integer, Seed),
    option(budget(Budget), Options, Default), must_be(nonneg, Budget),
    (   Solver == annealing, Count > 1 -> throw(error(pylex(annealing_ranks), _)) ; true ).

default_budget(clpfd, 300_000).
default_budget(exhaustive, 1_000_000).
default_budget(literal, 20_000_000).
default_budget(annealing, 0).

solutions(Settings, Problem, Solutions) :-
    must_fit(Problem),
    Settings = settings(Solver, Count, _, Budget),
    (   Solver == exhaustive
    ->  exhaustive_solutions(Problem, Count, Budget, Solutions)
    ;   enqueue(Settings, Problem, []-optimal, Queue-Status),
        (   Queue == [], Status == unproven
        ->  throw(error(pylex(no_chain_found), _))
        ;   ranked(Queue, Count, Status, Settings, Found),
            % A runner-up can beat a chain that was not proved.
            msort(Found, Ordered),
            sort(2, @>=, Ordered, Solutions)
        )
    ).

first_chain(settings(clpfd, _, _, Budget), Problem, Chain, Status) =>
    best_chain(Problem, Budget, Chain, Status).
first_chain(settings(literal, _, _, Budget), Problem, Chain, Status) =>
    literal_chain(Problem, Budget, Chain, Status).
first_chain(settings(annealing, _, Seed, _), Problem, Chain, Status) =>
    annealed_chain(Problem, Seed, Chain, Status).

% Runners-up are found by Lawler's method. The queue holds the best chain of
% each of some disjoint problems, which together have every chain not yet given.
enqueue(Settings, Problem, Queue0-Status0, Queue-Status) :-
    first_chain(Settings, Problem, Chain, Status1),
    (   Status1 == optimal -> Status = Status0 ; Status = unproven ),
    (   Chain == none
    ->  Queue = Queue0
    ;   chain_points(Problem, Chain, Score),
        Cost is -Score,
        Queue = [(Cost-Chain)-Problem|Queue0]
    ).

ranked([], _, _, _, []).
ranked([(Cost-Chain)-Problem|Queue0], Count, Status0, Settings, [Solution|Solutions]) :-
    Score is -Cost,
    Solution = solution(Chain, Score, Status0),
    (   Count =:= 1
    ->  Solutions = []
    ;   Problem = problem(Pointss, Factors),
        findall(Others, departure(Chain, Pointss, Others), Departures),
        foldl(enqueue_points(Settings, Factors), Departures, Queue0-Status0, Queue1-Status),
        keysort(Queue1, Queue),
        Left is Count - 1,
        ranked(Queue, Left, Status, Settings, Solutions)
    ).

enqueue_points(Settings, Factors, Pointss, State0, State) :-
    enqueue(Settings, problem(Pointss, Factors), State0, State).

% Allows only the chains that follow Chain up to some word, and leave it there.
departure([N|_], [Points0|Pointss], [Points|Pointss]) :-
    nth1(N, Points0, _, Others),
    nth1(N, Points, forbidden, Others),
    allowed_senses(Points, [_|_]).
departure([N|Chain], [Points0|Pointss0], [Points|Pointss]) :-
    findall(Cell,
            ( nth1(M, Points0, Cell0), ( M =:= N -> Cell = Cell0 ; Cell = forbidden ) ),
            Points),
    departure(Chain, Pointss0, Pointss).

:- multifile prolog:error_message//1.

prolog:error_message(pylex(unknown_solver(Name))) -->
    [ 'There is no solver called ~w. Choose clpfd, exhaustive or annealing.'-[Name] ].
prolog:error_message(pylex(annealing_ranks)) -->
    [ 'The annealing solver finds only one chain. Use the clpfd solver for more.' ].
prolog:error_message(pylex(too_many_chains(Chains, Budget))) -->
    [ 'Exhaustive search would try ~D chains, and its limit is ~D. '-[Chains, Budget],
      'Use the clpfd solver, which finds the same answer.' ].
prolog:error_message(pylex(no_chain_found)) -->
    [ 'The search ended before it found senses that meet every constraint. ',
      'Use the clpfd solver, with fewer constraints or a larger budget.' ].
",
'problem.pl'-"
:- module(pylex_problem,
          [ must_be_problem/1,          % @Problem
            must_fit/1,                 % @Problem
            chain_score/3,              % +Problem, +Chain, -Score
            chain_points/3,             % +Problem, +Chain, -Score
            allowed_senses/2,           % +Points, -Senses
            problem_span/2              % +Problem, -Span
          ]).
:- autoload(library(apply), [foldl/4, maplist/2, maplist/3]).
:- autoload(library(error), [domain_error/2, must_be/2]).
:- autoload(library(lists), [flatten/2, is_set/1, member/2, nth1/3, same_length/2]).
:- use_module(stems).
:- set_prolog_flag(optimise, true).

/** <module> What a problem is, and what a chain scores

A problem is problem(Pointss, Factors). Words and senses count from 1.
Pointss has a list for each word, with an integer or `forbidden` for each
sense. A chain lists one sense for each word. It scores its senses' points
plus what each factor gives it:

  - pair(I, J, Rows)
    The cell, an integer or `forbidden`, in the row of word I's sense and
    the column of word J's. I < J.
  - overlap(Weight, First, Stemsss)
    Weight for each stem that each pair of words shares. Stemsss covers the
    words from First on, with a list of distinct atoms for each sense.
  - repeats(First, Weightss, Stemsss)
    For each stem, the weights of the senses that hold it, less the largest.
    Weights are positive integers.
*/

%!  must_be_problem(@Problem) is det.
%
%   @error domain_error, naming the part of Problem that is malformed.

must_be_problem(Problem) :-
    must_fit(Problem),
    Problem = problem(_, Factors),
    forall(( member(Factor, Factors), factor_parts(Factor, _, _, _, Stemsss),
             member(Stemss, Stemsss), member(Stems, Stemss)
           ),
           (   is_set(Stems), maplist(atom, Stems) -> true ; domain_error(stems, Stems) )).

%!  must_fit(@Problem) is det.
%
%   As must_be_problem/1, but quicker, since it takes the stems on trust.

must_fit(Problem) :-
    (   Problem = problem(Pointss, Factors), is_list(Pointss), is_list(Factors)
    ->  maplist(points_zeros, Pointss, Zeross),
        Shape =.. [zeros|Zeross],
        must_be_factors(Factors, Shape)
    ;   domain_error(problem, Problem)
    ).

points_zeros(Points, Zeros) :-
    (   is_list(Points), cells(Points, Zeros) -> true ; domain_error(points, Points) ).

% Python's None forbids too, so that its tables need no copying. The solvers
% therefore ask only whether a cell is an integer.
cells([], []).
cells([Cell|Cells], [0|Zeros]) :-
    (   integer(Cell) -> true ; Cell == forbidden -> true ; Cell == @(none) ),
    cells(Cells, Zeros).

must_be_factors([], _).
must_be_factors([Factor|Factors], Shape) :-
    (   nonvar(Factor), factor_fits(Factor, Shape)
    ->  must_be_factors(Factors, Shape)
    ;   domain_error(factor, Factor)
    ).

factor_fits(pair(I, J, Rows), Shape) :-
    integer(I), integer(J), 0 < I, I < J, is_list(Rows),
    arg(I, Shape, Zeros1), arg(J, Shape, Zeros2),
    rows_fit(Rows, Zeros1, Zeros2).
factor_fits(overlap(Weight, First, Stemsss), Shape) :-
    integer(Weight),
    stems_fit(Stemsss, First, Shape).
factor_fits(repeats(First, Weightss, Stemsss), Shape) :-
    stems_fit(Stemsss, First, Shape),
    maplist(maplist(weighs), Weightss, Stemsss).

rows_fit([], [], _).
rows_fit([Row|Rows], [_|Senses], Zeros) :-
    (   Row == Zeros -> true ; is_list(Row), cells(Row, Zeros) ),
    rows_fit(Rows, Senses, Zeros).

stems_fit(Stemsss, First, Shape) :-
    integer(First), First > 0, is_list(Stemsss),
    foldl(word_fits(Shape), Stemsss, First, _).

word_fits(Shape, Stemss, I, Next) :-
    is_list(Stemss), arg(I, Shape, Zeros), same_length(Stemss, Zeros),
    Next is I + 1.

weighs(Weight, _) :- integer(Weight), Weight > 0.

%!  chain_score(+Problem, +Chain, -Score) is semidet.
%
%   Score is what Chain scores. Fails if Chain takes a sense, or a pair of
%   senses, that is forbidden or does not exist.

chain_score(Problem, Chain, Score) :-
    must_be_problem(Problem),
    must_be(list(integer), Chain),
    chain_points(Problem, Chain, Score).

%!  chain_points(+Problem, +Chain, -Score) is semidet.
%
%   As chain_score/3, for arguments that are known to be well formed.

chain_points(problem(Pointss, Factors), Chain, Score) :-
    add_points(Chain, Pointss, 0, Score0),
    Choices =.. [chain|Chain],
    add_factors(Factors, Choices, Score0, Score).

add_points([], [], Score, Score).
add_points([N|Chain], [Points|Pointss], Score0, Score) :-
    add_cell(N, Points, Score0, Score1),
    add_points(Chain, Pointss, Score1, Score).

add_factors([], _, Score, Score).
add_factors([Factor|Factors], Choices, Score0, Score) :-
    (   Factor = pair(I, J, Rows)
    ->  arg(I, Choices, A), arg(J, Choices, B),
        item(A, Rows, Row),
        add_cell(B, Row, Score0, Score1)
    ;   stems_score(Factor, Choices, Points),
        Score1 is Score0 + Points
    ),
    add_factors(Factors, Choices, Score1, Score).

add_cell(N, Cells, Score0, Score) :-
    item(N, Cells, Cell),
    integer(Cell),
    Score is Score0 + Cell.

% As nth1/3, without the checks that cost more than a short list does.
item(N, [First|Items], Item) :-
    (   N =:= 1 -> Item = First ; M is N - 1, item(M, Items, Item) ).

%!  allowed_senses(+Points, -Senses) is det.
%
%   Senses are the numbers of a word's senses that are not forbidden.

allowed_senses(Points, Senses) :-
    findall(N, ( nth1(N, Points, Cell), integer(Cell) ), Senses).

%!  problem_span(+Problem, -Span) is det.
%
%   Span exceeds the difference between the scores of any two chains, so
%   it can stand in as the price of a forbidden pair.

problem_span(problem(Pointss, Factors), Span) :-
    maplist(factor_extremes, Factors, Extremes),
    flatten([Pointss|Extremes], Cells),
    foldl(add_magnitude, Cells, 1, Span).

factor_extremes(pair(_, _, Rows), Rows).
factor_extremes(overlap(Weight, _, Stemsss), Most) :- stems_limit([Weight], Stemsss, Most).
factor_extremes(repeats(_, Weightss, Stemsss), Most) :- stems_limit(Weightss, Stemsss, Most).

stems_limit(Weightss, Stemsss, Most) :-
    flatten(Weightss, Weights), foldl(add_magnitude, Weights, 0, Weight),
    flatten(Stemsss, Stems), length(Stems, Count),
    length(Stemsss, Words),
    Most is Weight * Count * Words.

add_magnitude(Cell, Sum0, Sum) :-
    (   integer(Cell) -> Sum is Sum0 + abs(Cell) ; Sum = Sum0 ).
",
'stems.pl'-"
:- module(pylex_stems,
          [ stems_score/3,              % +Factor, +Choices, -Score
            explain/4,                  % +Factor, +Chain, -Pointss, -Links
            factor_parts/5,             % +Factor, -Rule, -First, -Weightss, -Stemsss
            next_weight/3,              % +Weights0, -Weight, -Weights
            factor_words/3,             % +Factor, -Rule, -Words
            stem_gain/5,                % +Rule, +Holders, +I, +Weight, -Gain
            shared_stems/2,             % +Words, -Groups
            overlap_pairs/2             % +Overlap, -Pairs
          ]).
:- autoload(library(apply), [foldl/4, maplist/3]).
:- autoload(library(lists), [append/3, intersection/3, member/2, nth1/3, sum_list/2]).
:- autoload(library(pairs), [group_pairs_by_key/2, pairs_keys_values/3]).
:- set_prolog_flag(optimise, true).

/** <module> The two scores over shared stems

overlap/3 is Demetriou's score (1993) and repeats/3 is that of Cowie,
Guthrie and Guthrie (1992). Both are sums over stems, and differ only in the
_rule_ that says what a stem earns from its _holders_: the senses that have
it, each written sense(Word, Number, Weight, Note). Note is a free variable
for the caller's use.
*/

%!  factor_parts(+Factor, -Rule, -First, -Weightss, -Stemsss) is det.
%
%   Takes a factor apart. In Weightss, a number in place of a list is the
%   weight of every sense in it. For counted/4, see twins.pl.

factor_parts(overlap(Weight, First, Stemsss), overlap, First, Weight, Stemsss).
factor_parts(counted(_, First, Counts, Stemsss), overlap, First, Counts, Stemsss).
factor_parts(repeats(First, Weightss, Stemsss), repeats, First, Weightss, Stemsss).

%!  next_weight(+Weights0, -Weight, -Weights) is det.
%
%   Takes the first item of a list of weights, or of a number that stands for one.

next_weight(Weights0, Weight, Weights) :-
    (   integer(Weights0) -> Weight = Weights0, Weights = Weights0 ; Weights0 = [Weight|Weights] ).

%!  factor_words(+Factor, -Rule, -Words) is det.
%
%   Words has a list for each word that Factor covers, with a pair
%   Holder-Stems for each sense.

factor_words(Factor, Rule, Words) :-
    factor_parts(Factor, Rule, First, Weightss, Stemsss),
    words(Stemsss, Weightss, First, Words).

words([], _, _, []).
words([Stemss|Stemsss], Weightss0, I, [Senses|Words]) :-
    next_weight(Weightss0, Weights, Weightss),
    senses(Stemss, Weights, I, 1, Senses),
    Next is I + 1,
    words(Stemsss, Weightss, Next, Words).

senses([], _, _, _, []).
senses([Stems|Stemss], Weights0, I, N, [sense(I, N, Weight, _)-Stems|Senses]) :-
    next_weight(Weights0, Weight, Weights),
    Next is N + 1,
    senses(Stemss, Weights, I, Next, Senses).

%!  stem_gain(+Rule, +Holders, +I, +Weight, -Gain) is det.
%
%   Gain is what a stem adds to the score when a sense of word I, with
%   Weight, joins those of Holders that belong to other words.

stem_gain(overlap, Holders, I, Weight, Gain) :-
    count_others(Holders, I, 0, Count),
    Gain is Weight * Count.
stem_gain(repeats, Holders, I, Weight, Gain) :-
    heaviest_other(Holders, I, Weight, 0, Gain).

count_others([], _, Count, Count).
count_others([sense(J, _, _, _)|Holders], I, Count0, Count) :-
    (   I == J -> Count1 = Count0 ; Count1 is Count0 + 1 ),
    count_others(Holders, I, Count1, Count).

% The weight of the heaviest, up to Limit.
heaviest_other([], _, _, Weight, Weight).
heaviest_other([sense(J, _, Own, _)|Holders], I, Limit, Weight0, Weight) :-
    (   I == J
    ->  heaviest_other(Holders, I, Limit, Weight0, Weight)
    ;   Own >= Limit
    ->  Weight = Limit
    ;   Weight1 is max(Weight0, Own),
        heaviest_other(Holders, I, Limit, Weight1, Weight)
    ).

%!  shared_stems(+Words, -Groups) is det.
%
%   Groups has the list of holders, in word order, of each stem that
%   occurs in more than one of Words.

shared_stems(Words, Groups) :-
    occurrences(Words, Pairs),
    shared_groups(Pairs, Groups).

shared_groups([], []).
shared_groups([Stem-Holder|Pairs0], Groups0) :-
    (   Pairs0 = [Next-_|_], Next == Stem
    ->  same_stem(Pairs0, Stem, Holder, Last, Holders, Pairs),
        Holder = sense(I, _, _, _), Last = sense(J, _, _, _),
        (   I == J -> Groups0 = Groups ; Groups0 = [[Holder|Holders]|Groups] ),
        shared_groups(Pairs, Groups)
    ;   shared_groups(Pairs0, Groups0)
    ).

same_stem(Pairs0, Stem, Last0, Last, Holders0, Pairs) :-
    (   Pairs0 = [Next-Holder|Pairs1], Next == Stem
    ->  Holders0 = [Holder|Holders],
        same_stem(Pairs1, Stem, Holder, Last, Holders, Pairs)
    ;   Last = Last0, Holders0 = [], Pairs = Pairs0
    ).

% Pairs has Stem-Holder for every stem of every sense, in order of stem.
occurrences(Words, Pairs) :-
    foldl(sense_occurrences, Words, Pairs0, []),
    keysort(Pairs0, Pairs).

sense_occurrences([], Pairs, Pairs).
sense_occurrences([Holder-Stems|Senses], Pairs0, Pairs) :-
    stem_occurrences(Stems, Holder, Pairs0, Pairs1),
    sense_occurrences(Senses, Pairs1, Pairs).

stem_occurrences([], _, Pairs, Pairs).
stem_occurrences([Stem|Stems], Holder, [Stem-Holder|Pairs0], Pairs) :-
    stem_occurrences(Stems, Holder, Pairs0, Pairs).

%!  stems_score(+Factor, +Choices, -Score) is det.
%
%   Score is what an overlap/3 or repeats/3 factor gives the chain whose
%   senses are the arguments of Choices.

stems_score(Factor, Choices, Score) :-
    chosen_senses(Factor, Choices, Rule, Senses),
    shared_stems([Senses], Groups),
    foldl(add_holders(Rule), Groups, 0, Score).

add_holders(Rule, [sense(I, _, Weight, _)|Holders], Score0, Score) :-
    (   Holders == []
    ->  Score = Score0
    ;   stem_gain(Rule, Holders, I, Weight, Gain),
        Score1 is Score0 + Gain,
        add_holders(Rule, Holders, Score1, Score)
    ).

chosen_senses(Factor, Choices, Rule, Senses) :-
    factor_parts(Factor, Rule, First, Weightss, Stemsss),
    chosen(Stemsss, Weightss, First, Choices, Senses).

chosen([], _, _, _, []).
chosen([Stemss|Stemsss], Weightss0, I, Choices, [sense(I, N, Weight, _)-Stems|Senses]) :-
    arg(I, Choices, N),
    nth1(N, Stemss, Stems),
    next_weight(Weightss0, Weights, Weightss),
    (   integer(Weights) -> Weight = Weights ; nth1(N, Weights, Weight) ),
    Next is I + 1,
    chosen(Stemsss, Weightss, Next, Choices, Senses).

% The points of one stem, as links between words. A repeated stem links its
% heaviest holder, which earns nothing, to each of the others.
link(overlap, Holders, I-J, Weight) :-
    append(_, [sense(I, _, Weight, _)|Later], Holders),
    member(sense(J, _, _, _), Later).
link(repeats, Holders, I-J, Weight) :-
    sort(3, @>=, Holders, [sense(Heaviest, _, _, _)|Others]),
    member(sense(Other, _, Weight, _), Others),
    I is min(Heaviest, Other),
    J is max(Heaviest, Other).

%!  explain(+Factor, +Chain, -Pointss, -Links) is det.
%
%   For each word that an overlap/3 or repeats/3 factor covers, Pointss
%   lists what each of its senses adds to the factor's score while the
%   other words keep their senses in Chain. Links is an ordered list of
%   link(I, J, Points, Stems), whose points add up to the factor's score.

explain(Factor, Chain, Pointss, Links) :-
    Choices =.. [chain|Chain],
    chosen_senses(Factor, Choices, Rule, Chosen),
    occurrences([Chosen], Occurrences),
    group_pairs_by_key(Occurrences, Groups),
    dict_pairs(Held, held, Groups),
    factor_words(Factor, Rule, Words),
    maplist(maplist(sense_gain(Rule, Held)), Words, Pointss),
    findall(Pair-(Stem-Points),
            ( member(Stem-Holders, Groups), Holders = [_, _|_],
              link(Rule, Holders, Pair, Points)
            ), Shares0),
    keysort(Shares0, Shares),
    group_pairs_by_key(Shares, Pairs),
    maplist(pair_link, Pairs, Links).

sense_gain(Rule, Held, sense(I, _, Weight, _)-Stems, Gain) :-
    gain(Stems, Held, Rule, I, Weight, 0, Gain).

gain([], _, _, _, _, Sum, Sum).
gain([Stem|Stems], Held, Rule, I, Weight, Sum0, Sum) :-
    (   get_dict(Stem, Held, Holders)
    ->  stem_gain(Rule, Holders, I, Weight, Gain),
        Sum1 is Sum0 + Gain
    ;   Sum1 = Sum0
    ),
    gain(Stems, Held, Rule, I, Weight, Sum1, Sum).

pair_link((I-J)-Shares, link(I, J, Points, Stems)) :-
    pairs_keys_values(Shares, Stems, Pointss),
    sum_list(Pointss, Points).

%!  overlap_pairs(+Overlap, -Pairs) is det.
%
%   Pairs are the pair/3 factors, one for every two words, that give each
%   chain the same score as the overlap/3 factor.

overlap_pairs(overlap(Weight, First, Stemsss), Pairs) :-
    findall(pair(I, J, Rows),
            ( nth1(M, Stemsss, Stemss1), nth1(N, Stemsss, Stemss2), M < N,
              I is First + M - 1, J is First + N - 1,
              maplist(overlap_row(Weight, Stemss2), Stemss1, Rows)
            ), Pairs).

overlap_row(Weight, Stemss, Stems, Row) :- maplist(overlap_cell(Weight, Stems), Stemss, Row).

overlap_cell(Weight, Stems1, Stems2, Points) :-
    intersection(Stems1, Stems2, Shared),
    length(Shared, Count),
    Points is Weight * Count.
",
'model.pl'-"
:- module(pylex_model,
          [ model/3,                    % +Problem, -Chain, -Score
            literal_chain/4,            % +Problem, +Budget, -Chain, -Status
            label_network/3             % +Words, +Floor, -Score
          ]).
:- use_module(library(clpfd)).
:- autoload(library(apply), [foldl/4, maplist/2, maplist/4]).
:- autoload(library(lists), [member/2, nth1/3]).
:- use_module(problem).
:- use_module(stems).

/** <module> Problems and networks as CLP(FD) constraints

A word is a variable over its sense numbers, and each table of points is a
tuples_in/2 constraint.
*/

%!  model(+Problem, -Chain, -Score) is semidet.
%
%   Constrains Chain to be a chain of Problem that scores Score. Does not
%   search: add constraints, then call labeling([max(Score)], Chain).

model(Problem, Chain, Score) :-
    must_be_problem(Problem),
    Problem = problem(Pointss, Factors),
    maplist(sense_points, Pointss, Chain, Terms0),
    foldl(factor_terms(Chain), Factors, Terms0, Terms),
    sum(Terms, #=, Score).

sense_points(Cells, Sense, Points) :-
    findall([N, Cell], allowed_cell(Cells, N, Cell), Tuples),
    tuples_in([[Sense, Points]], Tuples).

allowed_cell(Cells, N, Cell) :- nth1(N, Cells, Cell), integer(Cell).

factor_terms(Chain, Factor, Terms0, Terms) :- terms(Factor, Chain, Terms0, Terms).

terms(pair(I, J, Rows), Chain, Terms, [Points|Terms]) :-
    nth1(I, Chain, Sense1), nth1(J, Chain, Sense2),
    findall([A, B, Cell], ( nth1(A, Rows, Row), allowed_cell(Row, B, Cell) ), Tuples),
    tuples_in([[Sense1, Sense2, Points]], Tuples).
terms(overlap(Weight, First, Stemsss), Chain, Terms0, Terms) :-
    overlap_pairs(overlap(Weight, First, Stemsss), Pairs),
    foldl(factor_terms(Chain), Pairs, Terms0, Terms).
terms(repeats(First, Weightss, Stemsss), Chain, Terms0, Terms) :-
    factor_words(repeats(First, Weightss, Stemsss), _, Words),
    shared_stems(Words, Groups),
    foldl(stem_term(Chain), Groups, Terms0, Terms).

stem_term(Chain, Holders, Terms, [Points|Terms]) :-
    foldl(add_holder(Chain), Holders, 0-0, Sum-Largest),
    Points #>= 0,
    Points #= Sum - Largest.

add_holder(Chain, sense(I, N, Weight, _), Sum-Largest, (Sum + Held)-max(Largest, Held)) :-
    nth1(I, Chain, Sense),
    Chosen #<==> Sense #= N,
    Held #= Weight * Chosen.

%!  literal_chain(+Problem, +Budget, -Chain, -Status) is det.
%
%   As best_chain/4, by labeling model/3 with no bounding. Budget counts
%   inferences, because labeling/2 would hide a time limit. Labeling that
%   is cut off loses its best chain, so Chain is then the first allowed.

literal_chain(Problem, Budget, Chain, Status) :-
    (   model(Problem, Chain0, Score),
        call_with_inference_limit(labeling([max(Score)], Chain0), Budget, Result)
    ->  (   Result \\== inference_limit_exceeded
        ->  Chain = Chain0, Status = optimal
        ;   Status = unproven,
            (   maplist(take_first, Chain0) -> Chain = Chain0 ; Chain = none )
        )
    ;   Chain = none, Status = optimal
    ).

take_first(Sense) :- fd_inf(Sense, First), Sense = First.

%!  label_network(+Words, +Floor, -Score) is semidet.
%
%   Binds the choices of a network's Words to the first of its best chains,
%   if that reaches Floor. The model counts what a chain loses against the
%   bound, so that no term is negative and each limits the others.

label_network(Words, Floor, Score) :-
    word_losses(Words, Chain, Losses0, 0, Bound),
    Gap is Bound - Floor,
    foldl(edge_losses(Gap), Words, Losses0, Losses),
    sum(Losses, #=, Loss),
    Loss #=< Gap,
    once(labeling([min(Loss)], Chain)),
    Score is Bound - Loss.

word_losses([], [], [], Bound, Bound).
word_losses([word(Choice, Senses, _, _)|Words], Chain0, Losses0, Bound0, Bound) :-
    (   Senses = [sense(Choice, Top, _)]
    ->  Chain0 = Chain, Losses0 = Losses
    ;   sort(2, @>=, Senses, [sense(_, Top, _)|_]),
        findall([N, Cell], ( member(sense(N, Value, _), Senses), Cell is Top - Value ), Tuples),
        tuples_in([[Choice, Loss]], Tuples),
        Chain0 = [Choice|Chain], Losses0 = [Loss|Losses]
    ),
    Bound1 is Bound0 + Top,
    word_losses(Words, Chain, Losses, Bound1, Bound).

edge_losses(Gap, word(Choice, Senses, Edges, _), Losses0, Losses) :-
    foldl(edge_loss(Gap, Choice, Senses), Edges, Losses0, Losses).

edge_loss(Gap, Choice1, Senses1, edge(Word, Rows, Columns), Losses, [Loss|Losses]) :-
    Word = word(Choice2, Senses2, _, _),
    findall([A, B, Cell],
            ( member(sense(A, _, _), Senses1), member(sense(B, _, _), Senses2),
              cell_loss(Rows, Columns, A, B, Cell), Cell =< Gap
            ), Tuples),
    tuples_in([[Choice1, Choice2, Loss]], Tuples).

cell_loss(Rows, Columns, A, B, Loss) :-
    (   memberchk(row(sense(A, _, _), Share1, Links), Rows) -> true ; Share1 = 0, Links = [] ),
    (   memberchk(column(sense(B, _, _), Share2), Columns) -> true ; Share2 = 0 ),
    (   memberchk(Points-column(sense(B, _, _), _), Links) -> true ; Points = 0 ),
    Loss is Share1 + Share2 - Points.
",
'annealing.pl'-"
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
              Step =\\= 0, Step =\\= -Span, Size is abs(Step)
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
",
'exhaustive.pl'-"
:- module(pylex_exhaustive, [exhaustive_solutions/4]).
:- autoload(library(apply), [foldl/4, maplist/3]).
:- autoload(library(lists), [append/3, member/2, nth1/3]).
:- autoload(library(solution_sequences), [limit/2]).
:- use_module(problem).

/** <module> The conventional search that the 1993 paper compares with

It generates every chain and scores each from scratch. It shares nothing
with the other solvers but the definition of the score, so it can check them.
*/

%!  exhaustive_solutions(+Problem, +Count, +Budget, -Solutions) is det.
%
%   Solutions are the Count best, in order.
%
%   @error pylex(too_many_chains(Chains, Budget))

exhaustive_solutions(Problem, Count, Budget, Solutions) :-
    Problem = problem(Pointss, _),
    maplist(allowed_senses, Pointss, Sensess),
    foldl(times_length, Sensess, 1, Chains),
    (   Chains > Budget
    ->  throw(error(pylex(too_many_chains(Chains, Budget)), _))
    ;   Kept = kept([]),
        forall(( Chains > 0, maplist(member, Chain, Sensess),
                 chain_points(Problem, Chain, Score)
               ),
               keep(solution(Chain, Score, optimal), Count, Kept)),
        Kept = kept(Solutions)
    ).

% Chains arrive in order, so a newcomer goes after those that it ties with.
keep(Solution, Count, Kept) :-
    Kept = kept(Solutions0),
    Solution = solution(_, Score, _),
    (   nth1(Count, Solutions0, solution(_, Lowest, _)), Lowest >= Score
    ->  true
    ;   append(Solutions0, [Solution], Solutions1),
        sort(2, @>=, Solutions1, Ranked),
        findall(Best, limit(Count, member(Best, Ranked)), Solutions),
        nb_setarg(1, Kept, Solutions)
    ).

times_length(List, Product0, Product) :-
    length(List, Length),
    Product is Product0 * Length.
",
'search.pl'-"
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
",
'bound.pl'-"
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
",
'network.pl'-"
:- module(pylex_network, [problem_network/2]).
:- autoload(library(apply), [foldl/4, maplist/4]).
:- autoload(library(lists), [append/3, clumped/2, member/2]).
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

% Expanded in line, since they run for each cell.
goal_expansion(scaled(Points, Scaled), Scaled is Points * 1024).
goal_expansion(priced(Cell, Build, Points),
               ( integer(Cell) -> Points = Cell ; forbidden_points(Build, Points) )).
goal_expansion(credit(Sense, Points),
               (   Points == 0
               ->  true
               ;   Sense = sense(_, Value0, _), scaled(Points, Gain), Value is Value0 + Gain,
                   setarg(2, Sense, Value)
               )).

%!  problem_network(+Problem, -Network) is semidet.
%
%   Network is network(Words, Chain, Floor, Unit). Binding the choices of
%   Words to their first best chain binds Chain to Problem's. That chain
%   reaches Floor in the network unless it takes a forbidden pair, and scores
%   there differ by multiples of Unit. Fails if a word has no allowed sense.

problem_network(Problem0, network(Words, Chain0, Floor, Unit)) :-
    (   merge_twins(Problem0, Chain0, Problem, Chain)
    ->  true
    ;   Problem = Problem0, Chain = Chain0
    ),
    Problem = problem(Pointss, Factors),
    maplist(word, Pointss, Words0, Chain),
    Index =.. [words|Words0],
    problem_divisor(Problem0, Divisor),
    scaled(Divisor, Unit),
    add_factors(Factors, build(Problem, Index, Divisor, Span, _Covers), Extra),
    append(Words0, Extra, Words),
    (   var(Span) -> foldl(add_first, Words, 0, Floor) ; scaled(-Span, Floor) ).

add_first(word(_, [sense(_, Value, _)|_], _, _), Sum0, Sum) :- Sum is Sum0 + Value.

word(Points, word(Choice, Senses, [], _), Choice) :- senses(Points, 1, Senses), Senses \\== [].

senses([], _, []).
senses([Cell|Cells], N, Senses0) :-
    (   integer(Cell)
    ->  scaled(Cell, Value),
        Senses0 = [sense(N, Value, _)|Senses]
    ;   Senses0 = Senses
    ),
    Next is N + 1,
    senses(Cells, Next, Senses).

% The greatest common divisor of all points.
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
    (   Divisor0 \\== 1, Rows0 = [Row|Rows]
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
    ;   Build = build(_, Index, _, _, _),
        covers(Build, Covers),
        scaled(1, Scale),
        add_sharing(Factor, Covers, Index, Scale, Extra0, Extra),
        add_factors(Factors0, Build, Extra)
    ).

% How many factors cover each word. Like Span, it is worked out on first need.
covers(build(problem(_, Factors), _, _, _, Covers), Covers) :-
    (   var(Covers)
    ->  findall(I, ( member(Factor, Factors), covered(Factor, I) ), Words0),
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
    Build = build(_, Index, _, _, _),
    arg(I, Index, Word1), Word1 = word(_, Senses1, _, _),
    arg(J, Index, Word2), Word2 = word(_, Senses2, _, _),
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
    (   Senses0 = [Sense|Senses], Sense = sense(N, _, _)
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
    (   Sense = sense(N, _, _)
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
forbidden_points(build(Problem, _, Divisor, Span, _), Points) :-
    (   var(Span) -> problem_span(Problem, Span) ; true ),
    Points is -64 * Span * Divisor.
",
'sharing.pl'-"
:- module(pylex_sharing, [add_sharing/6]).
:- autoload(library(apply), [foldl/4, maplist/2, maplist/3, maplist/4]).
:- autoload(library(lists), [member/2, same_length/2]).
:- autoload(library(pairs), [group_pairs_by_key/2]).
:- use_module(bound, [add_edge/4]).
:- use_module(stems).
:- set_prolog_flag(optimise, true).

/** <module> Shared stems as the edges of a network

Each stem that several words may hold gets a bit. A holder's note is
set(Bits, Weight, Sense): those of its stems, its weight (in an overlap, how many
twins its word stands for) and its sense in the network. Two senses are linked
by the bits that they have in common.
*/

%!  add_sharing(+Factor, +Covers, +Index, +Scale, -Extra0, ?Extra) is det.
%
%   Adds an overlap/3, counted/4 or repeats/3 Factor to a network, with its
%   points, all positive, multiplied by Scale. For each word, Index has it
%   as an argument and the dict Covers says how many factors cover it.
%   Extra0-Extra are new words.

add_sharing(overlap(Weight, First, Stemsss), Covers, Index, Scale, Extra0, Extra) :-
    add_sharing(counted(Weight, First, 1, Stemsss), Covers, Index, Scale, Extra0, Extra).
add_sharing(counted(Weight, First, Counts, Stemsss), Covers, Index, Scale, Extra, Extra) :-
    words_groups(counted(Weight, First, Counts, Stemsss), Index, 1, Words, Groups0),
    Points is Weight * Scale,
    uncertain_stems(Groups0, Index, Points, Groups),
    foldl(set_bits, Groups, 1, _),
    maplist(entry(Covers, Index), Words, Entries),
    link_entries(Entries, -1, Points).
add_sharing(repeats(First, Weightss, Stemsss), Covers, Index, Scale, Extra0, Extra) :-
    words_groups(repeats(First, Weightss, Stemsss), Index, Scale, Words, Groups),
    foldl(set_bits, Groups, 1, _),
    maplist(entry(Covers, Index), Words, Entries),
    add_levels(Groups, Index, 1, 0, Mask, Extra0, Extra),
    link_entries(Entries, Mask, lesser).

words_groups(Factor, Index, Scale, Words, Groups) :-
    factor_words(Factor, _, Words0),
    maplist(allowed_word(Index, Scale), Words0, Words),
    shared_stems(Words, Groups).

allowed_word(Index, Scale, Holders0, Holders) :-
    Holders0 = [sense(I, _, _, _)-_|_],
    arg(I, Index, word(_, Senses, _, _)),
    allowed(Senses, Holders0, Scale, Holders).

allowed([], _, _, []).
allowed([Sense|Senses], [Holder|Holders0], Scale, Holders1) :-
    Sense = sense(N, _, _),
    (   Holder = sense(_, N, Weight, Note)-_
    ->  Scaled is Weight * Scale,
        Note = set(0, Scaled, Sense),
        Holders1 = [Holder|Holders],
        allowed(Senses, Holders0, Scale, Holders)
    ;   allowed([Sense|Senses], Holders0, Scale, Holders1)
    ).

% A stem that all of a word's senses hold, such as its headword, needs no
% links to that word: each other holder is sure of the points.
uncertain_stems([], _, _, []).
uncertain_stems([Holders0|Groups0], Index, Points, Groups1) :-
    uncertain_holders(Holders0, Index, Holders, 0, Sure),
    (   Sure > 0 -> Each is Sure * Points, credit(Holders, Each) ; true ),
    (   Holders = [sense(I, _, _, _)|Others], skip_word(Others, I, _, _, [_|_])
    ->  Groups1 = [Holders|Groups]
    ;   Groups1 = Groups
    ),
    uncertain_stems(Groups0, Index, Points, Groups).

uncertain_holders([], _, [], Sure, Sure).
uncertain_holders([Holder|Holders0], Index, Kept0, Sure0, Sure) :-
    Holder = sense(I, _, Count, _),
    arg(I, Index, word(_, [_|Senses], _, _)),
    (   all_hold(Senses, I, Holders0, Holders)
    ->  Sure1 is Sure0 + Count,
        uncertain_holders(Holders, Index, Kept0, Sure1, Sure)
    ;   Kept0 = [Holder|Kept1],
        skip_word(Holders0, I, Kept1, Kept, Holders),
        uncertain_holders(Holders, Index, Kept, Sure0, Sure)
    ).

all_hold([], _, Holders, Holders).
all_hold([_|Senses], I, [sense(I, _, _, _)|Holders0], Holders) :-
    all_hold(Senses, I, Holders0, Holders).

skip_word(Holders0, I, Skipped0, Skipped, Holders) :-
    (   Holders0 = [Holder|Holders1], Holder = sense(I, _, _, _)
    ->  Skipped0 = [Holder|Skipped1],
        skip_word(Holders1, I, Skipped1, Skipped, Holders)
    ;   Skipped0 = Skipped, Holders = Holders0
    ).

credit([], _).
credit([sense(_, _, Count, set(_, _, Sense))|Holders], Points) :-
    Sense = sense(_, Value0, _),
    Value is Value0 + Count * Points,
    setarg(2, Sense, Value),
    credit(Holders, Points).

set_bits(Holders, Bit, Next) :- set_bit(Holders, Bit), Next is Bit << 1.

set_bit([], _).
set_bit([sense(_, _, _, Set)|Holders], Bit) :-
    Set = set(Bits0, _, _),
    Bits is Bits0 \\/ Bit,
    setarg(1, Set, Bits),
    set_bit(Holders, Bit).

% An entry(Word, Union, Sets) has the sets that are not empty. Dominated
% senses are dropped first, unless another factor might tell them apart.
entry(Covers, Index, Holders, entry(Word, Union, Sets)) :-
    Holders = [sense(I, _, _, _)-_|_],
    arg(I, Index, Word),
    maplist(valued_set, Holders, Pairs0),
    (   get_dict(I, Covers, Count), Count > 1
    ->  Pairs = Pairs0
    ;   sort(1, @>=, Pairs0, Ranked),
        undominated(Ranked, [], Pairs, Senses0),
        sort(1, @<, Senses0, Senses),
        setarg(2, Word, Senses)
    ),
    filled_sets(Pairs, Sets, 0, Union).

valued_set(sense(_, _, _, Set)-_, Value-Set) :- Set = set(_, _, sense(_, Value, _)).

% A sense is dominated by one that has its stems, at no less weight, and has
% a higher value or wins the tie. The sets come ranked in that order.
undominated([], Pairs, Pairs, []).
undominated([Pair|Ranked], Pairs0, Pairs, Senses0) :-
    Pair = _-set(Bits, Weight, Sense),
    (   dominated(Pairs0, Bits, Weight)
    ->  Sense = sense(_, _, gone),
        undominated(Ranked, Pairs0, Pairs, Senses0)
    ;   Senses0 = [Sense|Senses],
        undominated(Ranked, [Pair|Pairs0], Pairs, Senses)
    ).

dominated([_-set(Bits0, Weight0, _)|Pairs], Bits, Weight) :-
    (   Bits /\\ Bits0 =:= Bits, ( Weight0 >= Weight ; Bits == 0 )
    ->  true
    ;   dominated(Pairs, Bits, Weight)
    ).

filled_sets([], [], Union, Union).
filled_sets([_-Set|Pairs], Sets0, Union0, Union) :-
    Set = set(Bits, _, _),
    (   Bits == 0 -> Sets0 = Sets ; Sets0 = [Set|Sets] ),
    Union1 is Union0 \\/ Bits,
    filled_sets(Pairs, Sets, Union1, Union).

% For each stem of Mask that they share, two senses earn Rate times the product
% of their weights or, if Rate is `lesser`, the lesser weight.
link_entries([], _, _).
link_entries([entry(Word, Union, Sets)|Entries], Mask, Rate) :-
    Stems is Union /\\ Mask,
    (   Stems == 0 -> true ; link_entry(Entries, entry(Word, Stems, Sets), Rate) ),
    link_entries(Entries, Mask, Rate).

link_entry([], _, _).
link_entry([entry(Word2, Union2, Sets2)|Entries], Entry, Rate) :-
    Entry = entry(Word1, Union1, Sets1),
    Common is Union1 /\\ Union2,
    (   Common == 0
    ->  true
    ;   set_columns(Sets2, Common, Sets, Columns),
        set_rows(Sets1, Common, Sets, Rate, Rows),
        add_edge(Word1, Word2, Rows, Columns)
    ),
    link_entry(Entries, Entry, Rate).

set_columns([], _, [], []).
set_columns([set(Bits0, Weight, Sense)|Sets0], Common, Sets1, Columns0) :-
    Bits is Bits0 /\\ Common,
    (   Bits == 0
    ->  set_columns(Sets0, Common, Sets1, Columns0)
    ;   Column = column(Sense, 0),
        Sets1 = [set(Bits, Weight, Column)|Sets], Columns0 = [Column|Columns],
        set_columns(Sets0, Common, Sets, Columns)
    ).

set_rows([], _, _, _, []).
set_rows([set(Bits0, Weight, Sense)|Sets], Common, Columns, Rate, Rows0) :-
    Bits is Bits0 /\\ Common,
    (   Bits == 0
    ->  Rows0 = Rows
    ;   set_links(Columns, Bits, Weight, Rate, Links),
        Rows0 = [row(Sense, 0, Links)|Rows]
    ),
    set_rows(Sets, Common, Columns, Rate, Rows).

set_links([], _, _, _, []).
set_links([set(Bits2, Weight2, Column)|Sets], Bits1, Weight1, Rate, Links0) :-
    Count is popcount(Bits1 /\\ Bits2),
    (   Count == 0
    ->  Links0 = Links
    ;   Links0 = [Points-Column|Links],
        (   Rate == lesser
        ->  Points is Count * min(Weight1, Weight2)
        ;   Points is Count * Rate * Weight1 * Weight2
        )
    ),
    set_links(Sets, Bits1, Weight1, Rate, Links).

% A repeated stem that only two words can hold is a matter for that pair, and
% its bit goes into Mask. Any other becomes an extra word, whose senses are
% levels: it pays its level, and each holder earns its weight up to that
% level. At the best level, this comes to the weights less the largest.
add_levels([], _, _, Mask, Mask, Extra, Extra).
add_levels([Holders|Groups], Index, Bit, Mask0, Mask, Extra0, Extra) :-
    live_holders(Holders, Pairs),
    group_pairs_by_key(Pairs, Words),
    (   Words = [_, _, _|_]
    ->  Mask1 = Mask0, Extra0 = [Word|Extra1],
        level_word(Words, Index, Word)
    ;   Mask1 is Mask0 \\/ Bit, Extra0 = Extra1
    ),
    Next is Bit << 1,
    add_levels(Groups, Index, Next, Mask1, Mask, Extra1, Extra).

live_holders([], []).
live_holders([sense(I, _, _, set(_, Weight, Sense))|Holders], Pairs0) :-
    Sense = sense(_, _, Gone),
    (   var(Gone) -> Pairs0 = [I-set(1, Weight, Sense)|Pairs] ; Pairs0 = Pairs ),
    live_holders(Holders, Pairs).

% Any level from the second largest weight held to the largest is a best one. So
% the levels start at the weight that is sure to be held, and go up through
% those that two words can reach.
level_word(Words, Index, Word) :-
    foldl(sure_weight(Index), Words, 0, Sure),
    findall(Weight-I, ( member(I-Sets, Words), member(set(_, Weight, _), Sets) ), Pairs0),
    sort(0, @>, Pairs0, [_-Heaviest|Pairs]),
    once(( member(Second-Other, Pairs), Other \\== Heaviest )),
    findall(Weight, ( member(Weight-_, Pairs), Sure < Weight, Weight =< Second ), Weights0),
    sort([Sure|Weights0], Weights),
    maplist(level, Weights, Levels0, Senses),
    (   Sure =:= 0 -> Levels0 = [_|Levels] ; Levels = Levels0 ),
    Word = word(_, Senses, [], _),
    maplist(link_levels(Index, entry(Word, 1, Levels)), Words).

sure_weight(Index, I-Sets, Sure0, Sure) :-
    arg(I, Index, word(_, Senses, _, _)),
    (   same_length(Sets, Senses)
    ->  sort(2, @<, Sets, [set(_, Least, _)|_]),
        Sure is max(Sure0, Least)
    ;   Sure = Sure0
    ).

level(Weight, set(1, Weight, Sense), Sense) :-
    Value is -Weight,
    Sense = sense(Weight, Value, _).

link_levels(Index, Entry, I-Sets) :-
    arg(I, Index, Word),
    link_entry([Entry], entry(Word, 1, Sets), lesser).
",
'twins.pl'-"
:- module(pylex_twins, [merge_twins/4]).
:- autoload(library(apply), [foldl/6, maplist/2]).
:- autoload(library(lists), [same_length/2]).
:- autoload(library(pairs), [group_pairs_by_key/2]).
:- use_module(stems, [factor_parts/5, next_weight/3]).
:- set_prolog_flag(optimise, true).

/** <module> Repeated words

Under one score over stems, twins (words with the same points, weights and
stems) take the same sense. If they took senses A and B, then either A for
both or B for both would score more, or as much and come earlier.
*/

%!  merge_twins(+Problem0, -Chain0, -Problem, -Chain) is semidet.
%
%   Problem has one word for each set of twins in Problem0. An overlap
%   becomes counted(Weight, 1, Counts, Stemsss), in which each word stands
%   for so many. Binding Chain, of Problem, binds Chain0. Fails unless
%   Problem0 has twins and just one factor, which rewards all its words' stems.

merge_twins(problem(Pointss0, [Factor0]), Chain0, problem(Pointss, [Factor]), Chain) :-
    factor_parts(Factor0, Rule, 1, Weightss0, Stemsss0),
    (   Rule == overlap
    ->  Weightss0 > 0, Factor = counted(Weightss0, 1, Counts, Stemsss)
    ;   Factor = repeats(1, Weightss, Stemsss)
    ),
    keyed_words(Stemsss0, Weightss0, Pointss0, 1, Chain0, Pairs0),
    keysort(Pairs0, Pairs),
    group_pairs_by_key(Pairs, Groups0),
    \\+ same_length(Pairs, Groups0),
    sort(2, @<, Groups0, Groups),
    merged_words(Groups, Rule, Pointss, Counts, Weightss, Stemsss, Chain).

keyed_words([], _, [], _, [], []).
keyed_words([Stemss|Stemsss], Weightss0, [Points|Pointss], I, [N|Chain],
            [word(Stemss, Weights, Points)-(I-N)|Pairs]) :-
    next_weight(Weightss0, Weights, Weightss),
    Next is I + 1,
    keyed_words(Stemsss, Weightss, Pointss, Next, Chain, Pairs).

merged_words([], _, [], [], [], [], []).
merged_words([word(Stemss, Weights, Points0)-Twins|Groups], Rule, [Points|Pointss],
             [Count|Counts], [Weights|Weightss], [Stemss|Stemsss], [N|Chain]) :-
    maplist(choice(N), Twins),
    length(Twins, Count),
    (   Count =:= 1
    ->  Points = Points0
    ;   foldl(twins_points(Rule, Count), Points0, Stemss, Points, Weights, _)
    ),
    merged_words(Groups, Rule, Pointss, Counts, Weightss, Stemsss, Chain).

choice(N, _-N).

% The twins share all their stems: each two of them, or each but the first.
twins_points(Rule, Count, Cell, Stems, Points, Weights0, Weights) :-
    next_weight(Weights0, Weight, Weights),
    (   Rule == overlap -> Times is Count * (Count - 1) // 2 ; Times is Count - 1 ),
    length(Stems, Length),
    (   integer(Cell) -> Points is Count * Cell + Times * Weight * Length ; Points = Cell ).
"
   ],
   (   module_property(pylex, file(_))
   ->  true
   ;   tmp_file(pylex, Folder),
       setup_call_cleanup(
           make_directory(Folder),
           ( forall(member(Name-Text, Modules),
                    ( directory_file_path(Folder, Name, File),
                      open(File, write, Out, [encoding(utf8), bom(true)]),
                      call_cleanup(write(Out, Text), close(Out))
                    )),
             directory_file_path(Folder, 'pylex.pl', Main),
             use_module(user:Main)
           ),
           delete_directory_and_contents(Folder))
   ).

pylex_lexicon(1, english, [a,an,and,are,as,at,be,by,etc,for,from,he,his,in,into,is,it,its,my,not,of,on,or,out,than,that,the,this,to,up,was,were,when,where,which,who,with,your]).

blick([[blick,one,kind],[blick,another,kind]]).
bank([[bank,land,along,river,shore],[bank,firm,keep,lend,money],[bank,tilt,turn]]).
loan([[loan,money,firm,lend]]).
'café_au_lait'([[cafe,au,lait,coffee,cook,milk,cup]]).
write([[write,make,letter,pen]]).

sense(blick, 1, 'blick/a', noun, "one kind", []).
sense(blick, 2, 'blick/b', noun, "another kind", []).
sense(bank, 1, 'bank/river', noun, "land along a river, or a \"shore\"", [homograph('1'),frequency(3),domains([nature]),examples(["We sat on the bank."])]).
sense(bank, 2, 'bank/money', noun, "a firm that keeps and lends money", [concept(lender),homograph('2'),supersense('noun.group'),frequency(7.5),domains([finance,law]),relations([also('loan/money')])]).
sense(bank, 3, 'bank/tilt', verb, "to tilt in a turn", [frames(['Something ----s'])]).
sense(loan, 1, 'loan/money', noun, "money that a firm lends", []).
sense('café_au_lait', 1, '007', none, "=coffee, with the cook's milk; C:\\cups", [headword("Café au lait")]).
sense(write, 1, 'write/1', verb, "to make letters with a pen", []).

inflection(blicks, blick, noun).
inflection(banks, bank, noun).
inflection(banks, bank, verb).
inflection(banked, bank, verb).
inflection(banking, bank, verb).
inflection(loans, loan, noun).
inflection('café_au_laits', 'café_au_lait', none).
inflection('cafés_au_lait', 'café_au_lait', none).
inflection('caféed_au_lait', 'café_au_lait', none).
inflection('caféing_au_lait', 'café_au_lait', none).
inflection(written, write, verb).
inflection(wrote, write, verb).
inflection(writes, write, verb).
inflection(writed, write, verb).
inflection(writing, write, verb).
