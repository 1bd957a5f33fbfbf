import json
import random

import pytest
from kit_support import kit_module, run_python, write_kit
from support import DATA, read_lines

konane = kit_module("konane", "konane")
minimax = kit_module("konane", "minimax")


def test_every_reference_line():
    for line in read_lines("konane_moves.jsonl"):
        game, board = konane.Konane(line["size"]), [list(row) for row in line["board"]]
        assert game.generateMoves(board, line["side"]) == line["moves"]
        if "played" in line:
            after = game.nextBoard(board, line["side"], line["played"])
            assert ["".join(row) for row in after] == line["after"]
            assert ["".join(row) for row in board] == line["board"]


def perft(game, board, side, depth):
    moves = game.generateMoves(board, side)
    if depth == 1:
        return len(moves)
    boards = (game.nextBoard(board, side, move) for move in moves)
    return sum(perft(game, after, game.opponent(side), depth - 1) for after in boards)


@pytest.mark.parametrize("size", range(4, 9))
def test_perft(size):
    leaves = json.loads((DATA / "konane_perft.json").read_text())["leaves"][str(size)]
    game = konane.Konane(size)
    assert perft(game, game.board, "B", 7) == leaves["7"]


def test_the_assignments_example(tmp_path):
    script = (
        "import sys; sys.path.insert(0, '.'); from minimax import *;"
        "Konane(8).playNGames(2, MinimaxPlayer(8, 2), MinimaxPlayer(8, 1), False)"
    )
    run = run_python(write_kit(tmp_path, "konane"), "-I", "-S", "-c", script)
    assert run.stdout.splitlines() == [
        "Game 0",
        "MinimaxDepth2 wins",
        "Game 1",
        "MinimaxDepth2 wins",
        "MinimaxDepth2 2 MinimaxDepth1 0",
    ]


def random_position(size, plies, seed):
    generator, game = random.Random(seed), konane.Konane(size)
    for side in "BW" * (plies // 2):
        game.makeMove(side, generator.choice(game.generateMoves(game.board, side)))
    return game


@pytest.mark.thorough
def test_depth_2_beats_depth_1_over_many_openings():
    wins = 0
    for seed in range(20):
        for deep_side in "BW":
            game, side = random_position(8, 6, seed), "B"
            players = {s: minimax.MinimaxPlayer(8, 2 if s == deep_side else 1) for s in "BW"}
            for colour, player in players.items():
                player.initialize(colour)
            while move := players[side].getMove(game.board):
                game.makeMove(side, move)
                side = game.opponent(side)
            wins += side != deep_side
    assert wins >= 28  # of 40; a fair coin gets there less than once in 100 tries


def test_pruning_changes_neither_value_nor_move():
    player = minimax.MinimaxPlayer(6, 3)
    player.initialize("B")

    def plain(node):
        children = player.successors(node) if node.depth < 3 else []
        best = max if node.player == "B" else min
        return best(map(plain, children)) if children else player.staticEval(node)

    for seed in range(10):
        board = random_position(6, 8, seed).board
        best = max(player.successors(minimax.MinimaxNode(board, [], 0, "B")), key=plain)
        assert player.getMove(board) == best.operator


def test_the_board_prints_as_in_the_course():
    assert str(konane.Konane(4)).splitlines()[:2] == ["  0 1 2 3 ", "0 B W B W "]


@pytest.mark.parametrize("move", [[0, 1, 0, 1], [0, 0, 0, 9], [0, 0, 0, 2], [0, 0]])
def test_next_board_rejects(move):
    game = konane.Konane(4)
    with pytest.raises(konane.KonaneError):
        game.nextBoard(game.board, "B", move)


def test_the_game_loop_rejects_what_next_board_lets_through(capsys):
    cheat = konane.SimplePlayer(4)
    cheat.getMove = lambda board: [0, 2, 0, 2]
    assert konane.Konane(4).playOneGame(cheat, konane.RandomPlayer(4)) == "W"
    assert "Invalid move by Simple" in capsys.readouterr().out


def test_a_human_is_asked_again_and_may_resign(tmp_path):
    script = (
        "from updatedKonane import *;"
        "print(Konane(4).playOneGame(HumanPlayer(4), SimplePlayer(4), True))"
    )
    run = run_python(write_kit(tmp_path, "konane"), "-c", script, stdin="9\n0\n-1\n")
    assert "'9' is not on the list" in run.stdout
    assert run.stdout.endswith("Game over\nW\n")
