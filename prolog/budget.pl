:- module(pylex_budget,
          [ new_budget/2,               % +Steps, -Budget
            spend/2,                    % +Budget, +Steps
            spent/1,                    % +Budget
            give_up/1,                  % +Budget
            budget_status/2             % +Budget, -Status
          ]).
:- set_prolog_flag(optimise, true).

/** <module> A limit on the solver's work

A budget changes in place, and backtracking gives nothing back.
*/

%!  new_budget(+Steps, -Budget) is det.
%
%   Budget allows Steps, an integer or `inf`.

new_budget(Steps, budget(Steps, 0, optimal)).

%!  spend(+Budget, +Steps) is det.

spend(Budget, Steps) :-
    Budget = budget(_, Used0, _),
    Used is Used0 + Steps,
    nb_setarg(2, Budget, Used).

%!  spent(+Budget) is semidet.
%
%   More steps have been taken than Budget allows.

spent(budget(Allowed, Used, _)) :- Used > Allowed.

%!  give_up(+Budget) is det.
%!  budget_status(+Budget, -Status) is det.
%
%   Status is `optimal` until some work is given up, and then `unproven`.

give_up(Budget) :- nb_setarg(3, Budget, unproven).

budget_status(budget(_, _, Status), Status).
