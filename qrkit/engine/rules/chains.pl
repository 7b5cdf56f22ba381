/** <module> Finding chains of each sign

A chain never visits a property twice, which makes finding one of a given sign NP-hard. Three searches
share the work:

  1. Breadth first over (property, leg, direction), avoiding its own path. It finds nearly every chain.
  2. The same without that check. What it cannot reach has no chain.
  3. An exact search for the cases left over. Past a bound on its inferences a case is `undecided`.

A chain is chain(Length, Properties, Leg, Direction, Steps), with the newest property and step first.
Its Leg is `back` while it may still step from effect to cause, and `forward` after that.
A step is a link's id, negated when it runs backward.
*/
:- module(chains, [search/3, chain_to/4, shortest_chain_to/4, outcome/4]).
:- use_module(links).
:- set_prolog_flag(optimise, true).

case_bound(3_000_000).
search_bound(30_000_000).

%!  search(+Theory, +Terms, -Search) is det.
%   Terms is terms(Starts, Leg, Barred, Explained, Context, MaxSteps). Starts and Explained hold
%   Property-Direction. No chain enters a Barred property, or steps back from an Explained one.
search(Theory, Terms, search(Theory, Terms, Chains, Walks, Spent)) :-
    Terms = terms(Starts, Leg, _, _, _, _),
    Spent = spent(0),
    findall(chain(0, [Start], Leg, Direction, []), member(Start-Direction, Starts), First),
    table(Theory, Terms, Chains),
    spread(First, Theory, Terms, Chains, avoiding(HeldBack)),
    closed(HeldBack),
    (   HeldBack == []
    ->  Walks = Chains
    ;   walks(Theory, Terms, First, HeldBack, Chains, [], Loose),
        % One state with no chain is often the only way into many others, so those held back are settled first.
        include(impossible(search(Theory, Terms, Chains, Loose, Spent)), HeldBack, Impossible),
        ( Impossible == [] -> Walks = Loose ; walks(Theory, Terms, First, HeldBack, Chains, Impossible, Walks) )
    ).

impossible(Search, chain(_, [Property|_], Leg, Direction, _)) :-
    \+ known(Search, state(Property, Leg, Direction), _),
    settle(Search, Property, Leg, Direction, Result),
    Result == none.

% Without a limit on length, only walks that the first search held back can lead anywhere new.
walks(Theory, Terms, First, HeldBack, Chains, Impossible, Walks) :-
    table(Theory, Terms, Walks),
    maplist(bar_state(Walks), Impossible),
    (   arg(6, Terms, inf)
    ->  copy_table(Chains, Walks), include(claim(Walks), HeldBack, Level)
    ;   Level = First
    ),
    spread(Level, Theory, Terms, Walks, freely).

bar_state(Table, chain(_, [Property|_], Leg, Direction, _)) :- slot(Table, Property, Leg, Direction, barred).

copy_table(Chains, Walks) :-
    compound_name_arguments(Chains, _, Found),
    compound_name_arguments(Walks, _, Slots),
    maplist(copy_found, Found, Slots).

copy_found(Found, Slot) :- ( var(Found) -> true ; Slot = Found ).

claim(Table, Chain) :-
    Chain = chain(_, [Property|_], Leg, Direction, _),
    slot(Table, Property, Leg, Direction, Slot),
    var(Slot),
    Slot = Chain.

closed([]) :- !.
closed([_|Rest]) :- closed(Rest).

% One slot for each state: free, `barred`, or the first chain that reached it.
table(theory(Size, _, _, _), terms(_, _, Barred, _, _, _), Table) :-
    Slots is Size * 6,
    functor(Table, states, Slots),
    maplist(bar(Table), Barred).

bar(Table, Property) :- Last is Property * 6, First is Last - 5, bar(First, Last, Table).

bar(Index, Last, Table) :-
    (   Index > Last
    ->  true
    ;   arg(Index, Table, barred), Next is Index + 1, bar(Next, Last, Table)
    ).

slot(Table, Property, Leg, Direction, Slot) :- place(Property, Leg, Direction, Index), arg(Index, Table, Slot).

place(Property, Leg, Direction, Index) :-
    offset(Direction, Offset),
    ( Leg == forward -> Index is Property * 6 - Offset ; Index is Property * 6 - Offset - 3 ).

offset(higher, 0).
offset(lower, 1).
offset(unknown, 2).

spread([], _, _, _, _) :- !.
spread(Level, Theory, Terms, Table, Mode) :-
    extend_all(Level, Theory, Terms, Table, Mode, Later, Next, []),
    spread(Next, Theory, Terms, Table, Later).

