use super::*;

fn cells(names: &str) -> Vec<Cell> {
    names.split_whitespace().map(|name| name.parse().unwrap()).collect()
}

fn piece(cell: &str, side: Side, name: &str, symbol: Option<(char, u16)>) -> DrawnPiece {
    DrawnPiece { cell: cells(cell)[0], side, name: name.to_owned(), letter: None, symbol }
}

fn busy() -> Diagram {
    let board = Board::new(6, 5).unwrap().with_topology(Topology::Cylinder);
    let mut diagram = Diagram::new(board.with_holes(cells("f5 f4")).unwrap());
    diagram.caption = "One of everything".to_owned();
    diagram.pieces = vec![
        piece("c3", Side::White, "alpha", Some(('Q', 180))),
        piece("c4", Side::Black, "beta", Some(('P', 0))),
        piece("c5", Side::Black, "alpha", Some(('Q', 180))),
        piece("e1", Side::White, "gamma", None),
        piece("a5", Side::White, "beta", Some(('P', 0))),
    ];
    diagram.mark(Mark::Move, cells("b3 a3 d3"));
    diagram.mark(Mark::Guard, cells("a3 b3 b2 c5"));
    diagram.mark(Mark::Capture, cells("c5"));
    diagram.mark(Mark::Hurdle, cells("c4"));
    diagram.mark(Mark::Safe, cells("f1"));
    diagram.mark(Mark::Fault, cells("a5"));
    diagram.mark(Mark::Count(2), cells("e3"));
    diagram.arrows = vec![(cells("c3")[0], cells("e1")[0])];
    diagram
}

fn small(caption: &str, names: &str) -> Diagram {
    let mut diagram = Diagram::new(Board::new(3, 3).unwrap());
    diagram.caption = caption.to_owned();
    diagram.pieces = names.split(' ').map(|cell| piece(cell, Side::White, "alpha", None)).collect();
    diagram
}

#[test]
fn plain_text_shows_every_mark() {
    insta::assert_snapshot!(busy().text(TextStyle::Plain, 60));
}

#[test]
fn colour_text_is_chequered_with_figures() {
    let mut diagram = Diagram::new(Board::new(2, 2).unwrap());
    diagram.pieces = vec![piece("a1", Side::White, "alpha", Some(('K', 0)))];
    diagram.mark(Mark::Guard, cells("b2"));
    insta::assert_snapshot!(diagram.text(TextStyle::Colour, 60).replace('\x1b', "␛"));
}

#[test]
fn diagrams_fill_rows_of_the_given_width() {
    let diagrams = [small("axial", "a1 c1"), small("", "b2"), small("rotary", "a1 c3")];
    insta::assert_snapshot!(side_by_side(&diagrams, TextStyle::Plain, 24));
}

#[test]
fn a_wide_board_is_cut_into_strips() {
    let mut diagram = Diagram::new(Board::new(30, 2).unwrap());
    diagram.pieces = vec![piece("ac2", Side::White, "alpha", None)];
    insta::assert_snapshot!(diagram.text(TextStyle::Plain, 40));
}

/// A piece on the first cell, a hole on the last, and a capture with its landing between them.
fn on(size: &str, topology: Topology) -> Diagram {
    let board = size.parse::<Board>().unwrap().with_topology(topology);
    let all: Vec<Cell> = board.cells().collect();
    let mut diagram = Diagram::new(board.with_holes(all.last().copied()).unwrap());
    let placed = [(all[0], Side::White), (all[1], Side::Black)];
    diagram.pieces =
        placed.map(|(cell, side)| DrawnPiece { cell, ..piece("a1", side, "alpha", None) }).to_vec();
    diagram.mark(Mark::Capture, [all[1]]);
    diagram.mark(Mark::Landing, [all[2], all[3]]);
    diagram.mark(Mark::Move, [all[3]]);
    diagram
}

fn other_boards() -> Vec<Diagram> {
    let flat =
        ["hexagon:3", "triangle:3", "rhombus:3x2", "2x2x3"].map(|size| on(size, Topology::Flat));
    flat.into_iter().chain([on("3x3", Topology::Moebius)]).collect()
}

#[test]
fn text_shows_hexagons_levels_and_twists() {
    insta::assert_snapshot!(side_by_side(&other_boards(), TextStyle::Plain, 60));
}

