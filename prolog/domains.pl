:- module(pylex_domains,
          [ sense_domains/2,            % +Sense, -Domains
            domain_branches/2           % +Name, -Domains
          ]).
:- autoload(library(apply), [maplist/3]).
:- autoload(library(error), [existence_error/2, must_be/2]).
:- autoload(library(lists), [append/2, append/3, member/2]).
:- autoload(library(ordsets), [ord_memberchk/2]).
:- autoload(library(pairs), [group_pairs_by_key/2, pairs_keys_values/3]).
:- use_module(lexicon, [layer_sense/5, layer_version/1]).

/** <module> Subject domains, and their branches

A domain is a _branch_ of another if the concept that it names leads up to the
other's by hypernyms and domains, as baseball does to sport in WordNet.
*/

%!  sense_domains(+Sense, -Domains) is det.
%
%   Domains is the ordered set of a sense's domains, in look-up form. A
%   neutral sense has none.

sense_domains(sense(_, _, _, _, _, Details), Domains) :- details_domains(Details, Domains).

details_domains(Details, Domains) :-
    (   memberchk(domains(Names), Details)
    ->  maplist(folded, Names, Folded),
        sort(Folded, Domains)
    ;   Domains = []
    ).

folded(Name, Folded) :-
    downcase_atom(Name, Lower),
    split_string(Lower, " -", "", Parts),
    atomic_list_concat(Parts, '_', Folded).

%!  domain_branches(+Name, -Domains) is det.
%
%   Domains is the ordered set of the domain called Name and its branches.
%
%   @error existence_error(domain, Name) if no sense has that domain.

domain_branches(Name, Domains) :-
    must_be(atomic, Name),
    folded(Name, Domain),
    findall(Branch,
            ( layer_version(Layer), layer_branches(Layer, Pairs), member(Domain-Branch, Pairs) ),
            Branches),
    (   Branches == [] -> existence_error(domain, Name) ; sort(Branches, Domains) ).

% Pairs has Domain-Branch, and each domain is a branch of itself. It takes a
% pass over all of a layer's senses, so it is kept.
:- table layer_branches/2.

layer_branches(Layer, Pairs) :-
    findall(Concept-Member, concept_sense(Layer, Concept, Member), Members),
    findall(Domains-Topics,
            ( member(_-Member, Members), Member = marked(_, _),
              member_details(Layer, Member, Details),
              details_domains(Details, Domains),
              findall(Topic, relation(Details, domain(Topic)), Topics)
            ), Marks),
    pairs_keys_values(Marks, Domainss, Topicss),
    maplist(union_of, [Domainss, Topicss], [Names, AllTopics]),
    keysort(Members, Sorted),
    group_pairs_by_key(Sorted, Groups),
    dict_pairs(Index, concepts, Groups),
    findall(Pair, branch(Names, AllTopics, Layer-Index, Pair), Pairs0),
    sort(Pairs0, Pairs).

% A concept's member is marked(Word, Number) if it has domains, or else neutral(Word, Number).
concept_sense(Layer, Concept, Member) :-
    layer_sense(Layer, Word, N, Id, Details),
    (   memberchk(concept(Shared), Details) -> Concept = Shared ; Concept = Id ),
    (   memberchk(domains(_), Details) -> Member = marked(Word, N) ; Member = neutral(Word, N) ).

member_word(marked(Word, N), Word, N).
member_word(neutral(Word, N), Word, N).

member_details(Layer, Member, Details) :-
    member_word(Member, Word, N),
    layer_sense(Layer, Word, N, _, Details).

relation(Details, Relation) :-
    memberchk(relations(Relations), Details),
    member(Relation, Relations).

union_of(Lists, Set) :- append(Lists, Items), sort(Items, Set).

branch(Names, _, _, Name-Name) :- member(Name, Names).
branch(Names, Topics, Concepts, Broad-Narrow) :-
    member(Topic, Topics),
    topic_name(Names, Concepts, Topic, Narrow),
    ancestors([Topic], Concepts, [], Ancestors),
    member(Ancestor, Ancestors),
    ord_memberchk(Ancestor, Topics),
    topic_name(Names, Concepts, Ancestor, Broad).

topic_name(Names, Concepts, Topic, Name) :-
    concept_member(Concepts, Topic, Member),
    member_word(Member, Word, _),
    folded(Word, Name),
    ord_memberchk(Name, Names).

concept_member(_-Index, Concept, Member) :-
    get_dict(Concept, Index, Members),
    member(Member, Members).

parent(Concepts, Concept, Parent) :-
    Concepts = Layer-_,
    concept_member(Concepts, Concept, Member),
    member_details(Layer, Member, Details),
    ( relation(Details, hypernym(Parent)) ; relation(Details, domain(Parent)) ).

ancestors([], _, Ancestors, Ancestors).
ancestors([Concept|Queue0], Concepts, Ancestors0, Ancestors) :-
    (   memberchk(Concept, Ancestors0)
    ->  ancestors(Queue0, Concepts, Ancestors0, Ancestors)
    ;   findall(Parent, parent(Concepts, Concept, Parent), Parents),
        append(Parents, Queue0, Queue),
        ancestors(Queue, Concepts, [Concept|Ancestors0], Ancestors)
    ).
