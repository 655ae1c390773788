//! Finds the part of a rule's target that each variable part of its result stands for.

use super::Fault;
use super::items::Item;

/// Whether what `item` writes depends on what was read.
fn is_variable(item: &Item) -> bool {
    match item {
        Item::Any(_) | Item::Optional(_) | Item::Bundle(..) => true,
        Item::Choice(choice) => choice.members.len() > 1,
        Item::Nothing | Item::Edge | Item::Symbol(_) => false,
    }
}

fn is_same_kind(read: &Item, written: &Item) -> bool {
    match (read, written) {
        (Item::Choice(read), Item::Choice(written)) => read.members.len() == written.members.len(),
        (Item::Any(read), Item::Any(written)) => read.is_subset(written),
        (Item::Optional(_), Item::Optional(_)) | (Item::Bundle(..), Item::Bundle(..)) => true,
        _ => false,
    }
}

/// A bundle can also alter a symbol that was named in another way.
fn can_pair(read: &Item, written: &Item) -> bool {
    let is_alterable = matches!(read, Item::Symbol(_) | Item::Choice(_) | Item::Any(_));
    is_same_kind(read, written) || is_alterable && matches!(written, Item::Bundle(..))
}

/// The indices of partners in `target` and `result`, which keep their order on both sides.
///
/// Sides of equally many items pair by position. Otherwise each variable part takes the next
/// identical one or, failing that, the next of its kind.
pub(super) fn partners(target: &[Item], result: &[Item]) -> Result<Vec<(usize, usize)>, Fault> {
    let variables = || {
        result
            .iter()
            .enumerate()
            .filter(|(_, item)| is_variable(item))
    };
    if target.len() == result.len() && variables().all(|(at, item)| can_pair(&target[at], item)) {
        return Ok(variables().map(|(at, _)| (at, at)).collect());
    }
    let in_order = |fits: fn(&Item, &Item) -> bool, may_skip: fn(&Item) -> bool| {
        let (mut pairs, mut next) = (Vec::new(), 0);
        for (at, written) in variables() {
            match (next..target.len()).find(|&from| fits(&target[from], written)) {
                Some(from) => {
                    pairs.push((from, at));
                    next = from + 1;
                }
                None if may_skip(written) => {}
                None => return Err(unpaired(written, &target[next..], target)),
            }
        }
        Ok(pairs)
    };
    // A bundle that only one symbol has can be written with no partner.
    let names_one = |item: &Item| matches!(item, Item::Bundle(_, set) if set.only().is_some());
    in_order(Item::eq, |_| false)
        .or_else(|_| in_order(is_same_kind, |_| false))
        .or_else(|_| in_order(can_pair, names_one))
}

fn unpaired(written: &Item, unused: &[Item], target: &[Item]) -> Fault {
    let size = |item: &Item| match item {
        Item::Choice(choice) => Some(choice.members.len()),
        _ => None,
    };
    if let Some((read, written)) = unused.iter().find_map(size).zip(size(written)) {
        return format!(
            "paired sets must be of equal size, but the target's has {read} members and the \
             result's has {written}"
        );
    }
    let part = match written {
        Item::Any(_) => "a `*`",
        Item::Optional(_) => "an optional part",
        Item::Bundle(..) => "a bundle that several symbols have",
        _ => "a set",
    };
    if target.iter().any(|read| can_pair(read, written)) {
        format!(
            "the result has {part} with no partner left in the target: each part pairs up once, and \
             in order, so to copy or swap, write out the pairs, as in {{ab,cd}} -> {{ba,dc}}"
        )
    } else {
        format!("the result has {part}, but the target has none for it to pair with")
    }
}
