import json
import pickle
import shlex

import pytest

import leaprider
from leaprider import Library, Position


def test_moves_are_those_of_the_command(command):
    found = leaprider.moves(
        white={"king": "a1", "pawn": ["b7"]},
        black="Kh8 Sc8",
        neutral="Rd4",
        rules=["circe", "forbid is(rook) and captures"],
        turn="black",
        after=["h8h7"],
    )
    flags = """moves --white "king a1, pawn b7" --black "Kh8 Sc8" --neutral Rd4 --turn black
        --rule circe --rule "forbid is(rook) and captures" --after h8h7"""
    report = json.loads(command(*shlex.split(flags), "--json").stdout)
    for field in ["turn", "check", "result", "count", "legal", "fen"]:
        assert getattr(found, field) == report[field]
    assert str(found) + "\n" == command(*shlex.split(flags)).stdout
    promotion = found.details["b7c8n"]
    assert (promotion.from_, promotion.victims, promotion.becomes) == ("b7", ["c8"], "knight")
    assert found.pieces["d4"]["side"] is None
    copy = pickle.loads(pickle.dumps(found))
    assert copy == found and copy.svg() == found.svg() is not None


def test_an_export_is_that_of_the_command(command):
    found = leaprider.export("capablanca", rules="amazon for chancellor", time_limit=60)
    assert found.name == "leaprider-capablanca"
    assert found.ini == command("export", "capablanca", "--rule", "amazon for chancellor").stdout
    library = Library(text="game mine { chess, rose for knight }")
    with pytest.raises(leaprider.Error, match="cannot export the rose"):
        leaprider.export("mine", library=library)


def test_a_drop_has_no_origin():
    found = leaprider.moves("k7/8/8/8/8/8/8/K7[N] w - - 0 1", game="crazyhouse")
    assert found.hands == [{"side": "white", "piece": "knight", "count": 1}]
    assert found.details["N@e4"].from_ is None


def test_perft_divides_and_stops():
    counted = leaprider.perft(depth=2, divide=True)
    assert counted.nodes == sum(counted.divide.values()) == 400 and counted.exact
    stopped = leaprider.perft(depth=12, time_limit=0.2)
    assert (stopped.exact, stopped.nodes, stopped.stopped) == (False, None, "time")


def test_a_users_game_and_rule_in_a_sweep():
    library = Library(text="game mine { losalamos, shy }\nrule shy { forbid is(knight) }")
    assert "mine" in library.game_names() and "mine" not in library.rule_names()
    assert {"shy", "circe"} <= set(library.rule_names()) and "castling" not in library.rule_names()
    axes = {"game": ["losalamos", "mine"], "rules": [None, "forbid is(pawn)"]}
    table = leaprider.sweep(leaprider.perft, depth=1, library=library, **axes)
    assert [counted.nodes for _, counted in table] == [10, 4, 6, 0]


def test_guards_and_arrangements_take_rules():
    rook = Position(white="rook a1", board=3)
    assert [leaprider.safe(rook, rules=rules).safe for rules in [None, "patrol"]] == [4, 8]
    assert leaprider.guards(rook, rules=["monochrome"]).pieces["a1"].moves == ["c1", "a3"]
    assert leaprider.unguard("king", 2, rules="grid").pieces == 4


def test_a_position_brings_its_board_and_library():
    wizard = Library(text="wizard = fers + camel").piece("wizard")
    position = Position(white={wizard: "a1"}, board=4)
    assert leaprider.moves(position).legal == ["a1b2", "a1b4", "a1d2"]
    assert leaprider.moves(position, rules="grid").legal == ["a1b4", "a1d2"]
    with pytest.raises(leaprider.Error, match="already has its `board`"):
        leaprider.moves(position, board=5)
    with pytest.raises(leaprider.Error, match="another library"):
        leaprider.moves(position, library=Library())


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: leaprider.moves(after="e2e5"), "`e2e5` is not legal"),
        (lambda: leaprider.moves(rules="madrassi"), "did you mean `madrasi`"),
        (lambda: leaprider.moves(rule="madrasi"), "did you mean `rules`"),
        (lambda: leaprider.perft(depth=-1), "depth"),
    ],
)
def test_bad_arguments_are_named(call, cause):
    with pytest.raises(leaprider.Error, match=cause):
        call()


# Paul Morphy's mate in two.
MORPHY = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"


def test_solutions_are_those_of_the_command(command):
    found = leaprider.solve("#2", MORPHY, tries=True, set_play=True)
    assert str(found) + "\n" == command("solve", "#2", MORPHY, "--tries", "--set-play").stdout
    assert (found.solutions, found.keys, found.exact) == (1, ["a1a6"], True)
    (key,) = found.tree
    for defence in key.next:
        line = [key.move, defence.move, defence.next[0].move]
        assert leaprider.moves(MORPHY, after=line).result == "1-0"
    assert len(key.next) == leaprider.moves(MORPHY, after=key.move).count
    assert found.tries and all(tried.refutation.side == "black" for tried in found.tries)
    assert pickle.loads(pickle.dumps(found)) == found


def test_a_stopped_search_has_no_count():
    stopped = leaprider.solve("h#8", time_limit=0.2)
    assert (stopped.solutions, stopped.exact, stopped.stopped) == (None, False, "time")


def test_a_popeye_file(tmp_path):
    path = tmp_path / "mine.inp"
    path.write_text("""BeginProblem
        Stipulation #1 Condition Unheard Pieces White Kb6 Rh1 Black Ka8
        NextProblem Author Nobody
        Stipulation #1 Pieces White Kb6 Rh1 Black Ka8 Twin Move h1 g1
        EndProblem""")
    file = leaprider.popeye(path)
    refused, *twins = file.problems
    assert (file.solved, file.refused) == (2, 1)
    assert "mine.inp" in refused.refused and "Unheard" in refused.refused and not refused.report
    assert [twin.report.keys for twin in twins] == [["h1h8"], ["g1g8"]]
    for twin in twins:
        alone = leaprider.solve("#1", **twin.play)
        assert alone == twin.report and alone.svg() == twin.report.svg()


def test_endings_in_a_sweep():
    lady = Library(text="lady = rook + bishop").piece("lady")
    table = leaprider.sweep(leaprider.ending, white=[["king", lady], "king, knight"], board=8)
    assert [found.longest for _, found in table] == [10, None]
    with pytest.raises(TimeoutError):
        leaprider.ending("king, bishop, knight", board=12, time_limit=0.05)
