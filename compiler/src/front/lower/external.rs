//! The functions of `extern` blocks, which are routines in assembly.

use super::linkage::Linkage;
use crate::diagnostic::{Diagnostic, Result};
use crate::front::attributes;
use crate::front::declarations::Declarations;
use crate::front::layout::Shape;
use crate::front::modules::Item;
use crate::ir::{External, Function};

/// A function that hands its arguments to the routine.
pub fn function(
    declarations: &mut Declarations,
    linkage: &mut Linkage,
    item: &Item,
) -> Result<Function> {
    let (signature, span) = (declarations.signature(item.name.item)?, item.span);
    let index = linkage.layouts.widths.target.index_type();
    let mut registers = |ty| {
        let ty = declarations.concrete(ty, &[], span)?;
        let layout = linkage.layouts.of(declarations, &ty, span)?;
        match layout.shape {
            Shape::Nothing | Shape::Scalar(_) => Ok(layout.registers(index)),
            _ => Err(
                Diagnostic::new(span, format!("assembly cannot take or return a `{ty}`"))
                    .help("keep it in memory, and pass a reference to it"),
            ),
        }
    };
    let parameters = signature.parameters.iter().map(&mut registers);
    let parameters = parameters.collect::<Result<Vec<_>>>()?.concat();
    let result = match registers(&signature.result)?[..] {
        [] => None,
        [ty] => Some(ty),
        _ => {
            return Err(Diagnostic::new(span, "assembly can return only one word")
                .help("pass a `&mut` to where the result should go"));
        }
    };
    linkage.needs_machine_widths = true;
    Ok(linkage.assembly.declare(External {
        name: item.path.clone(),
        span,
        label: attributes::text(&item.attributes, "link_name")
            .unwrap_or(item.name.text.to_string()),
        parameters,
        result,
    }))
}
