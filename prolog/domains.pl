:- module(pylex_domains,
          [ sense_domains/2,            % +Sense, -Domains
            domain_branches/2           % +Name, -Domains
          ]).
:- autoload(library(apply), [maplist/3]).
:- autoload(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- autoload(library(error), [existence_error/2, must_be/2]).
:- autoload(library(lists), [append/3, member/2]).
:- autoload(library(ordsets), [ord_memberchk/2]).
:- autoload(library(pairs), [group_pairs_by_key/2]).
:- use_module(lexicon, [layer_details/3, layer_version/1]).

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
    findall(Concept-member(Word, Domains, Relations),
            ( layer_details(Layer, Word, Details),
              memberchk(concept(Concept), Details),
              details_domains(Details, Domains),
              upward_relations(Details, Relations)
            ), Members),
    findall(Name, ( member(_-member(_, Domains, _), Members), member(Name, Domains) ), Names0),
    sort(Names0, Names),
    findall(Topic,
            ( member(_-member(_, [_|_], Relations), Members), member(domain(Topic), Relations) ),
            Topics0),
    sort(Topics0, Topics),
    keysort(Members, Sorted),
    group_pairs_by_key(Sorted, Groups),
    list_to_assoc(Groups, Concepts),
    findall(Pair, branch(Names, Topics, Concepts, Pair), Pairs0),
    sort(Pairs0, Pairs).

upward_relations(Details, Relations) :-
    findall(Relation,
            ( memberchk(relations(All), Details),
              ( Relation = hypernym(_) ; Relation = domain(_) ),
              member(Relation, All)
            ), Relations).

branch(Names, _, _, Name-Name) :- member(Name, Names).
branch(Names, Topics, Concepts, Broad-Narrow) :-
    member(Topic, Topics),
    topic_name(Names, Concepts, Topic, Narrow),
    ancestors([Topic], Concepts, [], Ancestors),
    member(Ancestor, Ancestors),
    ord_memberchk(Ancestor, Topics),
    topic_name(Names, Concepts, Ancestor, Broad).

topic_name(Names, Concepts, Topic, Name) :-
    concept_member(Concepts, Topic, member(Word, _, _)),
    folded(Word, Name),
    ord_memberchk(Name, Names).

concept_member(Concepts, Concept, Member) :-
    get_assoc(Concept, Concepts, Members),
    member(Member, Members).

ancestors([], _, Ancestors, Ancestors).
ancestors([Concept|Queue0], Concepts, Ancestors0, Ancestors) :-
    (   memberchk(Concept, Ancestors0)
    ->  ancestors(Queue0, Concepts, Ancestors0, Ancestors)
    ;   findall(Parent,
                ( concept_member(Concepts, Concept, member(_, _, Relations)),
                  ( member(hypernym(Parent), Relations) ; member(domain(Parent), Relations) )
                ), Parents),
        append(Parents, Queue0, Queue),
        ancestors(Queue, Concepts, [Concept|Ancestors0], Ancestors)
    ).
