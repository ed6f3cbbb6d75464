:- use_module(library(plunit)).
:- ensure_loaded('../../lexicon/demetriou_1993').

loan([[loan, lake], [loan, money, lend]]).
colour(red).

:- begin_tests(prompt).

sentence([bank, arrange, overdraft, account]).

% Loads facts as a further layer.
load_text(Text) :-
    tmp_file_stream(File, Out, [encoding(utf8)]),
    call_cleanup(write(Out, Text), close(Out)),
    call_cleanup(load_lexicon(File), delete_file(File)).

:- initialization(load_text("
    :- throw(ran).
    write([[write, pen]]).
    bass([[bass, fish], [bass, sound], [bass, low]]).
    scale([[scale, sound], [scale, fish, skin]]).
    sense(bass, 1, 'bass/fish', noun, \"a fish\", [domains([fishing])]).
    sense(bass, 2, 'bass/music', noun, \"a sound\", [domains([music])]).
    sense(scale, 1, 'scale/music', noun, \"notes\", [domains([music])]).
    sense(scale, 2, 'scale/fish', noun, \"skin\", [domains([fishing])]).
    inflection(scales, scale, noun).
")).

test(a_word_is_a_predicate, Count == 13) :- bank(Senses), length(Senses, Count).

test(the_papers_chain_scores_8, Score == 8) :-
    chain_score([bank-8, arrange-1, overdraft-1, account-'account.1'], Score).

test(the_optimum_is_9, Chain-Score == [bank-10, arrange-1, overdraft-1, account-1]-9) :-
    disambiguate("The bank arranged for an overdraft on my account.", Chain, Score).

test(no_overlap_gives_first_senses, Chain-Score == [bank-1, arrange-1]-0) :-
    disambiguate([bank, arrange], Chain, Score).

test(text_is_split_at_punctuation, Chain == [bank-10, overdraft-1, account-1]) :-
    disambiguate("\u201CThe bank's\u201D\u2014overdraft/account.", Chain, _).

test(an_ordinary_fact_is_a_word, Chain == [loan-2, overdraft-1]) :-
    disambiguate([loan, overdraft], Chain, _).

test(other_facts_are_not, fail) :- senses(colour, _).

test(no_words, Chain-Score == []-0) :- disambiguate([the], Chain, Score).

test(a_built_in_name_is_only_looked_up, Senses == [[write, pen]]) :- senses(write, Senses).

test(an_unknown_word_has_no_senses, fail) :- senses(nl, _).

test(unknown_words_share_one_warning, Warnings-Chain == [[zork, frob]]-[bank-1]) :-
    setup_call_cleanup(
        asserta((user:thread_message_hook(pylex(unknown_words(Words)), _, _) :-
                     recordz(unknown, Words)), Hook),
        disambiguate([zork, bank, frob], Chain, _),
        erase(Hook)),
    findall(Words, recorded(unknown, Words), Warnings).

test(an_inflected_word, Senses == [[scale, sound], [scale, fish, skin]]) :- senses('Scales', Senses).

test(the_model_takes_more_constraints, Bank-Score == 8-8) :-
    sentence(Words),
    sense_model(Words, Numbers, Score),
    Numbers = [Bank|_],
    assertion(fd_size(Bank, 13)),
    Bank #< 10,
    once(labeling([max(Score)], Numbers)),
    assertion(numbers_chain(Words, Numbers, [bank-8|_])).

test(best_chains_are_those_of_every_chain_in_order, Found == Expected) :-
    sentence(Words),
    best_chains(Words, [], 20, Solutions),
    findall(Score-N, member(solution([bank-N|_], Score, optimal), Solutions), Found),
    findall(Score-N,
            ( between(1, 13, N), chain_score([bank-N, arrange-1, overdraft-1, account-1], Score) ),
            All),
    sort(1, @>=, All, Expected).

constrained([bass, scales], [], [bass-1, scale-2]).
constrained([bass, scales], [pin(scale, 1)], [bass-2, scale-1]).
constrained([bass, scales], [forbid(bass, 'bass/fish')], [bass-2, scale-1]).
constrained([bass, scales], [domain('Music')], [bass-2, scale-1]).
constrained([the, bass, scale], [pin(at(2), 2), pin(at(3), 2)], [bass-2, scale-2]).
constrained([bass, scale], [pin(scale, 2), forbid(bass, 1)], [bass-2, scale-2]).
constrained([bass, scale], [pin(scale, 2), forbid(bass, 1), one_subject], [bass-3, scale-2]).
constrained([bank, bank], [pin(at(1), 5)], [bank-5, bank-5]).

test(constraints, [forall(constrained(Words, Constraints, Expected)), Chain == Expected]) :-
    disambiguate(Words, Constraints, Chain, _).

test(a_conflict_names_only_its_members,
     error(pylex(conflict([pin(at(1), 1), same(bank), forbid(at(2), 1)])))) :-
    Constraints = [pin(at(1), 1), pin(account, 1), same(bank), forbid(at(2), 1)],
    disambiguate([bank, bank, account], Constraints, _, _).

test(an_unknown_sense_lists_the_valid_ones,
     error(pylex(unknown_sense(account, 7, [account-1-'account.1'])))) :-
    disambiguate([account], [pin(account, 7)], _, _).

test(an_unknown_domain, error(existence_error(domain, law))) :-
    disambiguate([bass], [domain(law)], _, _).

test(an_unknown_constraint_lists_the_valid_ones) :-
    catch(disambiguate([bass], [one_topic], _, _),
          error(domain_error(constraint, one_topic), context(_, Hint)),
          true),
    forall(member(Name, [pin, forbid, same, domain, one_subject]),
           assertion(sub_atom(Hint, _, _, _, Name))).

test(a_domain_is_known_once_it_is_loaded, Chain == [chord-2]) :-
    disambiguate([bass], [domain(music)], _, _),
    load_text("chord([[note], [line]]).
               sense(chord, 2, line, noun, \"a line\", [domains(['Plane geometry'])])."),
    disambiguate([chord], [strict_domain(plane_geometry)], Chain, _).

test(a_malformed_file, error(pylex(bad_fact(_, 2, _)))) :-
    load_text("ice([[cold]]).\nice-cream([[cold]]).").

test(unbound_words, error(instantiation_error)) :- disambiguate(_, _, _).

test(the_display_has_definitions_and_shared_stems) :-
    with_output_to(string(Text), show_chain([bass-1, scale-2])),
    forall(member(Part, ["a fish", "bass + scale: fish", "score 1"]),
           assertion(sub_string(Text, _, _, _, Part))).

:- end_tests(prompt).
