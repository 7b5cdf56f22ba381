/** <module> Judging the options of a question from observed differences

A finding is [World, Other, Property, Outcome, Support, ForwardOnly]. Its Outcome is higher, lower, equal,
unordered, ambiguous, unknown, undecided or none. Support lists the chains that show it, each as
[World, Other, ObservedProperty, ObservedDirection, Steps].
*/
:- module(comparing, [compare_worlds/6]).
:- use_module(links).
:- use_module(chains).
:- use_module(observations).

%!  compare_worlds(+Theory, +Contexts, +Worlds, +Setup, +Options, -Result) is det.
%   Result is [Status, Judged], with [Verdict, Atoms] for each option and [Verdict, Findings] for each atom.
compare_worlds(Theory, Contexts, Worlds, Setup, Options, [Status, Judged]) :-
    orderings(Theory, Worlds, Setup, Orderings),
    % The open-ended list at the end remembers what is already worked out.
    Case = case(Theory, Contexts, Worlds, Setup, Orderings, _Known),
    maplist(judge_option(Case), Options, Judged),
    maplist(nth1(1), Judged, Verdicts),
    status(Verdicts, Status).

status(Verdicts, Status) :-
    (   selectchk(follows, Verdicts, Others)
    ->  ( memberchk(follows, Others) -> Status = ambiguous ; Status = answered )
    ;   memberchk(ambiguous, Verdicts) -> Status = ambiguous
    ;   memberchk(undecided, Verdicts) -> Status = undecided
    ;   Status = undetermined
    ).

% A conjunction is as weak as its weakest part.
conjunction(Verdicts, Verdict) :-
    member(Verdict, [refuted, ambiguous, undecided, open, follows]),
    memberchk(Verdict, Verdicts), !.

judge_option(Case, Atoms, [Verdict, Judged]) :-
    maplist(judge_atom(Case), Atoms, Judged),
    maplist(nth1(1), Judged, Verdicts),
    conjunction(Verdicts, Verdict).

judge_atom(case(Theory, _, _, Setup, _, _), qval(Property, Value, World), [Verdict, []]) :- !,
    (   memberchk(qval(Property, Value, World), Setup)
    ->  Verdict = follows
    ;   member(qval(Property, Given, World), Setup),
        ( 'higher-than'(Theory, Given, Value, Property) ; 'higher-than'(Theory, Value, Given, Property) )
    ->  Verdict = refuted
    ;   Verdict = open
    ).
judge_atom(Case, qrel(Property, Direction, World, Than), [Verdict, Findings]) :-
    arg(3, Case, Worlds),
    ( Than == all -> selectchk(World, Worlds, Others) ; Others = [Than] ),
    maplist(finding(Case, Property, World), Others, Findings),
    maplist(verdict(Direction), Findings, Verdicts),
    conjunction(Verdicts, Verdict).

verdict(Claimed, [_, _, _, Outcome|_], Verdict) :-
    (   Outcome == Claimed -> Verdict = follows
    ;   ( opposite(Claimed, Outcome) ; Outcome == equal ) -> Verdict = refuted
    ;   ( Outcome == ambiguous ; Outcome == undecided ) -> Verdict = Outcome
    ;   Verdict = open
    ).

finding(Case, Property, World, Other, Finding) :-
    direct(Case, Property, World, Other, Direct),
    (   Direct = [_, _, _, none|_],
        arg(3, Case, [_, _, _|_]),
        through_other_worlds(Case, Property, World, Other, Outcome, Support)
    ->  Finding = [World, Other, Property, Outcome, Support, none]
    ;   Finding = Direct
    ).

% Derived orderings of worlds are transitive, like observed ones.
through_other_worlds(Case, Property, World, Other, Outcome, Support) :-
    ladder(Case, Property, higher, [World-[]], [World], Other, Up),
    ladder(Case, Property, lower, [World-[]], [World], Other, Down),
    (   Up == [] -> Down \== [], Outcome = lower
    ;   Down == [] -> Outcome = higher
    ;   Outcome = ambiguous
    ),
    append(Up, Down, Support).

ladder(_, _, _, [], _, _, []).
ladder(Case, Property, Direction, [World-Support|Queue], Seen, Goal, Found) :-
    (   World == Goal
    ->  Found = Support
    ;   arg(3, Case, Worlds),
        subtract(Worlds, Seen, Unseen),
        maplist(direct(Case, Property, World), Unseen, Findings),
        findall(Next-Longer, ( member([_, Next, _, Direction, More, _], Findings), append(Support, More, Longer) ), Rungs),
        pairs_keys(Rungs, Reached),
        append(Seen, Reached, Known),
        append(Queue, Rungs, Rest),
        ladder(Case, Property, Direction, Rest, Known, Goal, Found)
    ).

