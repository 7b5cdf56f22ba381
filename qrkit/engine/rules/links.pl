/** <module> What a link means, and where a theory is kept

Names stay in Python. Here properties, links, contexts and values are integers from 1,
and context 0 stands for the links that hold everywhere.
*/
:- module(links, [opposite/2, carries/3, store_theory/4, forget_theory/1, theory/2, 'higher-than'/4]).

%!  opposite(?Direction, ?Opposite) is nondet.
opposite(higher, lower).
opposite(lower, higher).

%!  carries(+Relation, +AtOneEnd, -AtTheOther) is det.
%   How a link passes on a difference. Influences count over time, from equal starting levels.
carries('q+', Direction, Direction).
carries('q-', Direction, Other) :- ( opposite(Direction, Other) -> true ; Other = unknown ).
carries('q?', _, unknown).
carries('i+', Direction, Other) :- carries('q+', Direction, Other).
carries('i-', Direction, Other) :- carries('q-', Direction, Other).

%!  store_theory(+Key, +Size, +Links, +Orders) is det.
%   Links holds link(Id, Relation, Cause, Effect, Context), and Orders 'higher-than'(High, Low, Property).
%   A global variable is read without copying, and gives each property's links in constant time.
store_theory(Key, Size, Links, Orders) :-
    findall(C-edge(E, Relation, Context, Id), ( member(link(Id, Relation, C, E, Context), Links), C \== E ), Out),
    findall(E-edge(C, Relation, Context, Id), ( member(link(Id, Relation, C, E, Context), Links), C \== E ), In),
    by_property(Size, Out, Effects),
    by_property(Size, In, Causes),
    nb_setval(Key, theory(Size, Effects, Causes, Orders)).

by_property(Size, Pairs, Table) :-
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    compound_name_arity(Table, edges, Size),
    maplist(enter(Table), Groups),
    term_variables(Table, Unlinked),
    maplist(=([]), Unlinked).

enter(Table, Property-Edges) :- arg(Property, Table, Edges).

%!  forget_theory(+Key) is det.
forget_theory(Key) :- nb_delete(Key).

%!  theory(+Key, -Theory) is det.
theory(Key, Theory) :- nb_getval(Key, Theory).

%!  'higher-than'(+Theory, +High, +Low, +Property) is semidet.
%   Order of values. A value is named(Id), where 1 is low and 2 is high, or amount(Scale, Rank).
'higher-than'(_, amount(Scale, High), amount(Scale, Low), _) :- High > Low.
'higher-than'(theory(_, _, _, Orders), named(High), named(Low), Property) :-
    descends([High], [High], Low, Property, ['higher-than'(2, 1, Property)|Orders]).

descends([Value|Queue], Seen, Low, Property, Orders) :-
    findall(Next, ( member('higher-than'(Value, Next, Property), Orders), \+ memberchk(Next, Seen) ), Below),
    (   memberchk(Low, Below)
    ->  true
    ;   append(Below, Queue, Rest),
        append(Below, Seen, Known),
        descends(Rest, Known, Low, Property, Orders)
    ).
