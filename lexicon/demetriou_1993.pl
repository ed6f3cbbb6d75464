% The entries printed in section 4 of George C. Demetriou, "Lexical Disambiguation Using
% Constraint Handling In Prolog (CHIP)", 1993. They are stems of definitions in the Longman
% Dictionary of Contemporary English (1978), here with the paper's own repeats.
%
%     swipl lexicon/demetriou_1993.pl
%     pylex tag --method chip --lexicon lexicon/demetriou_1993.pl "..."

:- use_module('../prolog/pylex').

% The format's version, the language, and the five stop words that the paper prints.
pylex_lexicon(1, english, [the, for, an, on, my]).

bank([[bank, land, along, side, river, lake],
      [bank, earth, heap, field, garden, make, border, division],
      [bank, mass, snow, cloud, mud],
      [bank, slope, make, bend, road, race, track, safer, car, go, round],
      [bank, sandbank],
      [bank, car, aircraft, move, side, higher, other, make, turn],
      [bank, row, oar, ancient, boat, key, typewriter],
      [bank, place, money, keep, pay, demand, relate, activity, go],
      [bank, place, something, hold, ready, use, organic, product, human, origin, medical, use],
      [bank, person, keep, supply, money, piece, payment, use, game, chance],
      [bank, win, money, game, chance],
      [bank, put, keep, money, bank],
      [keep, money, state, bank]]).

% The paper prints only the first sense of arrange.
arrange([[arrange, set, good, please, order]]).

overdraft([[overdraft, sum, lend, person, bank, more, money, have, bank]]).

% The paper prints only the seventh sense of account, which here is therefore the first.
account([[account, sum, money, keep, bank, add, take]]).

% For the paper's sentence at the prompt.
inflection(arranged, arrange, none).
