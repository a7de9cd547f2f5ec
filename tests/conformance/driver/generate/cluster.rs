use super::Draft;

#[derive(Default)]
pub struct State {}

pub fn write(draft: &mut Draft) {
    draft.write_basic();
}
