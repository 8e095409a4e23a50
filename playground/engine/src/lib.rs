//! simulate as a WebAssembly module with one function.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
pub fn answer(request: &str) -> String {
    simulate::answer_playground(request)
}
