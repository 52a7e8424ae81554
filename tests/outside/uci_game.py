"""Plays one game through python-chess's UCI client: an engine on one processor against several.

usage: uci_game.py IRONMATE ENGINE CPUS

Any complaint of the client, such as an illegal line of play, goes to standard error.
"""

import sys

import chess.engine

ironmate, name, cpus = sys.argv[1:]
command = [ironmate, "uci", name]
with (
    chess.engine.SimpleEngine.popen_uci(command, timeout=60) as white,
    chess.engine.SimpleEngine.popen_uci(command, timeout=60) as black,
):
    if int(cpus) > 1:
        black.configure({"CPUs": int(cpus)})
    board = chess.Board()
    limit = chess.engine.Limit(white_clock=3600, black_clock=3600, nodes=200)
    for engine in (white, black):
        engine.configure({"Speed": 0, "Seed": 1})
    while not board.is_game_over(claim_draw=True):
        engine = white if board.turn else black
        answer = engine.play(board, limit, info=chess.engine.INFO_ALL)
        missing = {"depth", "score", "nodes", "time", "pv"} - set(answer.info)
        if answer.info.get("depth") == 0:
            missing.discard("score")  # a move from the book has none
        if missing or answer.info["pv"][0] != answer.move:
            sys.exit(f"{board.fen()}: {answer}")
        board.push(answer.move)
print("finished")
