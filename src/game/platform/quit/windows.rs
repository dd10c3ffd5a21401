//! Ctrl-C and Ctrl-Break, and the closing of the console that the game was started from.
//!
//! Windows sends no such event at a shutdown or sign-out to a program that has a window.

use std::thread;

use windows_sys::Win32::Foundation::TRUE;
use windows_sys::Win32::System::Console::{CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::core::BOOL;

use super::requests::REQUESTS;

pub fn catch_console_events() {
    // SAFETY: The handler is a function, which lasts as long as the process.
    unsafe { SetConsoleCtrlHandler(Some(handle), TRUE) };
}

/// Windows calls it on a new thread.
extern "system" fn handle(event: u32) -> BOOL {
    if event == CTRL_C_EVENT {
        REQUESTS.interrupt.raise();
        return TRUE;
    }
    REQUESTS.terminate.raise();
    // When a console closes, the process is ended as soon as this returns. So it waits for the game to end it.
    loop {
        thread::park();
    }
}
