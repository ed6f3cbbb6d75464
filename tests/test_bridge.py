"""The bridge against what janus really does. Tests of start-up run in a process of their own."""

import gc
import os
import signal
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

from pylex._support import prolog
from pylex.errors import PylexError
from pylex.solving import bridge
from pylex.solving.bridge import Problem

SMALL = Problem([[0, 0], [0, 0]], overlaps=[(1, 0, [[["a"], ["b"]], [["c"], ["b"]]])])
PRELUDE = (
    "from pylex import PylexError; from pylex._support import prolog\n"
    "from pylex.solving import bridge\n"
    f"from pylex.solving.bridge import Problem; SMALL = {SMALL!r}\n"
)


def command(script):
    return [sys.executable, "-c", PRELUDE + textwrap.dedent(script)]


def output(script, **environment):
    done = subprocess.run(
        command(script),
        check=False,
        capture_output=True,
        text=True,
        env=os.environ | environment,
        timeout=60,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def test_importing_starts_nothing():
    assert output("import sys; print('janus_swi' in sys.modules)") == "False"


def test_missing_prolog_says_how_to_get_it():
    message = output("""
        import sys; sys.modules["janus_swi"] = None
        try: bridge.solve([SMALL])
        except PylexError as error: print(error)
    """)
    assert "SWI-Prolog 9.1.12 or later" in message
    assert "swi-prolog" in message


def test_compiled_solver_is_built_once_and_rebuilt_if_damaged(tmp_path):
    cache = tmp_path / "caché with 'quotes'"
    script = "print(bridge.solve([SMALL])[0][0].chain)"
    assert output(script, PYLEX_CACHE=str(cache)) == "[1, 1]"
    [compiled] = cache.glob("*/clpfd.qlf")
    built = compiled.stat()
    assert output(script, PYLEX_CACHE=str(cache)) == "[1, 1]"
    assert compiled.stat().st_mtime_ns == built.st_mtime_ns
    compiled.write_bytes(b"damaged")
    assert output(script, PYLEX_CACHE=str(cache)) == "[1, 1]"
    assert compiled.stat().st_size > 1000


def test_a_program_that_already_uses_clpfd_is_undisturbed():
    script = """
        import janus_swi as janus
        janus.query_once("use_module(library(clpfd))")
        print(bridge.solve([SMALL])[0][0].score, janus.query_once("X #= 1 + 2")["X"])
    """
    assert output(script) == "1 3"


@pytest.mark.parametrize("starter", ["start()", "t = Thread(target=start); t.start(); t.join()"])
def test_ctrl_c_interrupts_a_query_and_the_next_one_works(starter):
    script = f"""
        import signal; from threading import Thread
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def start(): bridge.solve([SMALL])
        {starter}
        try: prolog.call("batch", "writeln(running), flush_output, between(1, inf, _N), _N < 0")
        except KeyboardInterrupt: print(bridge.solve([SMALL])[0][0].score)
    """
    with subprocess.Popen(command(script), stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "running\n"
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=10)[0] == "1\n"
        finally:
            process.kill()


def test_threads_can_race_to_start_prolog():
    script = """
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(8) as pool:
            answers = list(pool.map(bridge.solve, [[SMALL] * 20] * 40))
        print(all(answer == bridge.solve([SMALL] * 20) for answer in answers))
    """
    assert output(script) == "True"


@pytest.mark.parametrize("stem", ["Paris", "halt", "'). halt. %", "a\0b", "[]", "1", "猫", ""])
def test_stems_stay_text(stem):
    [[solution]] = bridge.solve([Problem([[0], [0]], overlaps=[(2, 0, [[(stem,)], [[stem]]])])])
    assert solution.explained == [([[2], [2]], [(0, 1, 2, [stem])])]


def test_lone_surrogates_break_neither_this_call_nor_the_next():
    problem = Problem([[0, 0], [0]], overlaps=[(1, 0, [[["\udc81"], ["\udc80"]], [["\udc80"]]])])
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(bridge.solve, [problem]).result()[0][0].chain == [1, 0]
    assert bridge.solve([problem])[0][0].chain == [1, 0]
    assert bridge.solve([SMALL])[0][0].score == 1


def test_a_failed_goal_is_not_taken_for_success():
    with pytest.raises(PylexError, match="no answer"):
        prolog.call("batch", "X = 1", X=2)


def test_prolog_errors_are_translated_and_chained():
    with pytest.raises(PylexError, match="no solver called guess") as caught:
        bridge.solve([SMALL], solver="guess")
    assert type(caught.value.__cause__).__name__ == "PrologError"


def test_stacks_do_not_grow():
    def used():
        return prolog.call("batch", "garbage_collect, statistics(globalused, Bytes)")["Bytes"]

    bridge.solve([SMALL])
    before = used()
    for _ in range(300):
        bridge.solve([SMALL] * 10)
    assert used() < before + 1000


def test_answers_are_freed():
    def blocks():
        for _ in range(20):
            bridge.solve([SMALL] * 100)
        gc.collect()
        return sys.getallocatedblocks()

    before = blocks()
    assert blocks() < before + 1000


def test_the_solver_runs_from_source_if_nothing_was_compiled(tmp_path):
    script = f"prolog._compiled = lambda: {str(tmp_path)!r}; print(bridge.solve([SMALL])[0][0][:2])"
    assert output(script) == "([1, 1], 1)"
