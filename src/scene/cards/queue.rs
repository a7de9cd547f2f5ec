//! A queue is drawn as a tube that messages leave.

use crate::scene::log::cell_width;
use crate::scene::shape::{Labels, rounded};
use crate::scene::{Drawing, Id, Layer, Note, Panel, Pick, Shape, Stage, form};
use crate::sim::client::Role;
use crate::sim::queues::{Hold, Queue, QueueEvent, Slot};
use crate::sim::{Event, Kind, MessageId, Name};
use crate::text::{Tone, show_value};

const MIDDLE: i32 = 30;

pub(super) fn message_id(id: MessageId) -> Id {
    Id::of("message", &[&id.0])
}

impl Stage<'_> {
    pub(super) fn queue_cards(&self, width: i32) -> Vec<Panel> {
        self.world.queues().iter().map(|queue| self.queue(queue, width)).collect()
    }

    /// For the toolbar.
    pub(in crate::scene) fn queue_actions(&self) -> Vec<crate::scene::Action> {
        vec![self.ask("do.add-queue", "queue", None), self.ask("do.add-connection", "connection", None)]
    }

    fn queue(&self, queue: &Queue, width: i32) -> Panel {
        let (words, name, subject) = (self.words, &queue.name, Some(&queue.name));
        let facts = [words.say("fact.depth", &[&queue.depth()])];
        let mut card = self.panel(Kind::Queue, name, &facts, self.tube(queue, width));
        let held = |wanted: fn(&Hold) -> bool| {
            words.list(
                &mut queue
                    .slots
                    .iter()
                    .filter(|slot| wanted(&slot.hold))
                    .map(|slot| show_value(Some(&slot.message.value))),
            )
        };
        let hidden = [
            ("caption.got", held(|hold| matches!(hold, Hold::GotBy(_)))),
            ("caption.put", held(|hold| matches!(hold, Hold::PutBy(_)))),
        ];
        let sentences: Vec<_> = hidden
            .iter()
            .filter(|(_, values)| !values.is_empty())
            .map(|(key, values)| words.say(key, &[values]))
            .collect();
        let caption = if sentences.is_empty() { words.get("caption.queue") } else { sentences.join(" ") };
        card.caption = Some(Note::new(caption, Tone::Plain));
        card.notes = self.damage_notes(name);
        card.actions = vec![
            self.run("do.put", "put", name, &form::next_message(self.world, name)).suggested_if(queue.slots.is_empty()),
            self.ask("do.put-form", "put", subject),
            self.ask("do.settings", "alter-queue", subject),
        ];
        if self.world.names(&[Kind::Connection]).is_empty() {
            card.actions.push(self.ask("do.add-connection", "connection", None));
        }
        card
    }

    fn tube(&self, queue: &Queue, width: i32) -> Drawing {
        const SAMPLE: usize = 24;
        let id = |role: &str| Id::of(role, &[&queue.name]);
        let cell = queue.slots.iter().take(SAMPLE).map(|slot| cell_width(&slot.message.value)).fold(44, i32::max);
        let capacity = ((width - 40) / (cell + 6)).max(1) as usize;
        // The selected message is kept in view, so that the arrow keys reach all of them.
        let is_selected = |slot: &Slot| self.view.selected == Some(Pick::Message(queue.name.clone(), slot.message.id));
        let first = queue.slots.iter().position(is_selected).map_or(0, |index| (index + 1).saturating_sub(capacity));
        let walls = Shape::new(id("tube"), "tube", 0, MIDDLE).outline(format!("M0 -28h{width}M0 28h{width}"));
        let (mut shapes, mut labels) = (vec![walls.layer(Layer::Back)], Labels::default());
        let mut x = 4;
        for slot in queue.slots.iter().skip(first).take(capacity) {
            shapes.push(Shape { x: x + cell / 2, y: MIDDLE, ..self.message(queue, slot, cell) });
            for browser in self.browsers(&queue.name, slot.message.id) {
                labels.add(
                    Id::of("browser", &[&queue.name, browser]),
                    "cursor position",
                    x + cell / 2,
                    format!("▲ {browser}"),
                );
            }
            x += cell + 6;
        }
        if queue.slots.len() > capacity {
            shapes.push(Shape::new(id("more"), "start", x, MIDDLE + 4).text(
                "caption",
                0,
                format!("+{}", queue.slots.len() - capacity),
            ));
        }
        shapes.extend(labels.place(MIDDLE + 42, 0, width));
        Drawing { width, height: MIDDLE + 46, shapes }
    }

    fn message(&self, queue: &Queue, Slot { message, hold }: &Slot, width: i32) -> Shape {
        let (words, value) = (self.words, show_value(Some(&message.value)));
        let (id, class, what) = match hold {
            Hold::Available => (message_id(message.id), "cell message", value.clone()),
            Hold::PutBy(_) => (message_id(message.id), "cell message open", words.say("cell.put-held", &[&value])),
            // What stays behind is only the place to which the message may return.
            Hold::GotBy(_) => (Id::of("held", &[&message.id.0]), "cell held", words.say("cell.got-held", &[&value])),
        };
        let backouts = if message.backout_count > 0 { format!("↺{}", message.backout_count) } else { String::new() };
        let sender = self.events.iter().find_map(|event| match event {
            Event::Queue(QueueEvent::Put { by: Some(connection), .. } | QueueEvent::UnitEnded { connection, .. }) => {
                Some(Id::panel(Kind::Connection, connection))
            }
            _ => None,
        });
        let shape =
            Shape::new(id, class, 0, 0).outline(rounded(width, 44, 7)).value(&value, &backouts, width).from(sender);
        shape.selects(
            Pick::Message(queue.name.clone(), message.id),
            words.say("scene.message", &[&queue.name, &what]),
            &self.view.selected,
        )
    }

    /// The connections whose browse cursor is on `message`.
    fn browsers(&self, queue: &Name, message: MessageId) -> Vec<&Name> {
        let is_here =
            |role: &Role| matches!(role, Role::Connection(state) if state.cursors.get(queue) == Some(&message));
        self.world.clients().iter().filter(|client| is_here(&client.role)).map(|client| &client.name).collect()
    }
}
