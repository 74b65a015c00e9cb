//! The operators that are written as names, and the values that they work on.

use std::sync::Arc;

use super::betza;
use super::condition::{Condition, Kind};
use super::diagnostic::Diagnostic;
use super::game::Criterion;
use super::routes::{Bend, Form, Junction, Measure, Mode, Routes};
use super::source::Span;
use super::vector::Vector;
use crate::board::Cell;

/// What an expression stands for.
#[derive(Clone, Debug)]
pub(super) enum Value {
    Number(i64),
    Text(Span),
    /// With its kind, if it is a piece that has a name.
    Routes(Routes, Option<Kind>),
    Cells(Arc<Condition>),
    Criterion(Criterion),
}

impl From<Routes> for Value {
    fn from(routes: Routes) -> Value {
        Value::Routes(routes, None)
    }
}

impl From<Form> for Value {
    fn from(form: Form) -> Value {
        Routes::new(form).into()
    }
}

impl From<Condition> for Value {
    fn from(condition: Condition) -> Value {
        Value::Cells(Arc::new(condition))
    }
}

type Checked<T> = Result<T, Diagnostic>;

/// A value, with the place where it was written.
#[derive(Clone)]
pub(super) struct Operand {
    pub value: Value,
    pub span: Span,
}

impl Operand {
    pub(super) fn mismatch(&self, wanted: &str) -> Diagnostic {
        let found = match self.value {
            Value::Number(_) => "a number",
            Value::Text(_) => "text",
            Value::Routes(..) => "a piece",
            Value::Cells(_) => "a condition on cells",
            Value::Criterion(_) => "something that only a game or rule can ask",
        };
        Diagnostic::new(&self.span, format!("expected {wanted}, but this is {found}"))
    }

    pub(super) fn number(&self) -> Checked<i64> {
        match self.value {
            Value::Number(number) => Ok(number),
            _ => Err(self.mismatch("a number")),
        }
    }

    pub(super) fn routes(&self) -> Checked<Routes> {
        match &self.value {
            Value::Routes(routes, _) => Ok(routes.clone()),
            _ => Err(self.mismatch("a piece")),
        }
    }

    pub(super) fn cells(&self) -> Checked<Arc<Condition>> {
        match &self.value {
            Value::Cells(condition) => Ok(condition.clone()),
            Value::Routes(..) => Err(self.mismatch("a condition on cells").help(
                "to join pieces, write `+`; for a cell that holds a piece, write `kind(name)`",
            )),
            _ => Err(self.mismatch("a condition on cells")),
        }
    }

    pub(super) fn text(&self) -> Checked<&Span> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.mismatch("text in double quotes")),
        }
    }

    fn nonzero(&self, why: &str) -> Checked<i64> {
        match self.number()? {
            0 => Err(Diagnostic::new(&self.span, "this cannot be 0").help(why)),
            number => Ok(number),
        }
    }
}

pub(super) struct Builtin {
    pub name: &'static str,
    /// The parameters, as a message shows them. One that ends in `?` may be left out.
    pub parameters: &'static [&'static str],
    pub apply: fn(&[Operand]) -> Checked<Value>,
}

/// The operator whose argument is named but not expanded, so that a piece can speak of itself.
pub(super) const KIND: &str = "kind";
pub(super) const KIND_TAKES: &str = "`kind` takes the name of a piece, or names joined by `or`";
/// The piece with no routes.
pub(super) const NOTHING: &str = "nothing";

macro_rules! builtins {
    ($($name:expr, [$($parameter:literal),*], $apply:expr;)*) => {
        &[$(Builtin { name: $name, parameters: &[$($parameter),*], apply: $apply }),*]
    };
}
pub(super) use builtins;

