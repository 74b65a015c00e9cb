//! The six orthodox figures and the lettered disc, each drawn in a square of side 100.

use super::super::cast::DrawnKind;
use super::font;
use super::style::{INK, PAPER};
use crate::board::Side;

/// Closed shapes from back to front, and the lines drawn on them in the other colour.
struct Figure {
    shapes: &'static [&'static str],
    lines: &'static str,
}

const PLINTH: &str = "M23 87v-5q0-6 6-6h42q6 0 6 6v5z";

/// The figures, in the order K, Q, R, B, N, P.
const FIGURES: [Figure; 6] = [
    Figure {
        shapes: &[
            "M47 9h6v6h6v6h-6v10h-6V21h-6v-6h6z",
            "M50 28c8 0 11 8 7 16L50 58 43 44c-4-8-1-16 7-16z",
            "M50 56C56 32 85 33 85 52c0 10-11 14-14 24H29C26 66 15 62 15 52c0-19 29-20 35 4z",
            PLINTH,
        ],
        lines: "M50 66v-9C45 38 22 39 22 52M50 57c5-19 28-18 28-5M31 68q19-4 38 0M31 76h38",
    },
    Figure {
        shapes: &[
            "M29 76 16 33l16 20 0-29 12 26 6-29 6 29 12-26 0 29 16-20-13 43z",
            "M10 29a5 5 0 1 0 10 0 5 5 0 1 0-10 0zM26.5 20a5 5 0 1 0 10 0 5 5 0 1 0-10 0z",
            "M45 16a5 5 0 1 0 10 0 5 5 0 1 0-10 0z",
            "M63.5 20a5 5 0 1 0 10 0 5 5 0 1 0-10 0zM80 29a5 5 0 1 0 10 0 5 5 0 1 0-10 0z",
            PLINTH,
        ],
        lines: "M30 67q20-6 40 0M31 76h38",
    },
    Figure {
        shapes: &["M29 76l5-8 1-27-8-7V16h11v8h7v-8h10v8h7v-8h11v18l-8 7 1 27 5 8z", PLINTH],
        lines: "M32 34h36M38 41h24M37 68h26M31 76h38",
    },
    Figure {
        shapes: &[
            "M44.5 15a5.5 5.5 0 1 0 11 0 5.5 5.5 0 1 0-11 0z",
            "M50 21c11 8 20 18 20 29 0 7-4 12-9 16l4 10H35l4-10c-5-4-9-9-9-16 0-11 9-21 20-29z",
            PLINTH,
        ],
        lines: "M50 37v19M42 45h16M42 66h16M37 76h26",
    },
    Figure {
        shapes: &[
            "M31 76c0-13 14-17 17-29-5 4-10 4-14 7-3 2-5 7-9 6-5-1-10-5-9-10 1-4 8-12 11-19 \
             2-4 5-7 8-9l-1-11 10 8 5-8 4 9c17 4 24 26 20 56z",
            PLINTH,
        ],
        lines: "M35 34l2-2M22 51l1-1M55 29c9 6 12 20 11 39M34 76h36",
    },
    Figure {
        shapes: &[
            "M32 76c7-7 11-15 11-25h14c0 10 4 18 11 25z",
            "M38 32a12 12 0 1 0 24 0 12 12 0 1 0-24 0z",
            "M39 43h22a4 4 0 0 1 0 8H39a4 4 0 0 1 0-8z",
            "M27 87v-5q0-6 6-6h34q6 0 6 6v5z",
        ],
        lines: "M35 76h30",
    },
];

/// A piece, with a pale rim that lifts it off dark cells and off marks.
pub(super) fn piece(kind: &DrawnKind, side: Side) -> String {
    let (body, detail) = match side {
        Side::White => (PAPER, INK),
        Side::Black => (INK, PAPER),
    };
    let Some(symbol) = kind.symbol else {
        return format!(
            r#"<circle cx="50" cy="50" r="38" fill="{PAPER}"/><circle cx="50" cy="50" r="34" fill="{body}" stroke="{INK}" stroke-width="3.5"/>{}"#,
            font::write(&kind.label, (50.0, 50.0), (46.0, 34.0), detail)
        );
    };
    let Figure { shapes, lines } = FIGURES[symbol.figure];
    let (degrees, outline) = (symbol.degrees, shapes.concat());
    let shapes: String = shapes.iter().map(|shape| format!(r#"<path d="{shape}"/>"#)).collect();
    format!(
        r#"<g transform="rotate({degrees} 50 50)"><path d="{outline}" fill="none" stroke="{PAPER}" stroke-width="8"/><g fill="{body}" stroke="{INK}" stroke-width="3.5">{shapes}</g><path d="{lines}" fill="none" stroke="{detail}" stroke-width="3"/></g>"#
    )
}
