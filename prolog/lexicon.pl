:- module(pylex_lexicon,
          [ load_lexicon/1,             % +File
            senses/2,                   % ?Word, ?Senses
            sense/6,                    % ?Word, ?Number, ?Id, ?Pos, ?Definition, ?Details
            word_senses/2,              % +Word, -Senses
            known_word/1,               % +Word
            stop_word/1,                % ?Word
            layer_version/1,            % -Layer
            layer_sense/5               % +Layer, ?Word, ?Number, -Id, -Details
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
        \+ predicate_property(system:Head, visible)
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

% A layer's facts were checked as it was loaded, but `user` holds other things too.
fact(Module, Word, Senses) :-
    current_predicate(Module:Word/1),
    own_head(Module, Word, Senses, Head),
    clause(Module:Head, true),
    (   Module == user -> stem_lists(Senses) ; true ).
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
    (   Name = Given
    ;   Name = Lower, Lower \== Given
    ;   split_string(Lower, " _-", "", Parts), Parts = [_, _|_],
        member(Joint, ['_', -]),
        atomic_list_concat(Parts, Joint, Name)
    ),
    ( layer_module(Module), fact(Module, Name, [_|_]) ; inflection(Name, _, _, _) ),
    !.

%!  layer_version(-Layer) is nondet.
%
%   Layer stands for a loaded lexicon, and differs once any senses have been
%   loaded again.

layer_version(Module-Generation) :-
    predicate_property(described(_, _, _, _), last_modified_generation(Generation)),
    layer(Module).

%!  layer_sense(+Layer, ?Word, ?Number, -Id, -Details) is nondet.
%
%   Layer describes a sense of Word, which has this Number within Layer.

layer_sense(Module-_, Word, N, Id, Details) :-
    described(Word, Module, N, Packed),
    fast_term_serialized(about(Id, _, _, Details), Packed).

%!  stop_word(?Word) is nondet.
%
%   Word is on the stop list of a lexicon.

stop_word(Word) :-
    (   var(Word)
    ->  distinct(Word, ( stop_list(_, Stops), member(Word, Stops) ))
    ;   once(( stop_list(_, Stops), memberchk(Word, Stops) ))
    ).

:- multifile prolog:error_message//1.

prolog:error_message(pylex(bad_fact(File, Line, Cause))) -->
    [ '~w, line ~d: ~w.'-[File, Line, Cause] ].
