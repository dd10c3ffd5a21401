//! The X server's keyboard mapping. On Wayland, XWayland has the desktop's.

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, Keysym};

/// X numbers a key this much higher than Linux does.
const KEYCODE_OFFSET: u32 = 8;
const FIRST_UNICODE_KEYSYM: Keysym = 0x0100_0000;

/// Of several layouts, it reads the first.
pub fn typed_by_scancode() -> Vec<(u32, char)> {
    read_mapping().unwrap_or_default()
}

fn read_mapping() -> Option<Vec<(u32, char)>> {
    let (connection, _) = x11rb::connect(None).ok()?;
    let first = connection.setup().min_keycode;
    let count = connection.setup().max_keycode.checked_sub(first)?.checked_add(1)?;
    let mapping = connection.get_keyboard_mapping(first, count).ok()?.reply().ok()?;
    let unshifted = mapping.keysyms.into_iter().step_by(usize::from(mapping.keysyms_per_keycode).max(1));
    let scancodes = u32::from(first).checked_sub(KEYCODE_OFFSET)?..;
    Some(scancodes.zip(unshifted).filter_map(|(scancode, keysym)| Some((scancode, character(keysym)?))).collect())
}

/// It leaves out the older codes of letters beyond Latin-1. Those keys are learnt when they are pressed.
fn character(keysym: Keysym) -> Option<char> {
    match keysym {
        0x20..=0xff => char::from_u32(keysym),
        // Dead keys.
        0xfe50 => Some('`'),
        0xfe51 => Some('´'),
        0xfe52 => Some('^'),
        0xfe53 => Some('~'),
        0xfe57 => Some('¨'),
        _ => char::from_u32(keysym.checked_sub(FIRST_UNICODE_KEYSYM)?),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_keysym_is_a_character_unless_it_types_nothing() {
        let [z, u_grave, dead_circumflex, schwa, escape, none] = [0x7a, 0xf9, 0xfe52, 0x0100_0259, 0xff1b, 0];
        assert_eq!([z, u_grave, dead_circumflex, schwa].map(character), ['z', 'ù', '^', 'ə'].map(Some));
        assert_eq!([escape, none].map(character), [None; 2]);
    }
}
