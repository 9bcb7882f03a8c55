//! Lists our passes beside Bevy's own, in an app with its `RenderDiagnosticsPlugin`.

use bevy::render::{diagnostic::RecordDiagnostics, renderer::RenderContext};

/// Times whatever `draw` encodes, with its copies and resolves.
pub(crate) fn timed<T>(
    context: &mut RenderContext,
    name: &'static str,
    draw: impl FnOnce(&mut RenderContext) -> T,
) -> T {
    let Some(recorder) = context.diagnostic_recorder() else { return draw(context) };
    let span = recorder.time_span(context.command_encoder(), name);
    let result = draw(context);
    span.end(context.command_encoder());
    result
}
