//! State for people.

use super::Style;
use super::style::visible;
use crate::plan::Read;
use crate::state::State;

/// One object, as `state show` prints it.
pub fn object_text(object: &Read, _style: Style) -> String {
    visible(&format!("# {}:\n{:#}\n", object.address, object.value)).into_owned()
}

/// The root module's outputs, as `output` prints them.
pub fn outputs_text(state: &State, _style: Style) -> String {
    let line = |(name, value): (_, &simulate_value::Value)| match value.is_sensitive() {
        true => format!("{name} = <sensitive>\n"),
        false => format!("{name} = {value:#}\n"),
    };
    visible(&state.outputs.iter().map(line).collect::<String>()).into_owned()
}