extend_all([], _, _, _, Mode, Mode, Next, Next).
extend_all([Chain|Chains], Theory, Terms, Table, Mode0, Mode, Next0, Next) :-
    Chain = chain(Length, [Property|_], Leg, Direction, _),
    Theory = theory(_, Effects, Causes, _),
    Terms = terms(_, _, _, Explained, Context, MaxSteps),
    (   Length == MaxSteps
    ->  Next2 = Next0, Mode2 = Mode0
    ;   arg(Property, Effects, Forward),
        extend(Forward, forward, Chain, Direction, Context, Table, Mode0, Mode1, Next0, Next1),
        (   Leg == back, \+ memberchk(Property-Direction, Explained)
        ->  arg(Property, Causes, Backward),
            extend(Backward, back, Chain, Direction, Context, Table, Mode1, Mode2, Next1, Next2)
        ;   Next2 = Next1, Mode2 = Mode1
        )
    ),
    extend_all(Chains, Theory, Terms, Table, Mode2, Mode, Next2, Next).

extend([], _, _, _, _, _, Mode, Mode, Next, Next).
extend([edge(To, Relation, Within, Id)|Edges], Leg, Chain, Before, Context, Table, Mode0, Mode, Next0, Next) :-
    (   ( Within == 0 -> true ; Within == Context ),
        carries(Relation, Before, After),
        slot(Table, To, Leg, After, Slot),
        var(Slot)
    ->  Chain = chain(Length, Properties, _, _, Steps),
        Longer is Length + 1,
        ( Leg == forward -> Step = Id ; Step is -Id ),
        New = chain(Longer, [To|Properties], Leg, After, [Step|Steps]),
        (   Mode0 = avoiding(HeldBack), memberchk(To, Properties)
        ->  HeldBack = [New|Rest], Mode1 = avoiding(Rest), Next1 = Next0
        ;   Slot = New, Next0 = [New|Next1], Mode1 = Mode0
        )
    ;   Next1 = Next0, Mode1 = Mode0
    ),
    extend(Edges, Leg, Chain, Before, Context, Table, Mode1, Mode, Next1, Next).

%!  outcome(+Searches, +Property, -Outcome, -Chains) is det.
%   Chains of both signs are ambiguous. Short of that, one through q? leaves the result unknown.
outcome(Searches, Property, Outcome, Chains) :-
    pooled_chain(Searches, Property, higher, Up),
    pooled_chain(Searches, Property, lower, Down),
    (   compound(Up), compound(Down)
    ->  Outcome = ambiguous, Chains = [Up, Down]
    ;   pooled_chain(Searches, Property, unknown, Unsigned),
        include(compound, [Unsigned, Up, Down], Chains),
        (   ( Up == undecided ; Down == undecided ; Unsigned == undecided ) -> Outcome = undecided
        ;   compound(Unsigned) -> Outcome = unknown
        ;   compound(Up) -> Outcome = higher
        ;   compound(Down) -> Outcome = lower
        ;   Outcome = none
        )
    ).

pooled_chain([Search], Property, Direction, Result) :- !,
    chain_to(Search, Property, Direction, Result).
pooled_chain(Searches, Property, Direction, Result) :-
    maplist(chain_in(Property, Direction), Searches, Results),
    pooled(Results, Result).

chain_in(Property, Direction, Search, Result) :- chain_to(Search, Property, Direction, Result).

%!  chain_to(+Search, +Property, +Direction, -Result) is det.
%   Result is a chain that makes Property differ in Direction, `none` or `undecided`.
chain_to(Search, Property, Direction, Result) :-
    (   shortest_chain_to(Search, Property, Direction, Chain)
    ->  Result = Chain
    ;   settle(Search, Property, forward, Direction, Forward),
        settle(Search, Property, back, Direction, Back),
        pooled([Forward, Back], Result)
    ).

%!  shortest_chain_to(+Search, +Property, +Direction, -Chain) is semidet.
%   The chain that the breadth-first search found.
shortest_chain_to(search(_, _, Chains, _, _), Property, Direction, Chain) :-
    slot(Chains, Property, forward, Direction, Forward),
    slot(Chains, Property, back, Direction, Back),
    (   compound(Forward)
    ->  ( compound(Back), Back @< Forward -> Chain = Back ; Chain = Forward )
    ;   compound(Back), Chain = Back
    ).

%!  pooled(+Results, -Result) is det.
%   The shortest chain among Results; without one, `undecided` if any is, or else `none`.
pooled(Results, Result) :- foldl(better, Results, none, Result).

better(New, Old, Best) :-
    (   New == none -> Best = Old
    ;   atom(Old) -> Best = New
    ;   compound(New), arg(1, New, Shorter), arg(1, Old, Longer), Shorter < Longer -> Best = New
    ;   Best = Old
    ).

