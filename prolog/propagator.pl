:- module(pylex_propagator, [network_score/5]).
:- use_module(library(clpfd)).
:- autoload(library(apply), [maplist/2]).
:- use_module(accessors).
:- use_module(bound).
:- use_module(budget).
:- set_prolog_flag(optimise, true).

/** <module> The bound as a CLP(FD) global constraint

The propagator wakes when a word's variable or the score loses a value. It
lowers the score's upper limit to the bound, and removes each sense that
cannot reach the score's lower limit, the _floor_. The _gap_ is how far the
bound is above the floor. The propagator never branches.

Its messages, the shares of bound.pl, live in the network. They converge when
the constraint is posted and are revised as others are added, so each restart
of labeling/2 begins with them, and has only the new floor to apply.
*/

goal_expansion(Goal, Body) :- ( inlined(Goal, Body) -> true ; state_accessor(Goal, Body) ).

% A propagator's state. Words are those from the first undecided one on, and
% Settled is the score of those before. Watches has a watch(Word, Size) for each
% of Words in the chain, where Size is that of its domain when last seen.
% Activity is `idle` or `running`.
state_accessor(new_state(Words, Watches, Score, Unit, Options, State),
               State = state(Words, Watches, 0, idle, Score, Unit, Options)).
state_accessor(state_words(State, Words),       State = state(Words, _, _, _, _, _, _)).
state_accessor(state_watches(State, Watches),   State = state(_, Watches, _, _, _, _, _)).
state_accessor(state_settled(State, Settled),   State = state(_, _, Settled, _, _, _, _)).
state_accessor(state_activity(State, Activity), State = state(_, _, _, Activity, _, _, _)).
state_accessor(state_score(State, Score),       State = state(_, _, _, _, Score, _, _)).
state_accessor(state_unit(State, Unit),         State = state(_, _, _, _, _, Unit, _)).
state_accessor(state_options(State, Options),   State = state(_, _, _, _, _, _, Options)).
state_accessor(set_state_words(State, Words),       setarg(1, State, Words)).
state_accessor(set_state_watches(State, Watches),   setarg(2, State, Watches)).
state_accessor(set_state_settled(State, Settled),   setarg(3, State, Settled)).
state_accessor(set_state_activity(State, Activity), setarg(4, State, Activity)).
state_accessor(set_watch_size(Watch, Size),         setarg(2, Watch, Size)).

%!  network_score(+Words, +Unit, +Chain, ?Score, +Options) is semidet.
%
%   Constrains Score to be what the choices of a network's Words score, in
%   Units. Chain has the choices of the first so many Words. Any others have
%   no edges of their own, and take their best senses once Chain is ground.
%   Does not search. Options:
%
%     - floor(+Least)
%       Score is at least Least.
%     - budget(+Budget)
%       Is charged for the work. Once it is spent, propagation throws
%       `budget_spent`.
%     - on_solution(+Goal)
%       Is called whenever a whole chain has met the constraint.
%     - residual(+Goal)
%       Stands for the constraint in answers and in copy_term/3.

