/** <module> What follows from pushing on properties

Chains run forward only and never into a pushed property, and the chains of all pushes are pooled.
*/
:- module(intervening, [intervene/6]).
:- use_module(chains).
:- set_prolog_flag(optimise, true).

%!  intervene(+Theory, +Contexts, +Pushes, +Targets, +MaxSteps, -Effects) is det.
%   Pushes holds Property-Direction. Each target's effect is [Outcome, Nearest|Chains], where Nearest is the
%   outcome over the shortest chains alone, and a chain lists its links from the last to the first.
intervene(Theory, Contexts, Pushes, Targets, MaxSteps, Effects) :-
    maplist(search_in(Theory, Pushes, MaxSteps), Contexts, Searches),
    (   MaxSteps == inf
    ->  Unlimited = []
    ;   maplist(search_in(Theory, Pushes, inf), Contexts, Unlimited)
    ),
    maplist(effect(Pushes, Searches, Unlimited), Targets, Effects).

search_in(Theory, Pushes, MaxSteps, Context, Search) :-
    pairs_keys(Pushes, Pushed),
    search(Theory, terms(Pushes, forward, Pushed, [], Context, MaxSteps), Search).

effect(Pushes, Searches, Unlimited, Property, Effect) :-
    (   memberchk(Property-Direction, Pushes)
    ->  Effect = [Direction, Direction]
    ;   outcome(Searches, Property, Outcome, Chains),
        (   Outcome \== none
        ->  nearest(Searches, Property, Outcome, Nearest),
            steps(Chains, Steps),
            Effect = [Outcome, Nearest|Steps]
        ;   member(Search, Unlimited), member(Way, [higher, lower, unknown]), shortest_chain_to(Search, Property, Way, _)
        ->  Effect = [undecided, undecided]
        ;   Effect = [none, none]
        )
    ).

steps([], []).
steps([chain(_, _, _, _, Steps)|Chains], [Steps|Rest]) :- steps(Chains, Rest).

% A shortest walk never repeats a property, so the breadth-first search has found every sign that these have.
nearest(_, _, Outcome, Outcome) :- ( Outcome == higher ; Outcome == lower ), !.
nearest(Searches, Property, _, Nearest) :-
    distance(Searches, Property, higher, Up),
    distance(Searches, Property, lower, Down),
    distance(Searches, Property, unknown, Unsigned),
    (   Up == Down, Up @=< Unsigned -> Nearest = ambiguous
    ;   Unsigned @=< Up, Unsigned @=< Down -> Nearest = unknown
    ;   Up @< Down -> Nearest = higher
    ;   Nearest = lower
    ).

% In the standard order of terms every number comes before `far`.
distance([], _, _, far).
distance([Search|Searches], Property, Direction, Distance) :-
    distance(Searches, Property, Direction, Elsewhere),
    (   shortest_chain_to(Search, Property, Direction, Chain), arg(1, Chain, Length), Length @< Elsewhere
    ->  Distance = Length
    ;   Distance = Elsewhere
    ).
