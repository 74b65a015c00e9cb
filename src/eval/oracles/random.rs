//! Random expressions and boards, for property tests.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use crate::board::{Board, Cell, Shape, Topology};

pub(crate) fn pick<T: Copy>(rng: &mut ChaCha8Rng, choices: &[T]) -> T {
    *choices.choose(rng).expect("there are choices")
}

/// A board of any shape and topology, with about as many cells as a square of this side or fewer,
/// and with holes now and then.
pub(crate) fn board(rng: &mut ChaCha8Rng, longest: u32) -> Board {
    use Topology::*;
    let (width, height) = (rng.random_range(1..=longest), rng.random_range(1..=longest));
    let height = if rng.random_bool(0.4) { width } else { height };
    let joined =
        pick(rng, &[Flat, Flat, Flat, Flat, Cylinder, Cylinder, Torus, Torus, Moebius, Klein]);
    let [files, ranks] = [width, height].map(|side| side.div_ceil(2));
    let (shape, topology) = match rng.random_range(0..12) {
        0 => (Shape::Hexagon(files), Flat),
        1 => (Shape::Triangle(width), Flat),
        2 => (Shape::Rhombus(width, height), Flat),
        3 | 4 => (Shape::Box(files, ranks, pick(rng, &[files, 2, 3])), joined),
        _ => (Shape::Rectangle(width, height), joined),
    };
    let board = Board::of_shape(shape).expect("the size is small").with_topology(topology);
    let share = pick(rng, &[0.0, 0.0, 0.15]);
    let holes: Vec<Cell> = board.cells().skip(1).filter(|_| rng.random_bool(share)).collect();
    board.with_holes(holes).expect("one cell is left")
}

/// An expression over all the operators. A few are refused, as a user's might be.
pub(crate) fn expression(rng: &mut ChaCha8Rng, depth: u32) -> String {
    if depth == 0 || rng.random_bool(0.1) {
        return atom(rng);
    }
    let (x, y) = (expression(rng, depth - 1), expression(rng, depth - 1));
    let junction = pick(rng, &["then", "then", "over", "over", "take", "via"]);
    match rng.random_range(0..24) {
        0..=2 => format!("({x} + {y})"),
        3 | 4 => format!("({x} - {y})"),
        5 | 6 => format!("({x} {junction} {y})"),
        7 | 8 => format!(
            "({x} {junction} turn({}, {y}))",
            pick(rng, &[0, 0, 0, 45, 45, 60, 90, 90, 135, 180])
        ),
        9 => format!("({x} {junction} again({y}, {}))", pick(rng, &[1, 1, 2, -1, -2])),
        10 => format!(
            "({x} {junction} {}({y}))",
            pick(rng, &["outward", "clockwise", "anticlockwise"])
        ),
        11 => format!("repeat({x}{})", pick(rng, &["", "", ", 2", ", 3"])),
        12 => {
            format!("repeat({}{x}))", pick(rng, &["again(", "outward(", "turn(90, ", "turn(0, "]))
        }
        13 | 14 => format!("{}({x})", pick(rng, &["move", "capture"])),
        15 => format!("toward({}, {x})", pick(rng, &["0, 1", "1, 0", "-1, -1"])),
        16 => format!("from({}, {x})", condition(rng, 1)),
        17 | 18 => format!("to({}, {x})", condition(rng, 1)),
        19 => format!("symmetric({x})"),
        20 => {
            let leg = pick(rng, &["return", "return", "again(return)", "turn(180, return)"]);
            format!("({x} {junction} {leg})")
        }
        21 => format!("({x} {junction} {}({y}))", pick(rng, &["same_distance", "same_steps"])),
        22 => {
            let through = pick(rng, &["over", "take", "via"]);
            format!("repeat_{through}({x}{})", pick(rng, &["", ", 2", ", 3"]))
        }
        _ => format!("mirrored({x})"),
    }
}

fn atom(rng: &mut ChaCha8Rng) -> String {
    let (a, b) = pick(rng, &[(0, 1), (0, 1), (1, 1), (1, 1), (1, 2), (0, 2), (2, 2), (1, 3)]);
    match rng.random_range(0..20) {
        0..=6 => format!("leap({a},{b})"),
        7..=12 => format!("ride({a},{b})"),
        13 | 14 => format!("ride({a},{b},{})", pick(rng, &[2, 3, 9, 100])),
        15 | 16 => format!("step({},{})", pick(rng, &[a, -a]), pick(rng, &[b, -b])),
        17 | 18 => format!("repeat(step({b},{}))", pick(rng, &[a, -a])),
        _ => pick(rng, &["anywhere", "every_way", "nothing", "return"]).to_owned(),
    }
}

fn condition(rng: &mut ChaCha8Rng, depth: u32) -> String {
    let atoms = [
        "vacant",
        "friend",
        "enemy",
        "kind(nothing)",
        "outside",
        "edge",
        "dark",
        "far_half",
        "files(2,-2)",
        "ranks(1,2)",
        "cells(\"a2 b1-c3\")",
        "levels(-1,-1)",
        "medium",
    ];
    match if depth == 0 { 0 } else { rng.random_range(0..5) } {
        0 | 1 => pick(rng, &atoms).to_owned(),
        2 => format!("not {}", condition(rng, 0)),
        _ => {
            format!("{} {} {}", condition(rng, 0), pick(rng, &["or", "and not"]), condition(rng, 0))
        }
    }
}
