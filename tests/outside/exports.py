"""Holds Ironmate's reading of a seeded export, full of odd games, against python-chess's.

The argument is the command. Prints the games compared.
"""

import io
import json
import random
import subprocess
import sys

import chess
import chess.pgn

chance = random.Random(1)


def random_game(number):
    kind = chance.choice(["plain", "null", "chess960", "forfeit", "damaged"])
    board = chess.Board.from_chess960_pos(number) if kind == "chess960" else chess.Board()
    for _ in range(chance.randrange(kind == "damaged", 30)):
        if board.is_game_over():
            break
        passes = kind == "null" and chance.random() < 0.1 and not board.is_check()
        board.push(chess.Move.null() if passes else chance.choice(list(board.legal_moves)))
    game = chess.pgn.Game.from_board(board)
    game.headers["Time-Left:"] = "0"
    for node in list(game.mainline())[::7]:
        node.parent.add_variation(chess.Move.null(), comment="the threat (see 1-0)")
    text = str(game).replace(" --", " " + chance.choice(["--", "Z0", "0000", "@@@@"]))
    if kind == "forfeit":
        text = text.replace("*", chance.choice(["+/-", "-/+", "1/2-0"]))
    elif kind == "damaged":
        text = text.replace("\n1. ", "\n1. Ke5 ")
    return text


games = [random_game(number) for number in range(120)]
export = "www.example.org/a/b/c/games.pgn\n\n" + "\n\n".join(games)
expected = []
stream = io.StringIO("\n\n".join(games))
while game := chess.pgn.read_game(stream):
    if game.errors or "Variant" in game.headers:
        continue
    board = game.board()
    expected.append(board.fen())
    for move in game.mainline_moves():
        if not move:
            break
        board.push(move)
        expected.append(board.fen())

command = "perft lachex --machine native --depth 1 --positions - --skip-bad --json"
run = subprocess.run(
    [sys.argv[1], *command.split()], input=export, text=True, capture_output=True, check=True
)
read = [result["fen"] for result in json.loads(run.stdout)["results"]]
if read != expected:
    sys.exit(f"read {len(read)} positions, and python-chess {len(expected)}\n{run.stderr}")
print(len(games))
