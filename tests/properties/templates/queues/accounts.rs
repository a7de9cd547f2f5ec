//! No message vanishes from the books.

use super::{LINES, OPENING};
use crate::properties::scripts::{line, lines};
use crate::properties::{config, play, played};
use crate::sim::clients::Role;
use crate::sim::forecast::forecast;
use crate::sim::ledger::Source;
use crate::sim::queues::Hold;
use crate::sim::{MessageId, Name, World};
use proptest::prelude::*;

fn script() -> impl Strategy<Value = Vec<String>> {
    let opening: Vec<_> = OPENING.iter().chain(&["queue Q", "queue R"]).copied().map(line).collect();
    (opening, lines(LINES.into(), 0..80)).prop_map(|(opening, turns)| [opening, turns].concat())
}

/// The messages whose put is committed, and whether each can still be delivered.
fn stored(world: &World) -> Vec<(MessageId, bool)> {
    let slots = world
        .queues()
        .iter()
        .flat_map(|queue| &queue.slots)
        .filter(|slot| !matches!(slot.hold, Hold::PutBy(_)) && !slot.is_stale);
    slots.map(|slot| (slot.message.id, !slot.is_expired)).collect()
}

fn is_in_hand(world: &World, id: MessageId) -> bool {
    let holds =
        |role: &Role| matches!(role, Role::Connection(its) if its.in_hand.iter().any(|(_, held)| held.id == id));
    world.clients().iter().any(|client| holds(&client.role))
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_message_is_lost_exactly_when_it_is_gone_unprocessed(script in script()) {
        let (mut world, mut known) = (World::default(), Vec::new());
        for line in &script {
            play(&mut world, line);
            let stored = stored(&world);
            known.extend(stored.iter().map(|(id, _)| *id));
            known.sort();
            known.dedup();
            let lost: Vec<_> = world.queues().iter().flat_map(|queue| world.ledger().lost(&queue.name)).collect();
            // An expired message that is still on its queue may or may not have somewhere to go.
            for id in known.iter().filter(|id| !stored.contains(&(**id, false))) {
                let is_processed = world.ledger().times_processed(&Name::default(), &Source::Message(*id)) > 0;
                let is_gone = !stored.contains(&(*id, true)) && !is_in_hand(&world, *id);
                let is_lost = lost.iter().any(|item| item.source == Source::Message(*id));
                prop_assert_eq!(is_lost, is_gone && !is_processed, "{:?} after {}", id, line);
            }
        }
    }

    #[test]
    fn the_forecast_names_all_that_a_crash_loses(script in script()) {
        let (before, victim) = (played(&script), [Name::from("x")]);
        let mut after = before.clone();
        play(&mut after, "crash x");
        for queue in before.queues() {
            let forecast = forecast(&before, &queue.name, &victim);
            let lost = after.ledger().lost_since(before.ledger(), &queue.name);
            prop_assert!(lost.iter().all(|item| forecast.certain.lost.contains(item)), "{}: {forecast:?}", queue.name);
        }
    }
}
