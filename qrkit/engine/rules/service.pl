/** <module> The worker's loop: one term in, one line out

Requests hold only integers and fixed atoms, so nothing that a user wrote is ever read as Prolog.
*/
:- module(service, [serve/0]).
:- use_module(links).
:- use_module(comparing).
:- use_module(intervening).

%!  serve is det.
%   Answer requests from standard input until it ends.
serve :-
    prompt(_, ''),
    set_prolog_flag(stack_limit, 4_000_000_000),
    set_stream(user_output, buffer(full)),
    repeat,
    read_term(user_input, Request, []),
    (   Request == end_of_file
    ->  !
    ;   ( catch(reply(Request, Reply), Error, failure(Error, Reply)) -> true ; Reply = [failed] ),
        write_term(user_output, Reply, [nl(true)]),
        flush_output(user_output),
        fail
    ).

failure(cycle(Property), [cycle, Property]) :- !.
failure(Error, [failed]) :- print_message(error, Error).

% Loading a file succeeds even with a syntax error in it, so the first request tries the rules out.
reply(self_test, [ok, Status]) :-
    store_theory(trial, 2, [link(1, 'q-', 1, 2, 0)], []),
    reply(compare(trial, [0], [1, 2], [qrel(2, higher, 1, all)], [[qrel(1, lower, 1, all)]]), [ok, [Status, _]]).
reply(store(Key, Size, Links, Orders), [ok, []]) :-
    store_theory(Key, Size, Links, Orders).
reply(forget(Key), [ok, []]) :-
    forget_theory(Key).
reply(compare(Key, Contexts, Worlds, Setup, Options), [ok, Result]) :-
    theory(Key, Theory),
    compare_worlds(Theory, Contexts, Worlds, Setup, Options, Result).
reply(intervene(Key, Contexts, Pushes, Targets, MaxSteps), [ok, Effects]) :-
    theory(Key, Theory),
    intervene(Theory, Contexts, Pushes, Targets, MaxSteps, Effects).