pub(super) const BUILTINS: &[Builtin] = builtins! {
    "step", ["x", "y", "z?"], |a| Ok(Routes::leaps([vector(a)?]).into());
    "leap", ["a", "b", "c?"], |a| Ok(Routes::ridden(vector(a)?, Some(1)).into());
    "ride", ["a", "b", "range?"], |a| Ok(Routes::ridden(vector(&a[..2])?, range(a.get(2))?).into());
    NOTHING, [], |_| Ok(Value::Routes(Routes::leaps([]), Some(Kind::Inert)));
    "anywhere", [], |_| Ok(Form::Anywhere { shortest: false }.into());
    "every_way", [], |_| Ok(Form::Anywhere { shortest: true }.into());
    "return", [], |_| Ok(Form::Return.into());
    "betza", ["\"notation\""], |a| Ok(betza::read(a[0].text()?)?.only_on_squares("betza").into());
    "symmetric", ["piece"], |a| Ok(a[0].routes()?.symmetric().into());
    "repeat", ["piece", "range?"], |a| Ok(a[0].routes()?.repeated(range(a.get(1))?).into());
    "repeat_over", ["piece", "range?"], |a| repeat_through(Junction::Over, a);
    "repeat_take", ["piece", "range?"], |a| repeat_through(Junction::Take, a);
    "repeat_via", ["piece", "range?"], |a| repeat_through(Junction::Via, a);
    "mirrored", ["piece"], |a| Ok(Form::Mirrored(a[0].routes()?).into());
    "unturned", ["piece"], |a| unturned(&a[0]);
    "move", ["piece"], |a| Ok(Form::Only(Mode::Move, a[0].routes()?).into());
    "capture", ["piece"], |a| Ok(Form::Only(Mode::Capture, a[0].routes()?).into());
    "toward", ["x", "y", "z?", "piece"], toward;
    "turn", ["degrees", "piece"], |a| Ok(Form::Turn(angle(&a[0])?, a[1].routes()?).into());
    "clockwise", ["piece"], |a| Ok(Form::Turn(Bend::Clockwise, a[0].routes()?).into());
    "anticlockwise", ["piece"], |a| Ok(Form::Turn(Bend::Anticlockwise, a[0].routes()?).into());
    "outward", ["piece"], |a| outward(&a[0]);
    "again", ["piece", "factor?"], |a| Ok(Form::Again(factor(a.get(1))?, a[0].routes()?).into());
    "same_distance", ["piece"], |a| Ok(Form::Same(Measure::Distance, a[0].routes()?).into());
    "same_steps", ["piece"], |a| Ok(Form::Same(Measure::Steps, a[0].routes()?).into());
    "from", ["cells", "piece"], |a| Ok(Form::From(a[0].cells()?, a[1].routes()?).into());
    "to", ["cells", "piece"], |a| Ok(Form::To(a[0].cells()?, a[1].routes()?).into());
    "vacant", [], |_| Ok(Condition::Vacant.into());
    "friend", [], |_| Ok(Condition::Friend.into());
    "enemy", [], |_| Ok(Condition::Enemy.into());
    KIND, ["name"], |a| kind(&a[0]);
    "outside", [], |_| Ok(Condition::Outside.into());
    "edge", [], |_| Ok(Condition::Edge.into());
    "dark", [], |_| Ok(Condition::Dark.into());
    "medium", [], |_| Ok(Condition::Medium.into());
    "far_half", [], |_| Ok(Condition::FarHalf.into());
    "cells", ["\"names\""], |a| named_cells(a[0].text()?);
    "files", ["first", "last"], |a| lines(a, Condition::Files);
    "ranks", ["first", "last"], |a| lines(a, Condition::Ranks);
    "levels", ["first", "last"], |a| lines(a, Condition::Levels);
};

/// Two numbers or three.
fn vector(operands: &[Operand]) -> Checked<Vector> {
    let number = |at: usize| operands.get(at).map_or(Ok(0), Operand::number);
    match Vector::from([number(0)?, number(1)?, number(2)?]) {
        Vector::ZERO => {
            let span = operands[0].span.to(&operands[operands.len() - 1].span);
            let zeros = vec!["0"; operands.len()].join(",");
            Err(Diagnostic::new(&span, format!("({zeros}) goes nowhere"))
                .help("at least one number must not be 0; a piece with no moves is `nothing`"))
        }
        vector => Ok(vector),
    }
}

fn range(operand: Option<&Operand>) -> Checked<Option<u32>> {
    let Some(operand) = operand else { return Ok(None) };
    match operand.number()? {
        steps @ 1.. => Ok(Some(steps as u32)),
        _ => Err(Diagnostic::new(&operand.span, "a range must be 1 or more")
            .help("leave it out for no limit")),
    }
}

