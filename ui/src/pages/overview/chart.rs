//! What the two charts share: their size, their colours, and drawing to SVG.

use leptos::prelude::*;
use leptos::{ev, html};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// As in the style sheet.
const HEIGHT: u32 = 190;
pub const LABELS_HEIGHT: u32 = 24;
pub const MUTED: RGBColor = RGBColor(0x5d, 0x68, 0x78);
pub const GRID: RGBColor = RGBColor(0xe8, 0xea, 0xee);

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Drawn<T> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

/// A box's width in pixels, so that a chart is drawn at its real size and its text stays sharp.
pub fn width_of(node: NodeRef<html::Div>) -> Memo<u32> {
    let (resized, app) = (Trigger::new(), crate::app::use_app());
    let listener = window_event_listener(ev::resize, move |_| resized.notify());
    on_cleanup(move || listener.remove());
    let width = RwSignal::new(0);
    Effect::new(move || {
        resized.track();
        // A scroll bar that comes or goes changes the width too.
        app.now.track();
        width.set(node.get().map_or(0, |node| node.client_width().unsigned_abs()));
    });
    Memo::new(move |_| width.get())
}

/// The SVG that `draw` makes, and what it returns. Only our own labels go in, never a user's text.
pub fn svg<T>(width: u32, draw: impl FnOnce(&Area<'_>) -> Drawn<T>) -> Option<(String, T)> {
    if width < 100 {
        return None;
    }
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (width, HEIGHT)).into_drawing_area();
    let drawn = draw(&area).and_then(|drawn| area.present().map(|()| drawn)).ok();
    drop(area);
    Some((svg, drawn?))
}

pub fn font() -> TextStyle<'static> {
    ("sans-serif", 14).into_font().color(&MUTED)
}

/// Writes text centred under a point.
pub fn label(area: &Area<'_>, text: &str, (x, y): (i32, i32)) -> Drawn<()> {
    area.draw_text(text, &font().pos(Pos::new(HPos::Center, VPos::Top)), (x, y))
}
