/** <module> What a setup shows about each pair of worlds

A setup holds qrel(Property, Direction, World, Other), where Other may be `all`, and qval(Property, Value, World).
*/
:- module(observations, [orderings/4, observed/4]).
:- use_module(links).

%!  orderings(+Theory, +Worlds, +Setup, -Orderings) is det.
%   One ordering(Property, Pairs, Valued) for each observed property. Pairs is transitively closed and
%   holds pair(A, B, higher) and pair(A, B, equal). Throws cycle(Property) if a world is above itself.
orderings(Theory, Worlds, Setup, Orderings) :-
    findall(Property, ( member(Atom, Setup), arg(1, Atom, Property) ), Mentioned),
    sort(Mentioned, Properties),
    maplist(ordering(Theory, Worlds, Setup), Properties, Orderings).

ordering(Theory, Worlds, Setup, Property, ordering(Property, Pairs, Valued)) :-
    findall(Pair, stated(Theory, Worlds, Setup, Property, Pair), Stated),
    sort(Stated, Sorted),
    foldl(close_through, Worlds, Sorted, Pairs),
    ( memberchk(pair(World, World, higher), Pairs) -> throw(cycle(Property)) ; true ),
    findall(World, member(qval(Property, _, World), Setup), Valued).

stated(_, Worlds, Setup, Property, Pair) :-
    member(qrel(Property, Direction, World, Than), Setup),
    ( Than == all -> member(Other, Worlds), Other \== World ; Other = Than ),
    ( Direction == higher -> Pair = pair(World, Other, higher) ; Pair = pair(Other, World, higher) ).
stated(Theory, _, Setup, Property, pair(A, B, Relation)) :-
    member(qval(Property, ValueA, A), Setup),
    member(qval(Property, ValueB, B), Setup),
    (   ValueA == ValueB
    ->  A \== B, Relation = equal
    ;   'higher-than'(Theory, ValueA, ValueB, Property), Relation = higher
    ).

close_through(Middle, Pairs, Closed) :-
    findall(pair(A, B, Relation),
            ( member(pair(A, Middle, First), Pairs),
              member(pair(Middle, B, Second), Pairs),
              ( First == equal -> Relation = Second ; Relation = higher )
            ),
            New, Pairs),
    sort(New, Closed).

%!  observed(+Orderings, +World, +Other, -Observations) is det.
%   Observations holds Property-Difference for World against Other: higher, lower, equal or unordered.
observed(Orderings, World, Other, Observations) :-
    findall(Property-Difference,
            ( member(ordering(Property, Pairs, Valued), Orderings), difference(Pairs, Valued, World, Other, Difference) ),
            Observations).

difference(Pairs, Valued, World, Other, Difference) :-
    (   memberchk(pair(World, Other, Relation), Pairs) -> Difference = Relation
    ;   memberchk(pair(Other, World, Relation), Pairs) -> opposite(Relation, Difference)
    ;   memberchk(World, Valued), memberchk(Other, Valued), Difference = unordered
    ).