settle(Search, Property, Leg, Direction, Result) :-
    Search = search(_, _, _, Walks, Spent),
    slot(Walks, Property, Leg, Direction, Walk),
    (   \+ compound(Walk)
    ->  Result = none
    ;   Spent = spent(Before), search_bound(Bound), Before >= Bound
    ->  Result = undecided
    ;   bounded(Spent, exact(Search, state(Property, Leg, Direction), Chain), Chain, Result),
        ( Result == none -> rule_out(Walks, Property, Leg, Direction) ; true )
    ).

% Every start of a chain is a chain, so later cases need not search through a state that has none.
rule_out(Walks, Property, Leg, Direction) :- place(Property, Leg, Direction, Index), setarg(Index, Walks, barred).

bounded(Spent, Goal, Chain, Result) :-
    case_bound(Bound),
    statistics(inferences, Start),
    (   call_with_inference_limit(Goal, Bound, Outcome)
    ->  ( Outcome == inference_limit_exceeded -> Result = undecided ; Result = Chain )
    ;   Result = none
    ),
    statistics(inferences, End),
    Spent = spent(Before),
    After is Before + End - Start,
    nb_setarg(1, Spent, After).

% Grow the chain backward from its end, until it joins a known chain that it does not cross.
exact(Search, End, chain(Length, Properties, Leg, Direction, Steps)) :-
    End = state(Property, Leg, Direction),
    grow(Search, End, 0, [Property], [], Length, Properties, Steps).

grow(Search, State, Taken, Tail, TailSteps, Length, Properties, Steps) :-
    Search = search(_, terms(_, _, _, _, _, MaxSteps), _, _, _),
    Longer is Taken + 1,
    Longer =< MaxSteps,
    (   precedes(Search, Tail, State, Before, Step),
        known(Search, Before, chain(HeadLength, Head, _, _, HeadSteps)),
        Length is HeadLength + Longer,
        Length =< MaxSteps,
        \+ ( member(Property, Head), memberchk(Property, Tail) )
    ->  reverse(Tail, Last), append(Last, Head, Properties),
        reverse([Step|TailSteps], LastSteps), append(LastSteps, HeadSteps, Steps)
    ;   \+ \+ reaches_start(Search, Tail, State),
        precedes(Search, Tail, State, Before, Step),
        Before = state(Property, _, _),
        grow(Search, Before, Longer, [Property|Tail], [Step|TailSteps], Length, Properties, Steps)
    ).

known(search(_, terms(Starts, First, _, _, _, _), Chains, _, _), state(Property, Leg, Direction), Chain) :-
    (   Leg == First, memberchk(Property-Direction, Starts)
    ->  Chain = chain(0, [Property], Leg, Direction, [])
    ;   slot(Chains, Property, Leg, Direction, Slot), compound(Slot), Chain = Slot
    ).

% Before is a state that some walk reaches, outside Tail and one step before the given one.
precedes(Search, Tail, state(Property, Leg, Direction), state(From, FromLeg, FromDirection), Step) :-
    Search = search(theory(_, Effects, Causes, _), terms(Starts, First, _, Explained, Context, _), _, Walks, _),
    \+ memberchk(Property-_, Starts),
    ( Leg == forward -> arg(Property, Causes, Edges) ; arg(Property, Effects, Edges) ),
    member(edge(From, Relation, Within, Id), Edges),
    ( Within == 0 -> true ; Within == Context ),
    \+ memberchk(From, Tail),
    offset(FromDirection, _),
    carries(Relation, FromDirection, After),
    After == Direction,
    (   Leg == back
    ->  FromLeg = back, Step is -Id, \+ memberchk(From-FromDirection, Explained)
    ;   Step = Id, ( FromLeg = forward ; First == back, FromLeg = back )
    ),
    (   FromLeg == First, memberchk(From-FromDirection, Starts)
    ->  true
    ;   slot(Walks, From, FromLeg, FromDirection, Walk), compound(Walk)
    ).

% Some walk leads from a start to State without touching Tail.
reaches_start(Search, Tail, State) :-
    Search = search(Theory, _, _, _, _),
    table(Theory, terms(_, _, [], _, _, _), Seen),
    reaches_start([State|End], End, Search, Tail, Seen).

reaches_start(Queue, End, Search, Tail, Seen) :-
    Queue \== End,
    Queue = [State|Rest],
    State = state(Property, Leg, Direction),
    slot(Seen, Property, Leg, Direction, Mark),
    (   nonvar(Mark)
    ->  reaches_start(Rest, End, Search, Tail, Seen)
    ;   known(Search, State, chain(_, Head, _, _, _)),
        \+ ( member(Visited, Head), memberchk(Visited, Tail) )
    ->  true
    ;   Mark = seen,
        findall(Before, precedes(Search, Tail, State, Before, _), End, NewEnd),
        reaches_start(Rest, NewEnd, Search, Tail, Seen)
    ).