fn unturned(operand: &Operand) -> Checked<Value> {
    let routes = operand.routes()?;
    if routes.facts().has_mirror {
        let message = "this already says how Black's routes lie, by `mirrored` or `unturned`";
        return Err(Diagnostic::new(&operand.span, message));
    }
    Ok(Form::Unturned(routes).into())
}

fn repeat_through(junction: Junction, operands: &[Operand]) -> Checked<Value> {
    Ok(Form::RepeatThrough(junction, operands[0].routes()?, range(operands.get(1))?).into())
}

fn factor(operand: Option<&Operand>) -> Checked<i64> {
    const LARGEST: i64 = 100;
    let Some(operand) = operand else { return Ok(1) };
    match operand.nonzero("1 is the same displacement again, and -1 is the way back")? {
        factor if factor.abs() <= LARGEST => Ok(factor),
        _ => Err(Diagnostic::new(&operand.span, format!("a factor is at most {LARGEST}"))),
    }
}

fn angle(operand: &Operand) -> Checked<Bend> {
    match operand.number()? {
        degrees @ (0 | 45 | 90 | 135 | 180) => Ok(Bend::Angle((degrees / 45) as u8)),
        degrees @ (30 | 60 | 120 | 150) => Ok(Bend::Twelfths((degrees / 30) as u8)),
        _ => Err(Diagnostic::new(
            &operand.span,
            "a turn is by a multiple of 45 or 30 degrees, from 0 to 180",
        )
        .help("it goes either way; see also `clockwise` and `outward`")),
    }
}

fn toward(operands: &[Operand]) -> Checked<Value> {
    let (piece, direction) = operands.split_last().expect("the arguments have been counted");
    Ok(Form::Toward(vector(direction)?, piece.routes()?).into())
}

fn outward(operand: &Operand) -> Checked<Value> {
    let routes = operand.routes()?;
    if routes.facts().opens_unclearly {
        return Err(Diagnostic::new(
            &operand.span,
            "`outward` cannot tell which first legs this has",
        )
        .help("write `-`, `again` and direction filters outside it, and name the directions"));
    }
    Ok(Form::Turn(Bend::Least, routes).into())
}

fn kind(operand: &Operand) -> Checked<Value> {
    match &operand.value {
        Value::Routes(_, Some(kind)) => Ok(Condition::Kind(kind.clone()).into()),
        _ => Err(Diagnostic::new(&operand.span, KIND_TAKES)),
    }
}

/// Cells such as `d4` and blocks such as `d1-f3`, between spaces or commas.
fn named_cells(text: &Span) -> Checked<Value> {
    let help = "write cells and blocks, as in `cells(\"e5 d1-f3\")`";
    let block = |word: &str| {
        let start = word.as_ptr().addr() - text.text().as_ptr().addr();
        let span = text.part(start..start + word.len());
        let cell = |name: &str| {
            name.parse::<Cell>()
                .map_err(|error| Diagnostic::new(&span, error.to_string()).help(help))
        };
        let (from, to) = word.split_once('-').unwrap_or((word, word));
        Ok(Condition::Block(cell(from)?, cell(to)?))
    };
    let words = text.text().split([' ', '\t', ',']).filter(|word| !word.is_empty());
    match words.map(block).collect::<Checked<Vec<_>>>()? {
        blocks if blocks.is_empty() => Err(Diagnostic::new(text, "this names no cell").help(help)),
        blocks => Ok(Condition::Any(blocks).into()),
    }
}

fn lines(operands: &[Operand], condition: fn(i64, i64) -> Condition) -> Checked<Value> {
    let why = "count from 1, or back from -1 at the far end";
    let (first, last) = (operands[0].nonzero(why)?, operands[1].nonzero(why)?);
    if first > last && first.signum() == last.signum() {
        let span = operands[0].span.to(&operands[1].span);
        return Err(
            Diagnostic::new(&span, "this range is empty").help("put the lower number first")
        );
    }
    Ok(condition(first, last).into())
}
