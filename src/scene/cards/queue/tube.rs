//! A queue is drawn as a tube that messages leave.

use crate::scene::log::cell_width;
use crate::scene::shape::{Labels, fit, rounded};
use crate::scene::{Drawing, Id, Layer, Pick, Shape, Stage};
use crate::script::quantity::split_duration;
use crate::sim::client::Role;
use crate::sim::queues::{Hold, Queue, QueueEvent, Slot};
use crate::sim::{Event, Kind, MessageId, Name};
use crate::text::show_value;

const MIDDLE: i32 = 30;
const SPACING: i32 = 6;
/// A small drum, for a message that is on disk.
const DISK: &str = "M-5-3a5 2 0 0 1 10 0v6a5 2 0 0 1-10 0zM-5-3a5 2 0 0 0 10 0";

pub(in crate::scene) fn message_id(id: MessageId) -> Id {
    Id::of("message", &[&id.0])
}

impl Stage<'_> {
    pub(super) fn tube(&self, queue: &Queue, width: i32) -> Drawing {
        const SAMPLE: usize = 24;
        let id = |role: &str| Id::of(role, &[&queue.name]);
        let sample = || queue.slots.iter().take(SAMPLE);
        let has_states = sample().any(|slot| !self.state_of(slot).is_empty());
        let cell =
            sample().map(|slot| cell_width(&slot.message.value)).fold(if has_states { 52 } else { 44 }, i32::max);
        // 0 and 4 are the defaults of the MQI and of JMS.
        let ranks = sample().any(|slot| {
            !matches!(slot.message.priority, 0 | 4) || slot.message.priority != queue.slots[0].message.priority
        });
        let (capacity, marks_disks) = (((width - 40) / (cell + SPACING)).max(1) as usize, self.marks_persistence());
        // The selected message is kept in view, so that the arrow keys reach all of them.
        let is_selected = |slot: &Slot| self.view.selected == Some(Pick::Message(queue.name.clone(), slot.message.id));
        let first = queue.slots.iter().position(is_selected).map_or(0, |index| (index + 1).saturating_sub(capacity));
        let walls = Shape::new(id("tube"), if queue.exists() { "tube" } else { "tube ended" }, 0, MIDDLE);
        let (mut shapes, mut labels) =
            (vec![walls.outline(format!("M0 -28h{width}M0 28h{width}")).layer(Layer::Back)], Labels::default());
        let mut x = 4;
        for slot in queue.slots.iter().skip(first).take(capacity) {
            let (middle, message) = (x + cell / 2, self.message(queue, slot, cell, ranks));
            let part = |role| Id::of(role, &[&message.id.0]);
            let state = fit(&self.state_of(slot), 10, cell + SPACING);
            let disk = Shape::new(part("disk"), "disk", x + cell - 3, MIDDLE - 20).outline(DISK).from(message.origin);
            let note = Shape::new(part("state"), "state", middle, MIDDLE + 41);
            shapes.push(Shape { x: middle, y: MIDDLE, ..message });
            shapes.extend((marks_disks && slot.message.persistent).then_some(disk));
            shapes.extend((!state.is_empty()).then(|| note.text("detail", 0, state)));
            for browser in self.browsers(&queue.name, slot.message.id) {
                labels.add(
                    Id::of("browser", &[&queue.name, browser]),
                    "cursor position",
                    middle,
                    format!("▲ {browser}"),
                );
            }
            x += cell + SPACING;
        }
        if queue.slots.len() > capacity {
            shapes.push(Shape::new(id("more"), "start", x, MIDDLE + 4).text(
                "caption",
                0,
                format!("+{}", queue.slots.len() - capacity),
            ));
        }
        let cursors = labels.place(MIDDLE + if has_states { 56 } else { 42 }, 0, width);
        let height = cursors.first().map_or(MIDDLE + 46, |cursor| cursor.y + 4);
        shapes.extend(cursors);
        Drawing { width, height, shapes }
    }

    /// The word under a message: its time to live, its delay, or where it came from.
    fn state_of(&self, Slot { message, hold, came_from, .. }: &Slot) -> String {
        let now = self.world.now();
        match (message.expires, came_from) {
            _ if message.is_expired(now) => self.words.get("cell.expired"),
            _ if hold.until().is_some() => self.words.get("cell.delayed"),
            (Some(expires), _) => split_duration(expires - now)
                .first()
                .map_or_else(String::new, |(amount, unit)| format!("TTL {amount}{unit}")),
            (_, Some(queue)) => format!("← {queue}"),
            _ => String::new(),
        }
    }

    fn message(&self, queue: &Queue, slot: &Slot, width: i32, shows_priority: bool) -> Shape {
        let (words, message) = (self.words, &slot.message);
        let (value, id) = (show_value(Some(&message.value)), message_id(message.id));
        let (id, class, what) = match slot.hold {
            Hold::Available if slot.expired.is_some() => (id, "cell message aborted", "cell.expired-message"),
            Hold::Available => (id, "cell message", "cell.waiting"),
            Hold::PutBy(_) => (id, "cell message open", "cell.put-held"),
            Hold::Delayed(_) | Hold::KeptBy(..) => (id, "cell message delayed", "cell.delayed-message"),
            // What stays behind is only the place to which the message may return.
            Hold::GotBy(_) => (Id::of("held", &[&message.id.0]), "cell held", "cell.got-held"),
        };
        let priority = shows_priority.then(|| format!("P{}", message.priority));
        let backouts = (message.backout_count > 0).then(|| format!("↺{}", message.backout_count));
        let details = priority.into_iter().chain(backouts).collect::<Vec<_>>().join(" ");
        let mut outline = rounded(width, 44, 7);
        if slot.expired.is_some() {
            outline += &format!("M{} 20L{} -20", 2 - width / 2, width / 2 - 2);
        }
        let sender = self.events.iter().find_map(|event| match event {
            Event::Queue(QueueEvent::Put { by: Some(connection), .. } | QueueEvent::UnitEnded { connection, .. }) => {
                Some(Id::panel(Kind::Connection, connection))
            }
            _ => None,
        });
        let origin =
            slot.came_from.as_ref().filter(|_| slot.since == self.world.now()).map(|from| Id::panel(Kind::Queue, from));
        let shape = Shape::new(id, class, 0, 0).outline(outline).value(&value, &details, width).from(origin.or(sender));
        let label = words.say("scene.message", &[&queue.name, &words.say(what, &[&value])]);
        shape.selects(Pick::Message(queue.name.clone(), message.id), label, &self.view.selected)
    }

    /// The connections whose browse cursor is on `message`.
    fn browsers(&self, queue: &Name, message: MessageId) -> Vec<&Name> {
        let is_here = |role: &Role| matches!(role, Role::Connection(state) if state.cursor(queue) == Some(message));
        self.world.clients().iter().filter(|client| is_here(&client.role)).map(|client| &client.name).collect()
    }
}
