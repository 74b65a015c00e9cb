//! An SVG document in the making.
//!
//! It uses attributes alone, no style sheet, so it looks the same in a typesetter's program and
//! inside a page with a strict content security policy.

use std::collections::BTreeMap;

use super::super::{printable, wrap};
use super::style::{INK, PAPER};
use crate::text::digest;

/// A generous width for a character of a serif font, over the font's size.
const CHARACTER_WIDTH: f64 = 0.56;
const FONTS: &str = "Georgia, 'Times New Roman', serif";

#[derive(Default)]
pub(super) struct Canvas {
    /// The id of each drawing that is placed by reference.
    stamps: BTreeMap<String, String>,
    body: String,
}

/// A line of a legend.
pub(super) struct LegendEntry {
    /// Squares of side 100, shown side by side.
    pub icons: Vec<String>,
    pub meaning: String,
}

impl LegendEntry {
    pub(super) fn new(icon: String, meaning: &str) -> LegendEntry {
        LegendEntry { icons: vec![icon], meaning: meaning.to_owned() }
    }
}

/// The part of the plane that has been drawn on.
pub(super) struct Frame {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Canvas {
    pub(super) fn draw(&mut self, element: &str) {
        self.body.extend([element, "\n"]);
    }

    /// Defines a drawing, and gives its id. Ids come from the content, so that they never clash
    /// when several documents share a page.
    pub(super) fn define(&mut self, drawing: String) -> String {
        let id = |drawing: &String| format!("s{}", &digest(drawing)[..8]);
        self.stamps.entry(drawing).or_insert_with_key(id).clone()
    }

    pub(super) fn place(&mut self, id: &str, class: &str, (x, y): (f64, f64)) {
        self.draw(&format!(r##"<use xlink:href="#{id}" class="{class}" x="{x}" y="{y}"/>"##));
    }

    /// One line of text, with its baseline at `y`.
    pub(super) fn text(&mut self, text: &str, (x, y): (f64, f64), size: f64, attributes: &str) {
        let text = escape(text);
        self.draw(&format!(
            r#"<text x="{x:.0}" y="{y:.0}" font-size="{size:.0}"{attributes}>{text}</text>"#
        ));
    }

    /// Text wrapped to the frame's width and added below it.
    pub(super) fn paragraph(&mut self, text: &str, frame: &mut Frame, size: f64, attributes: &str) {
        let room = (frame.width / (size * CHARACTER_WIDTH)) as usize;
        for line in wrap(printable(text).split_whitespace(), " ", room) {
            frame.height += size * 1.3;
            frame.width = frame.width.max(text_width(&line, size));
            self.text(&line, (frame.left, frame.top + frame.height - size * 0.3), size, attributes);
        }
    }

    /// Entries set in columns across the frame's width and added below it.
    pub(super) fn legend(&mut self, entries: &[LegendEntry], frame: &mut Frame, size: f64) {
        let icon = size * 1.8;
        let column = frame.width / (frame.width / (size * 9.0)).floor().max(1.0);
        let mut used = f64::INFINITY;
        for LegendEntry { icons, meaning } in entries {
            let indent =
                icons.len() as f64 * icon + if icons.is_empty() { 0.0 } else { size * 0.25 };
            let width = indent + text_width(meaning, size);
            if used + width > frame.width {
                (used, frame.height) = (0.0, frame.height + icon * 1.1);
            }
            frame.width = frame.width.max(width);
            let (left, top) = (frame.left + used, frame.top + frame.height - icon);
            for (place, drawing) in icons.iter().enumerate() {
                let (id, x) = (self.define(drawing.clone()), left + place as f64 * icon);
                let transform = format!("translate({x:.0} {top:.0}) scale({:.3})", icon / 100.0);
                self.draw(&format!(r##"<use xlink:href="#{id}" transform="{transform}"/>"##));
            }
            self.text(meaning, (left + indent, top + icon / 2.0 + size * 0.33), size, "");
            used += ((width + size * 0.3) / column).ceil() * column;
        }
    }

    /// The document, showing the frame and a margin round it at `scale` pixels to the unit.
    pub(super) fn finish(
        self,
        title: &str,
        frame: &Frame,
        margin: f64,
        scale: f64,
        paper: bool,
    ) -> String {
        let (x, y) = ((frame.left - margin).round(), (frame.top - margin).round());
        let (width, height) =
            ((frame.width + 2.0 * margin).ceil(), (frame.height + 2.0 * margin).ceil());
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img" width="{}" height="{}" viewBox="{x} {y} {width} {height}" font-family="{FONTS}" fill="{INK}" stroke-linecap="round" stroke-linejoin="round">"#,
            (width * scale).ceil(),
            (height * scale).ceil(),
        );
        svg += &format!("\n<title>{}</title>\n<defs>\n", escape(title));
        svg.extend(
            self.stamps.iter().map(|(drawing, id)| format!("<g id=\"{id}\">{drawing}</g>\n")),
        );
        svg += "</defs>\n";
        if paper {
            svg += &format!("<path d=\"M{x} {y}h{width}v{height}H{x}z\" fill=\"{PAPER}\"/>\n");
        }
        svg + &self.body + "</svg>\n"
    }
}

pub(super) fn text_width(text: &str, size: f64) -> f64 {
    let ems = |c: char| if c >= '\u{2e80}' { 1.0 } else { CHARACTER_WIDTH };
    text.chars().map(ems).sum::<f64>() * size
}

fn escape(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