#[test]
fn no_cell_is_lost_when_a_board_is_cut_to_fit() {
    for size in ["hexagon:12", "triangle:30", "rhombus:20x3", "3x2x30", "30x2x2"] {
        let board: Board = size.parse().unwrap();
        let text = Diagram::new(board.clone()).text(TextStyle::Plain, 40);
        assert_eq!(text.matches('.').count(), board.area(), "{text}");
        assert!(text.lines().all(|line| line.len() <= 40), "{text}");
    }
}

#[test]
fn cells_in_svg_lie_as_far_apart_as_on_the_board() {
    for size in ["hexagon:4", "triangle:5", "rhombus:3x4"] {
        let board: Board = size.parse().unwrap();
        for (from, to) in board.indices().flat_map(|from| (0..from).map(move |to| (from, to))) {
            let ((x, y), (u, v)) =
                (centre(&board, board.cell(from)), centre(&board, board.cell(to)));
            let step = (x - u).hypot(y - v) / (board.squared_distance(from, to) as f64).sqrt();
            assert!((117.5..118.5).contains(&step), "{size}: {step}");
        }
    }
}

#[test]
fn svg_shows_hexagons_levels_and_twists() {
    let sheet = |diagram: Diagram| diagram.svg_parts().board + &diagram.svg_thumbnail();
    let diagrams = [("triangle:3", Topology::Flat), ("2x2x2", Topology::Klein)];
    insta::assert_snapshot!(diagrams.map(|(size, topology)| sheet(on(size, topology))).concat());
}

#[test]
fn no_two_kinds_look_alike() {
    let mut diagram = Diagram::new(Board::new(60, 1).unwrap());
    let twin = |cell: Cell| DrawnPiece {
        letter: Some('x'),
        ..piece(&cell.to_string(), Side::White, &format!("x{}", cell.file()), Some(('R', 90)))
    };
    diagram.pieces = diagram.board.cells().map(twin).collect();
    let cast = cast::Cast::of([&diagram]);
    let labels: std::collections::BTreeSet<_> = cast.kinds.iter().map(|kind| &kind.label).collect();
    assert_eq!(labels.len(), 60);
    assert_eq!(cast.kinds[0].label, "X");
    assert_eq!(cast.kinds.iter().filter(|kind| kind.symbol.is_some()).count(), 1);
}

#[test]
fn names_cannot_steer_the_terminal() {
    let mut diagram = small("a\x1b[2Jb", "a1");
    diagram.pieces[0].name = "c\x1b[31m\nd".to_owned();
    let text = diagram.text(TextStyle::Plain, 80);
    assert!(!text.contains('\x1b') && text.ends_with("C c [31m d\n"), "{text}");
}

fn gallery() -> Gallery {
    let mut guarded = small("a pair", "a1 c1 b3");
    guarded.mark(Mark::Guard, cells("a1 c1"));
    let groups = vec![
        DiagramGroup { title: "Axial: 1".to_owned(), diagrams: vec![guarded] },
        DiagramGroup {
            title: "Rotary: 2".to_owned(),
            diagrams: vec![small("", "a1 c3"), small("", "a2 c2")],
        },
    ];
    Gallery { title: "Three arrangements".to_owned(), groups }
}

#[test]
fn svg_shows_every_mark() {
    insta::assert_snapshot!(busy().svg());
}

#[test]
fn a_gallery_shades_cells_in_titled_groups() {
    insta::assert_snapshot!(gallery().svg());
}

#[test]
fn nothing_on_a_board_needs_a_font() {
    let board = busy().svg_parts().board;
    let texts = board.split("</text>").filter_map(|before| before.rsplit('>').next());
    assert_eq!(texts.collect::<String>().trim(), "abcdef12345");
}

#[test]
fn names_stay_text_in_svg() {
    let name = "<script>&\u{0}</text>";
    let mut diagram = small(name, "a1 b2");
    diagram.pieces[0].name = name.to_owned();
    let group = DiagramGroup { title: name.to_owned(), diagrams: vec![diagram.clone()] };
    let sheet = Gallery { title: name.to_owned(), groups: vec![group] };
    for svg in [diagram.svg(), sheet.svg(), diagram.svg_parts().legend[0].icons[0].clone()] {
        assert!(svg.contains("&lt;script&gt;&amp; &lt;/text&gt;"));
        assert!(!svg.contains("<script") && !svg.contains('\0'));
    }
}

#[test]
fn svg_does_not_grow_with_vacant_cells() {
    assert!(Diagram::new(Board::new(1000, 1000).unwrap()).svg().len() < 40_000);
}
