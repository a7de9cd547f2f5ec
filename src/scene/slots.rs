//! Gives each shape a lasting place in a list, so that a renderer can keep one element for it
//! and can show it leaving.

use super::{Id, Shape};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub enum Slot {
    Entering(Shape),
    Staying(Shape),
    /// `replaced` if a new shape comes out of it.
    Leaving {
        shape: Shape,
        replaced: bool,
    },
    Free,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Slots(pub Vec<Slot>);

impl Slots {
    /// For a picture that follows no other, where nothing moves.
    pub fn still(shapes: &mut dyn Iterator<Item = &Shape>) -> Slots {
        Slots(shapes.map(|shape| Slot::Staying(shape.clone())).collect())
    }

    /// A slot stays free for one turn before it is used again, so that the next shape gets a new element.
    pub fn then(&self, shapes: &mut dyn Iterator<Item = &Shape>) -> Slots {
        let mut places: BTreeMap<Id, usize> = BTreeMap::default();
        let mut free = Vec::new();
        let mut slots = Vec::new();
        for (place, slot) in self.0.iter().enumerate() {
            slots.push(match slot {
                Slot::Entering(shape) | Slot::Staying(shape) => {
                    places.insert(shape.id, place);
                    Slot::Leaving { shape: Shape { delay: 0, ..shape.clone() }, replaced: false }
                }
                Slot::Leaving { .. } => Slot::Free,
                Slot::Free => {
                    free.push(place);
                    Slot::Free
                }
            });
        }
        for shape in shapes {
            match places.get(&shape.id).map(|place| &mut slots[*place]) {
                // Words that a transfer changes must not change before it arrives, so the old ones stay until then.
                Some(Slot::Leaving { shape: old, .. }) if shape.delay > 0 && old.texts != shape.texts => {
                    old.delay = shape.delay
                }
                Some(slot) => {
                    *slot = Slot::Staying(shape.clone());
                    continue;
                }
                None => {}
            }
            let source = shape.origin.and_then(|origin| places.get(&origin));
            if let Some(Slot::Leaving { replaced, .. }) = source.map(|place| &mut slots[*place]) {
                *replaced = true;
            }
            match free.pop() {
                Some(place) => slots[place] = Slot::Entering(shape.clone()),
                None => slots.push(Slot::Entering(shape.clone())),
            }
        }
        while slots.pop_if(|slot| *slot == Slot::Free).is_some() {}
        Slots(slots)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turn(slots: &mut Slots, ids: &[u64]) -> String {
        let shapes: Vec<_> =
            ids.iter().map(|id| Shape { id: Id(*id), origin: Some(Id(id - 1)), ..Shape::default() }).collect();
        *slots = slots.then(&mut shapes.iter());
        let spell = |slot: &Slot| match slot {
            Slot::Entering(shape) => format!("+{}", shape.id.0),
            Slot::Staying(shape) => shape.id.0.to_string(),
            Slot::Leaving { shape, replaced } => format!("{}{}", if *replaced { '>' } else { '-' }, shape.id.0),
            Slot::Free => "_".into(),
        };
        slots.0.iter().map(spell).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_shape_keeps_its_slot_and_a_left_slot_rests_before_it_is_reused() {
        let mut slots = Slots::default();
        assert_eq!(turn(&mut slots, &[10, 20, 30]), "+10 +20 +30");
        assert_eq!(turn(&mut slots, &[30, 21]), "-10 >20 30 +21");
        assert_eq!(turn(&mut slots, &[30, 21, 40]), "_ _ 30 21 +40");
        assert_eq!(turn(&mut slots, &[30, 50]), "_ +50 30 -21 -40");
        assert_eq!(turn(&mut slots, &[30, 50]), "_ 50 30");
    }
}
