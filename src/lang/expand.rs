//! Works out the value of an expression whose names have been checked.

use rustc_hash::FxHashMap;

use super::builtin::{Builtin, KIND, KIND_TAKES, Operand, Value};
use super::condition::Condition;
use super::diagnostic::Diagnostic;
use super::game::Formula;
use super::parser::MAX_NUMBER;
use super::routes::{Form, Routes};
use super::scope::{Meaning, Scope, own_kind};
use super::source::Span;
use super::syntax::{Definition, Expr, Name, Operator, Term};

/// The most operators and vectors in one piece, with every name written out.
pub(super) const MAX_SIZE: usize = 100_000;
/// The deepest nesting of operators in one piece, and of calls in working it out.
const MAX_DEPTH: usize = 200;
/// The most work on one set of files, in operators and vectors built.
const MAX_WORK: usize = 20_000_000;

/// What a definition expands to. The error is `None` if the fault lies in a definition that is
/// used, and has been reported there.
pub(super) type Expanded<T> = Result<T, Option<Diagnostic>>;

type Bindings<'b> = [(&'b str, Value)];

pub(super) struct Expander<'a> {
    scope: Scope<'a>,
    /// The user's definitions worked out so far, beside those that the scope has.
    pub values: FxHashMap<String, Option<Value>>,
    standard_values: FxHashMap<&'a str, Value>,
    /// Whether a piece's name may stand for the cells that hold it.
    is_for_rules: bool,
    work: usize,
    depth: usize,
}

