//! Cmd+Q and the Dock's Quit. Left alone, they end the process with no further frame.
//!
//! macOS first asks the application's delegate whether it may, but winit's delegate has no such method. This adds one.

use std::ffi::{c_char, c_void};

use super::requests::REQUESTS;

/// `NSTerminateCancel`. It also cancels a logout or a shutdown, which asks in the same way.
const NOT_NOW: usize = 0;

type ShouldTerminate = extern "C" fn(*mut c_void, *const c_void, *mut c_void) -> usize;

#[link(name = "objc")]
unsafe extern "C" {
    fn objc_getClass(name: *const c_char) -> *mut c_void;
    fn sel_registerName(name: *const c_char) -> *const c_void;
    fn class_addMethod(class: *mut c_void, name: *const c_void, method: ShouldTerminate, types: *const c_char) -> i8;
}

/// The class exists once Bevy has made winit's event loop.
pub fn catch_quit() {
    // SAFETY: The strings are static and end with a zero, and the last of them spells the function's signature.
    unsafe {
        let delegate = objc_getClass(c"WinitApplicationDelegate".as_ptr());
        if !delegate.is_null() {
            let name = sel_registerName(c"applicationShouldTerminate:".as_ptr());
            class_addMethod(delegate, name, should_terminate, c"Q@:@".as_ptr());
        }
    }
}

extern "C" fn should_terminate(_delegate: *mut c_void, _name: *const c_void, _application: *mut c_void) -> usize {
    REQUESTS.close.raise();
    NOT_NOW
}
