"""Rates a native build, on a budget of nodes for each move, against Stockfish 15.1's UCI_Elo.

usage: strength.py IRONMATE ENGINE NODES STOCKFISH ELO GAMES

Stockfish picks its weakened move at a depth that UCI_Elo fixes, so it is stopped a ply past that.
Its choice is random, so no two runs agree. The interval is the one that `ironmate match` gives,
and an end of it is null if it has no bound.
"""

import json
import math
import sys

import chess.engine


def points(score):
    return 400 * math.log10(score / (1 - score)) if 0 < score < 1 else math.inf * (score - 0.5)


ironmate, name, nodes, stockfish, elo, games = sys.argv[1:]
elo, games = int(elo), int(games)
level = ((elo - 1346.6) / 143.4) ** (1 / 0.806)
scores = []
with (
    chess.engine.SimpleEngine.popen_uci([ironmate, "uci", name, "--machine", "native"]) as ours,
    chess.engine.SimpleEngine.popen_uci(stockfish) as theirs,
):
    theirs.configure({"UCI_LimitStrength": True, "UCI_Elo": elo})
    for game in range(games):
        ours.configure({"Seed": game})
        board, colour = chess.Board(), game % 2 == 0
        while not (outcome := board.outcome(claim_draw=True)):
            if board.turn == colour:
                answer = ours.play(board, chess.engine.Limit(nodes=int(nodes)), game=game)
            else:
                answer = theirs.play(board, chess.engine.Limit(depth=int(level) + 2), game=game)
            board.push(answer.move)
        scores.append(0.5 if outcome.winner is None else float(outcome.winner == colour))

mean = (sum(scores) + 2) / (games + 4)
variance = mean * (1 - mean) - scores.count(0.5) / (games + 4) / 4
margin = 1.96 * math.sqrt(variance / (games + 4))
ends = (elo + points(mean + sign * margin) for sign in (-1, 1))
low, high = (round(end) if math.isfinite(end) else None for end in ends)
wins, draws, losses = (scores.count(score) for score in (1, 0.5, 0))
print(json.dumps({"wins": wins, "draws": draws, "losses": losses, "low": low, "high": high}))
