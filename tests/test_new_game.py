import connect_four
from conformance import check_game

import features
import games
import plytune
from search.engine import Engine


def test_a_fourth_game_conforms_and_tunes(workspace, monkeypatch):
    monkeypatch.setitem(games.GAMES, "connect-four", connect_four.ConnectFour)
    monkeypatch.setitem(features.LIBRARIES, "connect-four", connect_four.library)
    check_game(Engine(games.load_game("connect-four")))
    result = plytune.tune("connect-four", depth=2, games=2000, confirm_games=400)
    assert result.validation.verdict == "stronger"