impl<'a> Expander<'a> {
    pub(super) fn new(scope: Scope<'a>) -> Expander<'a> {
        let (values, standard_values) = Default::default();
        Expander { scope, values, standard_values, is_for_rules: false, work: 0, depth: 0 }
    }

    pub(super) fn for_rules(scope: Scope<'a>) -> Expander<'a> {
        Expander { is_for_rules: true, ..Expander::new(scope) }
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.work > MAX_WORK
    }

    pub(super) fn lone(&mut self, expr: &Expr) -> Expanded<Operand> {
        self.operand(expr, &[])
    }

    /// The value of a definition, given those of its parameters.
    pub(super) fn definition(
        &mut self,
        definition: &Definition,
        arguments: Vec<Operand>,
    ) -> Expanded<Value> {
        let names = definition.parameters.iter().map(|parameter| parameter.text.as_str());
        let bindings: Vec<_> = names.zip(arguments.into_iter().map(|a| a.value)).collect();
        let body = definition.body.as_ref().ok_or(None)?;
        Ok(match self.operand(body, &bindings)?.value {
            Value::Routes(routes, _) if !bindings.is_empty() => routes.into(),
            Value::Routes(routes, None) => Value::Routes(routes, Some(own_kind(definition))),
            value => value,
        })
    }

    pub(super) fn operand(&mut self, expr: &Expr, bindings: &Bindings) -> Expanded<Operand> {
        self.depth += 1;
        let value = match self.depth {
            ..=MAX_DEPTH => self.value(expr, bindings),
            _ => Err(Some(too_deep(&expr.span))),
        };
        self.depth -= 1;
        let operand = Operand { value: value?, span: expr.span.clone() };
        // Reading a term takes about as long as copying this many parts.
        self.charge(20, &expr.span)?;
        Ok(operand)
    }

    fn value(&mut self, expr: &Expr, bindings: &Bindings) -> Expanded<Value> {
        let value = match &expr.term {
            Term::Number(number) => Value::Number(*number),
            Term::Text(text) => Value::Text(text.clone()),
            Term::Negative(inner) => Value::Number(-self.operand(inner, bindings)?.number()?),
            Term::Not(inner) => {
                let inner = self.operand(inner, bindings)?;
                let value = match self.is_criterion(&inner) {
                    true => Formula::Not(inner.criterion()?).into(),
                    false => Condition::Not(Box::new((*inner.cells()?).clone())).into(),
                };
                self.checked(value, &expr.span)?
            }
            Term::Call(name, arguments) => self.call(expr, name, arguments, bindings)?,
            Term::Chain(first, rest) => {
                let mut left = self.operand(first, bindings)?;
                // A run of one operator is applied at once, so that a long sum takes linear time.
                for run in rest.chunk_by(|a, b| a.0 == b.0 && is_associative(a.0)) {
                    let span = first.span.to(&run[run.len() - 1].1.span);
                    let mut operands = vec![left];
                    for (_, operand) in run {
                        operands.push(self.operand(operand, bindings)?);
                        self.charge(size(&operands[operands.len() - 1].value), &span)?;
                    }
                    let criteria =
                        || operands.iter().map(Operand::criterion).collect::<Result<_, _>>();
                    let are_criteria = operands.iter().any(|operand| self.is_criterion(operand));
                    let value = match run[0].0 {
                        Operator::And if are_criteria => Formula::All(criteria()?).into(),
                        Operator::Or if are_criteria => Formula::Any(criteria()?).into(),
                        operator => combine(operator, &operands)?,
                    };
                    let value = self.checked(value, &span)?;
                    left = Operand { value, span };
                }
                left.value
            }
        };
        Ok(value)
    }

    fn call(
        &mut self,
        expr: &Expr,
        name: &Name,
        arguments: &[Expr],
        bindings: &Bindings,
    ) -> Expanded<Value> {
        let bound = |name: &Name| bindings.iter().find(|(parameter, _)| *parameter == name.text);
        if let Some((_, value)) = bound(name) {
            return Ok(value.clone());
        }
        let meaning = self.scope.meaning(name).ok_or(None)?;
        if let (Meaning::Builtin(builtin), [argument]) = (meaning, arguments)
            && builtin.name == KIND
        {
            let kinds = argument.alternatives().into_iter();
            let mut kinds: Vec<_> =
                kinds.map(|kind| self.kind(builtin, kind, bindings)).collect::<Expanded<_>>()?;
            let condition = if kinds.len() == 1 { kinds.remove(0) } else { Condition::Any(kinds) };
            return self.checked(condition.into(), &expr.span);
        }
        let operands: Expanded<Vec<_>> =
            arguments.iter().map(|a| self.operand(a, bindings)).collect();
        match meaning {
            Meaning::Builtin(builtin) => self.checked((builtin.apply)(&operands?)?, &expr.span),
            Meaning::Definition(definition) if arguments.is_empty() => self.constant(definition),
            Meaning::Definition(definition) if self.is_faulty(definition) => Err(None),
            Meaning::Definition(definition) => {
                self.definition(definition, operands?).map_err(|fault| {
                    // The arguments are at fault, since the body may be right for others.
                    fault.map(|fault| fault.moved_to(&expr.span, &name.text))
                })
            }
        }
    }

    fn is_criterion(&self, operand: &Operand) -> bool {
        match operand.value {
            Value::Criterion(_) => true,
            Value::Routes(..) => self.is_for_rules,
            _ => false,
        }
    }

    /// The condition for one name in a call of `kind`. A definition's name is not expanded.
    fn kind(&mut self, kind: &Builtin, expr: &Expr, bindings: &Bindings) -> Expanded<Condition> {
        if let Term::Call(name, arguments) = &expr.term
            && arguments.is_empty()
            && bindings.iter().all(|(parameter, _)| *parameter != name.text)
        {
            let kind = self.scope.kind(name).ok_or_else(|| Diagnostic::new(&name.span, KIND_TAKES));
            return Ok(Condition::Kind(kind?));
        }
        let value = (kind.apply)(&[self.operand(expr, bindings)?])?;
        Ok((*Operand { value, span: expr.span.clone() }.cells()?).clone())
    }

    fn is_faulty(&self, definition: &Definition) -> bool {
        let known = self.scope.user.values.get(&definition.name.text);
        !definition.span.source.is_standard && matches!(known, Some(None))
    }

    fn constant(&mut self, definition: &'a Definition) -> Expanded<Value> {
        let name = definition.name.text.as_str();
        if !definition.span.source.is_standard {
            let known = self.values.get(name).or_else(|| self.scope.user.values.get(name));
            return known.cloned().flatten().ok_or(None);
        }
        if !self.standard_values.contains_key(name) {
            let value = self.definition(definition, Vec::new())?;
            self.standard_values.insert(name, value);
        }
        Ok(self.standard_values[name].clone())
    }

    fn charge(&mut self, work: usize, span: &Span) -> Expanded<()> {
        self.work += work;
        if self.is_exhausted() {
            let message =
                format!("the definitions expand to over the limit of {MAX_WORK} parts in all");
            return Err(Some(Diagnostic::new(span, message)));
        }
        Ok(())
    }

    /// A value that has just been built, if it is within the limits.
    fn checked(&mut self, value: Value, span: &Span) -> Expanded<Value> {
        self.charge(size(&value), span)?;
        let depth = match &value {
            Value::Routes(routes, _) => routes.facts().depth,
            Value::Cells(condition) => condition.depth(),
            Value::Criterion(criterion) => criterion.depth(),
            Value::Number(_) | Value::Text(_) => 0,
        };
        let fault = match value {
            Value::Number(number) if number.abs() > MAX_NUMBER => Diagnostic::new(
                span,
                format!("this comes to {number}, over the limit of {MAX_NUMBER}"),
            ),
            _ if size(&value) > MAX_SIZE => {
                Diagnostic::new(span, format!("this expands to over the limit of {MAX_SIZE} parts"))
            }
            _ if depth > MAX_DEPTH => too_deep(span),
            _ => return Ok(value),
        };
        Err(Some(fault))
    }
}

fn too_deep(span: &Span) -> Diagnostic {
    Diagnostic::new(span, format!("this expands to over the limit of {MAX_DEPTH} levels"))
}

fn size(value: &Value) -> usize {
    match value {
        Value::Routes(routes, _) => routes.facts().size,
        Value::Cells(condition) => condition.size(),
        Value::Criterion(criterion) => criterion.size(),
        Value::Number(_) | Value::Text(_) => 1,
    }
}

fn is_associative(operator: Operator) -> bool {
    matches!(operator, Operator::Plus | Operator::And | Operator::Or)
}

/// Two operands, or more for an associative operator.
fn combine(operator: Operator, operands: &[Operand]) -> Result<Value, Diagnostic> {
    let conditions = || -> Result<_, Diagnostic> {
        operands.iter().map(|operand| Ok((*operand.cells()?).clone())).collect()
    };
    let [left, right, ..] = operands else { unreachable!("an operator has two operands") };
    let is_arithmetic = matches!(left.value, Value::Number(_));
    Ok(match operator {
        Operator::And => Condition::All(conditions()?).into(),
        Operator::Or => Condition::Any(conditions()?).into(),
        Operator::Plus if is_arithmetic => {
            Value::Number(operands.iter().map(Operand::number).sum::<Result<_, _>>()?)
        }
        Operator::Minus if is_arithmetic => Value::Number(left.number()? - right.number()?),
        Operator::Plus => {
            Routes::sum(operands.iter().map(Operand::routes).collect::<Result<Vec<_>, _>>()?).into()
        }
        Operator::Minus => Form::Minus(left.routes()?, right.routes()?).into(),
        Operator::Join(junction) => left.routes()?.joined(junction, right.routes()?).into(),
    })
}
