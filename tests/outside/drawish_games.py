"""Plays seeded random games that are rich in double steps and repetitions, with python-chess.

The argument is the number of games. Each line printed is one: its first FEN, and for each move the
FEN after it and the rule, if any, that ends the game there. Play goes on past a draw.
"""

import json
import random
import sys

import chess

MAX_PLIES = 60
STARTS = [
    chess.STARTING_FEN,
    # After a double step the capturer is pinned on its rank, its file or a diagonal.
    "7k/2p1p3/8/K2P3r/8/8/8/6N1 b - -",
    "3r3k/2p1p3/8/3P4/8/8/8/3K2N1 b - -",
    "6bk/2p1p3/8/3P4/8/1K6/8/6N1 b - -",
    # The double step uncovers a check, or gives one.
    "2b4k/3p4/8/4P3/8/7K/8/6N1 b - -",
    "7k/3p4/8/4P3/2K5/8/8/n5N1 b - -",
    # The pawn lands beside men that are not pawns.
    "n6k/1p1p1p2/8/B1K1Q1R1/8/8/8/6N1 b - -",
    "r3k2r/3p4/8/4P3/3p4/8/4P3/R3K2R w KQkq -",
    "7k/8/6K1/8/8/8/8/1Q6 w - -",
    "4k3/8/8/2b5/3N4/4B3/1b6/4K3 w - -",
    "4k3/8/2n5/1b6/3N4/8/8/4K3 w - -",
]


def ending(board: chess.Board) -> str | None:
    rules = {
        "checkmate": board.is_checkmate(),
        "stalemate": board.is_stalemate(),
        "insufficient material": board.is_insufficient_material(),
        "the fifty-move rule": board.is_fifty_moves(),
        "repetition": board.is_repetition(3),
    }
    return next((rule for rule, applies in rules.items() if applies), None)


def choose(board: chess.Board, chance: random.Random) -> chess.Move:
    leaning = chance.random()
    own_last = board.move_stack[-2:-1]

    def preference(move: chess.Move) -> tuple[bool, bool, bool]:
        is_pawn = board.piece_type_at(move.from_square) == chess.PAWN
        return (
            leaning < 0.3 and is_pawn and abs(move.to_square - move.from_square) == 16,
            leaning < 0.8 and [chess.Move(move.to_square, move.from_square)] == own_last,
            leaning > 0.9 and board.is_capture(move),
        )

    moves = sorted(board.legal_moves, key=chess.Move.uci)
    chance.shuffle(moves)
    return max(moves, key=preference)


for seed in range(int(sys.argv[1])):
    chance = random.Random(seed)
    board = chess.Board(chance.choice(STARTS))
    if chance.random() < 0.5:
        board = board.mirror()
    board.halfmove_clock = chance.choice([0, 0, 0, 70, 95, 98, 99, 120])
    board.fullmove_number = 100
    first, turns = board.fen(), []
    while len(turns) < MAX_PLIES and any(board.legal_moves):
        board.push(choose(board, chance))
        turns.append({"move": board.peek().uci(), "fen": board.fen(), "ending": ending(board)})
    print(json.dumps({"fen": first, "turns": turns}))