direct(Case, Property, World, Other, Finding) :-
    arg(6, Case, Known),
    memberchk(Property-World-Other-Finding, Known),
    (   nonvar(Finding)
    ->  true
    ;   work_out(Case, Property, World, Other, Finding),
        mirrored(Finding, Mirror),
        memberchk(Property-Other-World-Mirror, Known)
    ).

% What is higher in one world of a pair is lower in the other.
mirrored([World, Other, Property, Outcome, Support, Forward], [Other, World, Property, Reverse, Mirror, Back]) :-
    reversed(Outcome, Reverse),
    reversed(Forward, Back),
    maplist(mirrored_support, Support, Mirror).

mirrored_support([World, Other, Start, Direction, Steps], [Other, World, Start, Reverse, Steps]) :-
    reversed(Direction, Reverse).

reversed(Outcome, Reverse) :- ( opposite(Outcome, Opposite) -> Reverse = Opposite ; Reverse = Outcome ).

work_out(Case, Property, World, Other, [World, Other, Property, Outcome, Support, ForwardOnly]) :-
    arg(5, Case, Orderings),
    observed(Orderings, World, Other, Observations),
    (   memberchk(Property-Outcome, Observations)
    ->  Support = [[World, Other, Property, Outcome, []]], ForwardOnly = none
    ;   inferred(Case, Observations, back, Property, Outcome, Chains),
        maplist(support(World, Other, Observations), Chains, Support),
        ( Outcome == ambiguous -> inferred(Case, Observations, forward, Property, ForwardOnly, _) ; ForwardOnly = none )
    ).

support(World, Other, Observations, chain(_, Properties, _, _, Reversed), [World, Other, Start, Direction, Steps]) :-
    last(Properties, Start),
    memberchk(Start-Direction, Observations),
    reverse(Reversed, Steps).

% One search for each observed difference in each context, because a chain stays inside one context.
inferred(case(Theory, Contexts, _, _, _, _), Observations, Leg, Property, Outcome, Chains) :-
    pairs_keys(Observations, Barred),
    include(differs, Observations, Starts),
    findall(Start-Context,
            ( member(Context, Contexts), linked(Theory, Property, Context),
              member(Start, Starts), Start = Observed-_, linked(Theory, Observed, Context)
            ),
            Plans),
    maplist(search_from(Theory, Starts, Leg, Barred), Plans, Searches),
    (   memberchk(undecided, Searches)
    ->  Outcome = undecided, Chains = []
    ;   outcome(Searches, Property, Outcome, Chains)
    ).

differs(_-Direction) :- opposite(Direction, _).

linked(theory(_, Effects, Causes, _), Property, Context) :-
    ( arg(Property, Effects, Edges) ; arg(Property, Causes, Edges) ),
    ( memberchk(edge(_, _, Context, _), Edges) ; memberchk(edge(_, _, 0, _), Edges) ), !.

search_from(Theory, Starts, Leg, Barred, Start-Context, Search) :-
    selectchk(Start, Starts, Others),
    ( Leg == back, Others \== [] -> explained(Theory, Start, Others, Barred, Context, Explained) ; Explained = [] ),
    (   memberchk(undecided, Explained)
    ->  Search = undecided
    ;   search(Theory, terms([Start], Leg, Barred, Explained, Context, inf), Search)
    ).

% An effect is explained when a forward chain from another observation moves it the same way.
explained(Theory, Start-Direction, Others, Barred, Context, Explained) :-
    search(Theory, terms(Others, forward, Barred, [], Context, inf), Avoiding),
    selectchk(Start, Barred, Rest),
    search(Theory, terms(Others, forward, Rest, [], Context, inf), Entering),
    ancestors([Start], Theory, Context, Barred, Ancestors),
    findall(Entry,
            ( ( Search = Entering, Effect = Start, Way = Direction
              ; Search = Avoiding, member(Effect, Ancestors), opposite(Way, _)
              ),
              chain_to(Search, Effect, Way, Result),
              Result \== none,
              ( Result == undecided -> Entry = undecided ; Entry = Effect-Way )
            ),
            Explained).

ancestors(Starts, theory(Size, _, Causes, _), Context, Barred, Ancestors) :-
    functor(Seen, seen, Size),
    include(first_visit(Seen), Barred, _),
    ancestors_(Starts, Causes, Context, Seen, Ancestors).

ancestors_([], _, _, _, []).
ancestors_([Property|Stack], Causes, Context, Seen, Ancestors) :-
    arg(Property, Causes, Edges),
    findall(Cause, ( member(edge(Cause, _, Within, _), Edges), memberchk(Within, [0, Context]) ), Parents),
    include(first_visit(Seen), Parents, New),
    append(New, Stack, Rest),
    append(New, More, Ancestors),
    ancestors_(Rest, Causes, Context, Seen, More).

first_visit(Seen, Property) :- arg(Property, Seen, Mark), var(Mark), Mark = seen.
