//! What every theory must satisfy: sound indices, no cycle, and a size within the limits.

use rustc_hash::FxHashSet;
use textfile::{InputError, did_you_mean};

use super::{
    Clause, Literal, MAX_CLAUSES, MAX_CONDITIONS, MAX_DEPTH, MAX_NESTING, MAX_WIDTH, Test, Theory,
};

/// A longer cycle is shown by its two ends.
const CYCLE_SHOWN: usize = 24;

/// A warning names at most this many goals.
const GOALS_SHOWN: usize = 5;

pub(super) fn too_nested() -> String {
    format!("conditions may be nested at most {MAX_NESTING} deep")
}

/// Whether brackets and negations lie more than `levels` deep in `literal`.
fn nests_past(literal: &Literal, levels: usize) -> bool {
    let past = |inner| levels == 0 || nests_past(inner, levels - 1);
    match literal {
        Literal::Feature(_) | Literal::Head(_) => false,
        Literal::Not(inner) => past(inner),
        Literal::AtLeast(_, parts) => parts.iter().any(past),
    }
}

impl Theory {
    /// Points out goals with different names, which a misspelt or forgotten condition often makes.
    pub fn warning(&self) -> Option<String> {
        let name = |&goal: &usize| self.heads[goal].name.to_lowercase();
        if self
            .goals
            .iter()
            .all(|goal| name(goal) == name(&self.goals[0]))
        {
            return None;
        }
        let shown = &self.goals[..self.goals.len().min(GOALS_SHOWN)];
        let describe = |&goal: &usize| {
            let line = self.clauses[self.by_head[goal][0]].line;
            format!("`{}` (line {line})", self.heads[goal])
        };
        let misspelling = self.features.iter().find_map(|feature| {
            let goals = shown.iter().map(|&goal| self.heads[goal].name.as_str());
            let hint = did_you_mean(&feature.column, goals);
            (!hint.is_empty()).then(|| format!(". `{}` is read as a column{hint}", feature.column))
        });
        Some(format!(
            "no clause uses {}{}, so each is a goal, and a prediction names one that holds{}",
            shown.iter().map(describe).collect::<Vec<_>>().join(", "),
            if shown.len() < self.goals.len() {
                " and others"
            } else {
                ""
            },
            misspelling.unwrap_or_default(),
        ))
    }

