"""Uses an engine as analysis tools and bots do, through python-chess's UCI client.

usage: uci_analysis.py IRONMATE ENGINE

Any complaint of the client, such as an illegal line of play, goes to standard error.
"""

import sys

import chess.engine
from chess.engine import Limit

QUIET = "r4rk1/pp3ppp/2n1p3/3p4/3P4/2P2N2/PP3PPP/R4RK1 w - - 2 17"
ZUGZWANG = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"


def analyse(engine: chess.engine.SimpleEngine) -> None:
    for board in (chess.Board(), chess.Board(QUIET)):
        lines = engine.analyse(board, Limit(depth=3), multipv=3)
        scores = [line["score"].relative for line in lines]
        assert len({line["pv"][0] for line in lines}) == 3, lines
        assert scores == sorted(scores, reverse=True), lines
        assert [line["depth"] for line in lines] == [3, 3, 3], lines

        only = [board.parse_san("a3"), board.parse_san("h4")]
        lines = engine.analyse(board, Limit(depth=2), multipv=3, root_moves=only)
        assert len(lines) == 2 and {line["pv"][0] for line in lines} == set(only), lines
        assert engine.play(board, Limit(time=0.1), root_moves=only).move in only

    found = engine.analyse(chess.Board(ZUGZWANG), Limit(mate=2))
    assert found["score"].relative.mate() == 2, found
    assert found["pv"][0].uci() == "a1a6", found


def ponder(engine: chess.engine.SimpleEngine) -> None:
    """Plays the reply expected, which is a ponder hit, and another, by turns."""
    board = chess.Board(QUIET)
    limit = Limit(white_clock=3600, black_clock=3600, depth=3)
    for turn in range(4):
        answer = engine.play(board, limit, ponder=True)
        board.push(answer.move)
        assert answer.ponder in board.legal_moves, answer
        other = next(move for move in board.legal_moves if move != answer.ponder)
        board.push(other if turn % 2 else answer.ponder)


ironmate, name = sys.argv[1:]
with chess.engine.SimpleEngine.popen_uci([ironmate, "uci", name], timeout=60) as engine:
    engine.configure({"Speed": 0})
    analyse(engine)
    ponder(engine)
    wanted = {"Threads": 4, "Hash": 8}
    offered = {key: value for key, value in wanted.items() if key in engine.options}
    if offered:
        engine.configure(offered)
        analyse(engine)
        ponder(engine)
print("finished")
