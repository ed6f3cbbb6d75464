:- module(pylex_lexicon,
          [ load_lexicon/1,             % +File
            senses/2,                   % ?Word, ?Senses
            sense/6,                    % ?Word, ?Number, ?Id, ?Pos, ?Definition, ?Details
            word_senses/2,              % +Word, -Senses
            stop_word/1,                % ?Word
            known_domain/1              % +Domain
          ]).
:- autoload(library(apply), [maplist/3]).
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

:- multifile
    layer/2,                            % Module, StopWords
    reserved/3,                         % Word, Module, Senses
    described/7,                        % Word, Module, Number, Id, Pos, Definition, Details
    inflection/3.                       % Form, Word, Pos

%!  load_lexicon(+File) is det.
%
%   Loads a file of facts such as bank([[bank,land,river], ...]) as a layer
%   over any other lexicon. Unlike consult/1, it runs nothing in File.

load_lexicon(File) :-
    absolute_file_name(File, Path, [access(read), extensions(['', pl])]),
    format(string(Source), "~q.", [pylex_facts_in(Path)]),
    atom_concat(Path, ' (facts)', Name),
    setup_call_cleanup(open_string(Source, In), load_files(user:Name, [stream(In)]), close(In)).

% A file's first fact takes over the reading of the rest, which is several
% times as quick as expanding every term, and still suits qcompile/1.
:- multifile user:term_expansion/2.

user:term_expansion(pylex_lexicon(_, _, Stops), Clauses) :-
    prolog_load_context(stream, In),
    compile_facts(In, Stops, Clauses).
user:term_expansion(pylex_facts_in(Path), Clauses) :-
    setup_call_cleanup(open(Path, read, In, [encoding(utf8), bom(true)]),
                       compile_facts(In, [], Clauses),
                       close(In)).

compile_facts(In, Stops, [ pylex_lexicon:layer(Module, Stops),
                           (:- add_import_module(user, Module, end))
                         ]) :-
    stream_property(In, file_name(Module)),
    compile_aux_clauses([(:- set_module(Module:base(system)))]),
    repeat,
    read_fact(In, Line, Fact),
    (   Fact == end_of_file
    ->  !
    ;   compile_fact(Fact, Module, Line),
        fail
    ).

compile_fact(entry(Word, Senses), Module, _) =>
    compound_name_arguments(Head, Word, [Senses]),
    (   sub_atom(Word, 0, 1, _, First), char_type(First, alnum),
        \+ predicate_property(system:Head, visible),
        \+ current_predicate(Module:Word/1)
    ->  compile_aux_clauses([Module:Head])
    ;   compile_aux_clauses([pylex_lexicon:reserved(Word, Module, Senses)])
    ).
compile_fact(sense(Word, N, Id, Pos, Definition, Details), Module, _) =>
    compile_aux_clauses([pylex_lexicon:described(Word, Module, N, Id, Pos, Definition, Details)]).
compile_fact(inflection(Form, Word, Pos), _, _) =>
    compile_aux_clauses([pylex_lexicon:inflection(Form, Word, Pos)]).
compile_fact(pylex_lexicon(_, _, Stops), Module, _) =>
    compile_aux_clauses([pylex_lexicon:layer(Module, Stops)]).
compile_fact(fault(Cause), Module, Line) =>
    print_message(error, format("~w, line ~d: ~w.", [Module, Line, Cause])).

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

layer_module(Module) :- distinct(Module, layer(Module, _)).

fact(Module, Word, Senses) :-
    current_predicate(Module:Word/1),
    compound_name_arguments(Head, Word, [Senses]),
    predicate_property(Module:Head, implementation_module(Module)),
    clause(Module:Head, true).
fact(Module, Word, Senses) :-
    reserved(Word, Module, Senses).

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
    (   described(Word, Module, Own, Id, Pos, Definition, Details)
    ->  true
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
    spelling(Word, Name),
    findall(Sense,
            (   lemma_senses(Name, Own), member(Sense, Own)
            ;   inflection(Name, Lemma, Pos), lemma_senses(Lemma, Inflected),
                Sense = sense(_, _, Pos, _, _, _), member(Sense, Inflected)
            ), Repeated),
    list_to_set(Repeated, Senses).

% The first spelling that is known: as given, in lower case, or joined otherwise.
spelling(Word, Name) :-
    atom_string(Given, Word),
    downcase_atom(Given, Lower),
    split_string(Lower, " _-", "", Parts),
    (   (   member(Name, [Given, Lower])
        ;   member(Joint, ['_', -]), atomic_list_concat(Parts, Joint, Name)
        ),
        ( own_senses(Name, _) ; inflection(Name, _, _) )
    ->  true
    ;   Name = Lower
    ).

%!  known_domain(+Domain) is semidet.
%
%   Some sense belongs to Domain.

known_domain(Domain) :-
    described(_, _, _, _, _, _, Details),
    memberchk(domains(Domains), Details),
    memberchk(Domain, Domains),
    !.

%!  stop_word(?Word) is nondet.
%
%   Word is on the stop list of a lexicon.

stop_word(Word) :- distinct(Word, ( layer(_, Stops), member(Word, Stops) )).
