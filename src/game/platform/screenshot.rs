//! Encodes a report's picture. That takes many frames and cannot pause, so a browser does it in a worker.

use bevy::prelude::*;
use image::DynamicImage;
use tiltway::playtest::Report;

/// Does all of it now.
pub fn attach_picture(picture: Image, report: &mut Report) {
    if let Ok(picture) = picture.try_into_dynamic() {
        encode(picture, report);
    }
}

fn encode(picture: DynamicImage, report: &mut Report) {
    report.set_screenshot(picture.width(), picture.height(), picture.into_rgb8().into_raw());
}

#[cfg(not(web))]
pub async fn attach_picture_pausing(picture: Image, report: &mut Report) {
    attach_picture(picture, report);
}

#[cfg(web)]
pub async fn attach_picture_pausing(picture: Image, report: &mut Report) {
    let Ok(picture) = picture.try_into_dynamic() else { return };
    let picture = picture.into_rgba8();
    let pixels = js_sys::Uint8Array::from(picture.as_raw().as_slice());
    let values = vec![picture.width().into(), picture.height().into(), pixels.into()];
    report.screenshot = super::worker::call("encodeScreenshot", values, |_| {}).await;
}

/// The PNG that a report keeps, from rows of red, green, blue and alpha bytes.
#[cfg(web)]
#[wasm_bindgen::prelude::wasm_bindgen(js_name = encodeScreenshot)]
pub fn encode_screenshot(width: u32, height: u32, rgba: Vec<u8>) -> Option<Vec<u8>> {
    let mut report = Report::new("", None);
    encode(image::RgbaImage::from_raw(width, height, rgba)?.into(), &mut report);
    report.screenshot
}
