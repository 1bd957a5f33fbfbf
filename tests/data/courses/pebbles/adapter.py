from functools import partial

from classroom.courses import find_course
from evolve.players.worker.adapter import CourseAdapter
from evolve.players.worker.imports import private_kit_module

Rules = private_kit_module(find_course("konane").kit_folder, "konane").Konane


class PebblesAdapter(CourseAdapter):
    move_maker = Rules, "nextBoard"

    def find_player(self, module):
        found = {name: value for name, value in vars(module).items() if name == "choose"}
        self.choose = self.pick(found, "choose", self.lack_of("function", "choose"))

    def new_board(self, rows):
        return list(rows)

    def read_board(self, value):
        return list(value)

    def legal_moves(self, rows):
        rules, board, stone = Rules(len(rows)), [list(row) for row in rows], "BW"[self.side]
        after = (rules.nextBoard(board, stone, move) for move in rules.generateMoves(board, stone))
        options = [list(map("".join, each)) for each in after]
        return {tuple(each): each for each in options}

    def question(self, rows):
        self.board = self.new_board(rows)
        return partial(self.choose, list(self.legal_moves(rows).values()), self.side)

    def read_move(self, answer):
        return tuple(answer)
