//! The forecast and the ledger of a share group both predict. A slow, plain recovery has to prove them right.

use crate::properties::scripts::{line, lines};
use crate::properties::{config, play, played};
use crate::sim::forecast::forecast;
use crate::sim::ledger::{Fate, Item, Source};
use crate::sim::{Name, Offset, World};
use proptest::prelude::*;

const OPENING: &str = "topic t partitions=<1|2>;\
    share-group s share.auto.offset.reset=<earliest|earliest|latest> share.delivery.count.limit=<2|5>;\
    share-consumer m topic=t group.id=s share.acknowledgement.mode=explicit max.poll.records=<1|2|500>;\
    share-consumer n topic=t group.id=s max.poll.records=<1|500>";
const TURNS: &[&str] = &[
    "produce t <A|B C|D E F> partition=<0|0|1>",
    "poll <m|n>",
    "poll m",
    "process <m|m|n> <|1>",
    "<accept|release|reject> m <|next=1>",
    "commit <m|n>",
    "<wait 30s|close n|restart n|crash n|delete-records t/0 1>",
];

fn sorted(items: impl IntoIterator<Item = Item>) -> Vec<Source> {
    let mut sources: Vec<_> = items.into_iter().map(|item| item.source).collect();
    sources.sort();
    sources.dedup();
    sources
}

fn recover(world: &mut World) {
    for _ in 0..70 {
        ["process m", "accept m", "poll m", "process n", "poll n", "wait 1s"]
            .iter()
            .for_each(|line| _ = play(world, line));
    }
}

proptest! {
    #![proptest_config(config(200))]

    /// A service sleeps on this answer, and the search leaves the poll out.
    #[test]
    fn a_poll_is_in_vain_just_when_it_changes_nothing(opening in line(OPENING), turns in lines(TURNS.into(), 0..30)) {
        let mut world = played(&opening.split(';').map(String::from).collect::<Vec<_>>());
        let name = Name::from("n");
        let records = |world: &World| world.share_groups().first().unwrap().partitions.clone();
        for turn in turns {
            play(&mut world, &turn);
            let mut polled = world.clone();
            if !play(&mut polled, "poll n") {
                continue;
            }
            let is_empty = polled.clients().share_consumer(&name).unwrap().polled().is_empty();
            prop_assert!(!world.clients().would_poll_share_in_vain(world.kafka(), &name, world.now()) || (is_empty && records(&polled) == records(&world)));
            prop_assert_eq!(polled.clients().would_poll_share_in_vain(polled.kafka(), &name, polled.now()), is_empty);
        }
    }

    #[test]
    fn a_share_group_recovers_as_forecast(opening in line(OPENING), turns in lines(TURNS.into(), 0..30)) {
        let script: Vec<_> = opening.split(';').map(String::from).chain(turns).collect();
        let (before, group) = (played(&script), Name::from("s"));
        let forecast = forecast(&before, &group, &["m".into()]);

        let mut world = before.clone();
        ["crash m", "restart m"].iter().for_each(|line| _ = play(&mut world, line));
        recover(&mut world);
        let new_work = world.ledger().effects_from(&group, before.ledger().effect_count(&group));
        let repeats = new_work.filter(|work| before.ledger().times_processed(&group, &work.item.source) > 0);
        prop_assert_eq!(sorted([forecast.certain.repeated, forecast.repeated_anyway].concat()), sorted(repeats.map(|work| work.item)));
        prop_assert_eq!(sorted(forecast.certain.lost), sorted(world.ledger().lost_since(before.ledger(), &group)));

        // What was called lost stays lost, and nothing is still to come.
        prop_assert_eq!(before.ledger().lost_since(world.ledger(), &group), []);
        for log in &world.topics().first().unwrap().logs {
            for offset in (0..log.end().0).map(Offset) {
                prop_assert!(!matches!(world.ledger().share_fate(&group, &log.at, offset), Fate::ToCome | Fate::InHand));
            }
        }
    }
}
