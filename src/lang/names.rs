//! Checks that every name exists and has the right number of arguments, and that no definition
//! needs itself.

use super::betza;
use super::builtin::KIND;
use super::diagnostic::{Diagnostic, MOST_SHOWN};
use super::scope::{Meaning, Scope};
use super::syntax::{Definition, Expr, Name, Term};
use crate::text::{counted, did_you_mean, excerpt};

/// The most parameters of one definition.
const MAX_PARAMETERS: usize = 32;

pub(super) struct NameCheck<'a, 'f> {
    pub scope: Scope<'a>,
    pub faults: &'f mut Vec<Diagnostic>,
}

/// A use of one of the user's definitions, by its index.
type Need<'e> = (usize, &'e Name);

impl<'a> NameCheck<'a, '_> {
    /// Checks the user's definitions. Gives those that are sound and need only
    /// sound ones, each after all that it needs.
    pub(super) fn definitions(&mut self) -> Vec<&'a Definition> {
        let definitions = &self.scope.user.definitions;
        let mut sound = Vec::new();
        let mut needs = Vec::new();
        for definition in definitions {
            let before = self.faults.len();
            needs.push(self.definition(definition));
            sound.push(definition.body.is_some() && self.faults.len() == before);
        }
        let order = self.order(&needs, &mut sound);
        order.into_iter().filter(|&index| sound[index]).map(|index| &*definitions[index]).collect()
    }

    /// Whether an expression outside any definition is free of such faults.
    pub(super) fn lone(&mut self, expr: &Expr) -> bool {
        let before = self.faults.len();
        self.expr(expr, &[], &mut Vec::new());
        self.faults.len() == before
    }

    /// Checks an expression in a game or rule, which has these parameters.
    pub(super) fn within(&mut self, expr: &Expr, parameters: &[Name]) {
        self.expr(expr, parameters, &mut Vec::new());
    }

    fn definition(&mut self, definition: &'a Definition) -> Vec<Need<'a>> {
        let (parameters, mut needs) = (&definition.parameters, Vec::new());
        if let Some(extra) = parameters.get(MAX_PARAMETERS) {
            let message = format!("over the limit of {MAX_PARAMETERS} parameters");
            self.faults.push(Diagnostic::new(&extra.span, message));
            return needs;
        }
        for (position, parameter) in parameters.iter().enumerate() {
            if parameters[..position].iter().any(|earlier| earlier.text == parameter.text) {
                let message = format!("two parameters are named `{}`", parameter.text);
                self.faults.push(Diagnostic::new(&parameter.span, message));
            }
        }
        if let Some(body) = &definition.body {
            self.expr(body, parameters, &mut needs);
        }
        needs
    }

    fn expr<'e>(&mut self, expr: &'e Expr, parameters: &[Name], needs: &mut Vec<Need<'e>>) {
        match &expr.term {
            Term::Number(_) | Term::Text(_) => {}
            Term::Negative(inner) | Term::Not(inner) => self.expr(inner, parameters, needs),
            Term::Chain(first, rest) => {
                self.expr(first, parameters, needs);
                rest.iter().for_each(|(_, operand)| self.expr(operand, parameters, needs));
            }
            Term::Call(name, arguments) => {
                let meaning = self.call(expr, name, arguments.len(), parameters);
                if let Some(Meaning::Definition(_)) = meaning {
                    needs.extend(self.scope.user.index.get(&name.text).map(|&index| (index, name)));
                }
                for argument in arguments.iter().flat_map(Expr::alternatives) {
                    match (meaning, &argument.term) {
                        (Some(Meaning::Builtin(builtin)), Term::Call(named, none))
                            if builtin.name == KIND && none.is_empty() =>
                        {
                            self.call(argument, named, 0, parameters);
                        }
                        _ => self.expr(argument, parameters, needs),
                    }
                }
            }
        }
    }

    /// Checks a call, and gives what its name means. `None` for a parameter or an unknown name.
    fn call(
        &mut self,
        expr: &Expr,
        name: &Name,
        given: usize,
        parameters: &[Name],
    ) -> Option<Meaning<'a>> {
        let is_parameter = parameters.iter().any(|parameter| parameter.text == name.text);
        let meaning = self.scope.meaning(name).filter(|_| !is_parameter);
        let signature: Vec<&str> = match meaning {
            None if is_parameter => Vec::new(),
            None => {
                self.unknown(name, parameters);
                return None;
            }
            Some(Meaning::Builtin(builtin)) => builtin.parameters.to_vec(),
            Some(Meaning::Definition(Definition { body: Some(_), parameters, .. }))
                if parameters.len() <= MAX_PARAMETERS =>
            {
                parameters.iter().map(|name| name.text.as_str()).collect()
            }
            // The fault is the definition's, and is reported there.
            Some(Meaning::Definition(_)) => return meaning,
        };
        self.faults.extend(arity_fault(expr, name, &signature, given));
        meaning
    }

    pub(super) fn unknown(&mut self, name: &Name, parameters: &[Name]) {
        // A suggestion costs a pass over all the names, so only faults that are shown get one.
        let known = self.scope.names().chain(parameters.iter().map(|name| name.text.as_str()));
        let help = (self.faults.len() < MOST_SHOWN).then(|| match betza::read(&name.span) {
            Ok(_) => Some(format!(
                "for Betza notation, write `betza(\"{}\")`",
                excerpt(name.span.text())
            )),
            Err(_) => did_you_mean(&name.text, known),
        });
        let message = format!("unknown name `{}`", excerpt(name.span.text()));
        self.faults.push(Diagnostic::new(&name.span, message).maybe_help(help.flatten()));
    }

    /// Depth first, with a stack of its own, since a chain of definitions may be very long.
    fn order(&mut self, needs: &[Vec<Need>], sound: &mut [bool]) -> Vec<usize> {
        let mut order = Vec::new();
        let mut seen = vec![false; needs.len()];
        let mut depth_on_path = vec![None; needs.len()];
        for root in 0..needs.len() {
            let mut path = if seen[root] { vec![] } else { vec![(root, needs[root].iter())] };
            while let Some(depth) = path.len().checked_sub(1) {
                let (index, next) = (path[depth].0, path[depth].1.next());
                (seen[index], depth_on_path[index]) = (true, Some(depth));
                let Some(&(needed, name)) = next else {
                    sound[index] &= needs[index].iter().all(|&(needed, _)| sound[needed]);
                    depth_on_path[index] = None;
                    order.push(index);
                    path.pop();
                    continue;
                };
                if let Some(start) = depth_on_path[needed] {
                    sound[index] = false;
                    self.cycle(name, path[start..].iter().map(|(index, _)| *index));
                } else if !seen[needed] {
                    path.push((needed, needs[needed].iter()));
                }
            }
        }
        order
    }

    fn cycle(&mut self, name: &Name, members: impl ExactSizeIterator<Item = usize>) {
        const LONGEST_SHOWN: usize = 20;
        let cut = (members.len() > LONGEST_SHOWN).then_some("…");
        let names = members.map(|index| self.scope.user.definitions[index].name.text.as_str());
        let chain: Vec<&str> = names.take(LONGEST_SHOWN).chain(cut).chain([&*name.text]).collect();
        let message =
            format!("`{}` is defined by way of itself: {}", name.text, chain.join(" -> "));
        let help = match self.scope.standard.get(&name.text) {
            Some(_) => "to build on the standard piece of this name, give yours another name",
            None => "to repeat a route, use `repeat`",
        };
        self.faults.push(Diagnostic::new(&name.span, message).help(help));
    }
}

/// The fault of a call with the wrong number of arguments. A last parameter that ends in `?` may be
/// left out.
pub(super) fn arity_fault(
    call: &Expr,
    name: &Name,
    parameters: &[&str],
    given: usize,
) -> Option<Diagnostic> {
    let least = parameters.iter().filter(|parameter| !parameter.ends_with('?')).count();
    let wanted = match parameters.len() {
        most if (least..=most).contains(&given) => return None,
        0 => "no arguments".to_owned(),
        most if least == most => counted(most, "argument"),
        most => format!("{least} or {most} arguments"),
    };
    let message = format!("`{}` takes {wanted}, but is given {given}", name.text);
    let usage = |with_optional: bool| {
        let mut shown = parameters.to_vec();
        shown.retain(|parameter| with_optional || !parameter.ends_with('?'));
        let usage = format!("{}({})", name.text, shown.join(", ").replace('?', ""));
        format!("`{}`", usage.trim_end_matches("()"))
    };
    let mut usages = vec![usage(false), usage(true)];
    usages.dedup();
    Some(Diagnostic::new(&call.span, message).help(format!("write {}", usages.join(" or "))))
}