    pub(super) fn check_names(&self) -> Result<(), InputError> {
        let fault = |cause: String| Err(InputError::whole(cause));
        let mut heads = FxHashSet::default();
        if let Some(head) = self
            .heads
            .iter()
            .find(|head| !heads.insert(head.identity()))
        {
            return fault(format!("the head `{head}` is listed twice"));
        }
        let names: FxHashSet<_> = heads.into_iter().map(|(name, _)| name).collect();
        let mut features = FxHashSet::default();
        for feature in &self.features {
            if !features.insert(feature) {
                return fault(format!("the feature `{feature}` is listed twice"));
            }
            if names.contains(&feature.column.to_lowercase()) {
                return fault(format!("`{}` is both a head and a column", feature.column));
            }
            match &feature.test {
                Test::OneOf(values) if values.is_empty() => {
                    return fault(format!("`{feature}` has no value"));
                }
                Test::Compare(_, bound) if !bound.is_finite() => {
                    return fault(format!("`{feature}` has no finite bound"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn check_clauses(&self) -> Result<(), InputError> {
        if self.clauses.is_empty() {
            let cause = "the theory is empty; it needs a clause such as `cup :- light, handle.`";
            return Err(InputError::whole(cause));
        }
        if let Some(extra) = self.clauses.get(MAX_CLAUSES) {
            let cause = format!("a theory may have at most {MAX_CLAUSES} clauses");
            return Err(InputError::at(extra.line, cause));
        }
        let mut conditions = 0;
        for clause in &self.clauses {
            if clause
                .body
                .iter()
                .any(|literal| nests_past(literal, MAX_NESTING))
            {
                return Err(InputError::at(clause.line, too_nested()));
            }
            let (mut width, mut fault) = (0, None);
            for literal in &clause.body {
                literal.walk(&mut |part| {
                    width += usize::from(!matches!(part, Literal::Not(_)));
                    fault = fault.take().or_else(|| self.fault_of(part));
                });
            }
            conditions += width;
            if clause.head >= self.heads.len() {
                fault = Some(format!("there is no head {}", clause.head));
            } else if width > MAX_WIDTH {
                fault = Some(format!("a clause may have at most {MAX_WIDTH} conditions"));
            } else if conditions > MAX_CONDITIONS {
                fault = Some(format!(
                    "a theory may have at most {MAX_CONDITIONS} conditions"
                ));
            }
            if let Some(cause) = fault {
                return Err(InputError::at(clause.line, cause));
            }
        }
        Ok(())
    }

    fn fault_of(&self, literal: &Literal) -> Option<String> {
        match literal {
            Literal::Feature(index) if *index >= self.features.len() => {
                Some(format!("there is no feature {index}"))
            }
            Literal::Head(index) if *index >= self.heads.len() => {
                Some(format!("there is no head {index}"))
            }
            Literal::AtLeast(need, parts) if *need > parts.len().max(1) => Some(format!(
                "`{need} of` can never hold, since its list has only {}",
                parts.len()
            )),
            _ => None,
        }
    }

    /// Fills in the order of the heads, the goals and the depth, by a search without recursion.
    pub(super) fn sort_heads(&mut self) -> Result<(), InputError> {
        let uses = self.uses()?;
        let mut levels = vec![0; self.heads.len()];
        let mut on_path = vec![false; self.heads.len()];
        let mut order = Vec::with_capacity(self.heads.len());
        for start in 0..self.heads.len() {
            let mut path = Vec::from_iter((levels[start] == 0).then_some((start, 0)));
            while let Some((head, next)) = path.last_mut() {
                let head = *head;
                on_path[head] = true;
                *next += 1;
                match uses[head].get(*next - 1) {
                    Some(&(used, line)) if on_path[used] => {
                        return Err(self.cycle_error(&path, used, line));
                    }
                    Some(&(used, _)) if levels[used] == 0 => path.push((used, 0)),
                    Some(_) => {}
                    None => {
                        let below = uses[head].iter().map(|&(used, _)| levels[used]).max();
                        levels[head] = below.unwrap_or(0) + 1;
                        if levels[head] > MAX_DEPTH {
                            let cause = format!("a theory may be at most {MAX_DEPTH} levels deep");
                            return Err(InputError::at(uses[head][0].1, cause));
                        }
                        on_path[head] = false;
                        order.push(head);
                        path.pop();
                    }
                }
            }
        }
        let mut is_goal = vec![true; self.heads.len()];
        for &(used, _) in uses.iter().flatten() {
            is_goal[used] = false;
        }
        self.goals = (0..self.heads.len())
            .filter(|&head| is_goal[head])
            .collect();
        self.goals.sort_by_key(|&goal| self.by_head[goal][0]);
        self.depth = levels.into_iter().max().unwrap_or(0);
        self.order = order;
        Ok(())
    }

    /// For each head, the heads in its bodies, each with the line of its clause.
    fn uses(&self) -> Result<Vec<Vec<(usize, usize)>>, InputError> {
        if let Some(head) = self.by_head.iter().position(Vec::is_empty) {
            let cause = format!("no clause concludes `{}`", self.heads[head]);
            return Err(InputError::whole(cause));
        }
        let mut uses = vec![Vec::new(); self.heads.len()];
        for Clause {
            head, body, line, ..
        } in &self.clauses
        {
            for literal in body {
                literal.walk(&mut |part| {
                    if let Literal::Head(used) = part {
                        uses[*head].push((*used, *line));
                    }
                });
            }
        }
        Ok(uses)
    }

    fn cycle_error(&self, path: &[(usize, usize)], repeated: usize, line: usize) -> InputError {
        let heads = path.iter().map(|&(head, _)| head);
        let cycle = heads.skip_while(|&head| head != repeated).chain([repeated]);
        let mut names: Vec<_> = cycle.map(|head| self.heads[head].to_string()).collect();
        if names.len() > CYCLE_SHOWN {
            let middle = CYCLE_SHOWN / 2..names.len() - CYCLE_SHOWN / 2;
            names.splice(middle, ["...".to_owned()]);
        }
        let (head, cycle) = (&self.heads[repeated], names.join(" -> "));
        InputError::at(
            line,
            format!("`{head}` depends on itself, in the cycle {cycle}"),
        )
    }
}