network_score(Words, Unit, Chain, Score, Options) :-
    new_state(Words, Watches, Score, Unit, Options, State),
    put_attr(Handle, pylex_propagator, state(State)),
    clpfd:make_propagator(pylex_network_score(Handle), Propagator),
    (   memberchk(residual(Goal), Options)
    ->  maplist(add_residual(residual(Goal, Propagator)), [Score|Chain])
    ;   true
    ),
    watches(Chain, Words, Watches),
    raise_floor(State),
    (   memberchk(floor(Least), Options) -> Score #>= Least ; true ),
    charged_sweep(State),
    bound(Words, Bound),
    converge(State, Bound, 30),
    maplist(attach(Propagator), [Score|Chain]),
    clpfd:trigger_once(Propagator).

watches([], _, []).
watches([_|Chain], [Word|Words], [Watch|Watches]) :-
    Watch = watch(Word, _),
    write_domain(Watch),
    watches(Chain, Words, Watches).

attach(Propagator, Variable) :- clpfd:init_propagator(Variable, Propagator).

% Sweeps until the bound all but stops falling, or Sweeps times.
converge(State, Bound0, Sweeps) :-
    state_words(State, Words),
    state_unit(State, Unit),
    charged_sweep(State),
    bound(Words, Bound),
    (   Sweeps > 1, (Bound0 - Bound) * 32 > Unit
    ->  Fewer is Sweeps - 1,
        converge(State, Bound, Fewer)
    ;   true
    ).

charged_sweep(State) :- state_words(State, Words), sweep(Words, Steps), charge(State, Steps).

charge(State, Steps) :-
    state_options(State, Options),
    (   memberchk(budget(Budget), Options)
    ->  spend(Budget, Steps),
        (   spent(Budget) -> throw(budget_spent) ; true )
    ;   true
    ).

                 /*******************************
                 *          PROPAGATION         *
                 *******************************/

:- multifile clpfd:run_propagator/2.

clpfd:run_propagator(pylex_network_score(Handle), Life) :- wake(Handle, Life).

% Narrowing a domain wakes the propagator again. It takes no notice then, but
% looks for what other constraints have done when it has finished.
wake(Handle, Life) :-
    get_attr(Handle, pylex_propagator, state(State)),
    (   state_activity(State, running)
    ->  true
    ;   set_state_activity(State, running),
        read_domains(State, Change),
        propagate(State, Change, Life),
        set_state_activity(State, idle)
    ).

propagate(State, Change, Life) :-
    settle_decided(State),
    (   state_watches(State, [])
    ->  clpfd:kill(Life),
        accept_chain(State)
    ;   state_score(State, Score),
        fd_inf(Score, Floor),
        narrow_network(State, Change, Floor, Bound),
        limit_score(State, Bound),
        state_watches(State, Watches),
        write_domains(Watches),
        read_domains(State, Later),
        (   Later == none, fd_inf(Score, Floor), \+ first_decided(Watches)
        ->  true
        ;   propagate(State, Later, Life)
        )
    ).

first_decided([watch(Word, _)|_]) :- word_choice(Word, Choice), integer(Choice).

% No edge leads to the first word, so once decided it can leave the network.
settle_decided(State) :-
    state_watches(State, Watches0),
    (   first_decided(Watches0)
    ->  Watches0 = [_|Watches],
        state_words(State, [Word|Words]),
        settle_word(Word, Points),
        state_settled(State, Settled0),
        Settled is Settled0 + Points,
        set_state_words(State, Words),
        set_state_watches(State, Watches),
        set_state_settled(State, Settled),
        settle_decided(State)
    ;   true
    ).

accept_chain(State) :-
    state_bound(State, Points),
    state_unit(State, Unit),
    state_score(State, Score),
    Units is Points div Unit,
    Score = Units,
    state_options(State, Options),
    (   memberchk(on_solution(Goal), Options) -> call(Goal) ; true ).

state_bound(State, Bound) :-
    state_words(State, Words),
    state_settled(State, Settled),
    bound(Words, Open),
    Bound is Settled + Open.

% A sweep costs far more than the rest, and labeling's way down seldom needs one. So
% the messages are revised only when senses go: on its way back, or by the floor.
narrow_network(State, Change, Floor, Bound) :-
    prune_network(State, Floor, Bound0, Gap, Removed),
    (   ( Change == removal ; Removed > 0 )
    ->  revise(State, Floor, Gap, Bound)
    ;   Bound = Bound0
    ).

prune_network(State, Floor, Bound, Gap, Removed) :-
    state_words(State, Words),
    state_unit(State, Unit),
    length(Words, Count),
    charge(State, Count),
    state_bound(State, Bound),
    Gap is Bound - Floor * Unit,
    Gap >= 0,
    prune(Words, none, Gap, Unit, Removed).

revise(State, Floor, Gap0, Bound) :-
    state_words(State, Words),
    state_unit(State, Unit),
    fold(Words, Gap0),
    charged_sweep(State),
    prune_network(State, Floor, Bound0, Gap, _),
    (   (Gap0 - Gap) * 5 > Gap0, Gap0 * 4 > Unit
    ->  revise(State, Floor, Gap, Bound)
    ;   Bound = Bound0
    ).

% The lower limit is worth finding again only if something else holds the score down.
limit_score(State, Bound) :-
    state_score(State, Score),
    state_unit(State, Unit),
    Most is Bound div Unit,
    fd_sup(Score, Sup),
    (   Sup == Most -> true
    ;   integer(Sup), Sup < Most -> raise_floor(State)
    ;   Score #=< Most
    ).

raise_floor(State) :-
    state_words(State, Words),
    state_settled(State, Settled),
    state_score(State, Score),
    state_unit(State, Unit),
    lower_bound(Words, Open),
    Least is (Settled + Open) div Unit,
    Score #>= Least.

                 /*******************************
                 *            DOMAINS           *
                 *******************************/

% Removes the senses that have left their words' domains. Change is `none` if
% there are none, `decision` if only the first words lost any and are now
% decided, and otherwise `removal`.
read_domains(State, Change) :-
    state_watches(State, Watches),
    read_domains(Watches, decision, none, Change).

read_domains([], _, Change, Change).
read_domains([Watch|Watches], Kind0, Change0, Change) :-
    Watch = watch(Word, Size0),
    word_choice(Word, Choice),
    (   integer(Choice) -> Size = 1, Kind = Kind0 ; fd_size(Choice, Size), Kind = removal ),
    (   Size == Size0
    ->  Change1 = Change0
    ;   Change1 = Kind,
        set_watch_size(Watch, Size),
        fd_set(Choice, Domain),
        word_senses(Word, Senses0),
        senses_within(Senses0, Domain, Senses),
        set_word_senses(Word, Senses)
    ),
    read_domains(Watches, Kind, Change1, Change).

senses_within([], _, []).
senses_within([Sense|Senses0], Domain, Senses1) :-
    sense_number(Sense, N),
    (   fdset_member(N, Domain)
    ->  Senses1 = [Sense|Senses]
    ;   remove_sense(Sense), Senses1 = Senses
    ),
    senses_within(Senses0, Domain, Senses).

write_domains([]).
write_domains([Watch|Watches]) :- write_domain(Watch), write_domains(Watches).

write_domain(Watch) :-
    Watch = watch(Word, Size0),
    word_senses(Word, Senses),
    length(Senses, Size),
    (   Size == Size0
    ->  true
    ;   set_watch_size(Watch, Size),
        sense_numbers(Senses, Numbers),
        word_choice(Word, Choice),
        (   Numbers = [N] -> Choice = N ; list_to_fdset(Numbers, Domain), Choice in_set Domain )
    ).

sense_numbers([], []).
sense_numbers([Sense|Senses], [N|Numbers]) :-
    sense_number(Sense, N),
    sense_numbers(Senses, Numbers).

                 /*******************************
                 *        RESIDUAL GOALS        *
                 *******************************/

% library(clpfd) would show the propagator once for each variable. This attribute
% comes before its own, shows the residual goal once, and retires the propagator.
add_residual(Residual, Variable) :-
    (   var(Variable) -> put_attr(Variable, pylex_propagator, Residual) ; true ).

attr_unify_hook(_, _).

attribute_goals(Variable) -->
    (   { get_attr(Variable, pylex_propagator, residual(Goal, propagator(_, Life))), var(Life) }
    ->  { clpfd:kill(Life) },
        [Goal]
    ;   []
    ).
