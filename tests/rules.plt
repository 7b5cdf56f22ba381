:- use_module('../qrkit/engine/rules/links').
:- use_module('../qrkit/engine/rules/chains').
:- use_module('../qrkit/engine/rules/observations').
:- use_module('../qrkit/engine/rules/comparing').

% A theory over properties 1 to 9, from Relation(Cause, Effect) terms.
theory_of(Written, Theory) :-
    findall(link(Id, Relation, Cause, Effect, 0), ( nth1(Id, Written, Link), Link =.. [Relation, Cause, Effect] ), Links),
    store_theory(under_test, 9, Links, ['higher-than'(3, 4, 1), 'higher-than'(4, 5, 1)]),
    theory(under_test, Theory).

% The verdict on "Property is higher in world a", given differences observed there.
higher(Links, Observed, Property, Verdict) :-
    theory_of(Links, Theory),
    findall(qrel(P, Direction, a, all), member(P-Direction, Observed), Setup),
    compare_worlds(Theory, [0], [a, b], Setup, [[qrel(Property, higher, a, all)]], [_, [[Verdict, _]]]).

:- begin_tests(links).

test(q_minus_gives_the_opposite, Direction == lower) :- carries('q-', higher, Direction).
test(influence_counts_as_proportionality, Direction == higher) :- carries('i-', lower, Direction).
test(values_are_transitive) :- theory_of([], T), 'higher-than'(T, named(3), named(5), 1).
test(values_belong_to_one_property, fail) :- theory_of([], T), 'higher-than'(T, named(3), named(5), 2).
test(high_and_low_are_built_in) :- theory_of([], T), 'higher-than'(T, named(2), named(1), 7).

:- end_tests(links).

:- begin_tests(observations).

test(worlds_are_transitive, Seen == [1-lower]) :-
    theory_of([], T),
    orderings(T, [a, b, c], [qrel(1, higher, a, b), qrel(1, lower, c, b)], Orderings),
    observed(Orderings, c, a, Seen).
test(a_cycle_is_an_error, throws(cycle(1))) :-
    theory_of([], T),
    orderings(T, [a, b], [qrel(1, higher, a, all), qrel(1, higher, b, all)], _).

:- end_tests(observations).

:- begin_tests(comparing).

test(signs_multiply, V == follows) :- higher(['q-'(1, 2), 'q-'(2, 3)], [1-higher], 3, V).
test(back_then_forward, V == refuted) :- higher(['q+'(1, 2), 'q-'(1, 3)], [2-higher], 3, V).
test(never_forward_then_back, V == open) :- higher(['q+'(1, 3), 'q+'(2, 3)], [1-higher], 2, V).
test(an_explained_effect_is_no_evidence, V == open) :- higher(['q+'(1, 3), 'q+'(2, 3)], [1-higher, 3-higher], 2, V).
test(an_unexplained_effect_is_evidence, V == follows) :- higher(['q+'(1, 3), 'q+'(2, 3)], [1-lower, 3-higher], 2, V).
test(a_balancing_loop_is_ambiguous, V == ambiguous) :- higher(['q+'(1, 2), 'q-'(2, 1)], [1-higher], 2, V).
test(an_unsigned_chain_leaves_it_open, V == open) :- higher(['q+'(1, 2), 'q?'(1, 3), 'q+'(3, 2)], [1-higher], 2, V).

:- end_tests(comparing).

:- begin_tests(chains).

forward(Links, Property, Direction, Result) :-
    theory_of(Links, Theory),
    search(Theory, terms([1-higher], forward, [1], [], 0, inf), Search),
    chain_to(Search, Property, Direction, Result).

test(no_chain_goes_round_a_loop, Result == none) :- forward(['q+'(1, 2), 'q+'(2, 3), 'q-'(3, 2)], 2, lower, Result).
test(exact_search_finds_what_breadth_first_misses, Properties == [2, 3, 5, 4, 1]) :-
    forward(['q+'(1, 2), 'q+'(2, 3), 'q-'(3, 2), 'q+'(1, 4), 'q+'(4, 5), 'q+'(5, 3)], 2, lower, chain(_, Properties, _, _, _)).

:- end_tests(chains).
