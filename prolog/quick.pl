:- module(pylex_quick, [prolog_build/1, quick_save/1, quick_load/1]).
:- autoload(library(lists), [member/2]).

/** <module> The solver in quick-loading form

Reading library(clpfd) as source would take most of the time that a short run
spends in Prolog. Python keeps it compiled in its cache, with the solver.
*/

% The sources still to be loaded, each after those that it uses.
unloaded(Name, library(Name)) :-
    member(Name, [error, option, pairs, assoc, clpfd]),
    absolute_file_name(library(Name), File, [file_type(prolog), access(read)]),
    \+ source_file(File).
unloaded(Name, File) :-
    module_property(pylex_quick, file(Here)),
    member(Name, [stems, problem, accessors, bound, budget, sharing, twins, network,
                  propagator, model, labeling, optimum, literal, annealing,
                  exhaustive, solver, batch]),
    absolute_file_name(Name, File, [relative_to(Here), file_type(prolog), access(read)]),
    \+ source_file(File).

compiled_file(Folder, Name, File) :- atomic_list_concat([Folder, /, Name, '.qlf'], File).

%!  prolog_build(-Build) is det.
%
%   Build is an atom that differs between installations of Prolog that
%   cannot share compiled files.

prolog_build(Build) :-
    findall(Value,
            ( member(Flag, [version, home, abi_version]), current_prolog_flag(Flag, Value) ),
            Values),
    format(atom(Build), '~q', [Values]).

%!  quick_save(+Folder) is det.
%
%   Loads the sources, and compiles them into Folder. qcompile/1 can write
%   only beside a source, and a compiled copy of library(clpfd) would clash
%   with the original, so this passes the option that qcompile/1 does. A
%   Prolog that ignores it writes nothing, and the sources are read instead.

quick_save(Folder) :-
    forall(( unloaded(Name, Source), compiled_file(Folder, Name, File) ),
           load_files(Source, ['$qlf'(File), imports([])])).

%!  quick_load(+Folder) is det.
%
%   Loads what quick_save/1 compiled, unless it is loaded already.

quick_load(Folder) :-
    forall(( unloaded(Name, _), compiled_file(Folder, Name, File), exists_file(File) ),
           load_files(File, [imports([])])).
