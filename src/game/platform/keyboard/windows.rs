//! The layout of the window in front. Each thread has a layout of its own, and a background thread's may be stale.

use std::ptr;

use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    GetKeyboardLayout, MAPVK_VK_TO_CHAR, MAPVK_VSC_TO_VK, MapVirtualKeyExW,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{GetForegroundWindow, GetWindowThreadProcessId};

/// Every key that types has a scancode below this.
const SCANCODES: u32 = 0x80;
/// The character is in the low word. The top bit marks a dead key.
const CHARACTER_BITS: u32 = 0xffff;

pub fn typed_by_scancode() -> Vec<(u32, char)> {
    // SAFETY: The one pointer may be null. With no window in front the thread's id is 0, which means this thread.
    let layout = unsafe { GetKeyboardLayout(GetWindowThreadProcessId(GetForegroundWindow(), ptr::null_mut())) };
    // SAFETY: It only looks a number up, in a layout that Windows gave.
    let map = |code, kind| unsafe { MapVirtualKeyExW(code, kind, layout) };
    let typed = |scancode| char::from_u32(map(map(scancode, MAPVK_VSC_TO_VK), MAPVK_VK_TO_CHAR) & CHARACTER_BITS);
    (1..SCANCODES).filter_map(|scancode| Some((scancode, typed(scancode).filter(|&typed| typed != '\0')?))).collect()
}
