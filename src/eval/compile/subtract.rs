//! Decides whether the right side of a `-` has a displacement.
//!
//! That side is followed on an endless board, where a route may go any distance out and come back.
//! So no search of a fixed size can say no. A search out to a horizon can say yes, and the part's
//! [`Envelope`] can say no. While neither does, the horizon is doubled, and at the limit on work
//! the piece is refused.

use rustc_hash::FxHashMap;

use super::envelope::Envelope;
use super::frame::{Frame, Subexpression, Task};
use super::{Builder, Built, Refusal, World};
use crate::board::Point;
use crate::eval::automaton::Modes;
use crate::lang::{Form, Mode, Routes, Vector};

/// The first horizon, which settles most parts on a chessboard.
const NEAREST: i64 = 8;
/// The last horizon, which keeps the products of displacements from overflowing.
const FURTHEST: i64 = 1 << 28;

/// What a search of a subtracted part has found. `land` is a move and `seize` any capture.
pub(super) struct Survey {
    horizon: i64,
    found: FxHashMap<Vector, Modes>,
    /// Whether every route ended within the horizon.
    is_complete: bool,
    /// The envelope, which is made when it is first needed.
    envelope: Option<Envelope>,
}

impl<'r> Builder<'r, '_> {
    /// Whether some route of a part, at the start of a move, has this displacement in this mode.
    pub(super) fn has(&mut self, part: &'r Routes, vector: Vector, mode: Mode) -> Built<bool> {
        self.spend(1)?;
        Ok(match part.form() {
            Form::Leaps(vectors) => vectors.binary_search(&vector).is_ok(),
            Form::Sum(terms) => {
                // One term that has it settles the sum, even if another is undecided.
                let mut verdict = Ok(false);
                for term in terms {
                    match self.has(term, vector, mode) {
                        Ok(true) => return Ok(true),
                        Ok(false) => {}
                        Err(refusal) => verdict = verdict.and(Err(refusal)),
                    }
                }
                verdict?
            }
            Form::Minus(kept, dropped) => {
                self.has(kept, vector, mode)? && !self.has(dropped, vector, mode)?
            }
            Form::Only(only, inner) => *only == mode && self.has(inner, vector, mode)?,
            Form::Toward(direction, inner) => {
                vector.dot(*direction) > 0 && self.has(inner, vector, mode)?
            }
            Form::Turn(_, inner)
            | Form::Again(_, inner)
            | Form::Same(_, inner)
            | Form::From(_, inner)
            | Form::To(_, inner) => self.has(inner, vector, mode)?,
            _ => self.search(Subexpression(part), vector, mode)?,
        })
    }

    fn search(&mut self, part: Subexpression<'r>, vector: Vector, mode: Mode) -> Built<bool> {
        if self.shared.surveys.get(&part).is_none_or(|survey| survey.horizon < vector.length()) {
            self.survey(part, (2 * vector.length()).max(NEAREST))?;
        }
        self.widening(part, vector, mode).map_err(|refusal| match refusal {
            Refusal::TooLarge => Refusal::Undecided(vector),
            refusal => refusal,
        })
    }

    fn widening(&mut self, part: Subexpression<'r>, vector: Vector, mode: Mode) -> Built<bool> {
        loop {
            let Survey { horizon, ref found, is_complete, .. } = self.shared.surveys[&part];
            if found.get(&vector).is_some_and(|modes| modes.has(mode)) {
                return Ok(true);
            }
            if is_complete
                || self.ending_rules_out(part.0, vector)?
                || self.envelope_rules_out(part, vector, mode)?
            {
                return Ok(false);
            }
            if horizon >= FURTHEST {
                return Err(Refusal::TooLarge);
            }
            self.survey(part, 2 * horizon)?;
        }
    }

    fn survey(&mut self, part: Subexpression<'r>, horizon: i64) -> Built {
        let root = Frame::new(Task::Record);
        let survey = self.aside(part, World::Endless, horizon, root, |builder| {
            let (found, is_complete) = (std::mem::take(&mut builder.recorded), !builder.is_cut);
            Ok(Survey { horizon, found, is_complete, envelope: None })
        })?;
        self.shared.bytes += size_of::<(Vector, Modes)>() * survey.found.capacity();
        self.shared.surveys.insert(part, survey);
        Ok(())
    }

    /// Whether the way that a join ends shows that it cannot have this displacement. The envelope
    /// would not see it, since it forgets how far a long first part has gone.
    fn ending_rules_out(&mut self, part: &'r Routes, vector: Vector) -> Built<bool> {
        let Form::Join(first, _, last) = part.form() else { return Ok(false) };
        Ok(match *last.form() {
            Form::Return => vector != Vector::ZERO,
            Form::Again(-1, _) => vector != Vector::ZERO,
            Form::Again(factor, _) => {
                let share = Vector::from(Point::from(vector).map(|side| side / (factor + 1)));
                share * (factor + 1) != vector
                    || !self.has(first, share, Mode::Move)?
                        && !self.has(first, share, Mode::Capture)?
            }
            _ => false,
        })
    }

    fn envelope_rules_out(
        &mut self,
        part: Subexpression<'r>,
        vector: Vector,
        mode: Mode,
    ) -> Built<bool> {
        // A route that has forgotten its displacement cannot find its way back.
        if part.0.facts().has_return {
            return Ok(false);
        }
        let Survey { horizon, ref envelope, .. } = self.shared.surveys[&part];
        if let Some(envelope) = envelope {
            return Ok(!envelope.has(vector, mode));
        }
        let root = Frame::new(Task::Record).forgotten();
        let envelope = self.aside(part, World::Forgetful, horizon, root, |builder| {
            let nodes = std::mem::take(&mut builder.nodes);
            Envelope::new(&nodes, horizon, &mut |work, bytes| {
                builder.shared.bytes += bytes;
                builder.spend(work)
            })
        })?;
        let rules_out = !envelope.has(vector, mode);
        self.shared.surveys.entry(part).and_modify(|survey| survey.envelope = Some(envelope));
        Ok(rules_out)
    }

    /// Builds a part on its own, and reads the result. Its nodes then cease to count.
    fn aside<T>(
        &mut self,
        part: Subexpression<'r>,
        world: World,
        horizon: i64,
        root: Frame<'r>,
        read: impl FnOnce(&mut Builder<'r, '_>) -> Built<T>,
    ) -> Built<T> {
        let held = (self.shared.nodes, self.shared.bytes);
        let mut builder = Builder::new(self.board, [horizon; 3].into(), world, self.shared);
        let result = builder.build([(part.0, vec![root])]).and_then(|()| read(&mut builder));
        (self.shared.nodes, self.shared.bytes) = held;
        result
    }
}

/// Whether the form of a part shows that it has every multiple of a vector, in both modes.
pub(super) fn has_ray(part: &Routes, vector: Vector) -> bool {
    match part.form() {
        Form::Sum(terms) => terms.iter().any(|term| has_ray(term, vector)),
        Form::Toward(direction, inner) => vector.dot(*direction) > 0 && has_ray(inner, vector),
        Form::Repeat(body, None) => body.only_vector() == Some(vector),
        _ => false,
    }
}
